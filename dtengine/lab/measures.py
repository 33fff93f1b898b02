"""Measures of a run. A history is an array indexed [generation, row, column].

Blocks and neighbourhoods wrap round the grid, so that every cell counts equally.
"""

import zlib
from math import ceil, log2
from statistics import fmean
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dtengine.grid.frame import Cells
from dtengine.model import GridSpec

BLOCK = 4  # cells in a block, which is 2x2
# Generations in a window. It holds whole periods of an oscillator of period 2, 3, 4 or 6.
WINDOW = 12


def heat(history: Cells) -> float:
    """The mean number of cells that change in a generation."""
    return int(np.count_nonzero(history[1:] != history[:-1])) / (len(history) - 1)


def entropy(codes: NDArray[Any]) -> float:
    """Shannon entropy of the codes, in bits."""
    dense = codes.dtype.itemsize <= 2  # otherwise most possible codes never occur
    counts = np.bincount(codes.ravel()) if dense else np.unique(codes, return_counts=True)[1]
    return _bits(counts)


def _bits(counts: NDArray[Any]) -> float:
    shares = counts[counts > 0] / counts.sum()
    return float(-shares @ np.log2(shares)) + 0.0  # never -0


def block_entropy(grids: Cells, states: int) -> float:
    """Entropy of 2x2 blocks, in bits a cell: 0 for an empty grid, and log2(states) for noise.

    Each grid is measured alone. Together, an empty and a full grid would look like a pattern.
    """
    cells = grids.astype(np.min_scalar_type(states**BLOCK))
    pairs = cells * states + np.roll(cells, 1, axis=2)
    return fmean(map(entropy, pairs * states**2 + np.roll(pairs, 1, axis=1))) / BLOCK


def multi_information(grids: Cells, states: int) -> float:
    """The bits that the cells of a block share: 0 for an empty grid, and also for noise."""
    return max(BLOCK * (fmean(map(entropy, grids)) - block_entropy(grids, states)), 0.0)


def rule_use_variance(history: Cells, spec: GridSpec) -> float:
    """How much the entropy of the cases in use varies between windows (Wuensche).

    Order uses few cases all the time, and chaos all cases all the time: both give 0.
    """
    cases = _cases(history[len(history) % WINDOW :], spec)
    windows = cases.reshape(len(cases) // WINDOW, -1)
    return float(np.var([_bits(_counts(window)) for window in windows]))


def _cases(history: Cells, spec: GridSpec) -> NDArray[Any]:
    """A code for each cell's state and its number of neighbours that are not empty.

    Cases are counted and not rows, so that equivalent tables get the same measure.
    """
    padded = np.pad(history, ((0, 0), (1, 1), (1, 1)), mode="wrap")
    kinds, pitch = len(spec.offsets) + 1, padded.shape[2]
    codes = np.multiply(padded, kinds, dtype=np.min_scalar_type(len(spec.states) * kinds))
    # In a flat array each neighbour has a fixed offset, so numpy adds all rows in one call.
    living, inner = (padded != 0).view(np.uint8).ravel(), codes.ravel()[pitch + 1 : -pitch - 1]
    for down, right in spec.offsets:
        inner += living[(down + 1) * pitch + right + 1 :][: len(inner)]
    return codes[:, 1:-1, 1:-1]


def _counts(codes: NDArray[Any]) -> NDArray[Any]:
    """`bincount` of an even number of codes, in half the time: they are counted in pairs."""
    kinds, (firsts, seconds) = int(codes.max()) + 1, codes.reshape(2, -1)
    pairs = np.multiply(firsts, kinds, dtype=np.min_scalar_type(kinds**2)) + seconds
    table = np.bincount(pairs, minlength=kinds**2).reshape(kinds, kinds)
    return np.asarray(table.sum(axis=0) + table.sum(axis=1))


def randomness(grid: Cells, states: int) -> float:
    """Compressed size, in bits a cell. Noise scores highest, so this is not complexity."""
    planes = [np.packbits(grid >> bit & 1) for bit in range(ceil(log2(states)))]
    return 8 * len(zlib.compress(np.concatenate(planes).tobytes(), 9, wbits=-15)) / grid.size


def measure_all(history: Cells, spec: GridSpec) -> dict[str, float]:
    """The first quarter of a run is skipped, because it depends mostly on the start."""
    states, run = len(spec.states), history[len(history) // 4 :]
    last = run[-WINDOW:]
    measured = {
        "heat": heat(run) / run[0].size,
        "block_entropy": block_entropy(last, states),
        "rule_use_variance": rule_use_variance(run, spec),
        "multi_information": multi_information(last, states),
        "randomness": fmean(randomness(grid, states) for grid in last[-2:]),
    }
    return {name: rounded(value) for name, value in measured.items()}


def rounded(value: float) -> float:
    """Processors differ in the last bits of a logarithm, and results must not."""
    return round(value, 9)
