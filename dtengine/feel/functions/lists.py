"""Functions of lists. Positions start at 1, and negative ones count from the end."""

import statistics
from collections.abc import Callable
from fractions import Fraction
from functools import cmp_to_key, partial

from dtengine.feel.budget import spend
from dtengine.feel.functions.operators import all_true, any_true
from dtengine.feel.functions.signatures import call, define, on_fractions, only
from dtengine.feel.numbers import approximately
from dtengine.feel.values import ORDERED, Function, Kind, Value, hash_key, kind_of, same, sort_key

Items = list[Value]


def _flatten(value: Value) -> Items:
    return [x for item in value for x in _flatten(item)] if isinstance(value, list) else [value]


def _over_items(name: str, kind: str, gives: str, run: Callable[..., Value]) -> None:
    """A function of several values, which may also come as one list."""
    define(name, f"{kind}, {kind}... -> {gives}", run)


def _of_list(name: str, gives: str, if_empty: Value = None) -> None:
    def run(items: Items) -> Value:
        items = _flatten(items)
        return call(name, items) if items else if_empty

    define(name, f"list: list -> {gives}?", run)


def _folded(operator: str, total: Value, *numbers: Value) -> Value:
    """Step by step, so that the limits on digits and on time hold."""
    for number in numbers:
        spend()
        total = call(operator, [total, number])
    return total


def _deviation(*numbers: Fraction) -> Fraction:
    return Fraction(approximately("sqrt", statistics.variance(numbers)))


def _index(items: Items, position: Value) -> int:
    if not 1 <= abs(int(position)) <= len(items):
        raise ValueError(position)
    return int(position) - 1 if position > 0 else len(items) + int(position)


def _sublist(items: Items, position: Value, length: Value = None) -> Items:
    if length is not None and length < 0:
        raise ValueError(length)
    return items[_index(items, position) :][: None if length is None else int(length)]


def _splice(items: Items, position: Value, removed: int, *new: Value) -> Items:
    at = _index(items, position)
    return [*items[:at], *new, *items[at + removed :]]


def _holds(test: Function, *arguments: Value) -> bool:
    return bool(only(Kind.BOOLEAN, [test.run(arguments)])[0])


def _replace_matches(items: Items, match: Function, new: Value) -> Items:
    return [new if _holds(match, item, new) else item for item in items]


def _sort(items: Items, precedes: Function | None = None) -> Items:
    if precedes:
        return sorted(items, key=cmp_to_key(lambda a, b: -(precedes.run((a, b)) is True)))
    if items and kind_of(items[0]) not in ORDERED:
        raise ValueError(items)
    return sorted(only(kind_of(items[0]), items) if items else [], key=sort_key)


def _concatenate(*lists: Items) -> Items:
    return [item for items in lists for item in items]


def _distinct(items: Items) -> Items:
    found: dict[object, Value] = {}
    for item in items:
        found.setdefault(hash_key(item), item)
    return [*found.values()]


def _positions(items: Items, match: Value) -> list[int]:
    return [position for position, item in enumerate(items, 1) if same(item, match)]


for _kind in ORDERED:
    _over_items("min", _kind.name, _kind.name, lambda *items: min(items, key=sort_key))
    _over_items("max", _kind.name, _kind.name, lambda *items: max(items, key=sort_key))
_over_items("sum", "number", "number", partial(_folded, "+"))
_over_items("product", "number", "number", partial(_folded, "*"))
_over_items("mean", "number", "number", on_fractions(lambda *items: statistics.mean(items)))
_over_items("median", "number", "number", on_fractions(lambda *items: statistics.median(items)))
_over_items("stddev", "number", "number?", on_fractions(_deviation))
_over_items("mode", "number", "list", lambda *items: sorted(statistics.multimode(items)))
for _name in ("sum", "product", "mean", "median", "stddev"):
    _of_list(_name, "number")
_of_list("min", "any")
_of_list("max", "any")
_of_list("mode", "list", [])
define("all", "list: list -> boolean?", all_true)
define("any", "list: list -> boolean?", any_true)
_over_items("all", "any", "boolean?", lambda *items: all_true(items))
_over_items("any", "any", "boolean?", lambda *items: any_true(items))

define("count", "list: list -> number", len)
define("list contains", "list: list, element: any -> boolean", lambda *x: bool(_positions(*x)))
define("index of", "list: list, match: any -> list", _positions)
define("sublist", "list: list, start position: number, length?: number -> list?", _sublist)
define("append", "list: list, item: any... -> list", lambda items, *more: [*items, *more])
define("concatenate", "list: list... -> list", _concatenate)
define("union", "list: list... -> list", lambda *lists: _distinct(_concatenate(*lists)))
define("distinct values", "list: list -> list", _distinct)
define("reverse", "list: list -> list", lambda items: items[::-1])
define("flatten", "list: list -> list", _flatten)
define("sort", "list: list, precedes?: function -> list?", _sort)
define("remove", "list: list, position: number -> list?", lambda xs, at: _splice(xs, at, 1))
define(
    "insert before",
    "list: list, position: number, newItem: any -> list?",
    lambda items, at, new: _splice(items, at, 0, new),
)
define(
    "list replace",
    "list: list, position: number, newItem: any -> list?",
    lambda items, at, new: _splice(items, at, 1, new),
)
define("list replace", "list: list, match: function, newItem: any -> list?", _replace_matches)
