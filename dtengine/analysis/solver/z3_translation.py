"""Translates expressions and tests for z3. It must agree with `evaluate` and `cell_matches`.

A term is a value, and a condition under which it is null instead.
"""

import ctypes
import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import reduce
from typing import Any, NamedTuple

import z3

from dtengine import feel
from dtengine.analysis import BeyondAnalysis
from dtengine.feel import SUBJECT, TICKS_A_DAY, TIMELINES, Apply, Expr, Kind, Literal, Test, Value
from dtengine.feel.functions import COMPARISONS

Formula = Any  # z3 has no type annotations


class Term(NamedTuple):
    value: Formula  # None for the literal `null`, which has no sort
    null: Formula
    kind: Kind


def _real(number: Formula) -> Formula:
    return z3.ToReal(number) if number.is_int() else number


def _floor(number: Formula) -> Formula:
    return number if number.is_int() else z3.ToInt(number)


def _modulo(a: Formula, b: Formula) -> Formula:
    """FEEL's takes the divisor's sign, and z3's is never negative."""
    if a.is_int() and b.is_int():
        return z3.simplify(z3.If(b > 0, a % b, -(-a % -b)))
    return a - b * _floor(_real(a) / _real(b))


def _power(base: Formula, exponent: Formula) -> Formula:
    if not z3.is_int_value(exponent) or not 0 < exponent.as_long() <= 8:
        raise BeyondAnalysis
    return reduce(operator.mul, [base] * exponent.as_long())


def _decimal(number: Formula, places: Formula) -> Formula:
    """Rounds halves to the even digit."""
    if not z3.is_int_value(places) or not 0 <= places.as_long() <= 34:
        raise BeyondAnalysis
    scale = 10 ** places.as_long()
    raised = (_real(number) * scale * 2 + 1) / 2
    up = z3.ToInt(raised)
    return _real(z3.If(z3.And(z3.IsInt(raised), up % 2 == 1), up - 1, up)) / scale


_ON_NUMBERS: dict[tuple[str, int], Callable[..., Formula]] = {
    ("+", 2): operator.add,
    ("-", 2): operator.sub,
    ("-", 1): operator.neg,
    ("*", 2): operator.mul,
    ("/", 2): lambda a, b: _real(a) / _real(b),
    ("**", 2): _power,
    ("modulo", 2): _modulo,
    ("decimal", 2): _decimal,
    ("abs", 1): z3.Abs,
    ("floor", 1): _floor,
    ("ceiling", 1): lambda n: -_floor(-n),
    ("odd", 1): lambda n: _modulo(n, z3.IntVal(2, n.ctx)) == 1,
    ("even", 1): lambda n: _modulo(n, z3.IntVal(2, n.ctx)) == 0,
}
_TEXTS = (Kind.TEXT, Kind.TEXT)
_BY_KINDS: dict[tuple[str, tuple[Kind, ...]], Callable[..., Formula]] = {
    ("not", (Kind.BOOLEAN,)): z3.Not,
    ("+", _TEXTS): z3.Concat,
    ("contains", _TEXTS): z3.Contains,
    ("starts with", _TEXTS): lambda text, start: z3.PrefixOf(start, text),
    ("ends with", _TEXTS): lambda text, end: z3.SuffixOf(end, text),
    ("string length", (Kind.TEXT,)): z3.Length,
    (".weekday", (Kind.DATE,)): lambda day: (day - 1) % 7 + 1,
    ("-", (Kind.DATE, Kind.DATE)): lambda a, b: (a - b) * TICKS_A_DAY,
    ("+", (Kind.DATE, Kind.DURATION)): lambda day, span: day + span / TICKS_A_DAY,
    ("-", (Kind.DATE, Kind.DURATION)): lambda day, span: day + -span / TICKS_A_DAY,
    ("-", (Kind.DATE_TIME, Kind.DATE_TIME)): operator.sub,
    ("-", (Kind.TIME, Kind.TIME)): operator.sub,
}
for _kinds in ((Kind.DATE_TIME, Kind.DURATION), (Kind.DURATION,) * 2, (Kind.MONTHS,) * 2):
    _BY_KINDS["+", _kinds], _BY_KINDS["-", _kinds] = operator.add, operator.sub
_FOLDS: dict[str, Callable[[Formula, Formula], Formula]] = {
    "min": lambda a, b: z3.If(a <= b, a, b),
    "max": lambda a, b: z3.If(a >= b, a, b),
    "sum": operator.add,
}


