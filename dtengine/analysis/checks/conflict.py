"""`conflict`: rows that must agree match one input, and do not."""

from collections.abc import Iterator
from itertools import compress, repeat

from dtengine.analysis import Finding, disagree, members
from dtengine.analysis.checks.common import finding, touching_later
from dtengine.analysis.space import Regions
from dtengine.i18n import _


def find(regions: Regions) -> Iterator[Finding]:
    found = None
    for first, others, excluded in _candidates(regions):
        is_sure = regions.are_plain and regions.have_fixed_outcomes and regions.rules >> first & 1
        if found and regions.only_counts and is_sure:
            yield from repeat(found, others.bit_count())
            continue
        for second in members(others):
            if conflict := _conflict(regions, first, second, excluded):
                yield (found := conflict)


def _conflict(regions: Regions, first: int, second: int, excluded: int) -> Finding | None:
    pair = 1 << first | 1 << second
    repeated = regions.rows[first].repeats | regions.rows[second].repeats
    own = [name not in repeated for name in regions.table.outputs]
    one, other = (tuple(compress(regions.outcomes[at], own)) for at in (first, second))
    if (example := regions.try_witness(pair, excluded, disagree(one, other))) is None:
        return None
    advice = _("narrow one of them, so that only one matches")
    if regions.space.independent:
        advice = _("narrow one of them; or if this cannot happen, add it as an impossible row")
    a, b = regions.rows[first].number, regions.rows[second].number
    message = _("rows {a} and {b} both match this case, and disagree", a=a, b=b)
    rows, box = [first, second], regions.common(pair)
    return finding(regions, "conflict", "error", message, advice, rows, example, box)


def _candidates(regions: Regions) -> Iterator[tuple[int, int, int]]:
    """A row, those that touch it and must agree with it, and the rows that override both."""
    for at, later in touching_later(regions, regions.rules) if regions.table.hit.must_agree else ():
        yield at, later & ~regions.by_outcome[regions.outcomes[at]], 0
    # A missing row says that no rule covers its case, so it must not contradict one.
    yield from ((at, regions.touching(at, regions.rules), 0) for at in members(regions.missing))
    yield from ((*each, regions.rules) for each in touching_later(regions, regions.missing))
