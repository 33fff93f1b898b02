"""Many tables are a decision tree. As nested `if`s, they need no sets of rows at run time."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import reduce
from itertools import accumulate, groupby
from operator import or_
from typing import NamedTuple

from dtengine.feel import Kind, Value
from dtengine.runtime.generated.input_index import InputIndex, Step, merged, search
from dtengine.runtime.generated.source import Source

_MOST_DEPTH = 60  # Python allows 100 levels of indentation
_LEAVES_PER_ROW = 3  # a table that needs more is no tree


class Range(NamedTuple):
    """Steps next to each other that let the same rows through."""

    starts: tuple[Value, ...]
    rows: int


class Branch(NamedTuple):
    input: str
    low: tuple[Value, ...]  # the starts of the steps that go to `first`
    high: tuple[Value, ...]
    first: "Tree"
    second: "Tree"


Tree = Branch | int  # a leaf is the set of rows that match


class _NoTree(Exception):
    pass


def as_tree(indexes: Sequence[InputIndex], rows: int, first_wins: bool) -> Tree | None:
    leaves = iter(range(_LEAVES_PER_ROW * rows.bit_count() + 8))

    def grown(ranges: Mapping[str, list[Range]], rows: int, depth: int) -> Tree:
        for each in ranges.values():
            rows &= reduce(or_, (part.rows for part in each), 0)
        ranges = {n: left for n, each in ranges.items() if len(left := _within(each, rows)) > 1}
        first = rows & -rows
        if first_wins and all(part.rows & first for each in ranges.values() for part in each):
            rows, ranges = first, {}
        if depth > _MOST_DEPTH or (not ranges and next(leaves, None) is None):
            raise _NoTree
        if not ranges:
            return rows
        _cost, name, at = min(cut for name, each in ranges.items() for cut in _cuts(name, each))
        sides = ranges[name][:at], ranges[name][at:]
        low, high = (tuple(start for part in side for start in part.starts) for side in sides)
        return Branch(
            name, low, high, *(grown({**ranges, name: s}, rows, depth + 1) for s in sides)
        )

    ranges = {
        index.name: [Range((s.start,), s.rows) for s in index.steps if s.rows is not None]
        for index in indexes
    }
    try:
        return grown(ranges, rows, 0) if all(ranges.values()) else None
    except _NoTree:
        return None


def _within(ranges: Sequence[Range], rows: int) -> list[Range]:
    alike = groupby(ranges, lambda each: each.rows & rows)
    return [Range(tuple(s for each in group for s in each.starts), left) for left, group in alike]


def _cuts(name: str, ranges: Sequence[Range]) -> Iterator[tuple[tuple[int, int], str, int]]:
    """Each place with its cost: first the rows that go to both sides, and then the larger side."""
    sets = [each.rows for each in ranges]
    above = [*accumulate(reversed(sets), or_)][::-1]
    for at, low in enumerate(accumulate(sets[:-1], or_), 1):
        larger = max(low.bit_count(), above[at].bit_count())
        yield ((low & above[at]).bit_count(), larger), name, at


def is_valid(source: Source, index: InputIndex, given: str) -> str:
    """Source for whether the variable has the usual type, and is in its domain."""
    steps = [Step(start, None if rows is None else 1) for start, rows in index.steps]
    if index.domain.kind is Kind.TEXT and steps[-1].rows is None:
        return f"{given} in {source.constant(frozenset(s.start for s in steps if s.rows))}"
    usual = index.is_usual(source, given)
    if all(step.rows for step in steps):
        return usual
    if not index.is_ordered:
        return f"{usual} and {source.constant(dict(steps))}.get({given}, {steps[-1].rows})"
    match merged(steps):
        case [(_first, None), (low, 1), (high, None)]:
            low, high = map(source.constant, (low, high))
            return f"{usual} and {given} >= {low} and {given} < {high}"
    return f"{usual} and {search(source, given, merged(steps))}"


def write_tree(
    source: Source,
    tree: Tree,
    inputs: Mapping[str, tuple[str, InputIndex]],
    leaf: Callable[[int], None],
) -> None:
    if isinstance(tree, int):
        leaf(tree)
        return
    given, index = inputs[tree.input]
    if index.is_ordered:
        condition = f"{given} < {source.constant(tree.high[0])}"
    elif index.domain.kind is Kind.BOOLEAN:
        condition = given
    else:  # the step for all other texts is the last
        condition = f"{given} in {source.constant(frozenset(tree.low))}"
    for head, side in ((f"if {condition}", tree.first), ("else", tree.second)):
        with source.block(head):
            write_tree(source, side, inputs, leaf)
