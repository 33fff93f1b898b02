"""`conflict`: rows that must agree match one input, and do not."""

from collections.abc import Iterator
from itertools import compress

from dtengine.analysis import Finding, disagree, members
from dtengine.analysis.checks.common import finding, touching_pairs
from dtengine.analysis.space import Regions
from dtengine.i18n import _


def find(regions: Regions) -> Iterator[Finding]:
    advice = _("narrow one of them, so that only one matches")
    if regions.space.independent:
        advice = _("narrow one of them; or if this cannot happen, add it as an impossible row")
    for first, second, excluded in _candidates(regions):
        pair = 1 << first | 1 << second
        repeated = regions.rows[first].repeats | regions.rows[second].repeats
        own = [name not in repeated for name in regions.table.outputs]
        one, other = (tuple(compress(regions.outcomes[at], own)) for at in (first, second))
        constraint = disagree(one, other)
        if (example := regions.try_witness(pair, excluded, constraint)) is not None:
            a, b = regions.rows[first].number, regions.rows[second].number
            message = _("rows {a} and {b} both match this case, and disagree", a=a, b=b)
            rows, box = [first, second], regions.common(pair)
            yield finding(regions, "conflict", "error", message, advice, rows, example, box)


def _candidates(regions: Regions) -> Iterator[tuple[int, int, int]]:
    """Pairs of rows that touch and must agree, each with the rows that override both."""
    if regions.table.hit.must_agree:
        pairs = touching_pairs(regions, regions.rules, skip_same_outcome=True)
        yield from ((*pair, 0) for pair in pairs)
    # A missing row says that no rule covers its case, so it must not contradict one.
    for at in members(regions.missing):
        yield from ((at, rule, 0) for rule in members(regions.touching(at, regions.rules)))
    yield from ((*pair, regions.rules) for pair in touching_pairs(regions, regions.missing))
