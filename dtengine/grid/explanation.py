"""What happens to each cell in a generation, and which row of the table decides it."""

from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from dtengine.errors import GridError
from dtengine.grid.automaton import Automaton
from dtengine.grid.frame import Cells, Frame
from dtengine.grid.randomness import coins
from dtengine.i18n import _
from dtengine.model import Rule, decide
from dtengine.runtime.transitions import next_state


class CellExplanation(NamedTuple):
    inputs: dict[str, Any]  # `cell`, and the counts and coin that the table reads
    rules: tuple[Rule, ...]  # the rows that decided; none if `otherwise` did
    state: int  # the next one
    around: Cells  # the 3x3 cells about this one


class Mark(IntEnum):
    NONE = 0
    BIRTH = 1
    DEATH = 2
    CHANGE = 3  # from one non-empty state to another


def explain_cell(automaton: Automaton, frame: Frame, row: int, column: int) -> CellExplanation:
    """How a cell of this frame gets its next state. Places count from 0, as `origin` does."""
    bounds, table, transitions = frame.bounds, automaton.table, automaton.transitions
    inside = bounds.top <= row < bounds.bottom and bounds.left <= column < bounds.right
    if not inside and automaton.edges != "grow":
        message = _(
            "there is no cell {row},{column} in a grid of {rows}x{columns}",
            row=row + 1,
            column=column + 1,
            rows=bounds.shape[0],
            columns=bounds.shape[1],
        )
        raise GridError(message)
    around = _around(frame, row - bounds.top, column - bounds.left, automaton.edges == "wrap")
    counts = transitions.counts(
        around[1 + down, 1 + right] for down, right in automaton.spec.offsets
    )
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


def _around(frame: Frame, row: int, column: int, wrap: bool) -> Cells:
    rows, columns = frame.cells.shape
    around = np.zeros((3, 3), np.uint8)
    for down, right in np.ndindex(3, 3):
        r, c = row + down - 1, column + right - 1
        if wrap or (0 <= r < rows and 0 <= c < columns):
            around[down, right] = frame.cells[r % rows, c % columns]
    return around
