"""The values of the language: their kinds, their order, and how they come in and go out."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from enum import StrEnum
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

from dtengine import limits
from dtengine.feel import time_text, times
from dtengine.feel.numbers import number, rounded
from dtengine.feel.times import TICK, TICKS_A_DAY, Extended, Months
from dtengine.text import normalize

# Any of the types in `_KINDS`. Operations choose by kind at run time, as mypy cannot follow.
Value: TypeAlias = Any


class Kind(StrEnum):
    BOOLEAN = "boolean"
    NUMBER = "number"
    TEXT = "text"
    DATE = "date"
    TIME = "time"
    DATE_TIME = "date and time"
    DURATION = "days and time duration"
    MONTHS = "years and months duration"
    LIST = "list"
    CONTEXT = "context"
    RANGE = "range"
    FUNCTION = "function"
    NULL = "null"
    ANY = "any"  # not known before run time


class Range(NamedTuple):
    """`[1..5)`. One that is written `< 5` or `!= 5` keeps its sign."""

    start: Value
    end: Value
    includes_start: bool
    includes_end: bool
    sign: str = ""


class Function(NamedTuple):
    name: str
    parameters: tuple[str, ...]
    run: Callable[[Sequence[Value]], Value]
    types: tuple[Any, ...] = ()  # of the parameters, if it declares them


_KINDS = {
    bool: Kind.BOOLEAN,
    int: Kind.NUMBER,
    Decimal: Kind.NUMBER,
    Fraction: Kind.NUMBER,
    str: Kind.TEXT,
    date: Kind.DATE,
    time: Kind.TIME,
    datetime: Kind.DATE_TIME,
    timedelta: Kind.DURATION,
    Months: Kind.MONTHS,
    list: Kind.LIST,
    dict: Kind.CONTEXT,
    Range: Kind.RANGE,
    Function: Kind.FUNCTION,
    type(None): Kind.NULL,
}

_PLAIN = {int, Decimal, Fraction, str, type(None)}  # Python compares these as we do
_TEXT_IN_JSON = {date, time, datetime, timedelta, Months, Extended, Range, Function}


def _time_at(tick: int) -> Value:
    """Only an offset can put a time outside the day."""
    hours = -18 * (tick // TICKS_A_DAY)
    zone = timezone(timedelta(hours=hours)) if hours else None
    return times.time_at(tick + hours * times.TICKS_AN_HOUR, zone)


# For each kind of moment: the first and last tick that proofs cover, and the moment at a tick.
TIMELINES: dict[Kind, tuple[int, int, Callable[[int], Value]]] = {
    Kind.DATE: (1, date.max.toordinal(), times.date_at),
    Kind.TIME: (0, TICKS_A_DAY - 1, _time_at),
    Kind.DATE_TIME: (0, (datetime.max - datetime.min) // TICK, times.date_time_at),
    Kind.DURATION: (timedelta.min // TICK, timedelta.max // TICK, times.duration_at),
    Kind.MONTHS: (-(10**12), 10**12, Months),
}
ORDERED = (Kind.NUMBER, Kind.TEXT, *TIMELINES)

YES = ("1", "y", "s", "t", "v", "yes", "sim", "si", "true", "verdadeiro", "verdadero")
NO = ("0", "n", "f", "no", "nao", "false", "falso")

_READERS: dict[Kind, Callable[[str], Value]] = {
    Kind.BOOLEAN: lambda text: yes_or_no(text),
    Kind.NUMBER: number,
    Kind.DATE: time_text.read_date,
    Kind.TIME: time_text.read_time,
    Kind.DATE_TIME: time_text.read_date_time,
    Kind.DURATION: time_text.read_duration,
    Kind.MONTHS: time_text.read_duration,
}


def kind_of(value: Value) -> Kind:
    return _KINDS.get(type(value)) or _KINDS[type(value.near)]


def common_kind(kinds: Iterable[Kind]) -> Kind:
    """The kind that all have, null aside. ANY if they differ, or if there are none."""
    distinct = set(kinds) - {Kind.NULL}
    return distinct.pop() if len(distinct) == 1 else Kind.ANY


def yes_or_no(text: str) -> bool | None:
    word = normalize(text)
    return True if word in YES else False if word in NO else None


def sort_key(value: Value) -> Value:
    """Where a value stands among those of its kind."""
    return times.ticks(value) if kind_of(value) in TIMELINES else value


def hash_key(value: Value) -> object:
    """Equal, and hashable, for values that mean the same: 2.5 and 2.50, but not 1 and true."""
    if type(value) in _PLAIN:
        return value
    kind = kind_of(value)
    if kind is Kind.LIST:
        return kind, tuple(map(hash_key, value))
    if kind is Kind.CONTEXT:
        return kind, frozenset((key, hash_key(entry)) for key, entry in value.items())
    if kind is Kind.RANGE:
        return kind, tuple(map(hash_key, value))
    return kind, sort_key(value)


def same(one: Value, other: Value) -> bool:
    return hash_key(one) == hash_key(other)


def read_value(text: str, kind: Kind) -> Value:
    """A value of that kind, as typed on a command line. Raises ValueError if it is none."""
    if kind is Kind.TEXT:
        return text
    if kind not in _READERS:
        try:
            return from_python(json.loads(text, parse_float=Decimal))
        except (ValueError, RecursionError):
            return text
    try:
        value = _READERS[kind](text.strip())
    except OverflowError:
        raise ValueError(text) from None
    if kind_of(value) is not kind:
        raise ValueError(text)
    return value


def from_python(value: object, depth: int = 0) -> Value:
    """A caller's Python object as a value. Raises ValueError if it can be none."""
    if type(value) in (bool, int, str):
        return value
    limits.NESTING.enforce(depth)
    if isinstance(value, float | Decimal | Fraction):
        return number(value)
    if type(value) in (Extended, Range, Function):
        return value
    if isinstance(value, list | tuple):
        return [from_python(item, depth + 1) for item in value]
    if isinstance(value, Mapping):
        return {str(key): from_python(entry, depth + 1) for key, entry in value.items()}
    if type(value) in _KINDS:
        return value
    if isinstance(value, str):
        return str.__str__(value)
    if hasattr(value, "tolist"):  # numpy's scalars and arrays
        return from_python(value.tolist())
    raise ValueError(value)


