"""`redundant`: a reachable rule that the table can do without."""

from collections.abc import Iterator

from dtengine.analysis import (
    Finding,
    OverBudget,
    Severity,
    corner,
    disagree,
    is_fixed,
    members,
    set_of,
)
from dtengine.analysis.checks.common import finding
from dtengine.analysis.solver import value_of
from dtengine.analysis.space import Regions
from dtengine.feel import TRUE, Expr, Literal
from dtengine.feel.functions import call
from dtengine.i18n import _
from dtengine.model import HitPolicy


def find(regions: Regions) -> Iterator[Finding]:
    found = []
    try:
        for at, kept in needless(regions):
            n = regions.rows[at].number
            severity: Severity = "warning"
            message = _("the table decides the same without row {n}", n=n)
            if regions.otherwise and regions.exists(1 << at, kept & ~regions.otherwise):
                severity, message = "note", _("`otherwise` decides the same as row {n}", n=n)
            example = None
            with regions.doubting():
                example = regions.witness(1 << at, regions.overriding(at))
            found.append(
                finding(regions, "redundant", severity, message, _("remove it"), [at], example)
            )
    except OverBudget:
        yield from reversed(found)
        raise
    yield from reversed(found)


def needless(regions: Regions) -> Iterator[tuple[int, int]]:
    """Each such rule, with the rows still kept. From last to first, so that all can go together."""
    reached = set_of(at for at in members(regions.rules) if regions.is_reached(at))
    kept = reached | regions.missing | regions.open | regions.otherwise
    for at in reversed([*members(reached & ~regions.doubtful)]):
        others = kept & ~(1 << at)
        if not _is_needed(regions, at, others):
            kept = others
            yield at, kept


def _is_needed(regions: Regions, at: int, others: int) -> bool:
    """Whether, somewhere, another row would give something else in its place, or none would."""
    rule, shield = (
        1 << at,
        (regions.overriding(at) | _stand_ins(regions, at)) & others & ~regions.doubtful,
    )
    # One look at a place where the rule decides is usually enough.
    spot = corner(regions.foothold(at) or ())
    there = regions.search.index.touching(spot, others)
    if not there & shield and regions.space.possible(spot):
        heirs = members(regions.deciding(there, there))
        if not there or any(_change(regions, at, heir) is TRUE for heir in heirs):
            return True
    for heir in members(regions.touching(at, others & ~shield)):
        outside = shield | (regions.overriding(heir) & others)
        if regions.exists(rule | 1 << heir, outside, _change(regions, at, heir)):
            return True
    return regions.exists(rule, others)


def _stand_ins(regions: Regions, at: int) -> int:
    """The rules that make this one's work needless wherever they match."""
    hit, outcome = regions.table.hit, regions.outcomes[at]
    if hit in (HitPolicy.MIN, HitPolicy.MAX) and is_fixed(outcome):
        sign, value = "<=" if hit is HitPolicy.MIN else ">=", value_of(outcome[0], {})
        fixed = ((other, rules) for other, rules in regions.by_outcome.items() if is_fixed(other))
        return sum(rules for other, rules in fixed if call(sign, [value_of(other[0], {}), value]))
    return regions.by_outcome[outcome] if hit.must_agree else 0


def _change(regions: Regions, at: int, heir: int) -> Expr:
    """The claim that the result changes, where the rule goes and its heir still matches."""
    hit, outcome = regions.table.hit, regions.outcomes[at]
    is_peer = regions.rules >> heir & 1
    if regions.open >> heir & 1 or (is_peer and (hit.returns_lists or hit is HitPolicy.COUNT)):
        return TRUE
    if is_peer and hit is HitPolicy.SUM:
        return disagree(outcome, (Literal(0),))
    return disagree((Literal(1),) if hit is HitPolicy.COUNT else outcome, regions.outcomes[heir])
