"""Functions of lists."""

import operator
import statistics
from collections.abc import Callable
from fractions import Fraction

from dtengine.feel.functions.signatures import (
    ANY,
    BOOLEAN,
    LIST,
    NUMBER,
    call,
    define,
    on_fractions,
)
from dtengine.feel.values import ORDERED, Kind, Value, hash_key, same, sort_key


def _flatten(value: Value) -> list[Value]:
    return [x for item in value for x in _flatten(item)] if isinstance(value, list) else [value]


def _over_items(name: str, kind: Kind, gives: Kind, run: Callable[..., Value]) -> None:
    """A function of several values, which may also come as one list."""
    define(name, (kind,), gives, run, repeats=True)
    define(name, (LIST,), gives, lambda items: call(name, _flatten(items)) if items else None)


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
