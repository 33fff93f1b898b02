"""Evolving a starting pattern, beside a random search with the same budget."""

from collections.abc import Callable
from dataclasses import astuple, dataclass, field
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from dtengine.errors import GridError
from dtengine.grid.frame import Cells
from dtengine.grid.patterns import centred
from dtengine.i18n import _
from dtengine.lab.genetic_operators import GeneticOperators
from dtengine.lab.measures import block_entropy, rounded
from dtengine.lab.settling import settle
from dtengine.lab.simulation import Simulation
from dtengine.lab.tasks import Advance, Runner, quietly

BATCH = 64  # patterns that a worker steps together
PARENTS = 1 / 16  # of the population
RETRIES = 10  # to breed a child that is new; a tiny box may have none left


def heat(simulation: Simulation, grids: Cells) -> list[float]:
    """The cells that change in the step after the last generation."""
    last = simulation.automaton.run_batch(grids, simulation.generations)
    changed = simulation.automaton.run_batch(last, 1, simulation.generations) != last
    return [int(np.count_nonzero(grid)) for grid in changed]


def lifespan(simulation: Simulation, grids: Cells) -> list[float]:
    """The generation in which it settles, or the last one if it has not."""
    times, _ends = settle(simulation.automaton, grids, simulation.generations)
    return [simulation.generations if time is None else time for time in times]


def entropy(simulation: Simulation, grids: Cells) -> list[float]:
    """The block entropy of the last generation."""
    automaton = simulation.automaton
    last = automaton.run_batch(grids, simulation.generations)
    return [rounded(block_entropy(grid[None], len(automaton.spec.states))) for grid in last]


OBJECTIVES: dict[str, Callable[[Simulation, Cells], list[float]]] = {
    objective.__name__: objective for objective in (heat, lifespan, entropy)
}


@dataclass(frozen=True)
class ScoringTask:
    simulation: Simulation
    objective: str
    patterns: Cells

    def hash_key(self) -> object:
        digest = _digest(self.patterns).hex()
        return ["score", astuple(self.simulation), self.objective, self.patterns.shape, digest]

    def __call__(self) -> list[float]:
        grids = np.stack([centred(pattern, *self.simulation.size) for pattern in self.patterns])
        return OBJECTIVES[self.objective](self.simulation, grids)


class Scored(NamedTuple):
    score: float
    pattern: Cells


@dataclass
class RandomSearch:
    operators: GeneticOperators
    keep: int = 1
    leaders: list[Scored] = field(default_factory=list)
    progress: list[tuple[int, float]] = field(default_factory=list)  # patterns tried, best score

    @property
    def best(self) -> Scored:
        return self.leaders[0]

    @property
    def tried(self) -> int:
        return self.progress[-1][0] if self.progress else 0

    def propose(self, count: int) -> list[Cells]:
        return [self.operators.random() for _each in range(count)]

    def learn(self, scored: list[Scored]) -> None:
        """One leader for each score, the newest: that keeps them varied, and lets them drift."""
        by_score = {each.score: each for each in (*self.leaders, *scored)}
        self.leaders = [by_score[score] for score in sorted(by_score, reverse=True)[: self.keep]]
        self.progress.append((self.tried + len(scored), self.best.score))


@dataclass
class Evolution(RandomSearch):
    """It begins at random, and from then on breeds from its leaders."""

    born: set[bytes] = field(default_factory=set)  # digests, so that no budget goes on a twin

    def propose(self, count: int) -> list[Cells]:
        if not self.leaders:
            return super().propose(count)
        self.born |= {_digest(leader.pattern) for leader in self.leaders}
        return [self._new_child() for _each in range(count)]

    def _new_child(self) -> Cells:
        for _attempt in range(RETRIES):
            # The better of two draws is the parent, and the other its mate.
            parent, mate = sorted(self.operators.rng.integers(len(self.leaders), size=2))
            child = self.operators.child(self.leaders[parent].pattern, self.leaders[mate].pattern)
            if _digest(child) not in self.born:
                break
        self.born.add(_digest(child))
        return child


def _digest(cells: Cells) -> bytes:
    return blake2b(cells.tobytes(), digest_size=12).digest()


@dataclass(frozen=True)
class SearchComparison:
    simulation: Simulation
    objective: str = "heat"
    box: tuple[int, int] = (64, 64)
    budget: int = 3000  # patterns that each search may try
    population: int = 64

    def __post_init__(self) -> None:
        if any(side > room for side, room in zip(self.box, self.simulation.size, strict=True)):
            raise GridError(_("the box does not fit in the grid"))
        self.simulation.require_room(self.population)

    def run(self, runner: Runner, advance: Advance = quietly) -> tuple[Evolution, RandomSearch]:
        """The searches are seeded, so a checkpoint of the scores is enough to resume them."""
        evolution = Evolution(self._operators(0), keep=max(2, int(self.population * PARENTS)))
        searches = evolution, RandomSearch(self._operators(1))
        while count := min(self.population, self.budget - evolution.tried):
            broods = [search.propose(count) for search in searches]
            tasks = [task for brood in broods for task in self._scorings(brood)]
            scores = (score for batch in runner.results(tasks) for score in batch)
            for search, brood in zip(searches, broods, strict=True):
                search.learn([Scored(next(scores), pattern) for pattern in brood])
            advance(evolution.tried, self.budget)
        return searches

    def _operators(self, stream: int) -> GeneticOperators:
        states = len(self.simulation.automaton.spec.states)
        return GeneticOperators(
            self.box, states, np.random.default_rng([self.simulation.seed, stream])
        )

    def _scorings(self, brood: list[Cells]) -> list[ScoringTask]:
        batches = (brood[start : start + BATCH] for start in range(0, len(brood), BATCH))
        return [ScoringTask(self.simulation, self.objective, np.stack(batch)) for batch in batches]
