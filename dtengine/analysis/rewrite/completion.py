"""Working out a table's impossible and missing rows, as the dojo did by hand."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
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
    with_every_null,
    with_mask,
)
from dtengine.analysis.checks import gaps
from dtengine.analysis.rewrite.rows import new_row, with_rows
from dtengine.analysis.solver import value_of
from dtengine.analysis.space import Regions, Space, reading_order
from dtengine.analysis.symbolic import model_regions
from dtengine.feel import Expr, Kind, Literal, Loop, Name, has_part, names_null
from dtengine.i18n import _
from dtengine.model import CELL, Action, Rule, Section, Table, action_from

# A note is in the table's language, not the user's.
_UNCHANGED = {"en": "stays as it is", "pt": "fica igual", "es": "queda igual"}


class Completed(NamedTuple):
    table: Table
    refuted: tuple[Rule, ...]  # rows that were called impossible but can happen; they are gone


def complete(table: Table, progress: Progress | None = None, steps: int | None = None) -> Completed:
    """Keeps the rows that are there, and adds the rest. `otherwise` becomes missing rows.

    Under a policy that returns many, an input that no rule matches has an answer, such as the
    empty list. No row can give that answer, so no missing rows are added.
    """
    regions = Regions.of(with_every_null(table), progress=progress, steps=steps)
    try:
        if regions.opaque:
            raise BeyondAnalysis
        wrong = regions.impossible & ~regions.proved & ~regions.assumed
        refuted = [table.rows[at] for at in members(wrong) if regions.witness(1 << at) is not None]
        regions.budget.renew(0, 2)
        impossible = (new_row(regions, Section.IMPOSSIBLE, box) for box in _impossible(regions))
        added = [row for row in impossible if not _widens_a_domain(table, row)]
        if not table.hit.returns_many:
            if not table.otherwise:  # then only the gaps that `check` reports need a row
                regions_of = model_regions if table.requires else Regions.of
                regions = regions_of(table, progress=progress, steps=steps)
            regions.budget.renew(1, 2)
            covering = regions.rules | regions.missing | regions.unfilled
            holes = [*gaps(regions, covering)]
            if any(column.has_terms for column in regions.space.columns[regions.table]):
                # Such a hole may have no real input, and then `witness` gives up.
                holes = [h for h in holes if regions.witness(0, covering, within=h) is not None]
            added += [_missing_row(regions, box) for box in sorted(holes, key=reading_order)]
            # In DMN a `?` row is an error only beside a default, and else gives null.
            if not (regions.unfilled and table.dialect.null_without_match):
                table = replace(table, otherwise=None)
    except Undecided:
        message = _(
            "the table is too hard to complete, or has a cell beyond analysis;"
            " `dtengine check` says what can be proved"
        )
        raise UndecidedError(message, table.position) from None
    kept = [row for row in table.rows if row not in refuted]
    return Completed(with_rows(table, kept + added), tuple(refuted))


def _widens_a_domain(table: Table, row: Rule) -> bool:
    """A cell that names null makes its input nullable, which would bring new gaps."""
    columns = zip(table.conditions, row.cells, strict=True)
    named = (condition.expr for condition, cell in columns if names_null(cell.test))
    return any(
        not table.inputs[expr.name].nullable
        if isinstance(expr, Name)
        else table.dialect.null_inputs and has_part(expr, Loop)  # so with a list's items
        for expr in named
    )


def _impossible(regions: Regions) -> list[Box]:
    """The widest impossible boxes that the table does not list yet, with none to spare."""
    space = regions.space
    listed = [regions.boxes[at] for at in members(regions.proved)]
    columns = {column.axis for column in space.columns[regions.table]}
    found: list[Box] = []
    for group in space.linked:
        axes = [axis for axis in group.axes if axis in columns]
        for box in _impossible_boxes(space, axes, space.full, listed, found):
            found.append(_widened(space, axes, box))
    for box in sorted(found, key=lambda box: sum(map(int.bit_count, box))):
        if _is_covered(space, box, [other for other in listed + found if other is not box]):
            found.remove(box)
    return sorted(found, key=reading_order)


def _impossible_boxes(
    space: Space, axes: Sequence[int], box: Box, *known: list[Box]
) -> Iterator[Box]:
    """Tries each segment of each axis in turn, and stops where the box becomes impossible."""
    space.budget.spend(len(box) * (1 + sum(map(len, known))) // 4 + 10)
    if any(contains(other, box) for boxes in known for other in boxes):
        return
    if not space.possible(box):
        yield box
    elif axes:
        for segment in members(box[axes[0]]):
            yield from _impossible_boxes(
                space, axes[1:], with_mask(box, axes[0], 1 << segment), *known
            )


def _widened(space: Space, axes: Sequence[int], box: Box) -> Box:
    dashes = [(axis, space.full[axis]) for axis in axes]
    stretches = [(axis, 1 << segment) for axis in axes for segment in members(space.full[axis])]
    for axis, mask in dashes + stretches:
        wider = with_mask(box, axis, box[axis] | mask)
        if wider != box and not space.possible(wider):
            box = wider
    return box


def _is_covered(space: Space, box: Box, others: list[Box]) -> bool:
    """Whether the others cover every combination of cells in the box, possible or not."""
    left = [box]
    for other in others:
        space.budget.spend(len(left) * len(box))
        parts = (minus(part, other) if overlap(part, other) else [part] for part in left)
        left = [*chain.from_iterable(parts)]
    return not left


def _missing_row(regions: Regions, box: Box) -> Rule:
    table = regions.table
    if not table.otherwise:
        return new_row(regions, Section.MISSING, box)
    is_unchanged = table.grid and regions.outcomes[-1] == (Name(CELL, Kind.NUMBER),)
    note = _UNCHANGED[table.language] if is_unchanged else ""
    return new_row(
        regions, Section.MISSING, box, _constant_action(regions, box) or table.otherwise, note
    )


def _constant_action(regions: Regions, box: Box) -> Action | None:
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
