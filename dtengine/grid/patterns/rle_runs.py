"""The runs in the body of an RLE file. There may be millions, so numpy reads them in bulk."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dtengine.grid.frame import Cells

Numbers = NDArray[np.int64]
UNKNOWN = 255
_NEW_ROW = -1
_LETTERS_IN_A_SET = 24  # A to X are states 1 to 24, pA to pX are 25 to 48, and so on
_LONGEST = 2**40  # longer runs are cut to this, which is past every limit but cannot overflow
_CHUNK = re.compile(rb".{0,100000}[^\dp-y]|.{1,100000}", re.DOTALL)  # ends where a run does

_STATE_OF_LETTER = np.full(256, UNKNOWN, np.int64)
_STATE_OF_LETTER[list(b"b.o$")] = 0, 0, 1, _NEW_ROW
_STATE_OF_LETTER[ord("A") : ord("X") + 1] = range(1, _LETTERS_IN_A_SET + 1)


class Runs(NamedTuple):
    """Runs of cells that are not empty."""

    rows: Numbers
    starts: Numbers
    stops: Numbers
    states: Cells
    places: Numbers  # of each run's letter in the code


def runs_of(code: bytes) -> Iterator[Runs]:
    row = column = 0
    for chunk in _CHUNK.finditer(code):
        places, lengths, states = _tokens(np.frombuffer(chunk[0], np.uint8))
        breaks = states == _NEW_ROW
        rows = row + np.cumsum(lengths * breaks)
        travelled = column + np.cumsum(lengths * ~breaks)
        # A column is the distance travelled since the last new row.
        stops = travelled - np.maximum.accumulate(travelled * breaks)
        row, column = int(rows[-1]), int(stops[-1])
        kept = np.flatnonzero((states > 0) & (lengths > 0) | (states == UNKNOWN))
        starts, living = (stops - lengths)[kept], states[kept].astype(np.uint8)
        yield Runs(rows[kept], starts, stops[kept], living, places[kept] + chunk.start())


def _tokens(code: Cells) -> tuple[Numbers, Numbers, Numbers]:
    """For each run, where its letter is, its length and its state."""
    is_digit = (code >= ord("0")) & (code <= ord("9"))
    is_prefix = np.zeros_like(is_digit)
    is_prefix[:-1] = (code[:-1] >= ord("p")) & (code[:-1] <= ord("y"))
    is_prefix[:-1] &= (code[1:] >= ord("A")) & (code[1:] <= ord("X"))
    is_digit[-1] = False  # a count with no letter after it is an unknown symbol
    places, digits = np.flatnonzero(~is_digit & ~is_prefix), np.flatnonzero(is_digit)
    prefixed = is_prefix[places - 1]
    sets = prefixed * (code[places - 1].astype(np.int64) - ord("p") + 1)
    states = np.minimum(_STATE_OF_LETTER[code[places]] + _LETTERS_IN_A_SET * sets, UNKNOWN)

    # A digit belongs to the next letter. Its distance from that letter gives its power of ten.
    owners = np.searchsorted(places, digits)
    powers = np.minimum((places - prefixed)[owners] - digits - 1, 15)
    counts = np.bincount(owners, (code[digits] - ord("0")) * 10.0**powers, len(places))
    lengths = np.ones(len(places), np.int64)
    lengths[owners] = np.minimum(counts[owners], _LONGEST)
    return places, lengths, states
