"""Whether two tables decide the same, and if not, for which inputs."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache

from dtengine.analysis import (
    Budget,
    Progress,
    Undecided,
    Verdict,
    taken_as_free,
    verdict_of,
    with_null_inputs,
)
from dtengine.analysis.checks import assumptions
from dtengine.analysis.diff import alignment
from dtengine.analysis.diff.equivalence import Difference, DifferenceSearch
from dtengine.analysis.diff.models import ModelDifferences
from dtengine.analysis.solver import Example
from dtengine.analysis.space import Space, default_inputs
from dtengine.analysis.symbolic import replay
from dtengine.feel import hash_key
from dtengine.i18n import _
from dtengine.model import Requirement, Table, with_feeders
from dtengine.standard_feel import in_standard_feel

MOST_CELLS = 10


@dataclass(frozen=True)
class Comparison:
    equal: bool | None  # None if that is undecided
    differences: tuple[Difference, ...] = ()
    has_more: bool = False
    mismatch: str = ""  # a reason that needs no example
    assumptions: tuple[str, ...] = ()


def diff(
    a: Table,
    b: Table,
    progress: Progress | None = None,
    steps: int | None = None,
    isolated: bool = False,
) -> Comparison:
    """Tables are equal if every input gets the same outputs from both, or the same fault.

    The inputs are those of their models. If `isolated`, a fed input may also have any value.
    """

    def budget(a: Table, b: Table) -> Budget:
        return Budget(len(a.rows) + len(b.rows), progress, steps)

    @cache
    def compare(a: Table, b: Table) -> Comparison:
        alone = _compare_rows(a, b, budget(a, b))
        if a.dialect != b.dialect and not (alone.equal or _is_shown(alone, a, b)):
            # What is opaque is equal only to its own spelling, and DMN may spell it otherwise.
            one, other = (t if t.dialect.null_inputs else in_standard_feel(t) for t in (a, b))
            respelled = _compare_rows(one, other, budget(a, b))
            alone = respelled if respelled.equal else alone
        if a.dialect != b.dialect and alone.differences:
            real = tuple(d for d in alone.differences if alignment.is_possible(d.example, a, b))
            if real != alone.differences:
                equal = False if real else None
                alone = replace(alone, equal=equal, differences=real, has_more=bool(real))
        return _compare_feeders(a, b, alone, compare) if alone.equal else alone

    found = compare(a, b)
    if isolated or a.grid or b.grid:
        return found
    can_say_more = a.requires or b.requires or (found.equal is None and a.dialect == b.dialect)
    if can_say_more and not found.equal:
        with suppress(Undecided):
            found = _compare_models(ModelDifferences(a, b, steps), budget(a, b), found)
    if found.equal and a.dialect == b.dialect and (name := _fed_in_one(a, b)):
        reason = _("`{name}` is fed in one, and given by the caller in the other", name=name)
        return replace(found, equal=None, mismatch=reason)
    if found.equal and (names := ", ".join(f"`{name}`" for name in _left_out_changes(a, b))):
        reason = _("the rows agree, but what they leave out has changed for {names}", names=names)
        return replace(found, equal=None, mismatch=reason)
    return found


def _left_out_changes(a: Table, b: Table) -> list[str]:
    """Only what both files speak of is compared, so a table equals its converted copy."""

    def left_out(table: Table) -> dict[tuple[str, str], object]:
        fed = {name: r.source for t in with_feeders(table) for name, r in t.requires.items()}
        tables = {"": table, **fed}.items()
        return {(at, name): value for at, t in tables for name, value in t.left_out.items()}

    ours, theirs = left_out(a), left_out(b)
    return sorted({key[1] for key in ours.keys() & theirs.keys() if ours[key] != theirs[key]})


def _fed_in_one(a: Table, b: Table) -> str:
    """The two agree if a caller gives it, but only one of them can do without."""
    fed = [{name for t in with_feeders(table) for name in t.requires} for table in (a, b)]
    read = [{name for t in with_feeders(table) for name in t.inputs} for table in (a, b)]
    return min((fed[0] ^ fed[1]) & read[0] & read[1], default="")


def _compare_models(models: ModelDifferences, budget: Budget, one_by_one: Comparison) -> Comparison:
    found: list[Difference] = []
    try:
        for difference in models.differences(budget):
            found.append(difference)
    except Undecided:
        models.is_undecided = True
    if models.is_partly_run and not found:
        return one_by_one
    if models.is_undecided and not found:
        is_real = (d.example.keys() <= models.domains.keys() for d in one_by_one.differences)
        if one_by_one.equal is None or any(is_real):
            return one_by_one
        reason = _("they differ for some fed values, but no input was found that gives those")
        return replace(one_by_one, equal=None, mismatch=reason)
    assumed = tuple(dict.fromkeys(models.assumptions()))
    return Comparison(
        not found, tuple(found), models.is_undecided or models.is_partly_run, assumptions=assumed
    )


def _is_shown(comparison: Comparison, a: Table, b: Table) -> bool:
    """Whether a difference needs only real inputs, and no value for an opaque column."""
    inputs = {*a.inputs, *b.inputs}
    return any(difference.example.keys() <= inputs for difference in comparison.differences)


def _compare_feeders(
    a: Table, b: Table, alone: Comparison, compare: Callable[[Table, Table], Comparison]
) -> Comparison:
    """Tables with equal rows still differ if the decisions that feed them differ."""
    assumed = [*alone.assumptions]
    for name in (name for name in a.requires if name in b.requires):
        ours, theirs = a.requires[name], b.requires[name]
        feeders = compare(ours.source, theirs.source)
        if feeders.equal and _is_taken_alike(ours, theirs):
            assumed += feeders.assumptions
            continue
        shown = (_replayed(a, b, difference.example) for difference in feeders.differences)
        found = tuple(d for d in shown if d and not d.a.agrees_with(d.b))
        reason = _("what feeds `{name}` was not proved the same in both", name=name)
        return Comparison(False if found else None, found, mismatch=reason)
    if a.requires.keys() == b.requires.keys():  # all their feeders were compared, so none is free
        notes = taken_as_free(a.requires), taken_as_free(b.requires)
        assumed = [text for text in assumed if text not in notes]
    return replace(alone, assumptions=tuple(dict.fromkeys(assumed)))


def _is_taken_alike(ours: Requirement, theirs: Requirement) -> bool:
    """Equal feeders can still give different values, if they are taken in different ways."""

    def way(required: Requirement) -> object:
        source = required.source
        shape = source.value_kind, {*source.outputs}, source.hit.returns_lists
        return required[1:], source.dialect, shape

    return way(ours) == way(theirs)


def _replayed(a: Table, b: Table, given: Example) -> Difference | None:
    """Decides an input with both tables, and with the decisions that feed them."""
    own = {n: d for t in with_feeders(a, b) for n, d in t.inputs.items() if n not in t.requires}
    example = default_inputs(own, a) | given
    ours, theirs = replay(a, example), replay(b, example)
    return None if ours.error or theirs.error else Difference(example, ours.verdict, theirs.verdict)


def _compare_rows(a: Table, b: Table, budget: Budget) -> Comparison:
    if mismatch := alignment.mismatch(a, b):
        return Comparison(False, mismatch=mismatch)
    a, b = alignment.in_one_dialect(a, alignment.in_terms_of(a, b))
    if a.dialect.null_inputs and b.dialect.null_inputs:
        a, b = with_null_inputs(a), with_null_inputs(b)
    found = list(_domain_differences(a, b))
    inputs = alignment.shared_inputs(a.inputs, b.inputs)
    is_cut_short, assumed = True, []
    if inputs is not None:
        search = DifferenceSearch(a, b, Space([a, b], inputs, budget))
        found += _cells(search) if a.grid else search.regions()
        is_cut_short = search.is_cut_short
        assumed = [*assumptions(search.a), *assumptions(search.b)]
    return Comparison(
        equal=False if found else None if is_cut_short else True,
        differences=tuple(found),
        has_more=bool(found) and is_cut_short,
        assumptions=tuple(dict.fromkeys(assumed)),
    )


def _cells(search: DifferenceSearch) -> list[Difference]:
    """A grid table's difference is shown as a picture of one cell, and has no region."""
    found: dict[object, Difference] = {}
    for _box, _rows, difference in search.differences():
        found[hash_key(difference.example)] = difference
        if len(found) > MOST_CELLS:
            search.is_cut_short = True
            break
    return [*found.values()][:MOST_CELLS]


def _domain_differences(a: Table, b: Table) -> Iterator[Difference]:
    """An input that only one of the tables accepts is a difference."""
    refusal = Verdict({}, (), "domain")
    for one, other in ((a, b), (b, a)):
        for name, value in alignment.refused_by(other.inputs, one.inputs):
            example = default_inputs({**other.inputs, **one.inputs}, one) | {name: value}
            verdict = verdict_of(one, one.rows, {n: example[n] for n in one.inputs})
            yield Difference(example, *((verdict, refusal) if one is a else (refusal, verdict)))
