"""What GoRules' ZEN language has beyond FEEL. The JDM reader calls these; null is ZEN's error."""

import re
from datetime import UTC, datetime
from fractions import Fraction
from functools import partial
from math import floor, trunc

from dtengine.errors import DecisionError
from dtengine.feel.functions.signatures import call, define, only
from dtengine.feel.numbers import number
from dtengine.feel.values import Kind, Value, as_json, kind_of, same
from dtengine.i18n import _
from dtengine.text import excerpt

_DATE = re.compile(r"\d{4}-\d\d-\d\d( \d\d:\d\d:\d\d|T\d\d:\d\d:\d\d(\.\d+)?(Z|[-+]\d\d:\d\d))?")
_NO_DATE = re.compile(r"\D*|[-\d]{10}T[:.\d]+")  # the second has no zone
_TYPES = {Kind.TEXT: "string", Kind.BOOLEAN: "bool", Kind.LIST: "array", Kind.CONTEXT: "object"}


def _unknown(function: str, *values: Value) -> Value:
    """For the corners where we cannot be sure of ZEN's answer."""
    text = f"{function}({', '.join(excerpt(as_json(value)) for value in values)})"
    message = _("ZEN's answer for `{text}` is not known here", text=text)
    raise DecisionError(message, kind="undecided")


def _has(items: list[Value], wanted: Value) -> bool:
    """No list or object equals another."""
    return type(wanted) not in (list, dict) and any(same(item, wanted) for item in items)


def _get(whole: Value, key: Value) -> Value:
    if type(whole) is dict and type(key) is str:
        return whole.get(key)
    if type(whole) not in (list, str) or kind_of(key) is not Kind.NUMBER:
        return None
    if type(whole) is str or type(key) is not int or key < 0:
        return _unknown("get", whole, key)
    return whole[key] if key < len(whole) else None


def _put(whole: Value, path: str, value: Value) -> Value:
    """A path through something that is no object changes nothing."""
    key, dot, rest = path.partition(".")
    if type(whole) is not dict:
        return whole
    return whole | {key: _put(whole.get(key, {}), rest, value) if dot else value}


def _merge(base: Value, patch: Value) -> Value:
    """Objects are merged key by key, and there null removes a key."""
    if type(base) is not dict or type(patch) is not dict:
        return patch
    merged = base | {key: _merge(base.get(key), value) for key, value in patch.items()}
    return {key: x for key, x in merged.items() if x is not None or key not in patch}


def _agreed(one: Value, other: Value) -> Value:
    return one if other is None or same(one, other) else _unknown("merge", other, one)


def _object(value: Value) -> Value:
    return value if value is None or type(value) is dict else _unknown("inputField", value)


def _single(value: Value) -> Value:
    return _unknown("in", value) if type(value) in (list, dict) else value


def _flatten(items: list[Value]) -> list[Value]:
    """One level only."""
    return [x for item in items for x in (item if type(item) is list else [item])]


def _seconds(text: str) -> Value:
    if text == "now" or not _DATE.fullmatch(text) or ":60" in text:
        return None if text != "now" and _NO_DATE.fullmatch(text) else _unknown("date", text)
    moment = datetime.fromisoformat(text)
    return floor(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())


def _clock(text: str) -> Value:
    found = re.fullmatch(r"([01][0-9]|2[0-3]):([0-5][0-9])(?::([0-5][0-9]))?", text)
    if not found:
        return _unknown("time", text) if re.search(r"\d|now", text) else None
    return int(found[1]) * 3600 + int(found[2]) * 60 + int(found[3] or 0)


def _number(text: str) -> Value:
    if re.fullmatch(r"-?[0-9]{1,14}(\.[0-9]{1,14})?", text.strip()):
        return number(text.strip())
    return _unknown("number", text) if re.search(r"\d", text) else None


def _power(base: Value, exponent: Value) -> Value:
    is_plain = type(exponent) is int and (base or exponent >= 0)
    return call("**", [base, exponent]) if is_plain else _unknown("power", base, exponent)


define("zen len", "list -> number", len)
define("zen len", "text -> number", lambda text: len(text.encode(errors="replace")))
define("zen contains", "list, any -> boolean", _has)
define("zen contains", "text, text -> boolean", lambda text, part: part in text)
define("zen among", "text|number|boolean|null, list -> boolean", lambda x, items: _has(items, x))
define("zen among", "text, context -> boolean", lambda key, whole: key in whole)
define("zen get", "any, any -> any?", _get)
define("zen put", "any, text, any -> any?", _put)
define("zen merge", "any, any -> any?", _merge)
define("zen agreed", "any, any -> any?", _agreed)
define("zen object", "any -> any?", _object)
define("zen single", "any -> any?", _single)
define("zen type", "any -> text", lambda value: _TYPES.get(kind_of(value), kind_of(value).value))
define("zen flatten", "list -> list", _flatten)
define("zen numbers", "list -> list?", partial(only, Kind.NUMBER))
define("zen keys", "context -> list", list)
define("zen keys", "list -> list", lambda items: [*range(len(items))])
define("zen values", "context -> list", lambda whole: [*whole.values()])
define("zen date", "text -> number?", _seconds)
define("zen date", "number -> number", lambda seconds: trunc(Fraction(seconds)))
define("zen date", "date_time -> number", lambda moment: floor(moment.timestamp()))
define("zen time", "text -> number?", _clock)
define("zen time", "number -> number", partial(_unknown, "time"))
define("zen number", "number -> number", lambda value: value)
define("zen number", "text -> number?", _number)
define("zen number", "boolean -> number", int)
define("zen power", "number, number -> number?", _power)
define("zen text", "text -> text", str)
define("zen text", "number|boolean|null -> text", as_json)
# ZEN's numbers keep their trailing zeros, so `1.5 * 2` is written "3.0". Ours do not.
define("zen string", "text -> text", str)
define("zen string", "boolean|null -> text", as_json)
define("zen string", "number -> text", partial(_unknown, "string"))
