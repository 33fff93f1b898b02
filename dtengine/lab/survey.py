"""Measures many rules on one random start, and correlates the measures."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from dtengine.errors import GridError
from dtengine.grid.randomness import random_grid
from dtengine.i18n import _
from dtengine.lab.measures import measure_all
from dtengine.lab.simulation import Simulation
from dtengine.lab.statistics import RESAMPLES, Estimate, rank_correlation

Measures = Mapping[str, Any]

COUNTS = 9  # a cell has 0 to 8 neighbours
LIFE_LIKE_RULES = 2 ** (2 * COUNTS)  # each count may give birth or not, and survival or not

DISORDER = ("block_entropy", "heat")
COMPARED = ("rule_use_variance", "multi_information", "randomness", "time_to_settle")
PAIRS = (*((x, y) for x in DISORDER for y in COMPARED), DISORDER)
COLUMNS = (*DISORDER, *COMPARED, "settled")


def life_like(number: int) -> str:
    birth, survival = (
        "".join(str(count) for count in range(COUNTS) if bits >> count & 1)
        for bits in divmod(number, 2**COUNTS)
    )
    return f"B{birth}/S{survival}"


def sample(size: int, seed: int) -> list[str]:
    """A larger sample holds the smaller ones, so that it can reuse their checkpoint."""
    numbers = np.random.default_rng(seed).permutation(LIFE_LIKE_RULES)[:size]
    return [life_like(number) for number in sorted(numbers.tolist())]


@dataclass(frozen=True)
class SurveyTask:
    simulation: Simulation
    density: float

    def __post_init__(self) -> None:
        if not 0 <= self.density <= 1:
            raise GridError(_("a density is a number from 0 to 1"))
        self.simulation.require_room(self.simulation.generations)

    def hash_key(self) -> object:
        return ["measure", astuple(self.simulation), self.density]

    def __call__(self) -> Measures:
        simulation, spec = self.simulation, self.simulation.automaton.spec
        start = random_grid(*simulation.size, self.density, len(spec.states), simulation.seed)
        history, time = simulation.history(start)
        return {
            **measure_all(history, spec),
            # A run that has not settled ranks above all that have.
            "time_to_settle": simulation.generations if time is None else time,
            "settled": time is not None,
        }


class Correlation(NamedTuple):
    x: str
    y: str
    estimate: Estimate | None


def correlations(
    rows: Sequence[Measures], seed: int = 0, resamples: int = RESAMPLES
) -> list[Correlation]:
    columns = {name: [row[name] for row in rows] for name in (*DISORDER, *COMPARED)}
    correlate = partial(rank_correlation, seed=seed, resamples=resamples)
    return [Correlation(x, y, correlate(columns[x], columns[y])) for x, y in PAIRS]
