"""What can be measured on a run. A history is an array of generations, rows and columns.

Blocks and neighbourhoods wrap round the grid, so that every cell counts equally.
"""

import zlib
from math import ceil, log2
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dtengine.grid.frame import Cells
from dtengine.model.world import World

BLOCK = 4  # cells in a block, which is 2x2
# Generations taken together. Blinking with period 2, 3, 4 or 6 evens out in so many.
SPELL = 12


def heat(history: Cells) -> float:
    """The mean number of cells that change in a generation."""
    return int(np.count_nonzero(history[1:] != history[:-1])) / (len(history) - 1)


def entropy(codes: NDArray[Any]) -> float:
    """Shannon's, in bits, of how often each code occurs."""
    dense = codes.dtype.itemsize <= 2  # otherwise most possible codes never occur
    counts = np.bincount(codes.ravel()) if dense else np.unique(codes, return_counts=True)[1]
    shares = counts[counts > 0] / codes.size
    return float((shares * np.log2(1 / shares)).sum())


def block_entropy(grid: Cells, states: int) -> float:
    """Bits a cell, judged by 2x2 blocks: 0 for a blank, and log2(states) for noise."""
    cells = grid.astype(np.min_scalar_type(states**BLOCK))
    pairs = cells * states + np.roll(cells, 1, axis=1)
    return entropy(pairs * states**2 + np.roll(pairs, 1, axis=0)) / BLOCK


def multi_information(grid: Cells, states: int) -> float:
    """The bits that the cells of a block share: 0 for a blank and for noise alike."""
    return max(BLOCK * (entropy(grid) - block_entropy(grid, states)), 0.0)


def rule_use_variance(history: Cells, world: World) -> float:
    """How much the entropy of the cases in use varies from one spell to the next (Wuensche).

    Order uses few cases all the time, and chaos all cases all the time: both give 0.
    """
    spells = history[len(history) % SPELL :].reshape(-1, SPELL, *history.shape[1:])
    return float(np.var([entropy(_cases(spell, world)) for spell in spells]))


def _cases(history: Cells, world: World) -> NDArray[Any]:
    """A code for each cell's state and its number of neighbours that are not empty.

    Cases stand in for rows, so that two tables with one meaning get one measure.
    """
    rows, columns = history.shape[1:]
    living = np.pad(history != 0, ((0, 0), (1, 1), (1, 1)), mode="wrap").view(np.uint8)
    kinds = len(world.offsets) + 1
    codes = history.astype(np.min_scalar_type(len(world.states) * kinds)) * kinds
    for down, right in world.offsets:
        codes += living[:, 1 + down : 1 + down + rows, 1 + right : 1 + right + columns]
    return codes


def randomness(grid: Cells, states: int) -> float:
    """Compressed size, in bits a cell. Noise scores highest, so this is not complexity."""
    planes = [np.packbits(grid >> bit & 1) for bit in range(ceil(log2(states)))]
    return 8 * len(zlib.compress(np.concatenate(planes).tobytes(), 9, wbits=-15)) / grid.size


def profile(history: Cells, world: World) -> dict[str, float]:
    """Every measure. The first quarter of a run tells more of the start than of the rule."""
    states, run = len(world.states), history[len(history) // 4 :]
    last = run[-SPELL:]
    measured = {
        "heat": heat(run) / run[0].size,
        "block_entropy": np.mean([block_entropy(grid, states) for grid in last]),
        "rule_use_variance": rule_use_variance(run, world),
        "multi_information": np.mean([multi_information(grid, states) for grid in last]),
        "randomness": np.mean([randomness(grid, states) for grid in last[-2:]]),
    }
    return {name: rounded(float(value)) for name, value in measured.items()}


def rounded(value: float) -> float:
    """Processors differ in the last bits of a logarithm, and results must not."""
    return round(value, 9)
