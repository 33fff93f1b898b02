"""Whether two tables decide the same, and if not, for which inputs."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice

from dtengine.analysis import Budget, Progress, Undecided
from dtengine.analysis.checks import assumptions
from dtengine.analysis.diff import alignment
from dtengine.analysis.diff.equivalence import Difference, Verdict, Walk, verdict_of
from dtengine.analysis.solver import Example
from dtengine.analysis.space import Space, default_inputs
from dtengine.errors import DecisionError
from dtengine.feel import NATIVE
from dtengine.i18n import _
from dtengine.model import Table, resolve_inputs, with_feeders

MOST_DIFFERENCES = 10


@dataclass(frozen=True)
class Comparison:
    equal: bool | None  # None if that is undecided
    differences: tuple[Difference, ...] = ()
    has_more: bool = False
    mismatch: str = ""  # a reason that needs no example
    assumptions: tuple[str, ...] = ()


def diff(a: Table, b: Table, progress: Progress | None = None) -> Comparison:
    """Tables are equal if every input gets the same outputs from both, or the same fault."""

    @cache
    def compare(a: Table, b: Table) -> Comparison:
        alone = _compare_rows(a, b, progress)
        return _compare_feeders(a, b, alone, compare) if alone.equal else alone

    return compare(a, b)


def _compare_feeders(
    a: Table, b: Table, alone: Comparison, compare: Callable[[Table, Table], Comparison]
) -> Comparison:
    """The same rows decide otherwise if the decisions that feed them do."""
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
    """Both tables on an input, with the decisions that feed them left to do their work."""
    own = {n: d for t in with_feeders(a, b) for n, d in t.inputs.items() if n not in t.requires}
    example = default_inputs(own, a) | given
    with suppress(DecisionError):
        return Difference(
            example, *(verdict_of(t, t.rows, resolve_inputs(t, example)) for t in (a, b))
        )
    return None


def _compare_rows(a: Table, b: Table, progress: Progress | None) -> Comparison:
    if mismatch := alignment.mismatch(a, b):
        return Comparison(False, mismatch=mismatch)
    # DMN's null for no match is a gap here, as it is for `check`.
    a, b = replace(a, dialect=NATIVE), replace(alignment.in_terms_of(a, b), dialect=NATIVE)
    found = list(islice(_domain_differences(a, b), MOST_DIFFERENCES + 1))
    joint = {
        name: alignment.shared_domain(a.inputs.get(name, domain), domain)
        for name, domain in {**a.inputs, **b.inputs}.items()
    }
    inputs = {name: domain for name, domain in joint.items() if domain}
    has_doubts, assumed = len(inputs) < len(joint), []
    if not has_doubts:
        walk = Walk(a, b, Space([a, b], inputs, Budget(len(a.rows) + len(b.rows), progress)))
        try:
            found.extend(islice(walk.differences(), MOST_DIFFERENCES + 1 - len(found)))
        except Undecided:
            walk.has_doubts = True
        has_doubts, assumed = walk.has_doubts, [*assumptions(walk.a), *assumptions(walk.b)]
    return Comparison(
        equal=False if found else None if has_doubts else True,
        differences=tuple(found[:MOST_DIFFERENCES]),
        has_more=len(found) > MOST_DIFFERENCES,
        assumptions=tuple(dict.fromkeys(assumed)),
    )


def _domain_differences(a: Table, b: Table) -> Iterator[Difference]:
    """An input that only one of them takes is a difference, like any other."""
    refusal = Verdict({}, (), "domain")
    for one, other in ((a, b), (b, a)):
        for name in (name for name in one.inputs if name in other.inputs):
            for value in islice(alignment.strays(one.inputs[name], other.inputs[name]), 1):
                example = default_inputs({**other.inputs, **one.inputs}, one) | {name: value}
                verdict = verdict_of(one, one.rows, {n: example[n] for n in one.inputs})
                yield Difference(example, *((verdict, refusal) if one is a else (refusal, verdict)))
