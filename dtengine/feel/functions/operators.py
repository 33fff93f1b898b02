"""The operators, and the properties such as `.year`."""

import operator
from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from fractions import Fraction

from dtengine.feel import times
from dtengine.feel.functions.signatures import (
    ANY,
    BOOLEAN,
    DATE,
    DATE_TIME,
    DURATION,
    MONTHS,
    NUMBER,
    TEXT,
    TIME,
    define,
    on_fractions,
)
from dtengine.feel.numbers import power
from dtengine.feel.times import TICK, Months, ticks
from dtengine.feel.values import ORDERED, Kind, Value, kind_of, same, sort_key

COMPARISONS: dict[str, Callable[[Value, Value], Value]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
PROPERTIES: dict[str, tuple[tuple[Kind, ...], Callable[[Value], int]]] = {
    "year": ((DATE, DATE_TIME), lambda day: day.year),
    "month": ((DATE, DATE_TIME), lambda day: day.month),
    "day": ((DATE, DATE_TIME), lambda day: day.day),
    "weekday": ((DATE, DATE_TIME), lambda day: day.isoweekday()),
    "hour": ((TIME, DATE_TIME), lambda clock: clock.hour),
    "minute": ((TIME, DATE_TIME), lambda clock: clock.minute),
    "second": ((TIME, DATE_TIME), lambda clock: clock.second),
    "years": ((MONTHS,), lambda span: int(Fraction(span.count, 12))),
    "months": ((MONTHS,), lambda span: span.count - 12 * int(Fraction(span.count, 12))),
    "days": ((DURATION,), lambda span: int(Fraction(ticks(span), times.TICKS_A_DAY))),
}


def _equal(one: Value, other: Value) -> bool | None:
    comparable = kind_of(one) is kind_of(other) or one is None or other is None
    return same(one, other) if comparable else None


def _three_valued(decisive: bool) -> Callable[..., bool | None]:
    """`and` and `or` on three values: one decisive operand gives the answer, even beside null."""

    def run(*operands: Value) -> bool | None:
        if any(operand is decisive for operand in operands):
            return decisive
        return (not decisive) if all(isinstance(o, bool) for o in operands) else None

    return run


def _first_true(*arms: Value) -> Value:
    """Takes tests and values in turn, and last the value for when no test holds."""
    pairs = zip(arms[:-1:2], arms[1::2], strict=True)
    return next((value for test, value in pairs if test is True), arms[-1])


def _compare(test: Callable[[Value, Value], Value]) -> Callable[..., Value]:
    return lambda one, other: test(sort_key(one), sort_key(other))


def _shift(kind: Kind, span: Kind, run: Callable[[Value, Value, int], Value]) -> None:
    define("+", (kind, span), kind, lambda moment, by: run(moment, by, 1))
    define("+", (span, kind), kind, lambda by, moment: run(moment, by, 1))
    define("-", (kind, span), kind, lambda moment, by: run(moment, by, -1))


def _scale(span: Kind, of_ticks: Callable[[int], Value]) -> None:
    define("*", (span, NUMBER), span, lambda a, n: of_ticks(int(ticks(a) * Fraction(n))))
    define("*", (NUMBER, span), span, lambda n, a: of_ticks(int(ticks(a) * Fraction(n))))
    define("/", (span, NUMBER), span, lambda a, n: of_ticks(int(ticks(a) / Fraction(n))))
    define("/", (span, span), NUMBER, lambda a, b: on_fractions(Fraction)(ticks(a), ticks(b)))
    define("+", (span, span), span, lambda a, b: of_ticks(ticks(a) + ticks(b)))
    define("-", (span, span), span, lambda a, b: of_ticks(ticks(a) - ticks(b)))
    define("-", (span,), span, lambda a: of_ticks(-ticks(a)))


def _shift_clock(clock: time, by: timedelta, sign: int) -> time:
    return (datetime.combine(date.min, clock) + sign * by % timedelta(days=1)).timetz()


define("=", (ANY, ANY), BOOLEAN, _equal)
define("!=", (ANY, ANY), BOOLEAN, lambda a, b: None if _equal(a, b) is None else not same(a, b))
define("and", (ANY,), BOOLEAN, _three_valued(False), repeats=True)
define("or", (ANY,), BOOLEAN, _three_valued(True), repeats=True)
define("not", (BOOLEAN,), BOOLEAN, operator.not_)
define("is defined", (ANY,), BOOLEAN, lambda value: value is not None)
define("if", (ANY, ANY, ANY), ANY, lambda test, yes, no: yes if test is True else no)
define("if_chain", (ANY,), ANY, _first_true, repeats=True)
define("[]", (ANY,), Kind.LIST, lambda *items: list(items), repeats=True)
define("{}", (ANY,), Kind.CONTEXT, lambda *x: dict(zip(x[::2], x[1::2], strict=True)), repeats=True)
define(".", (Kind.CONTEXT, TEXT), ANY, dict.get)

for _symbol, _test in COMPARISONS.items():
    for _kind in ORDERED:
        define(_symbol, (_kind, _kind), BOOLEAN, _compare(_test))

for _name, (_kinds, _read) in PROPERTIES.items():
    for _kind in _kinds:
        define(f".{_name}", (_kind,), NUMBER, _read)

define("+", (NUMBER, NUMBER), NUMBER, on_fractions(operator.add))
define("-", (NUMBER, NUMBER), NUMBER, on_fractions(operator.sub))
define("*", (NUMBER, NUMBER), NUMBER, on_fractions(operator.mul))
define("/", (NUMBER, NUMBER), NUMBER, on_fractions(operator.truediv))
define("**", (NUMBER, NUMBER), NUMBER, on_fractions(power))
define("-", (NUMBER,), NUMBER, on_fractions(operator.neg))
define("+", (TEXT, TEXT), TEXT, operator.add)

_scale(DURATION, lambda n: n * TICK)
_scale(MONTHS, Months)
_shift(TIME, DURATION, _shift_clock)
_shift(DATE, DURATION, lambda day, by, sign: day + sign * by)
_shift(DATE_TIME, DURATION, lambda day, by, sign: day + sign * by)
_shift(DATE, MONTHS, lambda day, by, sign: times.add_months(day, sign * by.count))
_shift(DATE_TIME, MONTHS, lambda day, by, sign: times.add_months(day, sign * by.count))
define("-", (DATE, DATE), DURATION, operator.sub)
define("-", (TIME, TIME), DURATION, lambda a, b: (ticks(a) - ticks(b)) * TICK)
define("-", (DATE_TIME, DATE_TIME), DURATION, lambda a, b: (ticks(a) - ticks(b)) * TICK)
