"""`gap`: possible inputs that nothing decides."""

from collections.abc import Iterator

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
from dtengine.analysis.checks.common import finding
from dtengine.analysis.space import Regions, possible_parts, reading_order
from dtengine.i18n import _

LISTING_STEPS = 200_000
LISTING_STEPS_A_ROW = 300


def find(regions: Regions) -> Iterator[Finding]:
    severity: Severity = "note" if regions.table.hit.returns_many else "error"
    deciding = regions.rules | regions.missing
    for at in members(regions.open):
        with regions.doubting():
            if (example := regions.witness(1 << at, deciding)) is not None:
                message, advice = (
                    _("this missing row has no action yet"),
                    _("replace its `?` with an action"),
                )
                yield finding(
                    regions, "gap", severity, message, advice, [at], example, regions.boxes[at]
                )

    covering = deciding | regions.open | regions.otherwise
    found = _some_gaps(regions, covering)
    regions.budget.renew(regions.budget.stage, regions.budget.stages)
    yield from _shown(regions, found, covering, severity)
    if regions.doubtful:
        with regions.doubting():  # the table may be complete only thanks to a doubtful row
            regions.witness(0, covering)


def _some_gaps(regions: Regions, covering: int) -> list[Box]:
    """Gaps can be past counting. One settles the verdict, so the rest get a small budget."""
    found: list[Box] = []
    try:
        for box in gaps(regions, covering):
            if not found:
                regions.budget.allow(LISTING_STEPS + LISTING_STEPS_A_ROW * len(regions.rows))
            found.append(box)
            if len(found) > MOST_KEPT:
                raise OverBudget
    except OverBudget:
        if not found:
            raise
        regions.is_cut_short = True
    return found


def _shown(
    regions: Regions, found: list[Box], covering: int, severity: Severity
) -> Iterator[Finding]:
    for box in sorted(found, key=reading_order):
        with regions.doubting():
            if (example := regions.witness(0, covering, within=box)) is not None:
                message = _("no rule decides this case")
                advice = _("add this row with an action, or run `dtengine complete`")
                yield finding(regions, "gap", severity, message, advice, (), example, box)


def gaps(regions: Regions, covering: int) -> Iterator[Box]:
    """Wide boxes that share nothing, and together hold every input that the rows leave out."""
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
                yield from possible_parts(space, regions.table, found[-1])


def _widened(regions: Regions, box: Box, covering: int, gaps: list[Box]) -> Box:
    """First turns what cells it can into `-`, and then stretches the others."""
    full, index = regions.space.full, regions.search.index
    for only_dashes in (True, False):
        for axis in range(len(box)):
            if box[axis] == full[axis]:
                continue
            regions.budget.spend(3 * len(box))
            slab = with_mask(box, axis, full[axis])
            walls = index.touching(slab, covering)
            if walls and only_dashes:
                continue
            room = index.clear_of(walls, axis, full[axis])
            if room != box[axis]:
                regions.budget.spend(len(gaps))
                for gap in gaps:
                    room &= ~gap[axis] if overlap(gap, slab) else -1
            if room == full[axis] or not only_dashes:
                box = with_mask(box, axis, room)
    return box
