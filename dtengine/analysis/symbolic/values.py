"""Symbolic values: what an expression can be, and for which inputs.

Such a value maps each expression that it can be to the formula under which it is that one. Most
are a few constants. Any function of those is worked out case by case, so it needs no solver.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import product

from dtengine import feel
from dtengine.analysis import BeyondAnalysis
from dtengine.analysis.solver import can_evaluate, value_of
from dtengine.analysis.symbolic.formulas import ALWAYS, NEVER, Formula, Formulas
from dtengine.errors import Fault
from dtengine.feel import (
    FALSE,
    NULL,
    TRUE,
    Equals,
    Expr,
    In,
    Kind,
    Literal,
    Name,
    Test,
    Unsupported,
    Value,
    Variable,
    tree,
)
from dtengine.model import Domain, never_null

Symbolic = Mapping[Expr, Formula]
Scope = Mapping[str, Symbolic]
Item = tuple[Formula, Symbolic]  # of a list: where it is there, and its value

MOST_CASES = 64  # of a function of several constants
_MOST_EXPRESSIONS = 16  # and of other values
_NULL_FOR_NULL = ("+", "-", "*", "/", "**", "modulo", "min", "max", "<", "<=", ">", ">=")


def constant(value: Value) -> Symbolic:
    return {Literal(value): ALWAYS}


NO_FAULT = constant(None)


def is_finite(value: Symbolic) -> bool:
    return all(type(expr) is Literal for expr in value)


def failure(kind: Fault) -> Symbolic:
    """Evaluating it would raise an error, as a call does that fails."""
    return {Unsupported(kind, ""): ALWAYS}


def failures_of(value: Symbolic) -> Symbolic:
    return {expr: where for expr, where in value.items() if isinstance(expr, Unsupported)}


def failing_cases(value: Symbolic) -> list[tuple[Formula, Symbolic]]:
    """Each of its failures, as a case for `Values.first`."""
    return [(where, {expr: ALWAYS}) for expr, where in failures_of(value).items()]


def fails_with(value: Symbolic, kind: Fault) -> Formula:
    (expr,) = failure(kind)
    return value.get(expr, NEVER)


class Values(Formulas):
    def __init__(self, inputs: Mapping[str, Domain]) -> None:
        super().__init__(inputs)
        self._entries: dict[Expr, Scope] = {}
        self.items: dict[Expr, Sequence[Item]] = {}  # see `lists.py`

    def either(self, cases: Iterable[tuple[Formula, Symbolic]]) -> Symbolic:
        """The value of the case whose formula is true. Only one may be."""
        found: dict[Expr, list[Formula]] = {}
        for formula, value in cases:
            for expr, where in value.items() if formula != NEVER else ():
                found.setdefault(expr, []).append(self.all(formula, where))
        joined = {expr: self.any(*formulas) for expr, formulas in found.items()}
        return joined if len(joined) > 1 else {next(iter(joined), NULL): ALWAYS}

    def winners(self, formulas: Iterable[Formula]) -> list[Formula]:
        """For each formula, where it is the first that is true."""
        found, earlier = [], NEVER
        for formula in formulas:
            found.append(self.all(formula, self.negated(earlier)))
            earlier = self.any(earlier, formula)
        return found

    def first(self, *cases: tuple[Formula, Symbolic]) -> Symbolic:
        """The value of the first case whose formula is true."""
        winners = self.winners(formula for formula, _value in cases)
        return self.either(zip(winners, (value for _formula, value in cases), strict=True))

    def choose(self, condition: Formula, yes: Symbolic, no: Symbolic) -> Symbolic:
        return self.first((condition, yes), (ALWAYS, no))

    def combined(self, expr: Expr, scope: Scope) -> Symbolic:
        """An expression of some values: case by case if they are a few constants, else as it is."""
        if isinstance(expr, Literal):
            return {expr: ALWAYS}
        keys = (x.key for x in feel.walk(expr) if isinstance(x, Name | Variable))
        read = {key: scope[key] for key in keys if key in scope}
        if isinstance(expr, Name | Variable):
            return read.popitem()[1]
        cases = math.prod(map(len, read.values()))
        is_few = len(read) == 1 or cases <= MOST_CASES
        if is_few and all(map(is_finite, read.values())) and can_evaluate(expr):
            with suppress(BeyondAnalysis):
                return self.either(
                    (where, _folded(expr, case)) for where, case in self._cases(read)
                )
        # Case by case, `rate * income` is linear. A power is too slow to work out so often.
        has_power = any(isinstance(x, feel.Apply) and x.function == "**" for x in feel.walk(expr))
        if 1 < cases <= _MOST_EXPRESSIONS and not has_power:
            return self.either(
                (where, self.combined(expr, {name: {x: ALWAYS} for name, x in case.items()}))
                for where, case in self._cases(read)
            )
        expr = feel.substituted(expr, {name: self.name(value) for name, value in read.items()})
        expr = _without_nulls(expr)
        if expr.kind is not Kind.BOOLEAN or isinstance(expr, Literal):
            return {expr: ALWAYS}
        yes = self.holds(expr)
        if never_null(expr, self.domains):
            return {TRUE: yes, FALSE: self.negated(yes)}
        no = self.holds(In(expr, Equals(FALSE)))
        return {TRUE: yes, FALSE: no, NULL: self.negated(self.any(yes, no))}

    def first_failure(self, *faults: Symbolic) -> Symbolic:
        """Of some values that are each a failure or null."""
        failed = (case for fault in faults for case in failing_cases(fault))
        return self.first(*failed, (ALWAYS, NO_FAULT))

    def apply(self, function: str, *arguments: Symbolic) -> Symbolic:
        scope = {str(number): value for number, value in enumerate(arguments)}
        names = tuple(Name(name, Kind.ANY) for name in scope)
        return self.combined(feel.Apply(function, names, Kind.ANY), scope)

    def name(self, value: Symbolic) -> Expr:
        """A short expression for the value, so that a chain of decisions does not multiply it."""
        expr, *others = value
        return expr if not others and isinstance(expr, Literal | Name) else self.variable(value)

    def bounded(self, value: Symbolic) -> Symbolic:
        """The same value, as one variable unless it is a few constants."""
        is_small = is_finite(value) and len(value) <= MOST_CASES
        return value if is_small else {self.name(value): ALWAYS}

    def context(self, entries: Scope) -> Symbolic:
        keys = (Variable(key, Kind.ANY, depth) for depth, key in enumerate(entries))
        expr = tree.Context(tuple(zip(keys, map(self.name, entries.values()), strict=True)))
        self._entries[expr] = entries
        return {expr: ALWAYS}

    def entries(self, expr: Expr) -> Scope | None:
        """If it is a context that `context` made, its entries."""
        return self._entries.get(expr) if isinstance(expr, tree.Context) else None

    def without_failures(self, value: Symbolic) -> Symbolic:
        return self.either(
            [(ALWAYS, {x: where for x, where in value.items() if not isinstance(x, Unsupported)})]
        )

    def passes(self, value: Symbolic, test: Test) -> Formula:
        if test is feel.ANYTHING:
            return ALWAYS
        if not feel.is_constant(test):
            condition = feel.as_condition(Name("x", Kind.ANY), test)
            return self.combined(condition, {"x": value}).get(TRUE, NEVER)
        return self.any(*(self.all(where, self._passes(x, test)) for x, where in value.items()))

    def truth(self, formula: Formula) -> Symbolic:
        return self.choose(formula, constant(True), constant(False))

    def is_true(self, value: Symbolic) -> Formula:
        return self.passes(value, Equals(TRUE))

    def is_null(self, value: Symbolic) -> Formula:
        unsure = {x: where for x, where in value.items() if not never_null(x, self.domains)}
        return self.passes(unsure, Equals(NULL))

    def same(self, one: Symbolic, other: Symbolic) -> Formula:
        if one == other:
            return ALWAYS
        # Where both are the same expression, nothing needs to be known about it.
        one, other = sorted((one, other), key=len)
        alike = [self.all(where, other.get(x, NEVER)) for x, where in one.items()]
        if all(isinstance(x, Literal | Unsupported) for x in (*one, *other)):
            return self.any(*alike)
        return self.any(*alike, self.is_true(self.apply("===", one, other)))

    def _passes(self, expr: Expr, test: Test) -> Formula:
        if type(expr) is Literal:
            return ALWAYS if feel.passes(expr.value, test, {}) else NEVER
        return self.holds(In(self.name({expr: ALWAYS}), test))

    def _cases(self, read: Scope) -> Iterator[tuple[Formula, dict[str, Expr]]]:
        """Each way to choose one expression for every name."""
        for case in product(*(value.items() for value in read.values())):
            exprs = dict(zip(read, (expr for expr, _where in case), strict=True))
            yield self.all(*(where for _expr, where in case)), exprs


def _folded(expr: Expr, constants: Mapping[str, Expr]) -> Symbolic:
    return constant(value_of(expr, {name: value_of(x, {}) for name, x in constants.items()}))


def _without_nulls(expr: Expr) -> Expr:
    """`x * null` is null, and z3 would take it for an opaque term."""
    if not isinstance(expr, feel.Apply):
        return expr
    expr = feel.mapped(expr, _without_nulls)
    return NULL if expr.function in _NULL_FOR_NULL and NULL in expr.arguments else expr
