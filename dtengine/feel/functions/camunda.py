"""The functions and forms that Camunda adds to the standard's. Every dialect has them."""

import base64
import json
import operator
import random
import uuid
from collections import Counter
from collections.abc import Callable
from datetime import timedelta
from decimal import Decimal
from functools import partial, reduce

from dtengine.errors import DecisionError
from dtengine.feel import time_text, times
from dtengine.feel.functions.patterns import find_all
from dtengine.feel.functions.signatures import call, call_or_raise, define, only, whole
from dtengine.feel.numbers import number
from dtengine.feel.values import Kind, Value, as_json, from_python, hash_key
from dtengine.i18n import _


def _assert(value: Value, condition: Value, cause: str | None = None) -> Value:
    if condition is not True:
        raise DecisionError(cause or _("the condition of `assert` is not true"), kind="impossible")
    return value


def _value_at(context: Value, keys: list[Value]) -> Value:
    path = only(Kind.TEXT, keys)
    return reduce(lambda x, key: call("get value", [x, key]), path, context) if path else None


def _duplicates(items: list[Value]) -> Value:
    counts = Counter(map(hash_key, items))
    return call("distinct values", [[item for item in items if counts[hash_key(item)] > 1]])


def _partition(items: list[Value], size: Value) -> list[Value]:
    if whole(size) < 1:
        raise ValueError(size)
    return [items[at : at + size] for at in range(0, len(items), size)]


def _join(items: list[Value], between: str | None, prefix: str, suffix: str) -> str:
    return f"{prefix}{call_or_raise('string join', [items, between])}{suffix}"


def _in_zone(moment: Value, name: str) -> Value:
    """The same instant there. One that has no zone keeps its time of day."""
    zone = times.split(time_text.read_time(f"00:00:00{'@' * (name[:1] not in 'Z+-')}{name}")).near
    near, years, nanoseconds = times.split(moment)
    move = near.astimezone if near.tzinfo else lambda tzinfo: near.replace(tzinfo=tzinfo)
    return times.join(move(zone.tzinfo), years, nanoseconds)


def _last_day(day: Value) -> Value:
    first = times.date_from(times.year_of(day), times.split(day).near.month, 1)
    return call("-", [times.add_months(first, 1), timedelta(days=1)])


def _from_json(text: str) -> Value:
    try:
        return from_python(json.loads(text, parse_float=Decimal))
    except RecursionError:
        raise ValueError(text) from None


def _to_base64(text: str) -> str:
    return base64.b64encode(text.encode()).decode()


def _from_base64(text: str) -> str:
    return base64.b64decode(text, validate=True).decode()


def _same_as(name: str) -> Callable[..., Value]:
    return lambda *arguments: call_or_raise(name, arguments)


define("is defined", "value: any -> boolean", lambda value: value is not None)
define("get or else", "value: any, default: any -> any", lambda x, other: other if x is None else x)
define("assert", "value: any, condition: any, cause?: text -> any?", _assert)
define("get value", "context: context, key: text -> any?", dict.get)
define("get value", "context: context, keys: list -> any?", _value_at)
define("get entries", "context: context -> list", _same_as("get entries"))
define("put", "context: context, key: text, value: any -> context", _same_as("context put"))
define("put all", "contexts: list -> context?", _same_as("context merge"))
define("put all", "context, context... -> context", lambda *each: call("context merge", [[*each]]))
define("is empty", "list: list -> boolean", operator.not_)
define("duplicate values", "list: list -> list", _duplicates)
define("partition", "list: list, size: number -> list?", _partition)
define(
    "string join", "list: list, delimiter: text|null, prefix: text, suffix: text -> text?", _join
)
define("extract", "string: text, pattern: text -> list?", lambda *x: [m[0] for m in find_all(*x)])
define("trim", "string: text -> text", str.strip)
define("is blank", "string: text -> boolean", lambda text: not text.strip())
define("to base64", "value: text -> text", _to_base64)
define("from base64", "value: text -> text?", _from_base64)
define("to json", "value: any -> text", partial(as_json, is_compact=True))
define("from json", "value: text -> any?", _from_json)
define("number", "from: text -> number?", number)
define("date and time", "date: date_time, timezone: text -> date_time?", _in_zone)
define("last day of month", "date: date|date_time -> date", _last_day)
define("random number", "-> number", lambda: number(random.random()))
define("uuid", "-> text", lambda: str(uuid.uuid4()))
