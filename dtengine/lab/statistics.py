"""Estimates with 95% intervals, by the percentile bootstrap."""

from collections.abc import Callable
from dataclasses import dataclass
from math import sqrt

import numpy as np
from numpy.typing import ArrayLike, NDArray

Sample = NDArray[np.float64]
Picks = NDArray[np.intp]

RESAMPLES = 1000
FEWEST = 5  # with fewer observations, a bootstrap interval means nothing


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float

    def __format__(self, spec: str) -> str:
        return f"{self.value:{spec}} [{self.low:{spec}}, {self.high:{spec}}]"


def bootstrap(
    statistic: Callable[[Picks], float], size: int, seed: int = 0, resamples: int = RESAMPLES
) -> Estimate | None:
    """`statistic` is given which observations to use, and answers NaN where it has no value."""
    if size < FEWEST or np.isnan(value := statistic(np.arange(size))):
        return None
    rng = np.random.default_rng(seed)
    values = [statistic(rng.integers(size, size=size)) for _each in range(resamples)]
    low, high = np.nanpercentile(values, [2.5, 97.5])
    return Estimate(float(value), float(low), float(high))


def rank_correlation(
    xs: ArrayLike,
    ys: ArrayLike,
    seed: int = 0,
    given: ArrayLike | None = None,
    resamples: int = RESAMPLES,
) -> Estimate | None:
    """Spearman's correlation. With `given`, it is the partial correlation that controls for it.

    None if there are too few pairs, or if one side never varies.
    """
    x, y = _dense_ranks(xs), _dense_ranks(ys)
    third = None if given is None else _dense_ranks(given)

    def correlation(picks: Picks) -> float:
        a, b = _centred_ranks(x[picks]), _centred_ranks(y[picks])
        if third is not None and (c := _centred_ranks(third[picks])).any():
            a, b = (ranks - c * (ranks @ c) / (c @ c) for ranks in (a, b))
        spread = sqrt((a @ a) * (b @ b))
        return float(a @ b / spread) if spread else np.nan

    return bootstrap(correlation, len(x), seed, resamples)


def _dense_ranks(values: ArrayLike) -> Picks:
    """For each value, how many different ones are smaller."""
    return np.unique(np.asarray(values), return_inverse=True)[1]


def _centred_ranks(places: Picks) -> Sample:
    """Ranks by counting, so that no resample needs a sort. Ties share their mean rank."""
    counts = np.bincount(places)
    ranks: Sample = np.cumsum(counts) - counts / 2 - len(places) / 2
    return ranks[places]
