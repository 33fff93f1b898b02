"""Where a symbolic value is outside a domain. It must agree with `model/inputs.py`."""

from collections.abc import Sequence
from dataclasses import replace

from dtengine import feel
from dtengine.analysis.symbolic.formulas import ALWAYS, NEVER, Formula
from dtengine.analysis.symbolic.values import Scope, Symbolic, Values, constant
from dtengine.errors import DecisionError
from dtengine.feel import Expr, Kind, Literal, Name, Type, tree
from dtengine.model import Domain, GridSpec, Table, validate_value


def as_input(values: Values, table: Table, name: str, fed: Symbolic) -> tuple[Symbolic, Formula]:
    """The value as the table takes it, and where the table refuses it."""
    domain = enforced(table, table.inputs[name], table.dialect.null_inputs)
    converts = table.dialect.mixed_types_are_null
    cases, refused = [], []
    for expr, where in fed.items():
        value: Symbolic = {expr: ALWAYS}
        if isinstance(expr, Literal):
            is_single = converts and isinstance(expr.value, list) and len(expr.value) == 1
            given = feel.converted(expr.value, domain.kind) if is_single else expr.value
            try:
                cases.append((where, constant(validate_value(name, given, domain))))
            except DecisionError:
                refused.append(where)
            continue
        if domain.kind is not Kind.ANY and expr.kind in (Kind.ANY, *[Kind.LIST] * converts):
            value, changed = _as_kind(values, expr, domain.kind)
            refused.append(values.all(where, changed))
        cases.append((where, value))
        refused.append(values.all(where, outside(values, value, domain)))
    return values.either(cases), values.any(*refused)


def enforced(table: Table, domain: Domain, allows_null: bool) -> Domain:
    domain = domain.unlisted if table.dialect.lists_only_suggest else domain
    return replace(domain, nullable=True) if allows_null and not domain.nullable else domain


def outside(values: Values, value: Symbolic, domain: Domain) -> Formula:
    """An untyped expression is taken to give the right type, as it is in the check of its table."""
    found = []
    for expr, where in value.items():
        if isinstance(expr, Literal):
            found.append(NEVER if domain.allows(expr.value) else where)
            continue
        one: Symbolic = {expr: ALWAYS}
        inside = NEVER
        if Kind.ANY in (domain.kind, expr.kind) or domain.kind is expr.kind:
            tests = [values.passes(one, test, {}) for test in (domain.test, domain.condition)]
            is_whole = values.same(one, values.apply("floor", one)) if domain.whole else ALWAYS
            inside = values.all(*tests, is_whole)
        if domain.nullable and inside == ALWAYS:
            continue
        null = values.is_null(one)
        inside = (
            values.any(inside, null)
            if domain.nullable
            else values.all(inside, values.negated(null))
        )
        found.append(values.all(where, values.negated(inside)))
    return values.any(*found)


def possible_counts(values: Values, grid: GridSpec, scope: Scope) -> Formula:
    """Where some cell has such neighbours."""
    names = tuple(grid.count_names(scope))

    def is_possible(counts: Sequence[int]) -> bool:
        return grid.implied_counts(dict(zip(names, counts, strict=True))) is not None

    function = Literal(feel.Function("possible", names, is_possible))
    call = tree.Invoke(function, tuple(Name(name, Kind.NUMBER) for name in names), (), Kind.BOOLEAN)
    return values.is_true(values.evaluate(call, scope))


def _as_kind(values: Values, expr: Expr, kind: Kind) -> tuple[Symbolic, Formula]:
    """The value, and where it is a list that cannot be taken for its only item."""
    if expr.kind is kind:
        return {expr: ALWAYS}, NEVER
    value = values.evaluate(
        tree.Typed(Name("x", Kind.ANY), Type(kind), False), {"x": {expr: ALWAYS}}
    )
    if expr.kind is Kind.ANY:
        return value, NEVER
    count = values.apply("count", {expr: ALWAYS})
    return value, values.passes(count, feel.Not(feel.Equals(Literal(1))), {})
