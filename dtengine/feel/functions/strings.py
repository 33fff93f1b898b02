"""Functions of text."""

import operator

from dtengine.feel import time_text
from dtengine.feel.budget import require_size
from dtengine.feel.functions.signatures import define, only
from dtengine.feel.values import TIMELINES, Kind, Value, as_text, kind_of


def _string(value: Value) -> str | None:
    if kind_of(value) in TIMELINES:
        return time_text.canonical(value)
    return None if value is None else as_text(value)


def _substring(text: str, start: Value, length: Value = None) -> str:
    rest = text[int(start) - (start >= 1) :]
    return rest if length is None else rest[: max(int(length), 0)]


def _before(text: str, match: str) -> str:
    return text[: max(text.find(match), 0)]


def _after(text: str, match: str) -> str:
    return text.partition(match)[2] if match else text


def _join(items: list[Value], between: str | None = None) -> str:
    require_size(len(items) * len(between or ""))
    return (between or "").join(only(Kind.TEXT, [item for item in items if item is not None]))


define("string", "from: any -> text", _string)
define("string length", "string: text -> number", len)
define("upper case", "string: text -> text", str.upper)
define("lower case", "string: text -> text", str.lower)
define("contains", "string: text, match: text -> boolean", operator.contains)
define("starts with", "string: text, match: text -> boolean", str.startswith)
define("ends with", "string: text, match: text -> boolean", str.endswith)
define("substring", "string: text, start position: number, length?: number -> text", _substring)
define("substring before", "string: text, match: text -> text", _before)
define("substring after", "string: text, match: text -> text", _after)
define("string join", "list: list, delimiter?: text -> text?", _join)
