"""Tosses the coins of the cells whose next state depends on one."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from dtengine.grid.frame import Point
from dtengine.grid.randomness import Words, coins

Numbers = NDArray[np.int64]
# Turns rows and columns of the grid that is stepped into those of the plane, which fix the coins.
Locate = Callable[[Numbers, Numbers], tuple[Numbers, Numbers]]


def from_origin(origin: Point) -> Locate:
    return lambda rows, columns: (rows + origin[0], columns + origin[1])


def apply_coins(outputs: Words, seed: int, generation: int, locate: Locate) -> Words:
    """The next planes, from the outputs of a circuit with a coin.

    Coins are slow, so they are drawn only for cells that depend on them: one cell of each word
    in each pass of the loop.
    """
    depth, (height, grids, width) = len(outputs) // 2, outputs.shape[1:]
    tails, flips = outputs.reshape(2, depth, -1)
    undecided = np.bitwise_or.reduce(outputs[depth:])
    undecided[:: height - 1] = undecided[..., :: width - 1] = 0  # the halo
    places = np.flatnonzero(undecided != 0)
    words = undecided.take(places)
    while places.size:
        lowest = words & ~(words - 1)  # subtracting 1 clears the lowest set bit, and no other
        band = np.bitwise_count(lowest - 1).astype(np.int64)  # the number of that bit
        rows, columns = band * (height - 2) + places // (grids * width) - 1, places % width - 1
        heads = lowest * coins(seed, generation, *locate(rows, columns))
        for plane in range(depth):
            tails[plane][places] ^= flips[plane][places] & heads
        left = np.flatnonzero(words != lowest)
        places, words = places[left], (words ^ lowest)[left]
    return outputs[:depth]
