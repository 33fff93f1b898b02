"""Bringing two tables onto the same inputs, so that they can be compared."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import islice

from dtengine import feel
from dtengine.analysis import Segments, shared_domain, with_domains
from dtengine.feel import NATIVE, Kind, Value
from dtengine.i18n import _
from dtengine.model import Action, Domain, Table

Domains = Mapping[str, Domain]


def mismatch(a: Table, b: Table) -> str:
    """Why the two cannot be the same table, whatever their rows; empty if they can."""
    if not a.grid or not b.grid:
        return _("one is a grid table, and the other is not") if a.grid or b.grid else ""
    if len(a.grid.states) != len(b.grid.states):
        return _(
            "one has {a} states, and the other {b}", a=len(a.grid.states), b=len(b.grid.states)
        )
    return _("they have different neighbourhoods") if a.grid.offsets != b.grid.offsets else ""


def in_terms_of(a: Table, b: Table) -> Table:
    """Grid tables compare states by number, so `b` is given the names that `a` uses."""
    if not a.grid or not b.grid:
        return b
    b = with_domains(b, {}, dict(zip(b.grid.counts, a.grid.counts, strict=True)))
    (ours,), (theirs,) = a.outputs, b.outputs

    def action(old: Action | None) -> Action | None:
        return old and replace(old, assignments={ours: old.expr(theirs)})

    rows = tuple(replace(row, action=action(row.action)) for row in b.rows)
    return replace(b, grid=a.grid, outputs=a.outputs, rows=rows, otherwise=action(b.otherwise))


def values_outside(one: Domain, other: Domain) -> Iterator[Value]:
    """Values of one domain that the other lacks; at least one, if there is any."""
    comparable = [other.test] if one.kind in (other.kind, Kind.ANY) else []
    for segment in Segments(one, comparable).items:
        probes = [segment.sample]
        if one.kind is Kind.NUMBER and not segment.is_point:  # is there more than integers here?
            sample = Fraction(segment.sample)
            room = Fraction(1) if segment.high is None else Fraction(segment.high) - sample
            probes.append(feel.exact(sample + min(room, Fraction(1)) / 2))
        if one.kind is Kind.ANY:
            probes.append(0)
        yield from (value for value in probes if value in one and value not in other)


def in_one_dialect(a: Table, b: Table) -> tuple[Table, Table]:
    """Between dialects, DMN's null for no match counts as a gap, as it does for `check`."""
    if a.dialect == b.dialect:
        return a, b
    a, b = (replace(t, dialect=replace(NATIVE, null_inputs=t.dialect.null_inputs)) for t in (a, b))
    return a, b


def is_possible(example: Mapping[str, Value], a: Table, b: Table) -> bool:
    """One table may read `x`, and the other `x.year`. The search takes those to be unrelated."""
    own = a.inputs.keys() ^ b.inputs.keys()
    for name in own & example.keys():
        whole, *path = name.split(".")
        if path and whole in own and (whole in a.inputs) != (name in a.inputs):
            value = example.get(whole)
            for key in path:
                value = value.get(key) if isinstance(value, dict) else None
            if not feel.same(value, example[name]):
                return False
    return True


def shared_inputs(ours: Domains, theirs: Domains) -> dict[str, Domain] | None:
    """The inputs of either, with the values that both take; None if some input has none."""
    joint = {n: shared_domain(ours.get(n, d), d) for n, d in {**ours, **theirs}.items()}
    found = {name: domain for name, domain in joint.items() if domain}
    return found if len(found) == len(joint) else None


def refused_by(other: Domains, one: Domains) -> Iterator[tuple[str, Value]]:
    """For each input of both, a value that `one` takes and `other` does not, if there is any."""
    for name in (name for name in one if name in other):
        yield from ((name, value) for value in islice(values_outside(one[name], other[name]), 1))
