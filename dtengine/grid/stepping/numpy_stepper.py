"""Runs a circuit over bit planes, with numpy."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from dtengine.grid.randomness import Words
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
