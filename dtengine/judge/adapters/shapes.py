"""The shapes in which a function takes and returns a grid."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, permutations, product
from typing import Any

from dtengine.i18n import N_, _
from dtengine.judge.adapters.encoding import Array
from dtengine.judge.answers import Member, unreadable
from dtengine.judge.solution import Grid, Place, Shape, SolutionError
from dtengine.model import GridSpec
from dtengine.text import normalize

Cells = tuple[Any, ...]  # how each state is written; for `keys`, what separates row and column

COORDINATES = (Shape.SET, Shape.PAIRS, Shape.KEYS, Shape.POINTS)
_CHARACTER = re.compile(r"""(["'])([^\\\n"'])\1""")
_WORD = re.compile(r"""(?:["':]|\w\.|case )([^\W\d]+)""")  # in quotes, a symbol, or a member
_KEY = re.compile(r"(-?\d+)\D+?(-?\d+)")
_MOST_CHARACTERS = 6


def spellings(shape: Shape, spec: GridSpec, source: str) -> Iterator[Cells]:
    """The usual one first. Code may have its own symbols, and then they are in its source."""
    symbols = tuple(state.symbol for state in spec.states)
    if shape is Shape.BOOLEANS:
        yield False, True
    elif shape is Shape.KEYS:
        yield from ((separator,) for separator in ",:; |_")
    elif shape in (Shape.SYMBOLS, Shape.ROWS, Shape.TEXT):
        yield symbols
        yield from _names(spec, source) if shape is Shape.SYMBOLS else ()
        if len(symbols) == 2:
            written = [*dict.fromkeys(found[1] for found in _CHARACTER.findall(source))]
            characters = dict.fromkeys([symbols[0], *written[:_MOST_CHARACTERS]])
            yield from permutations(characters, 2)
            yield from ((symbols[0], live) for live in "#XO" if live not in characters)
    else:
        yield tuple(range(len(spec.states)))


def _names(spec: GridSpec, source: str) -> Iterator[Cells]:
    """The states as words, and as members of an enum: as the table or the source writes them."""
    aliases = spec.aliases | ({"live": spec.states[1].name} if len(spec.states) == 2 else {})
    quoted = dict.fromkeys(_WORD.findall(source))
    own = [
        [w for w in quoted if aliases.get(normalize(w)) == s.name] or [s.name] for s in spec.states
    ]
    for names in islice(product(*own), _MOST_CHARACTERS):
        yield names
        yield tuple(map(Member, names))


def encode_grid(grid: Grid, shape: Shape, cells: Cells, origin: int = 0) -> Any:
    """`origin` is the coordinate of the first row and column."""
    live = [(r, c) for r, row in enumerate(grid, origin) for c, s in enumerate(row, origin) if s]
    match shape:
        case Shape.SET:
            return set(live)
        case Shape.PAIRS:
            return live
        case Shape.KEYS:
            return {f"{r}{cells[0]}{c}" for r, c in live}
        case Shape.POINTS:
            return [{"x": r, "y": c, "row": r, "col": c} for r, c in live]
    rows = [[cells[state] for state in row] for row in grid]
    match shape:
        case Shape.ROWS:
            return [*map("".join, rows)]
        case Shape.TEXT:
            return "\n".join(map("".join, rows))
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
