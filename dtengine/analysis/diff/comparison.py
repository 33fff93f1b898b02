"""Whether two tables decide the same, and if not, for which inputs."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import islice

from dtengine.analysis import Budget, Progress, Undecided, Verdict, verdict_of, with_null_inputs
from dtengine.analysis.checks import assumptions
from dtengine.analysis.diff import alignment
from dtengine.analysis.diff.equivalence import Difference, DifferenceSearch
from dtengine.analysis.solver import Example
from dtengine.analysis.space import Space, default_inputs
from dtengine.errors import DecisionError
from dtengine.i18n import _
from dtengine.model import Table, resolve_inputs, with_feeders
from dtengine.standard_feel import in_standard_feel

MOST_DIFFERENCES = 10


@dataclass(frozen=True)
class Comparison:
    equal: bool | None  # None if that is undecided
    differences: tuple[Difference, ...] = ()
    has_more: bool = False
    mismatch: str = ""  # a reason that needs no example
    assumptions: tuple[str, ...] = ()


def diff(
    a: Table, b: Table, progress: Progress | None = None, steps: int | None = None
) -> Comparison:
    """Tables are equal if every input gets the same outputs from both, or the same fault."""

    @cache
    def compare(a: Table, b: Table) -> Comparison:
        def rows(a: Table, b: Table) -> Comparison:
            return _compare_rows(a, b, Budget(len(a.rows) + len(b.rows), progress, steps))

        alone = rows(a, b)
        if a.dialect != b.dialect and not (alone.equal or _is_shown(alone, a, b)):
            # What is opaque is equal only to its own spelling, and DMN may spell it otherwise.
            respelled = rows(*(t if t.dialect.null_inputs else in_standard_feel(t) for t in (a, b)))
            alone = respelled if respelled.equal else alone
        return _compare_feeders(a, b, alone, compare) if alone.equal else alone

    return compare(a, b)


def _is_shown(comparison: Comparison, a: Table, b: Table) -> bool:
    """Whether a difference needs only real inputs, and no value for an opaque column."""
    inputs = {*a.inputs, *b.inputs}
    return any(difference.example.keys() <= inputs for difference in comparison.differences)


def _compare_feeders(
    a: Table, b: Table, alone: Comparison, compare: Callable[[Table, Table], Comparison]
) -> Comparison:
    """Tables with equal rows still differ if the decisions that feed them differ."""
    for name in (name for name in a.requires if name in b.requires):
        ours, theirs = a.requires[name], b.requires[name]
        feeders = compare(ours.source, theirs.source)
        if feeders.equal and ours.path == theirs.path:
            continue
        shown = (_fed(a, b, difference.example) for difference in feeders.differences)
        found = tuple(d for d in shown if d and not d.a.agrees_with(d.b))
        reason = _("what feeds `{name}` was not proved the same in both", name=name)
        return Comparison(False if found else None, found, mismatch=reason)
    return alone


def _fed(a: Table, b: Table, given: Example) -> Difference | None:
    """Decides an input with both tables, and with the decisions that feed them."""
    own = {n: d for t in with_feeders(a, b) for n, d in t.inputs.items() if n not in t.requires}
    example = default_inputs(own, a) | given
    with suppress(DecisionError):
        return Difference(
            example, *(verdict_of(t, t.rows, resolve_inputs(t, example)) for t in (a, b))
        )
    return None


def _compare_rows(a: Table, b: Table, budget: Budget) -> Comparison:
    if mismatch := alignment.mismatch(a, b):
        return Comparison(False, mismatch=mismatch)
    a, b = alignment.in_one_dialect(a, alignment.in_terms_of(a, b))
    if a.dialect.null_inputs and b.dialect.null_inputs:
        a, b = with_null_inputs(a), with_null_inputs(b)
    found = list(islice(_domain_differences(a, b), MOST_DIFFERENCES + 1))
    joint = {
        name: alignment.shared_domain(a.inputs.get(name, domain), domain)
        for name, domain in {**a.inputs, **b.inputs}.items()
    }
    inputs = {name: domain for name, domain in joint.items() if domain}
    is_undecided, assumed = len(inputs) < len(joint), []
    if not is_undecided:
        search = DifferenceSearch(a, b, Space([a, b], inputs, budget))
        try:
            found.extend(islice(search.differences(), MOST_DIFFERENCES + 1 - len(found)))
        except Undecided:
            search.is_undecided = True
        is_undecided, assumed = (
            search.is_undecided,
            [*assumptions(search.a), *assumptions(search.b)],
        )
    return Comparison(
        equal=False if found else None if is_undecided else True,
        differences=tuple(found[:MOST_DIFFERENCES]),
        has_more=len(found) > MOST_DIFFERENCES,
        assumptions=tuple(dict.fromkeys(assumed)),
    )


def _domain_differences(a: Table, b: Table) -> Iterator[Difference]:
    """An input that only one of the tables accepts is a difference."""
    refusal = Verdict({}, (), "domain")
    for one, other in ((a, b), (b, a)):
        for name in (name for name in one.inputs if name in other.inputs):
            for value in islice(alignment.values_outside(one.inputs[name], other.inputs[name]), 1):
                example = default_inputs({**other.inputs, **one.inputs}, one) | {name: value}
                verdict = verdict_of(one, one.rows, {n: example[n] for n in one.inputs})
                yield Difference(example, *((verdict, refusal) if one is a else (refusal, verdict)))
