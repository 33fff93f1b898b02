"""Functions of ranges: how two of them, or a range and a point, lie to each other."""

from collections.abc import Callable
from typing import NamedTuple

from dtengine.errors import TableError
from dtengine.feel import syntax
from dtengine.feel.functions.signatures import LONG_NAMES, TIME_READERS, call, call_or_raise, define
from dtengine.feel.parser import parse_expression
from dtengine.feel.values import ORDERED, Kind, Range, Value, kind_of, sort_key


class Edges(NamedTuple):
    """Each edge is (unbounded, place, nudge): an open end lies just inside its value."""

    start: tuple[Value, ...]
    end: tuple[Value, ...]


def _edges(value: Value) -> Edges:
    if not isinstance(value, Range):
        value = Range(value, value, True, True)
    return Edges(
        (-1,) if value.start is None else (0, sort_key(value.start), 1 - value.includes_start),
        (1,) if value.end is None else (0, sort_key(value.end), value.includes_end - 1),
    )


def _are_comparable(*values: Value) -> bool:
    ranges = [value for value in values if isinstance(value, Range)]
    if any(r.sign == "!=" or (not r.sign and None in (r.start, r.end)) for r in ranges):
        return False
    ends = [end for r in ranges for end in (r.start, r.end) if end is not None]
    kinds = set(map(kind_of, [*values, *ends])) - {Kind.RANGE}
    return len(kinds) == 1 and kinds.pop() in ORDERED


def _relation(name: str, reverse: str, forms: str, holds: Callable[[Edges, Edges], bool]) -> None:
    """In `forms`, P is a point and R a range. `reverse` takes its arguments the other way round."""

    def run(one: Value, other: Value) -> bool | None:
        return holds(_edges(one), _edges(other)) if _are_comparable(one, other) else None

    kinds = {"P": "|".join(kind.name for kind in ORDERED), "R": "range"}
    words = {"P": "point", "R": "range"}

    def signature(first: str, second: str) -> str:
        one, two = "12" if first == second else ("", "")
        takes = f"{words[first]}{one}: {kinds[first]}, {words[second]}{two}: {kinds[second]}"
        return f"{takes} -> boolean?"

    for form in forms.split():
        define(name, signature(form[0], form[1]), run)
        if reverse:
            define(reverse, signature(form[1], form[0]), lambda one, other: run(other, one))


def _overlaps(a: Edges, b: Edges) -> bool:
    return a.start <= b.end and b.start <= a.end


_relation("before", "after", "PP PR RP RR", lambda a, b: a.end < b.start)
_relation("meets", "met by", "RR", lambda a, b: a.end == b.start)
_relation("starts", "started by", "PR RR", lambda a, b: a.start == b.start and a.end <= b.end)
_relation("finishes", "finished by", "PR RR", lambda a, b: a.end == b.end and a.start >= b.start)
_relation("during", "includes", "PR RR", lambda a, b: b.start <= a.start and a.end <= b.end)
_relation("coincides", "", "PP RR", lambda a, b: a == b)
_relation("overlaps", "", "RR", _overlaps)
_relation(
    "overlaps before", "overlaps after", "RR", lambda a, b: a.start < b.start <= a.end <= b.end
)


def _literal(node: syntax.Node) -> Value:
    match node:
        case syntax.Constant(value) if value is not None:
            return value
        case syntax.Operation("-" | "@" as operator, (syntax.Constant(value),)):
            return call_or_raise(operator, [value])
        case syntax.Call(syntax.Identifier((f,)), (syntax.Constant(value),)) if f in TIME_READERS:
            return call_or_raise(f, [value])
    raise ValueError(node)


def _range(text: str) -> Value:
    try:
        node = parse_expression(text, LONG_NAMES)
    except TableError:
        raise ValueError(text) from None
    if not isinstance(node, syntax.Range) or node.brackets == "..":
        raise ValueError(text)
    ends = [_literal(node.low), _literal(node.high)]
    if not call("<=", ends):
        raise ValueError(text)
    return call(node.brackets, ends)


define("range", "from: text -> range?", _range)
