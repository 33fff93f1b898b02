"""Grids as bit planes: plane p holds bit p of every cell's state.

A grid is cut into 64 bands of rows, and band b is stored in bit b of the words. So a cell's
neighbours are in the same bit of the words around it, and need no shifts. Each grid has a halo,
a border one word wide for the neighbours of its edge cells. The grids of a batch lie side by side.
"""

from collections.abc import Iterator
from math import ceil

import numpy as np

from dtengine.grid.frame import Cells
from dtengine.grid.randomness import Words

VECTOR_WORDS = 4  # that compiled code steps at once
_BIT_NUMBERS = np.arange(8, dtype=np.uint8).reshape(8, 1, 1, 1)
_WEIGHTS = np.uint8(1) << _BIT_NUMBERS


def pack(grids: Cells, depth: int) -> Words:
    """From [grid, row, column] to [plane, row of words, grid, column], halos included."""
    count, rows, columns = grids.shape
    height = ceil(rows / 64)
    planes = np.zeros((depth, height + 2, count, columns + 2), np.uint64)
    for as_bytes, span in _by_byte(planes, rows):
        cells = grids[:, span].swapaxes(0, 1)
        if short := 8 * height - len(cells):
            cells = np.concatenate([cells, np.zeros((short, count, columns), np.uint8)])
        bands = cells.reshape(8, height, count, columns)
        for plane in range(depth):
            bits = bands >> plane & 1 if depth > 1 else bands
            as_bytes[plane] = np.bitwise_or.reduce(bits * _WEIGHTS)
    return planes


def unpack(planes: Words, rows: int) -> Cells:
    _depth, _height, count, pitch = planes.shape
    grids = np.empty((count, rows, pitch - 2), np.uint8)
    for as_bytes, span in _by_byte(planes, rows):
        bands = _bits(as_bytes[-1])
        for plane in as_bytes[-2::-1]:  # from the highest bit of the state to the lowest
            bands += bands
            bands += _bits(plane)
        grids[:, span] = bands.reshape(-1, count, pitch - 2)[: rows - span.start].swapaxes(0, 1)
    return grids


def _bits(plane: Cells) -> Cells:
    bits = np.ascontiguousarray(plane) >> _BIT_NUMBERS
    bits &= 1
    return bits


def _by_byte(planes: Words, rows: int) -> Iterator[tuple[Cells, slice]]:
    """Each byte of the words holds eight bands. Yields it with the rows of those bands."""
    as_bytes = planes.view(np.uint8).reshape(*planes.shape, 8)[:, 1:-1, :, 1:-1]
    if not np.little_endian:
        as_bytes = as_bytes[..., ::-1]
    step = 8 * (planes.shape[1] - 2)
    for byte, top in enumerate(range(0, rows, step)):
        yield as_bytes[..., byte], slice(top, top + step)


def fill_halo(planes: Words, rows: int, wrap: bool) -> None:
    """Fills the halo with the neighbours of the edge cells."""
    if wrap:
        planes[..., 0], planes[..., -1] = planes[..., -2], planes[..., 1]
    else:
        planes[..., :: planes.shape[-1] - 1] = 0
    # Above a band lies the last row of the band before it, which is one bit lower.
    np.left_shift(planes[:, -2], 1, out=planes[:, 0])
    np.right_shift(planes[:, 1], 1, out=planes[:, -1])
    # The bands may hold more rows than the grid. Only the first extra row is a neighbour.
    band, last = divmod(rows - 1, planes.shape[1] - 2)
    above, below = planes[:, 0], planes[:, last + 2]
    if band < 63 or last + 3 < planes.shape[1]:
        below &= ~np.uint64(1 << band)
    if wrap:
        above |= planes[:, last + 1] >> band & 1
        below |= (planes[:, 1] & 1) << band
