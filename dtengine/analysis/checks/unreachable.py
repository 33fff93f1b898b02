"""`unreachable`: no input reaches a row, or other rules always win."""

from collections.abc import Iterator

from dtengine.analysis import Finding, members
from dtengine.analysis.checks.common import finding
from dtengine.analysis.space import Regions
from dtengine.i18n import _

MOST_WINNERS_NAMED = 5


def find(regions: Regions) -> Iterator[Finding]:
    for at in members(regions.rules | regions.missing | regions.open):
        n = regions.rows[at].number
        if regions.is_reached(at):
            continue
        if not regions.exists(1 << at):
            message = _("no input matches row {n}", n=n)
            yield finding(
                regions, "unreachable", "warning", message, _("mend its cells, or remove it"), [at]
            )
        elif regions.rules >> at & 1:  # a missing row that the rules cover is `not-missing`
            message = _("row {n} never decides: other rules always win", n=n)
            advice = _("remove it, or narrow the rules that hide it")
            winners = _winners(regions, at)
            example = None
            with regions.doubting():
                example = regions.witness(1 << at)
            yield finding(
                regions, "unreachable", "warning", message, advice, [at, *winners], example
            )


def _winners(regions: Regions, at: int) -> list[int]:
    """The rules that hide it, unless they are too many to be of help."""
    touching = regions.touching(at, regions.overriding(at) & ~regions.doubtful)
    if whole := regions.search.index.containing(regions.boxes[at], touching):
        return [next(members(whole))]
    return [*members(touching)] if touching.bit_count() <= MOST_WINNERS_NAMED else []
