"""One cell of a grid table, with its neighbours. The table may still have gaps elsewhere."""

import operator
from collections.abc import Sequence

from dtengine.bdd.support import (
    Context,
    GivenInputs,
    NotUnderstood,
    StepFailure,
    count_name,
    expected_state,
    state_of,
)
from dtengine.i18n import _
from dtengine.model import CELL

_COMPARISONS = {"<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge}


def lone_cell(context: Context, state: str) -> None:
    cell = state_of(context.spec, state)
    context.set_once(CELL)
    context.get(GivenInputs).add([{CELL: cell}])


def its_neighbours(context: Context, counts: Sequence[int | str], states: Sequence[str]) -> None:
    names = [count_name(context.spec, state) for state in states]
    if len(set(names)) < len(names):
        raise NotUnderstood(_("the same neighbours are counted twice"))
    context.set_once(*names)
    context.get(GivenInputs).add(
        [dict(zip(names, map(int, counts), strict=True))], counts_all_neighbours=True
    )


def cell_with(
    context: Context, state: str, counts: Sequence[int | str], states: Sequence[str]
) -> None:
    its_neighbours(context, counts, states)
    lone_cell(context, state)


def cells_with_range(
    context: Context, state: str, how: str, count: int, other: int = 0, of: str = ""
) -> None:
    """The scenario must hold for every count in the range."""
    possible = range(len(context.spec.offsets) + 1)
    counts = [other, count] if how == "or" else [n for n in possible if _COMPARISONS[how](n, count)]
    if not counts:
        raise StepFailure(_("no cell has such neighbours"))
    name, cell = count_name(context.spec, of), state_of(context.spec, state)
    context.set_once(CELL, name)
    context.get(GivenInputs).add(
        [{CELL: cell, name: n} for n in counts], counts_all_neighbours=True
    )


def coin_shows(context: Context, side: str) -> None:
    context.set_once(coin_shows)
    context.coin = side == "yes"
    context.get(GivenInputs).drop_decision()


def cell_becomes(context: Context, state: str, was: str = "") -> None:
    after, given = expected_state(context.spec, state, was), context.get(GivenInputs)
    if given.is_empty:
        raise NotUnderstood(_("no single cell was given; in a grid, say which cell is meant"))
    before = given.evaluated()[0].inputs.get(CELL)
    if before is None:
        raise StepFailure(_("the cell's state was not given"))
    (output,) = context.table.outputs
    given.expect(output, str(after(before)))
