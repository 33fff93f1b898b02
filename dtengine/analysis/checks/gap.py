"""`gap`: possible inputs that nothing decides."""

from collections.abc import Iterator
from dataclasses import replace

from dtengine.analysis import (
    MOST_KEPT,
    Box,
    Finding,
    OverBudget,
    Severity,
    members,
    minus,
    overlap,
    with_mask,
)
from dtengine.analysis.checks.common import failure_before, finding
from dtengine.analysis.space import Regions, possible_parts, reading_order
from dtengine.analysis.symbolic import ModelSpace, SymbolicTable, real_input, replay
from dtengine.feel import ZEN
from dtengine.i18n import _

# The budget for listing more gaps, after the first.
LISTING_STEPS = 200_000
LISTING_STEPS_PER_ROW = 300


def find(regions: Regions) -> Iterator[Finding]:
    table = regions.table
    severity: Severity = "note" if table.hit.returns_many else "error"
    of_row: Severity = "error" if table.fails_on_unfilled else severity
    deciding = regions.rules | regions.missing
    message, advice = _("this missing row has no action yet"), _("replace its `?` with an action")
    for at in members(regions.unfilled):
        if (example := regions.try_witness(1 << at, deciding)) is not None:
            yield finding(regions, "gap", of_row, message, advice, [at], example, regions.boxes[at])

    yield from _refused_values(regions)
    covering = deciding | regions.unfilled | regions.otherwise
    boxes = _some_gaps(regions, covering)
    regions.budget.renew(regions.budget.stage, regions.budget.stages)
    message = _("no rule decides this case")
    advice = _("add this row with an action, or run `dtengine complete`")
    if table.dialect.takes_request:  # such a file cannot be completed
        advice = _("add a rule for it; a rule whose cells are all empty takes any case")
    if table.dialect == ZEN and not table.hit.returns_many:  # an expression
        message = _("ZEN stops with an error on this input")
        advice = _("guard against it with `??` or `? :`, or narrow the input's schema")
    is_found = False
    for box in sorted(boxes, key=reading_order):
        if (example := regions.try_witness(0, covering, within=box)) is not None:
            is_found = True
            yield finding(regions, "gap", severity, message, advice, (), example, box)
    if not is_found:
        yield from _outside_assumptions(regions, severity, message)
    if regions.opaque:  # undecided, if only a row with an opaque cell covers some input
        regions.try_witness(0, covering)


def _refused_values(regions: Regions) -> Iterator[Finding]:
    """No rule can decide a fed value that the table does not take."""
    advice = _("widen the domain of this input, or mend the decision that gives it")
    for refused in regions.space.refused if isinstance(regions.space, ModelSpace) else ():
        if found := failure_before(regions, refused, "gap"):
            yield replace(found, help=advice)


def _outside_assumptions(regions: Regions, severity: Severity, message: str) -> Iterator[Finding]:
    """What is opaque or free is taken to be of one type, and not null. A feeder may break that."""
    space = regions.space
    if not isinstance(space, ModelSpace) or regions.otherwise:
        return
    inputs = space.execution.inputs
    is_assumed = inputs.free or any(space.axes[axis].is_opaque for axis in space.fed_axes)
    if is_assumed and (example := real_input(inputs.table, SymbolicTable.unmatched)) is not None:
        run = replay(inputs.table, example)
        if not (run.error or run.verdict.rules):
            advice = _("add a rule for the fed value, or mend the decision that gives it")
            found = Finding("gap", severity, message, inputs.table.position, help=advice)
            yield replace(found, example=example, feeds=run.feeds)


def _some_gaps(regions: Regions, covering: int) -> list[Box]:
    """There can be too many gaps to list. One settles the verdict, so the rest get less budget."""
    found: list[Box] = []
    try:
        for box in gaps(regions, covering):
            if not found:
                steps = LISTING_STEPS + LISTING_STEPS_PER_ROW * len(regions.rows)
                regions.budget.allow(steps * (5 if regions.space.linked else 1))  # z3 costs more
            found.append(box)
            if len(found) > MOST_KEPT:
                raise OverBudget
    except OverBudget:
        if not found:
            raise
        regions.is_cut_short = True
    return found


def gaps(regions: Regions, covering: int) -> Iterator[Box]:
    """Wide, disjoint boxes that together hold every input that the rows do not cover."""
    space, covering = regions.space, covering | regions.assumed
    found: list[Box] = []
    for hole in regions.search.holes(space.full, covering):
        pending = [hole]
        while pending:
            box = pending.pop()
            regions.budget.spend(len(found))
            if known := next((gap for gap in reversed(found) if overlap(gap, box)), None):
                pending += filter(space.possible, minus(box, known))
            else:
                found.append(_widened(regions, box, covering, found))
                yield from possible_parts(space, regions.table, space.trimmed(found[-1]))


def _widened(regions: Regions, box: Box, covering: int, gaps: list[Box]) -> Box:
    """First turns cells into `-` where it can, and then widens the other cells."""
    full, index = regions.space.full, regions.search.index
    for only_dashes in (True, False):
        for axis in range(len(box)):
            if box[axis] == full[axis]:
                continue
            regions.budget.spend(3 * len(box))
            strip = with_mask(box, axis, full[axis])
            blocking = index.touching(strip, covering)
            if blocking and only_dashes:
                continue
            free_segments = index.clear_of(blocking, axis, full[axis])
            if free_segments != box[axis]:
                regions.budget.spend(len(gaps))
                for gap in gaps:
                    if overlap(gap, strip):
                        free_segments &= ~gap[axis]
            if free_segments == full[axis] or not only_dashes:
                box = with_mask(box, axis, free_segments)
    return box
