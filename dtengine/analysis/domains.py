"""Domains for a proof: what two share, what an untyped input is taken to be, and null."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from functools import cache, lru_cache
from itertools import accumulate

from dtengine import feel
from dtengine.analysis.segments import Segments
from dtengine.feel import ORDERED, SUBJECT, Expr, In, Kind, Name, Not, OneOf, kinds_used
from dtengine.i18n import N_, _
from dtengine.model import (
    UNDECLARED,
    Action,
    Cell,
    Condition,
    Domain,
    Table,
    asked_if_null,
    never_null,
)
from dtengine.text import excerpt

SCALARS = (Kind.BOOLEAN, *ORDERED)
_INFERRED = (*SCALARS, Kind.LIST)


def shared_domain(one: Domain, other: Domain) -> Domain | None:
    """The values in both; None if there are none, or we cannot say."""
    if one.kind is not other.kind or (one.shape, one.condition) != (other.shape, other.condition):
        return None
    tests = [*dict.fromkeys(t for t in (one.test, other.test) if t != feel.ANYTHING)] or [one.test]
    both = Not(OneOf(tuple(map(Not, tests)))) if tests[1:] else tests[0]
    whole, nullable = one.whole or other.whole, one.nullable and other.nullable
    domain = replace(one, test=both, whole=whole, nullable=nullable, text="")
    return domain if one.kind not in SCALARS or Segments(domain).items else None


def wholes_of(name: str) -> Iterator[str]:
    """For `a.b.c`: `a`, `a.b` and `a.b.c`."""
    return accumulate(name.split("."), "{}.{}".format)


def names_overlap(one: str, other: str) -> bool:
    """Whether they are the same, or one is a part of the other, as `a.b` is of `a`."""
    return f"{one}.".startswith(f"{other}.") or other.startswith(f"{one}.")


def list_around(name: str, table: Table) -> str | None:
    """The declared list that a DMN name goes into, as `items.price` does."""
    declared = {**table.unread, **table.inputs}
    wholes = (x for x in wholes_of(name) if x != name and x in declared and x not in table.requires)
    return next((whole for whole in wholes if declared[whole].kind is Kind.LIST), None)


@lru_cache(maxsize=1_000)  # a table is asked again for each decision that it feeds, and each claim
def inferred_domains(table: Table) -> Mapping[str, Domain]:
    """For a DMN table's untyped inputs, the one type that suits all that is done with each.

    Where several do, as for `limit` in `0.7 * limit`, it is number.
    """
    untyped = [n for n, d in table.inputs.items() if d.kind is Kind.ANY and n not in table.requires]
    if not untyped or not table.dialect.undeclared_inputs:
        return {}
    untyped = [name for name in untyped if not list_around(name, table)]
    questions = [*table.questions()]
    parts = [feel.truth_of(question.subject, question.test) for question in questions]
    parts += table.action_exprs()
    kinds: dict[str, Kind] = {}
    while found := _kinds(parts, untyped):  # one input's type may show another's
        kinds |= found
        parts = [
            feel.substituted(part, {n: Name(n, k) for n, k in found.items()}) for part in parts
        ]
    nullable = set(asked_if_null(questions))
    return {name: Domain(kind, nullable=name in nullable) for name, kind in kinds.items()}


def inference_notes(inferred: Mapping[str, Domain]) -> Iterator[str]:
    for name, domain in inferred.items():
        message = N_("`{name}` is taken to be of type {kind}, from how it is used")
        yield _(message, name=excerpt(name), kind=domain.kind)


def _kinds(parts: list[Expr], names: list[str]) -> dict[str, Kind]:
    suitable: dict[str, set[Kind]] = {}
    for node in (node for part in parts for node in feel.walk(part) if isinstance(node, Expr)):
        for name, kinds in _uses(node):
            suitable[name] = suitable.get(name, kinds) & kinds
    suitable = {name: kinds for name, kinds in suitable.items() if name in names}
    sure = {n: kind for n, kinds in suitable.items() for kind in _INFERRED if kinds == {kind}}
    # `sum(x)` takes a number too, but that is not what it is for.
    numbers = (
        n for n, kinds in suitable.items() if Kind.NUMBER in kinds and Kind.LIST not in kinds
    )
    return sure or dict.fromkeys(numbers, Kind.NUMBER)


def _uses(node: Expr) -> Iterator[tuple[str, set[Kind]]]:
    for name, kinds in kinds_used([node]).items():
        is_subject = isinstance(node, In) and node.subject == Name(name, Kind.ANY)
        yield name, set() if is_subject and len(kinds) > 1 else {*kinds}  # as in `1, "a"`
    if isinstance(node, In) and (ends := feel.operands(node.test, only_ends=True)):
        untyped = (x for x in (node.subject, *ends) if isinstance(x, Name) and x.kind is Kind.ANY)
        yield from ((name.name, {*ORDERED}) for name in untyped)


def with_domains(
    table: Table, domains: Mapping[str, Domain], renamed: Mapping[str, str] | None = None
) -> Table:
    """With other domains or names for some inputs. Expressions get the kinds that follow."""
    new = {
        name: Name((renamed or {}).get(name, name), domains.get(name, domain).kind)
        for name, domain in table.inputs.items()
    }
    inputs = {new[name].name: domains.get(name, old) for name, old in table.inputs.items()}
    names = {n: new[n] for n, old in table.inputs.items() if new[n] != Name(n, old.kind)}
    if not names:
        return replace(table, inputs=inputs) if domains else table

    def column(old: Condition) -> Condition:
        expr = feel.substituted(old.expr, names)
        return replace(old, expr=expr, kind=expr.kind if old.kind is Kind.ANY else old.kind)

    @cache
    def cell(old: Cell, kind: Kind) -> Cell:
        return Cell(old.text, feel.substituted(old.test, {**names, SUBJECT: Name(SUBJECT, kind)}))

    def action(old: Action | None) -> Action | None:
        return old and replace(
            old, assignments={n: feel.substituted(e, names) for n, e in old.assignments.items()}
        )

    conditions = tuple(map(column, table.conditions))
    kinds = [condition.kind for condition in conditions]
    rows = tuple(
        replace(row, cells=tuple(map(cell, row.cells, kinds)), action=action(row.action))
        for row in table.rows
    )
    otherwise = action(table.otherwise)
    requires = {new[name].name: required for name, required in table.requires.items()}
    return replace(
        table,
        inputs=inputs,
        requires=requires,
        conditions=conditions,
        rows=rows,
        otherwise=otherwise,
    )


# `check` leaves out some nulls, and says so. These put them back, for proofs that need all.


def with_null_inputs(table: Table) -> Table:
    """In DMN any input may be null, whatever its declared values are."""
    if not table.dialect.null_inputs:
        return table
    inputs = {name: replace(domain, nullable=True) for name, domain in table.inputs.items()}
    return replace(table, inputs=inputs)


def with_every_null(table: Table) -> Table:
    """An opaque column may be null too, unless that is ruled out."""
    return with_null_columns(with_null_inputs(table))


def with_null_columns(table: Table, reading: Collection[str] | None = None) -> Table:
    """For all columns, or for those that read one of these inputs."""

    def widened(column: Condition) -> Condition:
        is_meant = reading is None or any(name in reading for name in feel.names(column.expr))
        if not is_meant or never_null(column.expr, table.inputs):
            return column
        return replace(column, declared=replace(column.declared or UNDECLARED, nullable=True))

    return replace(table, conditions=tuple(map(widened, table.conditions)))
