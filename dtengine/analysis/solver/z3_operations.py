"""FEEL's functions as z3 formulas, for operands that are not null."""

import operator
from collections.abc import Callable
from functools import reduce

import z3

from dtengine.analysis import BeyondAnalysis
from dtengine.analysis.solver.z3_terms import Formula
from dtengine.feel import TICKS_A_DAY, Kind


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


# By name and number of operands.
ON_NUMBERS: dict[tuple[str, int], Callable[..., Formula]] = {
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
BY_KINDS: dict[tuple[str, tuple[Kind, ...]], Callable[..., Formula]] = {
    ("not", (Kind.BOOLEAN,)): z3.Not,
    ("+", _TEXTS): z3.Concat,
    ("string length", (Kind.TEXT,)): z3.Length,
    ("count", (Kind.LIST,)): lambda items: items.length,
    ("-", (Kind.DATE, Kind.DATE)): lambda a, b: (a - b) * TICKS_A_DAY,
    ("+", (Kind.DATE, Kind.DURATION)): lambda day, span: day + span / TICKS_A_DAY,
    ("-", (Kind.DATE, Kind.DURATION)): lambda day, span: day + -span / TICKS_A_DAY,
    ("-", (Kind.DATE_TIME, Kind.DATE_TIME)): operator.sub,
    ("-", (Kind.TIME, Kind.TIME)): operator.sub,
}
for _kinds in ((Kind.DATE_TIME, Kind.DURATION), (Kind.DURATION,) * 2, (Kind.MONTHS,) * 2):
    BY_KINDS["+", _kinds], BY_KINDS["-", _kinds] = operator.add, operator.sub
# These take any number of operands, of one kind.
FOLDS: dict[str, Callable[[Formula, Formula], Formula]] = {
    "min": lambda a, b: z3.If(a <= b, a, b),
    "max": lambda a, b: z3.If(a >= b, a, b),
    "sum": operator.add,
}
