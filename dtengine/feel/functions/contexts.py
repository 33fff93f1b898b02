"""Functions of contexts, and of any value."""

from dtengine.feel import time_text, times
from dtengine.feel.functions.operators import CLOCK_KINDS
from dtengine.feel.functions.signatures import define, only
from dtengine.feel.values import Kind, Value, kind_of, same

Context = dict[str, Value]


def _entries(context: Context) -> list[Context]:
    return [{"key": key, "value": value} for key, value in context.items()]


def _context(entries: list[Value]) -> Context:
    keys = only(Kind.TEXT, [entry.get("key") for entry in only(Kind.CONTEXT, entries)])
    if len(set(keys)) < len(keys) or not all("value" in entry for entry in entries):
        raise ValueError(entries)
    return {entry["key"]: entry["value"] for entry in entries}


def _put(context: Context, keys: list[Value], value: Value) -> Context:
    key, *rest = only(Kind.TEXT, keys)
    if rest:
        value = _put(only(Kind.CONTEXT, [context.get(key)])[0], rest, value)
    return {**context, key: value}


def _merge(contexts: list[Value]) -> Context:
    return {key: value for each in only(Kind.CONTEXT, contexts) for key, value in each.items()}


def _is(one: Value, other: Value) -> bool:
    """Times must also be in the same zone."""
    if not same(one, other):
        return False
    return kind_of(one) not in CLOCK_KINDS or all(
        read(one) == read(other) for read in (time_text.zone_name, times.offset_of)
    )


define("get value", "m: context, key: text -> any?", dict.get)
define("get entries", "m: context -> list", _entries)
define("context", "entries: list -> context?", _context)
define(
    "context put",
    "context: context, key: text, value: any -> context",
    lambda context, key, value: {**context, key: value},
)
define("context put", "context: context, keys: list, value: any -> context?", _put)
define("context merge", "contexts: list -> context?", _merge)
define("is", "value1: any, value2: any -> boolean", _is)
