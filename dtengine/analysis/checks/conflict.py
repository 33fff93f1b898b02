"""`conflict`: rows that must agree match one input, and do not."""

from collections.abc import Iterator

from dtengine.analysis import Finding, disagree, members
from dtengine.analysis.checks.common import finding, touching_pairs
from dtengine.analysis.space import Regions
from dtengine.i18n import _


def find(regions: Regions) -> Iterator[Finding]:
    for first, second, outside in _suspects(regions):
        pair, claim = (
            1 << first | 1 << second,
            disagree(regions.outcomes[first], regions.outcomes[second]),
        )
        with regions.doubting():
            if (example := regions.witness(pair, outside, claim)) is not None:
                a, b = regions.rows[first].number, regions.rows[second].number
                message = _("rows {a} and {b} both match this case, and disagree", a=a, b=b)
                advice = _("narrow one of them, so that only one matches")
                if regions.space.literal:
                    advice = _(
                        "narrow one of them; or if this cannot happen, add it as an impossible row"
                    )
                box = regions.common(pair)
                yield finding(
                    regions, "conflict", "error", message, advice, [first, second], example, box
                )


def _suspects(regions: Regions) -> Iterator[tuple[int, int, int]]:
    """Pairs of rows that touch, and the rows that would keep an input from reaching both."""
    if regions.table.hit.must_agree:
        yield from ((*pair, 0) for pair in touching_pairs(regions, regions.rules, but_alike=True))
    for at in members(regions.missing):
        yield from ((at, rule, 0) for rule in members(regions.touching(at, regions.rules)))
    yield from ((*pair, regions.rules) for pair in touching_pairs(regions, regions.missing))
