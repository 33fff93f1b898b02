"""The coin, and random grids. A seed must give the same run in every release.

    draw = mix(mix(mix(mix(seed) + generation) + row) + column)

`mix` is one step of SplitMix64, sums are modulo 2**64, and rows and columns count from 0.
The coin is the draw's highest bit.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dtengine.errors import GridError
from dtengine.grid.frame import Cells, blank
from dtengine.i18n import _

Words = NDArray[np.uint64]
_RANDOM_GRID_GENERATION = -1  # the generation whose draws make a random grid
_DRAWS_AT_ONCE = 2**15


def coins(seed: int, generation: int, rows: ArrayLike, columns: ArrayLike) -> NDArray[np.bool_]:
    """The coin of each of these cells, for the step from this generation to the next."""
    return _draws(seed, generation, rows, columns) >= 2**63


def random_grid(rows: int, columns: int, density: float, states: int = 2, seed: int = 0) -> Cells:
    """The high half of a cell's draw decides if it lives, and the low half picks its state."""
    if not 0 <= density <= 1:
        raise GridError(_("a density is a number from 0 to 1"))
    cells, band = blank(rows, columns), _DRAWS_AT_ONCE // max(columns, 1) + 1
    for top in range(0, rows, band):
        down = np.arange(top, min(top + band, rows))[:, None]
        draws = _draws(seed, _RANDOM_GRID_GENERATION, down, np.arange(columns))
        alive = draws >> 32 < round(density * 2**32)
        cells[top : top + band] = alive * (1 + ((draws & 0xFFFFFFFF) * (states - 1) >> 32))
    return cells


def _draws(seed: int, generation: int, rows: ArrayLike, columns: ArrayLike) -> Words:
    key = _mix(_mix(np.array([seed % 2**64], np.uint64)) + np.uint64(generation % 2**64))
    down, right = (np.asarray(place, np.int64).view(np.uint64) for place in (rows, columns))
    return _mix(_mix(key + down) + right)


def _mix(words: Words) -> Words:
    words = words + np.uint64(0x9E3779B97F4A7C15)
    words = (words ^ words >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    words = (words ^ words >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return words ^ words >> np.uint64(31)
