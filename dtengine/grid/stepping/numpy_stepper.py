"""Running a circuit over bit planes, with numpy."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from dtengine.grid.frame import Point
from dtengine.grid.randomness import Words, coins
from dtengine.grid.stepping.bit_planes import fill_halo
from dtengine.grid.stepping.circuit import Circuit
from dtengine.grid.stepping.gates import Tap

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
    depth, (height, grids, width) = len(outputs) // 2, outputs.shape[1:]
    tails, flips = outputs.reshape(2, depth, -1)
    undecided = np.bitwise_or.reduce(outputs[depth:])
    undecided[:: height - 1] = undecided[..., :: width - 1] = 0  # the halo
    places = np.flatnonzero(undecided != 0)
    words = undecided.take(places)
    while places.size:
        lowest = words & ~(words - 1)
        band = np.bitwise_count(lowest - 1).astype(np.int64)
        rows, columns = band * (height - 2) + places // (grids * width) - 1, places % width - 1
        heads = lowest * coins(seed, generation, rows + origin[0], columns + origin[1])
        for plane in range(depth):
            tails[plane][places] ^= flips[plane][places] & heads
        left = np.flatnonzero(words != lowest)
        places, words = places[left], (words ^ lowest)[left]
    return outputs[:depth]
