"""`unreachable`: no input reaches a row, or other rules always win."""

from collections.abc import Iterator

from dtengine.analysis import Finding, members, with_mask
from dtengine.analysis.checks.common import finding
from dtengine.analysis.space import Regions
from dtengine.i18n import _

MOST_WINNERS_NAMED = 5


def find(regions: Regions) -> Iterator[Finding]:
    for at in members(regions.rules | regions.missing | regions.unfilled):
        n = regions.rows[at].number
        if regions.is_reached(at):
            continue
        if not regions.exists(1 << at):
            message = _("no input matches row {n}", n=n)
            advice, column = _("mend its cells, or remove it"), _empty_cell(regions, at)
            yield finding(regions, "unreachable", "warning", message, advice, [at], column=column)
        elif regions.rules >> at & 1:  # a missing row that the rules cover is `not-missing`
            message = _("row {n} never decides: other rules always win", n=n)
            advice = _("remove it, or narrow the rules that hide it")
            rows, example = [at, *_winners(regions, at)], regions.try_witness(1 << at)
            yield finding(regions, "unreachable", "warning", message, advice, rows, example)


def _empty_cell(regions: Regions, at: int) -> int | None:
    """The column of a cell that matches no input, whatever the row's other cells are."""
    space = regions.space
    for number, column in enumerate(space.columns[regions.table]):
        found = column.masks.get(regions.rows[at].cells[number].text)
        if found and not space.possible(with_mask(space.full, *found)):
            return number
    return None


def _winners(regions: Regions, at: int) -> list[int]:
    """The rules that hide it, or none if they are too many to be useful."""
    touching = regions.touching(at, regions.overriding(at) & ~regions.opaque)
    if whole := regions.search.index.containing(regions.boxes[at], touching):
        return [next(members(whole))]
    return [*members(touching)] if touching.bit_count() <= MOST_WINNERS_NAMED else []
