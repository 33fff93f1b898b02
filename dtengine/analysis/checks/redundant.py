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
        for at, kept in redundant_rules(regions):
            n = regions.rows[at].number
            severity: Severity = "warning"
            message = _("the table decides the same without row {n}", n=n)
            if regions.otherwise and regions.exists(1 << at, kept & ~regions.otherwise):
                severity, message = "note", _("`otherwise` decides the same as row {n}", n=n)
            example = regions.try_witness(1 << at, regions.overriding(at))
            found.append(
                finding(regions, "redundant", severity, message, _("remove it"), [at], example)
            )
    except OverBudget:
        yield from reversed(found)
        raise
    yield from reversed(found)


def redundant_rules(regions: Regions) -> Iterator[tuple[int, int]]:
    """Each such rule, and the rows that remain. All the rules that it yields can go together."""
    reached = set_of(at for at in members(regions.rules) if regions.is_reached(at))
    kept = reached | regions.missing | regions.unfilled | regions.otherwise
    for at in reversed([*members(reached & ~regions.opaque)]):
        others = kept & ~(1 << at)
        if not regions.rows[at].is_repeated and not _is_needed(regions, at, others):
            kept = others
            yield at, kept


def _is_needed(regions: Regions, at: int, others: int) -> bool:
    """Whether some input would get another result, or none, if only the other rows remained."""
    rule = 1 << at
    if not (others := regions.touching(at, others)) and regions.are_plain:
        return True
    # Where one of these rows matches, the rule makes no difference.
    covering = (regions.overriding(at) | _substitutes(regions, at)) & others & ~regions.opaque
    # One point where the rule decides is usually enough to show that it is needed.
    point = corner(regions.deciding_box(at) or ())
    there = regions.search.index.touching(point, others)
    if not there & covering and regions.space.possible(point):
        deciding = members(regions.deciding(there, there))
        if not there or any(_result_changes(regions, at, other) is TRUE for other in deciding):
            return True
    for other in members(regions.touching(at, others & ~covering)):
        excluded = covering | (regions.overriding(other) & others)
        if regions.exists(rule | 1 << other, excluded, _result_changes(regions, at, other)):
            return True
    return regions.exists(rule, others)


def _substitutes(regions: Regions, at: int) -> int:
    """The rules that give the same result with or without this one, wherever they match."""
    hit, outcome = regions.table.hit, regions.outcomes[at]
    if hit in (HitPolicy.MIN, HitPolicy.MAX) and is_fixed(outcome):
        sign, value = "<=" if hit is HitPolicy.MIN else ">=", value_of(outcome[0], {})
        fixed = ((other, rules) for other, rules in regions.by_outcome.items() if is_fixed(other))
        return sum(rules for other, rules in fixed if call(sign, [value_of(other[0], {}), value]))
    return regions.by_outcome[outcome] if hit.must_agree else 0


def _result_changes(regions: Regions, at: int, other: int) -> Expr:
    """True where the result changes if the rule is removed, and the other row still matches."""
    hit, outcome = regions.table.hit, regions.outcomes[at]
    is_rule = regions.rules >> other & 1
    if regions.unfilled >> other & 1 or (is_rule and (hit.returns_lists or hit is HitPolicy.COUNT)):
        return TRUE
    if is_rule and hit is HitPolicy.SUM:
        return disagree(outcome, (Literal(0),))
    return disagree((Literal(1),) if hit is HitPolicy.COUNT else outcome, regions.outcomes[other])
