"""Runs a circuit over bit planes, with numpy."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from dtengine.grid.randomness import Words
from dtengine.grid.stepping.bit_planes import fill_halo
from dtengine.grid.stepping.circuit import Circuit

WORDS_AT_ONCE = 8_000  # few enough that the gates' arrays stay in the cache
_LEAST_ROWS = 16  # in a piece, since the rows above and below it are summed too
_SHIFTED = {-1: ":-2", 0: "1:-1", 1: "2:"}  # by the offset of an input


def define(signature: str, body: Iterable[str], **scope: Any) -> Any:
    """Makes a function of the lines. They are safe to run: they hold no text from the table."""
    exec("\n    ".join([f"def {signature}:", *body]), scope)
    return scope[signature.partition("(")[0]]


class NumpyStepper:
    def __init__(self, circuit: Circuit) -> None:
        row, cell = circuit.row, circuit.cell
        sums = [f"sum{wire}" for wire in row.outputs]
        outputs = [f"new[{n}, 1:-1, 1:-1]" for n in range(len(cell.outputs))]
        body = [
            *row.lines(lambda bit: f"old[{bit.source}, :, {_SHIFTED[bit.offset]}]", sums),
            *cell.lines(lambda bit: f"sum{bit.source}[{_SHIFTED[bit.offset]}]", outputs),
        ]
        self._step = define("step(old, new)", body, OFF=np.uint64(0), ON=~np.uint64(0))

    def step(self, old: Words, new: Words, rows: int, wrap: bool) -> None:
        """Writes the circuit's outputs to `new`, a piece at a time."""
        fill_halo(old, rows, wrap)
        old, new = old.reshape(*old.shape[:2], -1), new.reshape(*new.shape[:2], -1)
        height, width = old.shape[1] - 2, old.shape[2] - 2
        tall = min(height, max(_LEAST_ROWS, WORDS_AT_ONCE // width))
        wide = WORDS_AT_ONCE // tall
        for top in range(0, height, tall):
            for left in range(0, width, wide):
                piece = np.s_[:, top : top + tall + 2, left : left + wide + 2]
                self._step(old[piece], new[piece])

    def run(self, planes: Words, rows: int, wrap: bool, generations: int) -> Words:
        """Runs a table that has no coin. It overwrites the given planes."""
        spare = np.empty_like(planes)
        for _generation in range(generations):
            self.step(planes, spare, rows, wrap)
            planes, spare = spare, planes
        return planes
