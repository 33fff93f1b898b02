"""FEEL's common functions. Importing this module defines them."""

import math
import operator
import re
import statistics
from collections.abc import Callable
from datetime import UTC, date, datetime, time, timezone
from fractions import Fraction

from dtengine import limits
from dtengine.feel import times
from dtengine.feel.functions.operators import (
    ANY,
    BOOLEAN,
    DATE,
    DATE_TIME,
    DURATION,
    MONTHS,
    NUMBER,
    TEXT,
    TIME,
)
from dtengine.feel.functions.signatures import call, define, on_fractions
from dtengine.feel.numbers import number, power
from dtengine.feel.values import ORDERED, Kind, Value, as_text, hash_key, same, sort_key

LIST = Kind.LIST
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
CLOCKS = ("now", "today")  # their value changes, so it is never worked out in advance


def _whole(value: Value) -> int:
    if not isinstance(value, int):
        raise ValueError(value)
    return value


def _to_places(rounding: Callable[[Fraction], int]) -> Callable[..., Value]:
    def run(value: Fraction, places: Fraction = Fraction(0)) -> Fraction:
        limits.DIGITS.enforce(abs(int(places)))
        unit = Fraction(10) ** -int(places)
        return rounding(value / unit) * unit

    return on_fractions(run)


def _grouped_number(text: str, grouping: Value, point: Value) -> Value:
    if not all(mark is None or isinstance(mark, str) for mark in (grouping, point)):
        return None
    return number(text.replace(grouping or "", "").replace(point or ".", "."))


def _substring(text: str, start: Value, length: Value = None) -> str:
    rest = text[_whole(start) - (start > 0) :]
    return rest if length is None else rest[: max(_whole(length), 0)]


def _half_up(value: Fraction) -> int:
    return int(value + Fraction(1 if value > 0 else -1, 2))


def _join(items: list[Value], between: str = "") -> str | None:
    texts = [item for item in items if item is not None]
    return between.join(texts) if all(isinstance(text, str) for text in texts) else None


def _clock(hour: Value, minute: Value, second: Value, offset: Value = None) -> time:
    zone = None if offset is None else timezone(offset)
    return time(_whole(hour), _whole(minute), _whole(second), tzinfo=zone)


def _flatten(value: Value) -> list[Value]:
    return [x for item in value for x in _flatten(item)] if isinstance(value, list) else [value]


def _over_items(name: str, kind: Kind, gives: Kind, run: Callable[..., Value]) -> None:
    """A function of several values, which may also come as one list."""
    define(name, (kind,), gives, run, repeats=True)
    define(name, (LIST,), gives, lambda items: call(name, _flatten(items)) if items else None)


define("not", (BOOLEAN,), BOOLEAN, operator.not_)
define("is defined", (ANY,), BOOLEAN, lambda value: value is not None)

define("modulo", (NUMBER, NUMBER), NUMBER, on_fractions(operator.mod))
define("abs", (NUMBER,), NUMBER, on_fractions(abs))
define("abs", (DURATION,), DURATION, abs)
define("sqrt", (NUMBER,), NUMBER, on_fractions(lambda n: power(n, Fraction(1, 2))))
define("odd", (NUMBER,), BOOLEAN, lambda n: Fraction(n) % 2 == 1)
define("even", (NUMBER,), BOOLEAN, lambda n: Fraction(n) % 2 == 0)
define("decimal", (NUMBER, NUMBER), NUMBER, _to_places(round))
for _takes in ((NUMBER,), (NUMBER, NUMBER)):
    define("floor", _takes, NUMBER, _to_places(math.floor))
    define("ceiling", _takes, NUMBER, _to_places(math.ceil))