def to_python(value: Value) -> Value:
    """A value as callers get it: a fraction has 34 digits, and a time has no nanoseconds."""
    if type(value) is Extended:
        return times.join(value.near, value.years)
    if isinstance(value, list):
        return [to_python(item) for item in value]
    if isinstance(value, dict):
        return {key: to_python(entry) for key, entry in value.items()}
    return rounded(value) if isinstance(value, Fraction) else value


def as_text(value: Value) -> str:
    """A value as `read_value` takes it."""
    if isinstance(value, str):
        return value
    return _json_text(value) if type(value) in _TEXT_IN_JSON else as_json(value)


def as_json(value: Value, is_compact: bool = False) -> str:
    """One line of JSON in which decimals keep every digit, as `json.dumps` cannot."""
    comma, colon = (",", ":") if is_compact else (", ", ": ")
    if type(value) in _TEXT_IN_JSON:
        value = _json_text(value)
    if isinstance(value, list | tuple):
        return f"[{comma.join(as_json(item, is_compact) for item in value)}]"
    if isinstance(value, dict):
        entries = (as_json(k) + colon + as_json(v, is_compact) for k, v in value.items())
        return f"{{{comma.join(entries)}}}"
    if isinstance(value, Decimal | Fraction):
        return format(to_python(value), "f")
    return json.dumps(value, ensure_ascii=False, default=time_text.iso)


def _json_text(value: Value) -> str:
    if type(value) is Function:
        return value.name or f"function({', '.join(value.parameters)})"
    return range_text(value, as_json) if type(value) is Range else time_text.iso(value)


def range_text(value: Range, text_of: Callable[[Value], str]) -> str:
    if value.sign:
        return f"({value.sign} {text_of(value.end if '<' in value.sign else value.start)})"
    opening, closing = "(["[value.includes_start], ")]"[value.includes_end]
    return f"{opening}{text_of(value.start)}..{text_of(value.end)}{closing}"
