"""Runs a circuit over bit planes, with numpy."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from dtengine.grid.frame import Point
from dtengine.grid.randomness import Words, coins
from dtengine.grid.stepping.bit_planes import fill_halo
from dtengine.grid.stepping.circuit import Circuit
from dtengine.grid.stepping.gates import Input

WORDS_AT_ONCE = 8_000  # few enough that the gates' arrays stay in the cache


def define_step(body: Iterable[str]) -> Callable[..., None]:
    """Compiles the lines. They are safe to run, because they hold no text from the table."""
    scope: dict[str, Any] = {"OFF": np.uint64(0), "ON": ~np.uint64(0)}
    exec("\n    ".join(["def step(old, new, start, stop, pitch):", *body]), scope)
    step: Callable[..., None] = scope["step"]
    return step


class NumpyStepper:
    def __init__(self, circuit: Circuit) -> None:
        def read(source: Input) -> str:
            row = ("- pitch", "", "+ pitch")[source.down + 1]
            offset = row + ("- 1", "", "+ 1")[source.right + 1]
            return f"old[{source.plane}, start {offset} : stop {offset}]"

        lines = circuit.lines(read, lambda output: f"new[{output}, start:stop]")
        self._step = define_step(lines)

    def step(self, old: Words, new: Words, rows: int, wrap: bool) -> None:
        """Writes the circuit's outputs to `new`. In a flat array, neighbours have fixed offsets."""
        fill_halo(old, rows, wrap)
        pitch = old.shape[2] * old.shape[3]  # words in a row
        flat_old, flat_new = old.reshape(len(old), -1), new.reshape(len(new), -1)
        end = flat_old.shape[1] - pitch - 1
        for start in range(pitch + 1, end, WORDS_AT_ONCE):
            self._step(flat_old, flat_new, start, min(start + WORDS_AT_ONCE, end), pitch)

    def run(self, planes: Words, rows: int, wrap: bool, generations: int) -> Words:
        """Runs a table that has no coin. It overwrites the given planes."""
        spare = np.empty_like(planes)
        for _generation in range(generations):
            self.step(planes, spare, rows, wrap)
            planes, spare = spare, planes
        return planes


def apply_coins(outputs: Words, seed: int, generation: int, origin: Point) -> Words:
    """The next planes, from the outputs of a circuit with a coin.

    Coins are slow, so they are drawn only for cells that depend on them: one cell of each word
    in each pass of the loop.
    """
    depth, (height, grids, width) = len(outputs) // 2, outputs.shape[1:]
    tails, flips = outputs.reshape(2, depth, -1)
    undecided = np.bitwise_or.reduce(outputs[depth:])
    undecided[:: height - 1] = undecided[..., :: width - 1] = 0  # the halo
    places = np.flatnonzero(undecided != 0)
    words = undecided.take(places)
    while places.size:
        lowest = words & ~(words - 1)  # subtracting 1 clears the lowest set bit, and no other
        band = np.bitwise_count(lowest - 1).astype(np.int64)  # the number of that bit
        rows, columns = band * (height - 2) + places // (grids * width) - 1, places % width - 1
        heads = lowest * coins(seed, generation, rows + origin[0], columns + origin[1])
        for plane in range(depth):
            tails[plane][places] ^= flips[plane][places] & heads
        left = np.flatnonzero(words != lowest)
        places, words = places[left], (words ^ lowest)[left]
    return outputs[:depth]
