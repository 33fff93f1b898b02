"""`conflict`: two rows that must agree match the same input, and give different outputs.

A row is known by its place in `regions.rows`. A set of rows is an integer with a bit for each
place. Two rows *touch* if their boxes overlap, which they must do to match the same input.
"""

from collections.abc import Iterator
from itertools import compress, repeat

from dtengine.analysis import Finding, disagree, members
from dtengine.analysis.checks.common import finding, touching_later
from dtengine.analysis.space import Regions
from dtengine.i18n import _


def find(regions: Regions) -> Iterator[Finding]:
    found = None
    for first, others, excluded in _candidates(regions):
        if found and regions.only_counts and _needs_no_proof(regions, first):
            yield from repeat(found, others.bit_count())  # these are counted, and never shown
            continue
        for second in members(others):
            if conflict := _conflict(regions, first, second, excluded):
                found = conflict
                yield conflict


def _candidates(regions: Regions) -> Iterator[tuple[int, int, int]]:
    """A row, the rows that touch it and must agree with it, and the rows that override both."""
    if regions.table.hit.must_agree:
        for rule, later in touching_later(regions, regions.rules):
            with_same_outcome = regions.by_outcome[regions.outcomes[rule]]
            yield rule, later & ~with_same_outcome, 0
    # A missing row says that no rule covers its case, so it must not contradict one.
    for row in members(regions.missing):
        yield row, regions.touching(row, regions.rules), 0
    # Missing rows must agree with each other wherever no rule matches.
    for row, later in touching_later(regions, regions.missing):
        yield row, later, regions.rules


def _conflict(regions: Regions, first: int, second: int, excluded: int) -> Finding | None:
    """Asks for an input that matches both rows and none of `excluded`, on which they disagree."""
    a, b, pair = regions.rows[first], regions.rows[second], 1 << first | 1 << second
    compared = [name not in a.repeats | b.repeats for name in regions.table.outputs]
    one, other = (tuple(compress(regions.outcomes[at], compared)) for at in (first, second))
    example = regions.try_witness(pair, excluded, disagree(one, other))
    if example is None:
        return None
    message = _("rows {a} and {b} both match this case, and disagree", a=a.number, b=b.number)
    advice = _("narrow one of them, so that only one matches")
    if regions.space.independent:
        advice = _("narrow one of them; or if this cannot happen, add it as an impossible row")
    rows, box = [first, second], regions.common(pair)
    return finding(regions, "conflict", "error", message, advice, rows, example, box)


def _needs_no_proof(regions: Regions, row: int) -> bool:
    """Whether the row surely conflicts with each of its candidates."""
    is_rule = bool(regions.rules & 1 << row)
    return is_rule and regions.are_plain and regions.have_fixed_outcomes