class Translator:
    """Raises BeyondAnalysis for what it cannot translate."""

    def __init__(self, context: Formula, variable: Callable[[str], Term]) -> None:
        self.context, self.variable = context, variable
        self.yes, self.no = z3.BoolVal(True, context), z3.BoolVal(False, context)

    def expression(self, expr: Expr, bound: Mapping[str, Term]) -> Term:
        match expr:
            case Literal(None):
                return Term(None, self.yes, Kind.NULL)
            case Literal(value):
                return Term(self.constant(value, expr.kind), self.no, expr.kind)
            case feel.tree.Name(name):
                return bound[name] if name in bound else self.variable(name)
            case feel.tree.In(subject, test):
                return Term(
                    self.test(self.expression(subject, bound), test, bound), self.no, expr.kind
                )
            case Apply(function, arguments):
                terms = [self.expression(argument, bound) for argument in arguments]
                return self.logic(function, terms) or self.strict(function, terms, expr.kind)
        raise BeyondAnalysis

    def constant(self, value: Value, kind: Kind) -> Formula:
        if kind is Kind.BOOLEAN:
            return z3.BoolVal(value, self.context)
        if kind in TIMELINES or isinstance(value, int):
            return z3.IntVal(value if kind is Kind.NUMBER else feel.ticks(value), self.context)
        if kind is Kind.NUMBER:
            return z3.RealVal(str(Fraction(value)), self.context)
        if kind is Kind.TEXT:  # by code points, since StringVal would read escapes into it
            codes = (ctypes.c_uint * len(value))(*map(ord, value))
            return z3.SeqRef(
                z3.Z3_mk_u32string(self.context.ref(), len(value), codes), self.context
            )
        raise BeyondAnalysis

    def has_answer(self, term: Term, answer: bool) -> Formula:
        if term.kind is not Kind.BOOLEAN:
            return self.no
        return z3.And(z3.Not(term.null), term.value == answer)

    def same(self, a: Term, b: Term) -> Formula:
        equal = a.value == b.value if a.kind is b.kind and a.kind is not Kind.NULL else self.no
        return z3.If(z3.Or(a.null, b.null), z3.And(a.null, b.null), equal)

    def logic(self, function: str, terms: list[Term]) -> Term | None:
        """The operations that have an answer for null."""
        if function == "===":
            return Term(self.same(*terms), self.no, Kind.BOOLEAN)
        if function in ("=", "!="):
            a, b = terms
            unlike = self.no if a.kind is b.kind else z3.Not(z3.Or(a.null, b.null))
            return Term(self.same(a, b) == (function == "="), unlike, Kind.BOOLEAN)
        if function in ("and", "or"):
            decisive = function == "or"
            settled = z3.Or([self.has_answer(term, decisive) for term in terms])
            null = z3.And(z3.Not(settled), z3.Or([term.null for term in terms]))
            return Term(settled == decisive, null, Kind.BOOLEAN)
        if function == "is defined":
            return Term(z3.Not(terms[0].null), self.no, Kind.BOOLEAN)
        if function == "if":
            test, yes, no = self.has_answer(terms[0], True), *terms[1:]
            valued = [branch for branch in (yes, no) if branch.kind is not Kind.NULL]
            if len({branch.kind for branch in valued}) != 1:
                raise BeyondAnalysis
            value = z3.If(test, valued[0].value, valued[-1].value)
            return Term(value, z3.If(test, yes.null, no.null), valued[0].kind)
        return None

    def strict(self, function: str, terms: list[Term], kind: Kind) -> Term:
        """The operations that are null if any operand is."""
        values, kinds = [term.value for term in terms], tuple(term.kind for term in terms)
        nulls = [term.null for term in terms]
        same_kind = len(set(kinds)) == 1 and kinds[0] is not Kind.NULL
        if function in COMPARISONS and same_kind:
            value = COMPARISONS[function](*values)
        elif function in _FOLDS and same_kind:
            value = reduce(_FOLDS[function], values)
        elif same_kind and kinds[0] is Kind.NUMBER and (function, len(terms)) in _ON_NUMBERS:
            value = _ON_NUMBERS[function, len(terms)](*values)
            nulls += [values[1] == 0] if function in ("/", "modulo") else []
        elif (function, kinds) in _BY_KINDS:
            value = _BY_KINDS[function, kinds](*values)
        else:
            raise BeyondAnalysis
        return Term(value, z3.Or(nulls), kind)

    def test(self, subject: Term, test: Test, bound: Mapping[str, Term]) -> Formula:
        match test:
            case feel.tree.Anything():
                return self.yes
            case feel.tree.Equals(wanted):
                return z3.Or(
                    [
                        self.no,
                        *(self.same(subject, self.expression(x, bound)) for x in _items(wanted)),
                    ]
                )
            case feel.tree.Interval(low, high):
                ends = (
                    (low, ">" + "=" * test.includes_low),
                    (high, "<" + "=" * test.includes_high),
                )
                sides = [
                    self.strict(s, [subject, self.expression(e, bound)], Kind.BOOLEAN)
                    for e, s in ends
                    if e
                ]
                return z3.And([self.has_answer(side, True) for side in sides])
            case feel.tree.OneOf(options):
                return z3.Or([self.test(subject, option, bound) for option in options])
            case feel.tree.Not(negated):
                on_null = test.takes_null and not feel.tree.names_null(negated)
                return z3.If(subject.null, on_null, z3.Not(self.test(subject, negated, bound)))
            case feel.tree.Predicate(constraint):
                return self.has_answer(
                    self.expression(constraint, {**bound, SUBJECT: subject}), True
                )
        raise BeyondAnalysis


def _items(expr: Expr) -> list[Expr]:
    if isinstance(expr, Literal) and expr.kind is Kind.LIST:
        return [Literal(item) for item in expr.value]
    return list(expr.arguments) if isinstance(expr, Apply) and expr.function == "[]" else [expr]
