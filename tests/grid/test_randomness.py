"""These values are a promise: users keep seeds, and expect the same run from every release."""

import numpy as np
import pytest

from dtengine.grid.randomness import coins, random_grid
from tests.grid import naive


def bits(values):
    return "".join(str(int(value)) for value in np.ravel(values))


def test_pinned_coins():
    assert bits(coins(0, 0, [0], range(32))) == "00010100101010101100010100000101"
    assert bits(coins(42, 1000, range(-16, 16), [7])) == "00000110111011001001100101111110"
    assert (
        bits([naive.coin(0, 0, 0, column) for column in range(32)])
        == "00010100101010101100010100000101"
    )


def test_a_pinned_random_grid():
    assert bits(random_grid(4, 8, 0.5, states=3, seed=1)) == "00200222200020120200010020020210"


@pytest.mark.parametrize("density", [0, 0.3, 1])
def test_density(density):
    shares = np.bincount(random_grid(300, 300, density, 3).flat, minlength=3) / 300**2
    assert shares == pytest.approx([1 - density, density / 2, density / 2], abs=0.01)
