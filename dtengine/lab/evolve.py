"""Evolves a starting pattern, and compares that with a random search on the same budget."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass, field
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from dtengine.analysis import Progress
from dtengine.errors import GridError
from dtengine.grid.automaton import no_progress
from dtengine.grid.frame import Cells
from dtengine.grid.patterns import centred
from dtengine.i18n import _
from dtengine.lab.genetic_operators import GeneticOperators
from dtengine.lab.measures import block_entropy, rounded
from dtengine.lab.simulation import Simulation
from dtengine.lab.tasks import Runner

BATCH = 64  # patterns that a worker steps together
PARENTS = 1 / 16  # of the population
RETRIES = 10  # attempts to make a new child; a tiny box may have no new pattern left


def scores(simulation: Simulation, objective: str, grids: Cells) -> Sequence[float]:
    """docs/lab.md defines the three objectives."""
    if objective == "lifespan":
        return simulation.run_until_settled(grids)[0]
    automaton = simulation.automaton
    last = automaton.run_batch(grids, simulation.generations)
    if objective == "entropy":
        return [rounded(block_entropy(grid[None], len(automaton.spec.states))) for grid in last]
    changed = automaton.run_batch(last, 1, simulation.generations) != last
    return [int(np.count_nonzero(grid)) for grid in changed]


@dataclass(frozen=True)
class ScoringTask:
    simulation: Simulation
    objective: str
    patterns: Cells

    def hash_key(self) -> object:
        digest = _digest(self.patterns).hex()
        return ["score", astuple(self.simulation), self.objective, self.patterns.shape, digest]

    def __call__(self) -> Sequence[float]:
        grids = np.stack([centred(pattern, *self.simulation.size) for pattern in self.patterns])
        return scores(self.simulation, self.objective, grids)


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
        """Keeps only the newest pattern for each score, so that the leaders stay varied."""
        by_score = {each.score: each for each in (*self.leaders, *scored)}
        self.leaders = [by_score[score] for score in sorted(by_score, reverse=True)[: self.keep]]
        self.progress.append((self.tried + len(scored), self.best.score))


@dataclass
class Evolution(RandomSearch):
    """The first round is random. Later rounds are children of the leaders."""

    tried_digests: set[bytes] = field(default_factory=set)

    def propose(self, count: int) -> list[Cells]:
        if not self.leaders:
            return super().propose(count)
        self.tried_digests |= {_digest(leader.pattern) for leader in self.leaders}
        return [self._new_child() for _each in range(count)]

    def _new_child(self) -> Cells:
        for _attempt in range(RETRIES):
            # The better of two draws is the parent, and the other its mate.
            parent, mate = sorted(self.operators.rng.integers(len(self.leaders), size=2))
            child = self.operators.child(self.leaders[parent].pattern, self.leaders[mate].pattern)
            if _digest(child) not in self.tried_digests:
                break
        self.tried_digests.add(_digest(child))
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

    def run(
        self, runner: Runner, progress: Progress = no_progress
    ) -> tuple[Evolution, RandomSearch]:
        """The searches are seeded, so a checkpoint of the scores is enough to resume them."""
        evolution = Evolution(self._operators(0), keep=max(2, int(self.population * PARENTS)))
        searches = evolution, RandomSearch(self._operators(1))
        while count := min(self.population, self.budget - evolution.tried):
            proposals = [search.propose(count) for search in searches]
            tasks = [task for patterns in proposals for task in self._tasks(patterns)]
            results = (score for batch in runner.results(tasks) for score in batch)
            for search, patterns in zip(searches, proposals, strict=True):
                search.learn([Scored(next(results), pattern) for pattern in patterns])
            progress(evolution.tried, self.budget)
        return searches

    def _operators(self, stream: int) -> GeneticOperators:
        states = len(self.simulation.automaton.spec.states)
        rng = np.random.default_rng([self.simulation.seed, stream])
        return GeneticOperators(self.box, states, rng)

    def _tasks(self, patterns: list[Cells]) -> list[ScoringTask]:
        batches = (patterns[start : start + BATCH] for start in range(0, len(patterns), BATCH))
        return [ScoringTask(self.simulation, self.objective, np.stack(batch)) for batch in batches]
