"""The experiments behind docs/research.md. They are tasks, so they run on all cores and resume."""

from dataclasses import astuple, dataclass, replace

import numpy as np

from dtengine import load
from dtengine.grid.patterns import centred
from dtengine.grid.randomness import random_grid
from dtengine.lab import survey
from dtengine.lab.evolve import SearchComparison, scores
from dtengine.lab.genetic_operators import GeneticOperators
from dtengine.lab.measures import measure_all
from dtengine.lab.simulation import Simulation, table_text_of
from dtengine.lab.statistics import RESAMPLES, bootstrap

TABLES = ("life", "two-strains")
EDGES = ("dead", "wrap")
DENSITY, LIMIT = 0.35, 20_000
STARTS = {  # the table, and the density of all its strains together
    "Life": ("life", DENSITY),
    "two strains, same cells": ("two-strains", DENSITY),
    "two strains, each as dense as Life": ("two-strains", 2 * DENSITY),
}
JUDGED_AT, FOLLOWED_FOR = 100, 128
SOUPS_AT_ONCE, PATTERNS_AT_ONCE = 20, 40


@dataclass(frozen=True)
class Scale:
    soups: int = 200
    seeds: int = 10
    budget: int = SearchComparison.budget
    patterns: int = 400
    rules: int = 1000
    rules_in_depth: int = 60
    patterns_a_rule: int = 30
    side: int = 64
    resamples: int = RESAMPLES

    def estimate(self, statistic, size):
        return bootstrap(statistic, size, resamples=self.resamples)

    def simulation(self, rules, edges="dead", generations=JUDGED_AT, seed=0):
        text = table_text_of(load(rules)) if rules in TABLES else rules
        return Simulation(text, (self.side, self.side), edges, generations, seed)

    @property
    def box(self):
        return self.side, self.side


@dataclass(frozen=True)
class Soups:
    """For each random start: when it settles, and how many strains are left."""

    simulation: Simulation
    density: float
    seeds: tuple[int, ...]

    def hash_key(self):
        return ["soups", astuple(self)]

    def __call__(self):
        automaton = self.simulation.automaton
        states = len(automaton.spec.states)
        grids = [
            random_grid(*self.simulation.size, self.density, states, seed) for seed in self.seeds
        ]
        times, ends = self.simulation.run_until_settled(np.stack(grids))
        return [[time, len(np.unique(end[end > 0]))] for time, end in zip(times, ends, strict=True)]


@dataclass(frozen=True)
class FollowUp:
    """For each pattern: its heat when `evolve` would judge it, and the run that follows."""

    simulation: Simulation
    patterns: list

    def hash_key(self):
        return ["aftermath", astuple(self), FOLLOWED_FOR]

    def __call__(self):
        simulation, automaton = self.simulation, self.simulation.automaton
        grids = np.stack([centred(np.array(p, np.uint8), *simulation.size) for p in self.patterns])
        judged = automaton.run_batch(grids, simulation.generations)
        later = zip(range(FOLLOWED_FOR + 1), automaton.batches(judged, JUDGED_AT), strict=False)
        histories = np.stack([batch for _generation, batch in later], axis=1)
        heats = scores(simulation, "heat", grids)
        return [
            measure_all(history, automaton.spec) | {"heat": score, "population": int(cells.sum())}
            for history, score, cells in zip(histories, heats, judged > 0, strict=True)
        ]


def in_batches(items, size):
    return [items[start : start + size] for start in range(0, len(items), size)]


def joined(batches):
    return [item for batch in batches for item in batch]


def soups(runner, scale):
    """By start and edges, an array with a row for each soup."""

    def outcomes(table, density, edges):
        simulation = scale.simulation(table, edges, LIMIT)
        batches = in_batches(tuple(range(scale.soups)), SOUPS_AT_ONCE)
        tasks = [Soups(replace(simulation, seed=seeds[0]), density, seeds) for seeds in batches]
        return np.array(joined(runner.results(tasks)))

    return {(name, e): outcomes(*start, e) for e in EDGES for name, start in STARTS.items()}


def compare_searches(runner, scale, table):
    """For each seed, the best of evolution and the best of random search."""
    simulations = [scale.simulation(table, seed=seed) for seed in range(scale.seeds)]
    found = (
        SearchComparison(simulation, "heat", scale.box, scale.budget).run(runner)
        for simulation in simulations
    )
    return [[search.best for search in searches] for searches in found]


def evolved_patterns(runner, scale, table, results):
    tasks = [
        FollowUp(scale.simulation(table, seed=seed), [evolved.pattern.tolist()])
        for seed, (evolved, _random) in enumerate(results)
    ]
    return joined(runner.results(tasks))


def random_patterns(runner, scale, table):
    return joined(runner.results(_random_tasks(scale, table, scale.patterns)))


def across_rules(runner, scale):
    """What `dtengine survey --sample N` measures."""
    simulations = [
        scale.simulation(rule, "wrap", Simulation.generations)
        for rule in survey.sample(scale.rules, 0)
    ]
    return runner.results([survey.SurveyTask(simulation, 0.5) for simulation in simulations])


def within_rules(runner, scale):
    """For each of some rules, what `random_patterns` gives."""
    rules = survey.sample(scale.rules_in_depth, 0)
    return runner.results(joined(_random_tasks(scale, r, scale.patterns_a_rule) for r in rules))


def _random_tasks(scale, rules, count):
    simulation = scale.simulation(rules)
    operators = GeneticOperators(
        scale.box, len(simulation.automaton.spec.states), np.random.default_rng(0)
    )
    patterns = [operators.random().tolist() for _each in range(count)]
    return [FollowUp(simulation, batch) for batch in in_batches(patterns, PATTERNS_AT_ONCE)]
