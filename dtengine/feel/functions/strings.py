"""Functions of text."""

import operator
import re

from dtengine.feel.functions.signatures import ANY, BOOLEAN, LIST, NUMBER, TEXT, define, whole
from dtengine.feel.values import Value, as_text


def _substring(text: str, start: Value, length: Value = None) -> str:
    rest = text[whole(start) - (start > 0) :]
    return rest if length is None else rest[: max(whole(length), 0)]


def _join(items: list[Value], between: str = "") -> str | None:
    texts = [item for item in items if item is not None]
    return between.join(texts) if all(isinstance(text, str) for text in texts) else None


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
