"""The shapes in which a Python function takes and returns a grid."""

from typing import Any

from dtengine.i18n import N_, _
from dtengine.judge.answers import bad_answer
from dtengine.judge.solution import Grid, Shape, SolutionError
from dtengine.model import GridSpec


def encode_grid(grid: Grid, shape: Shape, spec: GridSpec, origin: int = 0) -> Any:
    """`origin` is the coordinate of the first row and column, for a set."""
    symbols = [[spec.states[state].symbol for state in row] for row in grid]
    match shape:
        case Shape.BOOLEANS:
            return [[*map(bool, row)] for row in grid]
        case Shape.SYMBOLS:
            return symbols
        case Shape.ROWS:
            return [*map("".join, symbols)]
        case Shape.TEXT:
            return "\n".join(map("".join, symbols))
        case Shape.SET:
            rows = enumerate(grid, origin)
            return {(r, c) for r, row in rows for c, state in enumerate(row, origin) if state}
        case Shape.ARRAY:
            import numpy

            return numpy.array(grid, dtype=int)
    return [*map(list, grid)]


def has_same_shape(answer: Any, given: Any) -> bool:
    """Whether both have the same nesting, and the same type of first cell."""
    if isinstance(given, set):
        return isinstance(answer, frozenset)
    if isinstance(given, list) and isinstance(answer, list | tuple) and answer:
        return has_same_shape(answer[0], given[0])
    return type(answer) is type(given)


def read_set(answer: Any, given: Grid, origin: int) -> Grid:
    """Reads coordinates. A set has no edges, so births just outside the grid are ignored."""
    if not isinstance(answer, frozenset | list | tuple) or not all(map(_is_pair, answer)):
        raise bad_answer(N_("gives {answer}, which is no set of coordinates"), answer)
    alive = {(row - origin, column - origin) for row, column in answer}
    for row, column in sorted(alive):
        if not (-1 <= row <= len(given) and -1 <= column <= max(map(len, given), default=0)):
            place = (row + origin, column + origin)
            raise SolutionError(_("gives life at {place}, far from any live cell", place=place))
    return tuple(
        tuple(int((r, c) in alive) for c in range(len(row))) for r, row in enumerate(given)
    )


def _is_pair(item: Any) -> bool:
    return isinstance(item, list | tuple) and [*map(type, item)] == [int, int]
