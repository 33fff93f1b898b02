"""`overlap`: two rules match one input, and are not in conflict."""

from collections.abc import Iterator
from contextlib import suppress

from dtengine.analysis import BeyondAnalysis, Finding, Severity, disagree, members
from dtengine.analysis.checks.common import finding, touching_later
from dtengine.analysis.space import Regions
from dtengine.feel import TRUE
from dtengine.i18n import _
from dtengine.model import HitPolicy


def find(regions: Regions) -> Iterator[Finding]:
    is_unique = regions.table.hit is HitPolicy.UNIQUE
    severity: Severity = "error" if is_unique else "note"
    advice = _("narrow one of them, or make the hit policy `any`") if is_unique else ""
    for first, second in _candidates(regions):
        pair = 1 << first | 1 << second
        if _is_conflict(regions, first, second):
            continue
        if (example := regions.try_witness(pair)) is not None:
            a, b = regions.rows[first].number, regions.rows[second].number
            message = _("rows {a} and {b} both match this case", a=a, b=b)
            rows, box = [first, second], regions.common(pair)
            yield finding(regions, "overlap", severity, message, advice, rows, example, box)


def _candidates(regions: Regions) -> Iterator[tuple[int, int]]:
    others_conflict = regions.table.hit.must_agree and regions.have_fixed_outcomes
    for first, later in touching_later(regions, regions.rules):
        alike = later & regions.by_outcome[regions.outcomes[first]] if others_conflict else later
        yield from ((first, second) for second in members(alike))


def _is_conflict(regions: Regions, first: int, second: int) -> bool:
    """Whether the check `conflict` reports these two rules, if they overlap."""
    if regions.table.hit.must_agree:
        constraint = disagree(regions.outcomes[first], regions.outcomes[second])
        with suppress(BeyondAnalysis):
            return (
                constraint is TRUE
                or regions.witness(1 << first | 1 << second, 0, constraint) is not None
            )
    return False
