"""The values of the language: their kinds, their order, and how they come in and go out."""

import json
from collections.abc import Callable, Mapping
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from enum import StrEnum
from fractions import Fraction
from typing import Any, TypeAlias

from dtengine import limits
from dtengine.feel import times
from dtengine.feel.numbers import Number, number, rounded
from dtengine.feel.times import TICK, TICKS_A_DAY, Months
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
    NULL = "null"
    ANY = "any"  # not known before run time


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
    type(None): Kind.NULL,
}

_PLAIN = {int, Decimal, Fraction, str, type(None)}  # Python compares these as we do

# For each kind of moment: its first and last tick, and the moment at a tick.
TIMELINES: dict[Kind, tuple[int, int, Callable[[int], Value]]] = {
    Kind.DATE: (1, date.max.toordinal(), date.fromordinal),
    Kind.TIME: (0, TICKS_A_DAY - 1, lambda n: (datetime.min + n * TICK).time()),
    Kind.DATE_TIME: (0, times.ticks(datetime.max), lambda n: datetime.min + n * TICK),
    Kind.DURATION: (timedelta.min // TICK, timedelta.max // TICK, lambda n: n * TICK),
    Kind.MONTHS: (-(10**12), 10**12, Months),
}
ORDERED = (Kind.NUMBER, Kind.TEXT, *TIMELINES)

YES = ("1", "y", "s", "t", "v", "yes", "sim", "si", "true", "verdadeiro", "verdadero")
NO = ("0", "n", "f", "no", "nao", "false", "falso")

_READERS: dict[Kind, Callable[[str], Value]] = {
    Kind.BOOLEAN: lambda text: yes_or_no(text),
    Kind.NUMBER: number,
    Kind.DATE: date.fromisoformat,
    Kind.TIME: time.fromisoformat,
    Kind.DATE_TIME: datetime.fromisoformat,
    Kind.DURATION: times.duration,
    Kind.MONTHS: times.duration,
}


def kind_of(value: Value) -> Kind:
    return _KINDS[type(value)]


def yes_or_no(text: str) -> bool | None:
    word = normalize(text)
    return True if word in YES else False if word in NO else None


def sort_key(value: Value) -> Number | str:
    """Where a value stands among those of its kind."""
    return times.ticks(value) if _KINDS[type(value)] in TIMELINES else value


def hash_key(value: Value) -> object:
    """Equal, and hashable, for values that mean the same: 2.5 and 2.50, but not 1 and true."""
    if type(value) in _PLAIN:
        return value
    kind = kind_of(value)
    if kind is Kind.LIST:
        return kind, tuple(map(hash_key, value))
    if kind is Kind.CONTEXT:
        return kind, frozenset((key, hash_key(entry)) for key, entry in value.items())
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
    """A value as callers get it: a fraction that never ends is rounded to 34 digits."""
    if isinstance(value, list):
        return [to_python(item) for item in value]
    if isinstance(value, dict):
        return {key: to_python(entry) for key, entry in value.items()}
    return rounded(value) if isinstance(value, Fraction) else value


def as_text(value: Value) -> str:
    """A value as `read_value` takes it."""
    if isinstance(value, str):
        return value
    return times.iso(value) if kind_of(value) in TIMELINES else as_json(value)


def as_json(value: Value) -> str:
    """One line of JSON in which decimals keep every digit, as `json.dumps` cannot."""
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(as_json, value))}]"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{as_json(k)}: {as_json(v)}' for k, v in value.items())}}}"
    if isinstance(value, Decimal | Fraction):
        return format(to_python(value), "f")
    return json.dumps(value, ensure_ascii=False, default=times.iso)
