"""The shortest decimals of floats, as `repr` finds them, for a whole array at once."""

import numpy as np

from dtengine.runtime.vector.columns import FEW, Array

_POWERS = np.array([float(10**n) for n in range(23)])  # a float holds these exactly
_CLOSE = 1e-9  # far more than any error of rounding below


def shared_scale(floats: Array) -> int | None:
    """A power of ten that makes them all whole in 15 digits. No two such decimals share a float."""
    size = np.abs(floats).max(initial=0)
    for scale in (10**places for places in range(16) if size < 10 ** (15 - places)):
        # The first few rule out most scales, at no cost.
        if all((np.rint(x * scale) / scale == x).all() for x in (floats[:FEW], floats)):
            return int(scale)
    return None


def long_decimals(floats: Array) -> tuple[Array, Array, Array]:
    """Each float's digits, its number of decimal places, and whether those are in doubt."""
    is_usual = (np.abs(floats) > 1e-5) & (np.abs(floats) < 1e15)
    x = np.where(is_usual, np.abs(floats), 1)
    places = 16 - np.floor(np.log10(x)).astype(np.intp)  # 17 digits are always enough
    high, low = _exact_product(x, _POWERS[places])
    digits = nearest = high.astype(np.int64) + np.rint(low).astype(np.int64)
    rest = low - np.rint(low)
    reach = np.spacing(x) / 2 * _POWERS[places]  # a decimal this near is read as the same float
    # Below a power of two, the floats lie closer together than above it.
    doubt = (high <= 1e16) | (high >= 1e17) | (np.abs(rest) == 0.5) | (np.frexp(x)[0] == 0.5)
    for unit in (10, 100):  # the nearest decimal of 16 digits, and then of 15
        over = nearest % unit
        distance = np.minimum(np.abs(over + rest), unit - over - rest)
        shorter = nearest - over + unit * (over + rest > unit / 2)
        digits = np.where(distance < reach, shorter, digits)
        doubt |= (np.abs(distance - reach) < _CLOSE) | (np.abs(distance - unit / 2) < _CLOSE)
    return np.where(floats < 0, -digits, digits), places, doubt | ~is_usual


def _exact_product(a: Array, b: Array) -> tuple[Array, Array]:
    """The rounded product, and what the rounding lost. Halves of floats multiply exactly."""
    (a1, a2), (b1, b2), product = _halves(a), _halves(b), a * b
    return product, a1 * b1 - product + a1 * b2 + a2 * b1 + a2 * b2


def _halves(x: Array) -> tuple[Array, Array]:
    spread = x * (2**27 + 1)
    high = spread - (spread - x)
    return high, x - high
