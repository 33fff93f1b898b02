"""The shapes in which a function takes and returns a grid."""

import re
from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import Any

from dtengine.i18n import N_, _
from dtengine.judge.adapters.encoding import Array
from dtengine.judge.answers import Member, unreadable
from dtengine.judge.solution import Grid, Place, Shape, SolutionError
from dtengine.model import GridSpec

Cells = tuple[Any, ...]  # how each state is written

COORDINATES = (Shape.SET, Shape.PAIRS, Shape.KEYS, Shape.POINTS)
_CHARACTER = re.compile(r"""(["'])([^\\\n"'])\1""")
_KEY = re.compile(r"(-?\d+)\D+?(-?\d+)")
_MOST_CHARACTERS = 6


def spellings(shape: Shape, spec: GridSpec, source: str) -> Iterator[Cells]:
    """The usual one first. Code may have its own symbols, and then they are in its source."""
    if shape is Shape.BOOLEANS:
        yield False, True
    elif shape not in (Shape.SYMBOLS, Shape.ROWS, Shape.TEXT):
        yield tuple(range(len(spec.states)))
    else:
        symbols = tuple(state.symbol for state in spec.states)
        yield symbols
        if shape is Shape.SYMBOLS:
            yield tuple(state.name for state in spec.states)
            yield tuple(Member(state.name) for state in spec.states)
        if len(symbols) == 2:
            yield from [("dead", "live"), (Member("dead"), Member("live"))] * (
                shape is Shape.SYMBOLS
            )
            written = [*dict.fromkeys(found[1] for found in _CHARACTER.findall(source))]
            characters = dict.fromkeys([symbols[0], *written[:_MOST_CHARACTERS]])
            yield from permutations(characters, 2)
            yield from ((symbols[0], live) for live in "#XO" if live not in characters)


def encode_grid(grid: Grid, shape: Shape, cells: Cells, origin: int = 0) -> Any:
    """`origin` is the coordinate of the first row and column."""
    rows = [[cells[state] for state in row] for row in grid]
    live = [(r, c) for r, row in enumerate(grid, origin) for c, s in enumerate(row, origin) if s]
    match shape:
        case Shape.ROWS:
            return [*map("".join, rows)]
        case Shape.TEXT:
            return "\n".join(map("".join, rows))
        case Shape.SET:
            return set(live)
        case Shape.PAIRS:
            return live
        case Shape.KEYS:
            return {f"{r},{c}" for r, c in live}
        case Shape.POINTS:
            return [{"x": r, "y": c, "row": r, "col": c} for r, c in live]
        case Shape.ARRAY:
            return Array(rows)
    return rows


def has_same_shape(answer: Any, given: Any) -> bool:
    """Whether both have the same nesting, and the same type of first cell."""
    if isinstance(given, list | set | tuple) and isinstance(answer, list | dict) and answer:
        return has_same_shape(next(iter(answer)), next(iter(given)))
    return type(answer) is type(given)


def read_coordinates(answer: Any, given: Grid, origin: int) -> Grid:
    """They have no edges, so births just outside the grid are ignored."""
    items = [key for key in answer if answer[key]] if isinstance(answer, dict) else answer
    places = [*map(_place, items)] if isinstance(items, list) else [None]
    if None in places:
        raise unreadable(N_("gives {answer}, which is no set of coordinates"), answer)
    alive = {(row - origin, column - origin) for row, column in filter(None, places)}
    for row, column in sorted(alive):
        if not (-1 <= row <= len(given) and -1 <= column <= max(map(len, given), default=0)):
            place = (row + origin, column + origin)
            raise SolutionError(_("gives life at {place}, far from any live cell", place=place))
    return tuple(
        tuple(int((r, c) in alive) for c in range(len(row))) for r, row in enumerate(given)
    )


def _place(item: Any) -> Place | None:
    if isinstance(item, str) and (found := _KEY.fullmatch(item)):
        return int(found[1]), int(found[2])
    if isinstance(item, dict):
        item = [item["x"], item["y"]] if {"x", "y"} <= item.keys() else [*item.values()][:2]
    is_pair = isinstance(item, Sequence) and [*map(type, item)] == [int, int]
    return (item[0], item[1]) if is_pair else None