define("round down", (NUMBER, NUMBER), NUMBER, _to_places(math.trunc))
define(
    "round up", (NUMBER, NUMBER), NUMBER, _to_places(lambda n: math.ceil(n) if n > 0 else n // 1)
)
define("round half up", (NUMBER, NUMBER), NUMBER, _to_places(_half_up))
define("number", (TEXT,), NUMBER, number)
define("number", (TEXT, ANY, ANY), NUMBER, _grouped_number)

for _kind in ORDERED:
    _over_items("min", _kind, _kind, lambda *items: min(items, key=sort_key))
    _over_items("max", _kind, _kind, lambda *items: max(items, key=sort_key))
_over_items("sum", NUMBER, NUMBER, on_fractions(lambda *items: sum(items)))
_over_items("mean", NUMBER, NUMBER, on_fractions(lambda *items: Fraction(sum(items), len(items))))
_over_items("median", NUMBER, NUMBER, on_fractions(lambda *items: statistics.median(items)))
define("all", (LIST,), BOOLEAN, lambda items: call("and", items))
define("any", (LIST,), BOOLEAN, lambda items: call("or", items))
define("count", (LIST,), NUMBER, len)
define("is empty", (LIST,), BOOLEAN, operator.not_)
define("reverse", (LIST,), LIST, lambda items: items[::-1])
define("index of", (LIST, ANY), LIST, lambda xs, x: [n for n, y in enumerate(xs, 1) if same(x, y)])
define("flatten", (LIST,), LIST, _flatten)
define("append", (LIST, ANY), LIST, lambda items, *more: [*items, *more], repeats=True)
define("concatenate", (LIST,), LIST, lambda *lists: [x for xs in lists for x in xs], repeats=True)
define("distinct values", (LIST,), LIST, lambda items: [*{hash_key(x): x for x in items}.values()])
define("list contains", (LIST, ANY), BOOLEAN, lambda items, x: any(same(x, y) for y in items))

define("string", (ANY,), TEXT, lambda value: None if value is None else as_text(value))
define("string length", (TEXT,), NUMBER, len)
define("upper case", (TEXT,), TEXT, str.upper)
define("lower case", (TEXT,), TEXT, str.lower)
define("contains", (TEXT, TEXT), BOOLEAN, operator.contains)
define("starts with", (TEXT, TEXT), BOOLEAN, str.startswith)
define("ends with", (TEXT, TEXT), BOOLEAN, str.endswith)
define("matches", (TEXT, TEXT), BOOLEAN, lambda text, pattern: bool(re.search(pattern, text)))
define("split", (TEXT, TEXT), LIST, lambda text, pattern: re.split(pattern, text))
define("string join", (LIST,), TEXT, _join)
define("string join", (LIST, TEXT), TEXT, _join)
define("substring", (TEXT, NUMBER), TEXT, _substring)
define("substring", (TEXT, NUMBER, NUMBER), TEXT, _substring)
define("substring before", (TEXT, TEXT), TEXT, lambda text, x: text[: max(text.find(x), 0)])
define("substring after", (TEXT, TEXT), TEXT, lambda text, x: text.partition(x)[2] if x else text)

define("date", (TEXT,), DATE, date.fromisoformat)
define("date", (DATE,), DATE, lambda day: day)
define("date", (DATE_TIME,), DATE, datetime.date)
define("date", (NUMBER,) * 3, DATE, lambda *parts: date(*map(_whole, parts)))
define("time", (TEXT,), TIME, time.fromisoformat)
define("time", (DATE_TIME,), TIME, datetime.timetz)
define("time", (NUMBER,) * 3, TIME, _clock)
define("time", (NUMBER, NUMBER, NUMBER, DURATION), TIME, _clock)
define("date and time", (TEXT,), DATE_TIME, datetime.fromisoformat)
define("duration", (TEXT,), ANY, times.duration)
define("now", (), DATE_TIME, lambda: datetime.now(UTC).astimezone())
define("today", (), DATE, date.today)
for _kind in (DATE, DATE_TIME):
    define("date and time", (_kind, TIME), DATE_TIME, datetime.combine)
    define("day of week", (_kind,), TEXT, lambda day: _WEEKDAYS[day.weekday()])
    define("day of year", (_kind,), NUMBER, lambda day: day.timetuple().tm_yday)
    define("week of year", (_kind,), NUMBER, lambda day: day.isocalendar().week)
    define("years and months duration", (_kind, _kind), MONTHS, times.months_between)
