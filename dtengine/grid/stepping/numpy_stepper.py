"""Runs a circuit over bit planes, with numpy."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from dtengine.grid.randomness import Words
from dtengine.grid.stepping.bit_planes import fill_halo
from dtengine.grid.stepping.circuit import Circuit

WORDS_AT_ONCE = 8_000  # few enough that the gates' arrays stay in the cache
_LEAST_ROWS = 6  # in a piece, since the rows above and below it are summed too
# By the offset of an input. In a flat array, the word below another is `pitch` words after it.
_ACROSS = {-1: ":-2", 0: "1:-1", 1: "2:"}
_DOWN = {-1: ": -2 * pitch", 0: "pitch:-pitch", 1: "2 * pitch :"}


def define(signature: str, body: Iterable[str], **scope: Any) -> Any:
    """Makes a function of the lines. They are safe to run: they hold no text from the table."""
    exec("\n    ".join([f"def {signature}:", *body]), scope)
    return scope[signature.partition("(")[0]]


class NumpyStepper:
    def __init__(self, circuit: Circuit) -> None:
        row, cell = circuit.row, circuit.cell
        sums = [f"sum{wire}" for wire in row.outputs]
        outputs = [f"new[{n}, pitch + 1 : -pitch - 1]" for n in range(len(cell.outputs))]
        body = [
            *row.lines(lambda bit: f"old[{bit.source}, {_ACROSS[bit.offset]}]", sums),
            *cell.lines(lambda bit: f"sum{bit.source}[{_DOWN[bit.offset]}]", outputs),
        ]
        self._step = define("step(old, new, pitch)", body, OFF=np.uint64(0), ON=~np.uint64(0))

    def step(self, old: Words, new: Words, rows: int, wrap: bool) -> None:
        """Writes the circuit's outputs to `new`, a piece at a time."""
        fill_halo(old, rows, wrap)
        old, new = old.reshape(*old.shape[:2], -1), new.reshape(*new.shape[:2], -1)
        height, width = old.shape[1] - 2, old.shape[2] - 2
        tall = min(height, max(_LEAST_ROWS, WORDS_AT_ONCE // width))
        wide = 2 * WORDS_AT_ONCE // tall
        for top in range(0, height, tall):
            for left in range(0, width, wide):
                piece = np.s_[:, top : top + tall + 2, left : left + wide + 2]
                given, target = old[piece], new[piece]
                # Only whole rows lie together in memory, where they can be written in place.
                result = target if wide >= width else np.empty(target.shape, np.uint64)
                flat = given.reshape(len(old), -1), result.reshape(len(new), -1)
                self._step(*flat, given.shape[2])
                if result is not target:
                    target[:, 1:-1, 1:-1] = result[:, 1:-1, 1:-1]

    def run(self, planes: Words, rows: int, wrap: bool, generations: int) -> Words:
        """Runs a table that has no coin. It overwrites the given planes."""
        spare = np.empty_like(planes)
        for _generation in range(generations):
            self.step(planes, spare, rows, wrap)
            planes, spare = spare, planes
        return planes
