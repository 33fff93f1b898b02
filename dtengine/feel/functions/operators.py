"""The operators, and the properties such as `.year`."""

import operator
from collections.abc import Callable, Iterable
from fractions import Fraction

from dtengine.feel import time_text, times
from dtengine.feel.budget import require_size
from dtengine.feel.functions.signatures import call, define, on_fractions, whole
from dtengine.feel.numbers import exact, power
from dtengine.feel.times import TICKS_A_DAY, TICKS_AN_HOUR, Months, split, ticks
from dtengine.feel.types import converted
from dtengine.feel.values import ORDERED, Kind, Range, Value, kind_of, same, sort_key

COMPARISONS: dict[str, Callable[[Value, Value], Value]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
CLOCK_KINDS = (Kind.TIME, Kind.DATE_TIME)
PROPERTIES: dict[str, None] = {}  # their names, in order


def _equal(one: Value, other: Value) -> bool | None:
    comparable = kind_of(one) is kind_of(other) or one is None or other is None
    return same(one, other) if comparable else None


def _in_milliseconds(one: Value, other: Value) -> tuple[Value, Value]:
    """Times are equal if they agree to the millisecond, as DMN's test suite asks."""
    are_times = kind_of(one) is kind_of(other) and kind_of(one) in CLOCK_KINDS
    return (ticks(one) // 1000, ticks(other) // 1000) if are_times else (one, other)


def _unless_zones_differ(end: Value, start: Value) -> tuple[Value, Value]:
    """A time with a zone and one without have no distance. A date is in UTC."""
    moments = [x for x in (end, start) if kind_of(x) in (*CLOCK_KINDS, Kind.DATE)]
    zoned = {kind_of(x) is Kind.DATE or times.offset_of(x) is not None for x in moments}
    return (None, None) if len(zoned) > 1 else (end, start)


# What DMN does to an operator's operands first.
IN_DMN = {"=": _in_milliseconds, "!=": _in_milliseconds, "-": _unless_zones_differ}


def any_true(operands: Iterable[Value]) -> bool | None:
    return _three_valued(True, operands)


def all_true(operands: Iterable[Value]) -> bool | None:
    return _three_valued(False, operands)


def _three_valued(decisive: bool, operands: Iterable[Value]) -> bool | None:
    """One decisive operand settles the result, even beside null."""
    result: bool | None = not decisive
    for operand in operands:
        if not isinstance(operand, bool):
            result = None
        elif operand is decisive:
            return decisive
    return result


def _compare(test: Callable[[Value, Value], Value]) -> Callable[..., Value]:
    return lambda one, other: test(sort_key(one), sort_key(other))


def _arithmetic(run: Callable[[Value, Value], Value]) -> Callable[..., Value]:
    """Fractions are slow, and most numbers are small and whole."""
    in_general = on_fractions(run)
    return lambda a, b: (
        run(a, b) if type(a) is type(b) is int and abs(a) + abs(b) < 2**64 else in_general(a, b)
    )


define("=", "any, any -> boolean", _equal)
define("!=", "any, any -> boolean", lambda a, b: call("not", [_equal(a, b)]))
define("===", "any, any -> boolean", same)  # only for proofs: it is exact, and never null
define("not", "negand: boolean -> boolean", operator.not_)
define("[]", "any... -> list", lambda *items: list(items))
for _symbol, _test in COMPARISONS.items():
    for _kind in ORDERED:
        define(_symbol, f"{_kind.name}, {_kind.name} -> boolean", _compare(_test))

define("+", "number, number -> number", _arithmetic(operator.add))
define("-", "number, number -> number", _arithmetic(operator.sub))
define("*", "number, number -> number", _arithmetic(operator.mul))
define("/", "number, number -> number?", on_fractions(operator.truediv))
define("**", "number, number -> number?", on_fractions(power))
define("-", "number -> number", on_fractions(operator.neg))
define("+", "text, text -> text", operator.add)


def _scale(span: str, at: Callable[[times.Ticks], Value]) -> None:
    define("*", f"{span}, number -> {span}", lambda a, n: at(ticks(a) * Fraction(n)))
    define("*", f"number, {span} -> {span}", lambda n, a: at(ticks(a) * Fraction(n)))
    define("/", f"{span}, number -> {span}?", lambda a, n: at(ticks(a) / Fraction(n)))
    define("/", f"{span}, {span} -> number?", lambda a, b: exact(Fraction(ticks(a), ticks(b))))
    define("+", f"{span}, {span} -> {span}", lambda a, b: at(ticks(a) + ticks(b)))
    define("-", f"{span}, {span} -> {span}", lambda a, b: at(ticks(a) - ticks(b)))
    define("-", f"{span} -> {span}", lambda a: at(-ticks(a)))


def _shift(kind: str, span: str, run: Callable[[Value, Value], Value]) -> None:
    define("+", f"{kind}, {span} -> {kind}", lambda moment, by: run(moment, ticks(by)))
    define("+", f"{span}, {kind} -> {kind}", lambda by, moment: run(moment, ticks(by)))
    define("-", f"{kind}, {span} -> {kind}", lambda moment, by: run(moment, -ticks(by)))


def _time_between(end: Value, start: Value) -> Value:
    end, start = (converted(moment, Kind.DATE_TIME) for moment in (end, start))
    return times.duration_at(ticks(end) - ticks(start))


def _zone(clock: Value) -> Value:
    return split(clock).near.tzinfo


_scale("duration", times.duration_at)
_scale("months", lambda count: Months(int(count)))
_shift("time", "duration", lambda t, by: times.time_at(times.local_ticks(t) + by, _zone(t)))
_shift("date_time", "duration", lambda t, by: times.date_time_at(ticks(t) + by, _zone(t)))
_shift("date", "duration", lambda day, by: times.date_at(ticks(day) + by // TICKS_A_DAY))
_shift("date", "months", times.add_months)
_shift("date_time", "months", times.add_months)
define("-", "date|date_time, date|date_time -> duration", _time_between)
define("-", "time, time -> duration", _time_between)


def _steps(first: int, last: int) -> range:
    require_size(abs(last - first))
    return range(first, last + 1) if first <= last else range(first, last - 1, -1)


def _days(first: Value, last: Value) -> list[Value]:
    require_size(abs(int(ticks(last) - ticks(first))) * 10)  # a date is slow to make
    return [*map(times.date_at, _steps(int(ticks(first)), int(ticks(last))))]


def _range(brackets: str) -> Callable[..., Range]:
    def make(start: Value, end: Value) -> Range:
        kinds = {kind_of(start), kind_of(end)} - {Kind.NULL}
        if len(kinds) > 1 or kinds.difference(ORDERED):
            raise ValueError(start, end)
        return Range(start, end, brackets[0] == "[", brackets[-1] == "]")

    return make


def _comparison(sign: str) -> Callable[..., Range]:
    def make(value: Value) -> Range:
        start, end = (None if other in sign else value for other in "<>")
        is_closed = sign in ("<=", ">=", "=")
        return Range(start, end, is_closed and sign != "<=", is_closed and sign != ">=", sign)

    return make


define("..", "number, number -> list?", lambda a, b: [*_steps(whole(a), whole(b))])
define("..", "date, date -> list", _days)
for _brackets in ("[..]", "[..)", "(..]", "(..)"):
    define(_brackets, "any, any -> range?", _range(_brackets))
for _symbol in (*COMPARISONS, "=", "!="):
    define(f"({_symbol})", "any -> range", _comparison(_symbol))


def part_of(whole: Value, key: str) -> Value:
    """`whole.key`. Of a list, it is that part of each item."""
    if type(whole) is list:
        return [part_of(item, key) for item in whole]
    if type(whole) is dict:
        return whole.get(key)
    return call(f".{key}", [whole]) if key in PROPERTIES else None


def _property(name: str, signature: str, read: Callable[[Value], Value]) -> None:
    PROPERTIES[name] = None
    define(f".{name}", signature, read)


def _units(unit: int, in_next: int = 0) -> Callable[[Value], int]:
    """The whole units in a duration that do not fill the next larger unit."""

    def count(span: Value) -> Value:
        units = abs(ticks(span)) // unit
        return (units % in_next if in_next else units) * (-1 if ticks(span) < 0 else 1)

    return count


define(".", "any, text -> any?", part_of)
_property("year", "date|date_time -> number", times.year_of)
_property("month", "date|date_time -> number", lambda day: split(day).near.month)
_property("day", "date|date_time -> number", lambda day: split(day).near.day)
_property("weekday", "date|date_time -> number", lambda day: split(day).near.isoweekday())
_property("hour", "time|date_time -> number", lambda clock: split(clock).near.hour)
_property("minute", "time|date_time -> number", lambda clock: split(clock).near.minute)
_property("second", "time|date_time -> number", lambda clock: split(clock).near.second)
_property("time offset", "time|date_time -> duration?", times.offset_of)
_property("timezone", "time|date_time -> text?", time_text.zone_name)
_property("years", "months -> number", _units(12))
_property("months", "months -> number", _units(1, 12))
_property("days", "duration -> number", _units(TICKS_A_DAY))
_property("hours", "duration -> number", _units(TICKS_AN_HOUR, 24))
_property("minutes", "duration -> number", _units(TICKS_AN_HOUR // 60, 60))
_property("seconds", "duration -> number", _units(TICKS_AN_HOUR // 3600, 60))
_property("start", "range -> any?", lambda range: range.start)
_property("end", "range -> any?", lambda range: range.end)
_property("start included", "range -> boolean", lambda range: range.includes_start)
_property("end included", "range -> boolean", lambda range: range.includes_end)
