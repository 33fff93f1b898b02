"""Tosses the coins of the cells whose next state depends on one."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from dtengine.grid.frame import Point
from dtengine.grid.randomness import Words, coins

Numbers = NDArray[np.int64]
# Turns rows and columns of the grid that is stepped into those of the plane, which fix the coins.
Locate = Callable[[Numbers, Numbers], tuple[Numbers, Numbers]]

_WORDS_AT_ONCE = 4096  # each becomes 64 bytes


def from_origin(origin: Point) -> Locate:
    return lambda rows, columns: (rows + origin[0], columns + origin[1])


def apply_coins(outputs: Words, seed: int, generation: int, locate: Locate) -> Words:
    """The next planes, from the outputs of a circuit with a coin.

    Coins are slow, so they are drawn only for cells that depend on them.
    """
    depth, (height, grids, width) = len(outputs) // 2, outputs.shape[1:]
    tails, flips = outputs.reshape(2, depth, -1)
    undecided = np.bitwise_or.reduce(outputs[depth:])
    undecided[:: height - 1] = undecided[..., :: width - 1] = 0  # the halo
    all_places = np.flatnonzero(undecided != 0)
    for start in range(0, len(all_places), _WORDS_AT_ONCE):
        places = all_places[start : start + _WORDS_AT_ONCE]
        words = undecided.take(places).astype("<u8")
        bits = np.unpackbits(words.view(np.uint8), bitorder="little").view(bool)
        cells = np.flatnonzero(bits)
        word, band = cells >> 6, cells & 63
        rows, columns = places // (grids * width) - 1, places % width - 1
        bits[cells] = coins(
            seed, generation, *locate(band * (height - 2) + rows[word], columns[word])
        )
        heads = np.packbits(bits, bitorder="little").view("<u8")
        for plane in range(depth):
            tails[plane][places] ^= flips[plane][places] & heads
    return outputs[:depth]
