"""Running a circuit over bit planes, with numpy."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from dtengine.grid.chance import Words, coins
from dtengine.grid.circuit import Circuit
from dtengine.grid.frame import Point
from dtengine.grid.gates import Tap
from dtengine.grid.planes import fill_halo

WORDS_AT_ONCE = 8_000  # few enough that the gates' arrays stay in the cache


def define(header: str, body: Iterable[str]) -> Callable[..., None]:
    """The function `step`. Its source is made of gates and numbers, never of a table's text."""
    scope: dict[str, Any] = {"OFF": np.uint64(0), "ON": ~np.uint64(0)}
    exec("\n    ".join([header, *body]), scope)
    step: Callable[..., None] = scope["step"]
    return step


class Stepper:
    def __init__(self, circuit: Circuit) -> None:
        def read(tap: Tap) -> str:
            offset = ("- pitch", "", "+ pitch")[tap.down + 1] + ("- 1", "", "+ 1")[tap.right + 1]
            return f"old[{tap.plane}, start {offset} : stop {offset}]"

        lines = circuit.lines(read, lambda output: f"new[{output}, start:stop]")
        self._step = define("def step(old, new, start, stop, pitch):", lines)

    def step(self, old: Words, new: Words, rows: int, wrap: bool) -> None:
        """Writes the circuit's outputs to `new`. Seen flat, each neighbour is a fixed way off."""
        fill_halo(old, rows, wrap)
        pitch = old.shape[2] * old.shape[3]
        flat_old, flat_new = old.reshape(len(old), -1), new.reshape(len(new), -1)
        end = flat_old.shape[1] - pitch - 1
        for start in range(pitch + 1, end, WORDS_AT_ONCE):
            self._step(flat_old, flat_new, start, min(start + WORDS_AT_ONCE, end), pitch)

    def run(self, planes: Words, rows: int, wrap: bool, generations: int) -> Words:
        """Generations that need no coin. The planes given are used up."""
        spare = np.empty_like(planes)
        for _generation in range(generations):
            self.step(planes, spare, rows, wrap)
            planes, spare = spare, planes
        return planes


def toss(outputs: Words, seed: int, generation: int, origin: Point) -> Words:
    """The next planes, from the outputs of a circuit with a coin.

    A coin is drawn only where it matters, which keeps it cheap though it knows nothing of words.
    """
    tails, flips = np.split(outputs, 2)
    undecided = np.bitwise_or.reduce(flips[:, 1:-1, :, 1:-1])
    row, grid, column = np.nonzero(undecided)
    words = undecided[row, grid, column]
    heads, left = np.zeros_like(words), np.arange(len(words))
    while left.size:
        lowest = words & ~(words - 1)
        down = np.bitwise_count(lowest - 1).astype(np.int64) * len(undecided) + row[left]
        heads[left] |= lowest * coins(seed, generation, down + origin[0], column[left] + origin[1])
        words ^= lowest
        left, words = left[words != 0], words[words != 0]
    tails[:, row + 1, grid, column + 1] ^= flips[:, row + 1, grid, column + 1] & heads
    return tails
