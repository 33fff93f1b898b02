"""What happens to each cell in a generation, and which row of the table decides it."""

from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from dtengine.errors import GridError
from dtengine.grid.automaton import Automaton
from dtengine.grid.frame import Cells, Frame, Rectangle
from dtengine.grid.randomness import coins
from dtengine.i18n import _
from dtengine.model import Rule, decide
from dtengine.runtime.transitions import next_state


class CellExplanation(NamedTuple):
    inputs: dict[str, Any]  # `cell`, and the counts and coin that the table reads
    rules: tuple[Rule, ...]  # the rows that decided; none if `otherwise` did
    state: int  # the next one
    around: Cells  # the 3x3 cells around this one


class Mark(IntEnum):
    NONE = 0
    BIRTH = 1
    DEATH = 2
    CHANGE = 3  # from one non-empty state to another


def explain_cell(automaton: Automaton, frame: Frame, row: int, column: int) -> CellExplanation:
    """How a cell of this frame gets its next state. Rows and columns count from 0."""
    (top, left, bottom, right), table = frame.bounds, automaton.table
    inside = top <= row < bottom and left <= column < right
    if not inside and automaton.edges != "grow":
        message = _(
            "there is no cell {row},{column} in a grid of {rows}x{columns}",
            row=row + 1,
            column=column + 1,
            rows=bottom - top,
            columns=right - left,
        )
        raise GridError(message)
    around, transitions = _around(frame, row, column, automaton.edges), automaton.transitions
    counts = transitions.counts(around[1 + r, 1 + c] for r, c in automaton.spec.offsets)
    coin = coins(automaton.seed, frame.generation, [row], [column]).item()
    inputs = dict(zip(transitions.inputs, (int(around[1, 1]), *counts, coin), strict=False))
    decision = decide(table, inputs)
    rules = tuple(table.rows[number - 1] for number in decision.rules)
    return CellExplanation(inputs, rules, next_state(table, decision.outputs), around)


def marks(before: Cells, after: Cells) -> Cells:
    """A `Mark` for each cell of two grids of one size."""
    cases = [before == after, before == 0, after == 0]
    choices = [np.uint8(mark) for mark in (Mark.NONE, Mark.BIRTH, Mark.DEATH)]
    return np.select(cases, choices, np.uint8(Mark.CHANGE))


def _around(frame: Frame, row: int, column: int, edges: str) -> Cells:
    if edges != "wrap":
        return frame.within(Rectangle.at((row - 1, column - 1), (3, 3))).cells
    rows = frame.cells.take(range(row - 1, row + 2), axis=0, mode="wrap")
    return rows.take(range(column - 1, column + 2), axis=1, mode="wrap")
