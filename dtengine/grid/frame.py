"""A grid of cells, with its generation and its position on the plane."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dtengine import limits
from dtengine.errors import GridError
from dtengine.i18n import _
from dtengine.position import NOWHERE, Position

Cells = NDArray[np.uint8]  # state numbers, by row and column
Point = tuple[int, int]  # row and column, from 0


class Rectangle(NamedTuple):
    top: int
    left: int
    bottom: int  # one past the last row
    right: int

    @classmethod
    def at(cls, origin: Point, shape: tuple[int, ...]) -> "Rectangle":
        return cls(*origin, origin[0] + shape[0], origin[1] + shape[1])

    @property
    def shape(self) -> tuple[int, int]:
        return self.bottom - self.top, self.right - self.left

    def widened(self, margin: int) -> "Rectangle":
        top, left, bottom, right = self
        return Rectangle(top - margin, left - margin, bottom + margin, right + margin)

    def union(self, other: "Rectangle") -> "Rectangle":
        """The smallest rectangle that holds both."""
        if 0 in other.shape or 0 in self.shape:
            return self if 0 in other.shape else other
        return Rectangle(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))


class Frame(NamedTuple):
    cells: Cells
    generation: int = 0
    origin: Point = (0, 0)  # of the top left cell; it moves only when the edges grow

    @property
    def population(self) -> int:
        return int(np.count_nonzero(self.cells))

    @property
    def bounds(self) -> Rectangle:
        return Rectangle.at(self.origin, self.cells.shape)

    def cropped(self) -> "Frame":
        """The same frame without its empty margins."""
        rows, columns = (np.flatnonzero(self.cells.any(axis)) for axis in (1, 0))
        if not rows.size:
            return self._replace(cells=self.cells[:0, :0])
        top, left = int(rows[0]), int(columns[0])
        cells = self.cells[top : rows[-1] + 1, left : columns[-1] + 1]
        return Frame(cells, self.generation, (self.origin[0] + top, self.origin[1] + left))

    def within(self, bounds: Rectangle) -> "Frame":
        """The cells inside the rectangle. Those outside this frame are empty."""
        part = Frame(blank(*bounds.shape), self.generation, (bounds.top, bounds.left))
        part.paste(self)
        return part

    def paste(self, other: "Frame") -> None:
        """Overwrites the cells that the two frames share."""
        own, its = self.bounds, other.bounds
        shared = Rectangle(*map(max, own[:2], its[:2]), *map(min, own[2:], its[2:]))
        if min(shared.shape) > 0:
            self.cells[_slices(shared, own)] = other.cells[_slices(shared, its)]


def _slices(part: Rectangle, whole: Rectangle) -> tuple[slice, slice]:
    rows = slice(part.top - whole.top, part.bottom - whole.top)
    return rows, slice(part.left - whole.left, part.right - whole.left)


def require_size(rows: int, columns: int, position: Position = NOWHERE) -> None:
    limits.SIDE.enforce(max(rows, columns), position, GridError)
    limits.CELLS.enforce(rows * columns, position, GridError)


def blank(rows: int, columns: int, position: Position = NOWHERE) -> Cells:
    require_size(rows, columns, position)
    return np.zeros((rows, columns), np.uint8)


def as_cells(given: ArrayLike, states: int, dimensions: int = 2) -> Cells:
    """Validates a grid or a stack of grids. An array of bytes is not copied."""
    try:
        cells = np.asarray(given)
    except ValueError:
        raise GridError(_("the rows of a grid must all have one length")) from None
    if cells.shape == (0,):
        cells = cells.reshape((0,) * dimensions)
    if cells.ndim != dimensions or cells.dtype.kind not in "buif":
        raise GridError(_("a grid is a list of rows, and a row is a list of state numbers"))
    require_size(*cells.shape[-2:])
    invalid = [cells.max(initial=0), cells.min(initial=0) if cells.dtype.kind in "if" else 0]
    if cells.dtype.kind == "f":
        invalid += list(cells[cells != np.floor(cells)][:1])
    for value in invalid:
        if not 0 <= value < states or value != int(value):
            message = _(
                "the grid holds {value}, but the table's states are 0 to {last}",
                value=value,
                last=states - 1,
            )
            raise GridError(message)
    return cells.view(np.uint8) if cells.dtype == bool else cells.astype(np.uint8, copy=False)
