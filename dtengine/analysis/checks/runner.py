"""Running every check on a table, and summing up what was proved."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from itertools import chain

from dtengine.analysis import (
    MOST_KEPT,
    FaultyTableError,
    Finding,
    OverBudget,
    Progress,
    Report,
    members,
)
from dtengine.analysis.checks import (
    bad_expression,
    bad_outcome,
    calls,
    conflict,
    failing_feeder,
    gap,
    guesses,
    not_impossible,
    not_missing,
    overlap,
    redundant,
    undecided,
    unreachable,
    unused_condition,
)
from dtengine.analysis.checks.assumed import assumptions
from dtengine.analysis.claims import prove
from dtengine.analysis.space import Regions
from dtengine.analysis.symbolic import ModelSpace, isolated_regions, model_regions
from dtengine.feel import Expr
from dtengine.i18n import _
from dtengine.model import HitPolicy, Table

Check = Callable[[Regions], Iterator[Finding]]
Checks = dict[str, Check]


def check(
    table: Table,
    *,
    literal: bool = False,
    notes: bool = False,
    progress: Progress | None = None,
    steps: int | None = None,
    claims: Sequence[str] = (),
    isolated: bool = False,
    checked: Collection[Table] = (),
) -> Report:
    """Proves a table complete and consistent, or shows where it is not.

    A fed input takes only the values that its feeder can give, unless `isolated`. `literal` reads
    the table as on a whiteboard, with independent columns. `claims` are about the whole model.
    `notes` adds the findings that are not faults. `progress` is called now and then with (done,
    total). `steps` replaces the budget of each check. The faults of feeders that are in `checked`
    are not reported again.
    """
    claims = [claims] if isinstance(claims, str) else claims
    isolated = isolated or literal
    proofs = [prove(table, claim, steps) for claim in dict.fromkeys(claims)]
    checks = _error_checks(table)
    if not isolated:
        checks["gap"] = lambda regions: chain(gap.find(regions), calls.unmatched_nulls(table))
        checks["failing-feeder"] = partial(failing_feeder.find, table=table, checked=checked)
    checks |= {
        "broken-claim": lambda _regions: filter(None, (proof.finding for proof in proofs)),
        "guesses": guesses.find,
        "not-missing": not_missing.find,
        "unreachable": _relaxed(unreachable.find),
        "redundant": _relaxed(redundant.find),
    }
    if notes:
        checks |= {"overlap": overlap.find, "unused-condition": unused_condition.find}
    if isolated:
        regions = isolated_regions(table, literal, progress, steps)
    else:
        regions = model_regions(table, progress, steps)
    report = _run(regions, checks, notes)
    assumed = (*report.assumptions, *(text for proof in proofs for text in proof.assumptions))
    return replace(
        report,
        table=table,
        assumptions=tuple(dict.fromkeys(assumed)),
        proved_claims=tuple(proof.claim for proof in proofs if not proof.finding),
    )


def errors_of(regions: Regions) -> Report:
    return _run(regions, _error_checks(regions.table), notes=False)


def require_sound(table: Table) -> None:
    """Raises FaultyTableError unless the table is proved to decide every input."""
    report = errors_of(model_regions(table) if table.requires else Regions.of(table))
    if report.count("error"):
        raise FaultyTableError(_("a table with errors cannot be run"), report)


def require_consistent(regions: Regions, refusal: str) -> None:
    """Raises FaultyTableError unless gaps are the table's only errors."""
    report = errors_of(regions)
    if not report.consistent or regions.opaque:
        raise FaultyTableError(refusal, report)


def _relaxed(find: Check) -> Check:
    def relaxed(regions: Regions) -> Iterator[Finding]:
        with regions.space.relaxed() if isinstance(regions.space, ModelSpace) else nullcontext():
            yield from find(regions)

    return relaxed


def _error_checks(table: Table) -> Checks:
    checks: Checks = {"not-impossible": not_impossible.find, "conflict": conflict.find}
    if table.hit is HitPolicy.UNIQUE:
        checks["overlap"] = overlap.find
    return checks | {
        "gap": gap.find,
        "bad-outcome": bad_outcome.find,
        "bad-expression": bad_expression.find,
    }


def _run(regions: Regions, checks: Checks, notes: bool) -> Report:
    found: dict[str, list[Finding]] = {}
    # For each code, the expressions that stopped its check; None if it ran out of budget.
    unfinished: dict[str, list[Expr] | None] = {}
    cut_short = []
    for stage, (code, find) in enumerate({**checks, "undecided": undecided.find}.items()):
        regions.budget.renew(stage, len(checks) + 1)
        found[code] = []
        regions.is_undecided = regions.is_cut_short = regions.only_counts = False
        regions.doubts.clear()
        try:
            for finding in find(regions):
                found[code].append(finding)
                regions.only_counts = len(found[code]) >= MOST_KEPT
        except OverBudget:
            unfinished[code] = None
        if regions.is_undecided:
            unfinished.setdefault(code, [*regions.doubts])
        if regions.is_cut_short:
            cut_short.append(code)

    def is_absent(*codes: str) -> bool | None:
        if any(found[code] for code in codes):
            return False
        return None if unfinished.keys() & codes else True

    errors = _error_checks(regions.table)
    # A bad expression is found without a proof, so its absence is not worth stating.
    absent = [code for code in errors if is_absent(code) and code != "bad-expression"]
    has_named_cause = bool(found["undecided"])
    found["undecided"] += [
        undecided.unfinished(regions, code, doubts, absent)
        for code, doubts in unfinished.items()
        if doubts is None or not has_named_cause
    ]
    wanted = [[f for f in group if notes or f.severity != "note"] for group in found.values()]
    consistent = is_absent(*(code for code in errors if code != "gap"))
    has_unsupported = any(undecided.unsupported_outcomes(regions))
    regions.budget.renew()
    regions.only_counts = False
    return Report(
        regions.table,
        complete=is_absent("gap"),
        consistent=None if consistent and has_unsupported else consistent,
        findings=tuple(finding for group in wanted for finding in group[:MOST_KEPT]),
        assumptions=tuple(assumptions(regions)),
        proved_impossible=tuple(regions.rows[at].number for at in members(regions.proved)),
        cut_short=tuple(cut_short),
        counts=Counter((finding.code, finding.severity) for group in wanted for finding in group),
    )
