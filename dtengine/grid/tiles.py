"""A pattern as the square tiles that hold its cells, so that empty space costs nothing."""

from collections.abc import Iterator
from functools import reduce
from itertools import groupby
from math import ceil
from typing import NamedTuple

import numpy as np

from dtengine.grid.frame import Cells, Frame, Point, Rectangle, blank

TILE = 32  # cells along a side
EMPTY = bytes(TILE * TILE)
# A tile's place is row * DOWN + column, since numbers are quicker to look up than pairs.
DOWN = 10**15 + 1


class TiledFrame(NamedTuple):
    tiles: dict[int, bytes]  # by place; none is empty
    generation: int
    origin: Point  # of the tile in place 0

    @property
    def bounds(self) -> Rectangle:
        """The smallest rectangle that holds every living cell."""
        if not self.tiles:
            return Rectangle.at(self.origin, (0, 0))
        columns = [place % DOWN for place in self.tiles]
        ends = min(self.tiles) // DOWN, max(self.tiles) // DOWN
        sides = min(columns), max(columns)
        outer = (place for place in self.tiles if place // DOWN in ends or place % DOWN in sides)
        return reduce(Rectangle.union, (self._joined([p]).cropped().bounds for p in outer))

    def corner(self, place: int) -> Point:
        row, column = divmod(place, DOWN)
        return self.origin[0] + row * TILE, self.origin[1] + column * TILE

    def bands(self) -> Iterator[Frame]:
        """Each row of tiles, from the top."""
        for _row, places in groupby(sorted(self.tiles), lambda place: place // DOWN):
            yield self._joined(list(places))

    def within(self, bounds: Rectangle) -> Frame:
        """All the cells, in a rectangle that holds them."""
        whole = Frame(blank(*bounds.shape), self.generation, (bounds.top, bounds.left))
        for band in self.bands():
            whole.paste(band)
        return whole

    def _joined(self, places: list[int]) -> Frame:
        """Tiles of one row, from left to right."""
        cells = np.zeros((TILE, places[-1] - places[0] + 1, TILE), np.uint8)
        tiles = np.frombuffer(b"".join(self.tiles[place] for place in places), np.uint8)
        cells[:, [p - places[0] for p in places]] = tiles.reshape(-1, TILE, TILE).swapaxes(0, 1)
        return Frame(cells.reshape(TILE, -1), self.generation, self.corner(places[0]))


def tiled(frame: Frame) -> TiledFrame:
    tiles = {}
    for row, column in np.argwhere(occupied(frame.cells)).tolist():
        corner = frame.origin[0] + row * TILE, frame.origin[1] + column * TILE
        tile = frame.within(Rectangle.at(corner, (TILE, TILE)))
        tiles[row * DOWN + column] = tile.cells.tobytes()
    return TiledFrame(tiles, frame.generation, frame.origin)


def occupied(cells: Cells) -> Cells:
    """For each tile of the grid, whether it holds a living cell."""
    rows, columns = (ceil(side / TILE) for side in cells.shape)
    bands = np.zeros((rows, columns * TILE), np.uint8)
    for row in range(rows):
        bands[row, : cells.shape[1]] = cells[row * TILE : (row + 1) * TILE].max(axis=0)
    return np.asarray(bands.reshape(rows, columns, TILE).max(axis=2))
