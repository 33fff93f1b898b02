"""Where a symbolic value is outside a domain. It must agree with `model/inputs.py`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from dtengine import feel
from dtengine.analysis.symbolic.formulas import ALWAYS, NEVER, Formula
from dtengine.analysis.symbolic.values import Scope, Symbolic, Values, constant
from dtengine.errors import DecisionError
from dtengine.feel import Equals, Expr, Kind, Literal, Name, Not, Type, tree
from dtengine.model import Domain, GridSpec, Table, domain_for, validate_value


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
        may_convert = expr.kind is Kind.ANY or (converts and expr.kind is Kind.LIST)
        if may_convert and domain.kind not in (Kind.ANY, expr.kind):
            if expr.kind is Kind.LIST:
                is_long = values.passes(values.apply("count", value), Not(Equals(Literal(1))))
                refused.append(values.all(where, is_long))
            value = coerced(values, value, Type(domain.kind))
        cases.append((where, value))
        refused.append(values.all(where, outside(values, value, domain)))
    return values.either(cases), values.any(*refused)


def enforced(table: Table, domain: Domain, allows_null: bool) -> Domain:
    domain = table.enforced(domain)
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
            tests = [values.passes(one, test) for test in (domain.test, domain.condition)]
            is_whole = values.same(one, values.apply("floor", one)) if domain.whole else ALWAYS
            of_item = replace(domain_for(domain.shape.item or Type()), nullable=True)
            strays = (
                values.all(is_there, outside(values, x, of_item))
                for is_there, x in values.items.get(expr, ())
            )
            inside = values.all(*tests, is_whole, values.negated(values.any(*strays)))
        if domain.nullable and inside == ALWAYS:
            continue
        null = values.is_null(one)
        if domain.nullable:
            inside = values.any(inside, null)
        else:
            inside = values.all(inside, values.negated(null))
        found.append(values.all(where, values.negated(inside)))
    return values.any(*found)


def possible_counts(values: Values, grid: GridSpec, scope: Scope) -> Formula:
    """Where some cell has such neighbours."""
    names = tuple(grid.count_names(scope))

    def is_possible(counts: Sequence[int]) -> bool:
        return grid.implied_counts(dict(zip(names, counts, strict=True))) is not None

    function = Literal(feel.Function("possible", names, is_possible))
    call = tree.Invoke(function, tuple(Name(name, Kind.NUMBER) for name in names), (), Kind.BOOLEAN)
    return values.is_true(values.combined(call, scope))


def coerced(values: Values, value: Symbolic, type: Type) -> Symbolic:
    """As `feel.types.coerced`: the value as one of that type, or null."""

    def one(expr: Expr) -> Symbolic:
        whole: Symbolic = {expr: ALWAYS}
        fits = _conforms(values, whole, type) if type.kind in (expr.kind, Kind.ANY) else None
        if fits is not None:
            return values.choose(fits, whole, constant(None))
        return values.combined(tree.Typed(Name("x", Kind.ANY), type, asks=False), {"x": whole})

    return values.either((where, one(expr)) for expr, where in value.items())


def _conforms(values: Values, value: Symbolic, type: Type) -> Formula | None:
    """None if that cannot be told from its parts."""
    found = []
    for expr, where in value.items():
        fits: list[Formula | None] = [None]
        if isinstance(expr, Literal):
            fits = [ALWAYS if feel.conforms(expr.value, type) else NEVER]
        elif type.same_as or type.takes is not None or type.kind not in (expr.kind, Kind.ANY):
            pass
        elif type.parts and (entries := values.entries(expr)) is not None:
            fits = [
                _conforms(values, entries[k], t) if k in entries else NEVER for k, t in type.parts
            ]
        elif isinstance(expr, Name) and values.domains[expr.name].type == type:
            fits = [ALWAYS]
        elif not (type.parts or type.item):
            allowed = replace(domain_for(type), nullable=True)
            fits = [values.negated(outside(values, {expr: ALWAYS}, allowed))]
        if None in fits:
            return None
        misfit = values.negated(values.all(*cast(list[Formula], fits)))
        found.append(values.negated(values.all(where, misfit)))
    return values.all(*found)
