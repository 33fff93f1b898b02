"""A grid as the page sends and receives it: one character for each cell, row by row."""

import numpy as np

from dtengine.errors import GridError
from dtengine.grid.explanation import marks
from dtengine.grid.frame import Cells
from dtengine.i18n import _

_ZERO = np.uint8(ord("0"))
_MARKS = np.frombuffer(b".bdc", np.uint8)  # in the order of `Mark`: none, birth, death, change


def cells_text(cells: Cells) -> str:
    return (cells + _ZERO).tobytes().decode()


def marks_text(before: Cells, after: Cells) -> str:
    return _MARKS[marks(before, after)].tobytes().decode()


def read_cells(text: str, size: tuple[int, int]) -> Cells:
    if len(text) != size[0] * size[1] or not text.isascii():
        raise GridError(_("the grid did not arrive whole"))
    return (np.frombuffer(text.encode(), np.uint8) - _ZERO).reshape(size)
