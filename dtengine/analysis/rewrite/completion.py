"""Working out a table's impossible and missing rows, as the dojo did by hand."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from dtengine.analysis import (
    BeyondAnalysis,
    Box,
    Progress,
    Undecided,
    UndecidedError,
    contains,
    disagree,
    is_fixed,
    members,
    minus,
    overlap,
    with_mask,
)
from dtengine.analysis.checks import gaps
from dtengine.analysis.rewrite.rows import new_row, with_rows
from dtengine.analysis.solver import value_of
from dtengine.analysis.space import Regions, Space, reading_order
from dtengine.feel import Expr, Kind, Literal, Name
from dtengine.i18n import _
from dtengine.model import CELL, Action, Rule, Section, Table, action_from

# In the table's language, whichever the user speaks.
_UNCHANGED = {"en": "stays as it is", "pt": "fica igual", "es": "queda igual"}


class Completed(NamedTuple):
    table: Table
    refuted: tuple[Rule, ...]  # rows that were called impossible but can happen; they are gone


def complete(table: Table, progress: Progress | None = None) -> Completed:
    """Keeps the rows that are there, and adds the rest. `otherwise` becomes missing rows."""
    regions = Regions.of(table, progress=progress)
    try:
        if regions.doubtful:
            raise BeyondAnalysis
        wrong = regions.impossible & ~regions.proved & ~regions.assumed
        refuted = [table.rows[at] for at in members(wrong) if regions.witness(1 << at) is not None]
        regions.budget.renew(0, 2)
        impossible = [new_row(regions, Section.IMPOSSIBLE, box) for box in _impossible(regions)]
        regions.budget.renew(1, 2)
        holes = sorted(
            gaps(regions, regions.rules | regions.missing | regions.open), key=reading_order
        )
        missing = [_missing_row(regions, box) for box in holes]
    except Undecided:
        message = _(
            "the table is too hard to complete, or has a cell beyond analysis;"
            " `dtengine check` says what can be proved"
        )
        raise UndecidedError(message, table.position) from None
    kept = [row for row in table.rows if row not in refuted]
    return Completed(
        replace(with_rows(table, kept + impossible + missing), otherwise=None), tuple(refuted)
    )


def _impossible(regions: Regions) -> list[Box]:
    """The widest impossible boxes, and only as many as it takes to cover all that is not listed."""
    space = regions.space
    listed = [regions.boxes[at] for at in members(regions.proved)]
    columns = {column.axis for column in space.columns[regions.table]}
    found: list[Box] = []
    for group in space.linked:
        axes = [axis for axis in group.axes if axis in columns]
        for box in _dead_ends(space, axes, space.full, listed, found):
            found.append(_widened(space, axes, box))
    for box in sorted(found, key=lambda box: sum(map(int.bit_count, box))):
        if _is_covered(space, box, [other for other in listed + found if other is not box]):
            found.remove(box)
    return sorted(found, key=reading_order)


def _dead_ends(space: Space, axes: Sequence[int], box: Box, *known: list[Box]) -> Iterator[Box]:
    """Answers the questions one by one in every way, until the answers cannot go together."""
    space.budget.spend(len(box) * (1 + sum(map(len, known))) // 4 + 10)
    if any(contains(other, box) for boxes in known for other in boxes):
        return
    if not space.possible(box):
        yield box
    elif axes:
        for segment in members(box[axes[0]]):
            yield from _dead_ends(space, axes[1:], with_mask(box, axes[0], 1 << segment), *known)


def _widened(space: Space, axes: Sequence[int], box: Box) -> Box:
    dashes = [(axis, space.full[axis]) for axis in axes]
    stretches = [(axis, 1 << segment) for axis in axes for segment in members(space.full[axis])]
    for axis, mask in dashes + stretches:
        if mask & ~box[axis] and not space.possible(
            wider := with_mask(box, axis, box[axis] | mask)
        ):
            box = wider
    return box


def _is_covered(space: Space, box: Box, others: list[Box]) -> bool:
    """On the whiteboard, where a box is not empty just because it is impossible."""
    left = [box]
    for other in others:
        space.budget.spend(len(left) * len(box))
        left = [
            rest
            for part in left
            for rest in (minus(part, other) if overlap(part, other) else [part])
        ]
    return not left


def _missing_row(regions: Regions, box: Box) -> Rule:
    table = regions.table
    if not table.otherwise:
        return new_row(regions, Section.MISSING, box)
    is_unchanged = table.grid and regions.outcomes[-1] == (Name(CELL, Kind.NUMBER),)
    note = _UNCHANGED[table.language] if is_unchanged else ""
    return new_row(regions, Section.MISSING, box, _folded(regions, box) or table.otherwise, note)


def _folded(regions: Regions, box: Box) -> Action | None:
    """The one value that `otherwise` gives throughout the box, if there is just one."""
    table, outcome = regions.table, regions.outcomes[-1]
    try:
        if is_fixed(outcome) or (example := regions.space.example(box)) is None:
            return None
        fixed = tuple(Literal(value_of(expr, example)) for expr in outcome)
        if any(f.value is None and f != e for f, e in zip(fixed, outcome, strict=True)):
            return None  # a null that is written down would hide a bad outcome
        if regions.space.example(box, disagree(outcome, fixed)) is not None:
            return None
    except BeyondAnalysis:
        return None
    if fixed in regions.outcomes:
        return regions.rows[regions.outcomes.index(fixed)].action
    values: dict[str, Expr] = dict(zip(table.outputs, fixed, strict=True))
    if table.grid and fixed[0].value in table.inputs[CELL]:
        named = {name: Name(table.grid.states[fixed[0].value].name, Kind.NUMBER) for name in values}
        return Action(action_from(named).text, values)
    return action_from(values)
