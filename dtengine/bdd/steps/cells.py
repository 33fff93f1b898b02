"""One cell of a grid table, with its neighbours. The table may still have gaps elsewhere."""

import operator
from collections.abc import Sequence

from dtengine.bdd.asking import Question
from dtengine.bdd.stage import NotUnderstood, Stage, StepFailure
from dtengine.bdd.values import Fate, count_name, state_of
from dtengine.i18n import _
from dtengine.model import CELL

_COMPARISONS = {"<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge}


def lone_cell(stage: Stage, state: str) -> None:
    cell = state_of(stage.spec, state)
    stage.set_once(CELL)
    stage.scene(Question).give([{CELL: cell}])


def its_neighbours(stage: Stage, counts: Sequence[int | str], states: Sequence[str]) -> None:
    names = [count_name(stage.spec, state) for state in states]
    if len(set(names)) < len(names):
        raise NotUnderstood(_("the same neighbours are counted twice"))
    stage.set_once(*names)
    stage.scene(Question).give([dict(zip(names, map(int, counts), strict=True))], are_all=True)


def cell_with(stage: Stage, state: str, counts: Sequence[int | str], states: Sequence[str]) -> None:
    its_neighbours(stage, counts, states)
    lone_cell(stage, state)


def cells_with_range(
    stage: Stage, state: str, how: str, count: int, other: int = 0, of: str = ""
) -> None:
    """Stands for every count in the range, each of which must do as the scenario says."""
    possible = range(len(stage.spec.offsets) + 1)
    counts = [other, count] if how == "or" else [n for n in possible if _COMPARISONS[how](n, count)]
    if not counts:
        raise StepFailure(_("no cell has such neighbours"))
    name, cell = count_name(stage.spec, of), state_of(stage.spec, state)
    stage.set_once(CELL, name)
    stage.scene(Question).give([{CELL: cell, name: n} for n in counts], are_all=True)


def coin_shows(stage: Stage, side: str) -> None:
    stage.coin = side == "yes"
    stage.scene(Question).answers = None


def cell_becomes(stage: Stage, state: str, was: str = "") -> None:
    fate, question = Fate.read(stage.spec, state, was), stage.scene(Question)
    if not question.is_put:
        raise NotUnderstood(_("no single cell was given; in a grid, say which cell is meant"))
    before = question.answered()[0].inputs.get(CELL)
    if before is None:
        raise StepFailure(_("the cell's state was not given"))
    (output,) = stage.table.outputs
    question.expect(stage, output, str(fate.after(before)))
