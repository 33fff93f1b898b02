from collections import Counter
from math import log2

import numpy as np
import pytest

from dtengine import load
from dtengine.grid.classify import find_cycle
from dtengine.grid.randomness import random_grid
from dtengine.lab import measures
from dtengine.lab.simulation import Simulation, table_text_of
from dtengine.lab.statistics import rank_correlation

SPEC = load("life").grid
NOISE = np.stack([random_grid(64, 64, 0.5, 2, seed) for seed in range(49)])


def bits(items):
    counts = Counter(items)
    return -sum(n / counts.total() * log2(n / counts.total()) for n in counts.values())


def test_noise_is_random_but_not_complex():
    found = measures.measure_all(NOISE, SPEC)
    assert found["heat"] == pytest.approx(0.5, abs=0.01)
    assert min(found["block_entropy"], found["randomness"]) > 0.99
    assert max(found["multi_information"], found["rule_use_variance"]) < 0.01


def test_flashing_is_hot_but_not_complex():
    flashing = np.zeros_like(NOISE)
    flashing[::2] = 1
    found = measures.measure_all(flashing, SPEC)
    assert found["heat"] == 1
    assert found["block_entropy"] == found["multi_information"] == found["rule_use_variance"] == 0


def test_a_chequerboard_has_one_bit_in_four_cells():
    board = (np.indices((8, 8)).sum(axis=0) % 2).astype(np.uint8)[None]
    assert measures.block_entropy(board, 2) == pytest.approx(1 / 4)
    assert measures.multi_information(board, 2) == pytest.approx(3)


@pytest.mark.parametrize("rule", ["B3/S23", "B2/S1V", "B2/S/C4", "B2/S/C32"])
def test_the_measures_agree_with_counting_by_hand(rule):
    spec = load(rule).grid
    states, places = len(spec.states), list(np.ndindex(5, 7))
    history = np.stack([random_grid(5, 7, 0.2 + n / 60, states, n) for n in range(36)])

    def around(grid, row, column, offsets):
        return tuple(int(grid[(row + a) % 5, (column + b) % 7]) for a, b in offsets)

    def cases(grid):
        return [(grid[p], np.count_nonzero(around(grid, *p, spec.offsets))) for p in places]

    windows = [bits(c for g in history[n : n + 12] for c in cases(g)) for n in (0, 12, 24)]
    assert measures.rule_use_variance(history, spec) == pytest.approx(np.var(windows))
    blocks = [around(history[-1], *place, np.ndindex(2, 2)) for place in places]
    assert measures.block_entropy(history[-1:], states) == pytest.approx(bits(blocks) / 4)


@pytest.mark.parametrize("table", ["life", "two-strains"])
def test_settling_agrees_with_following_each_grid_alone(table):
    simulation = Simulation(table_text_of(load(table)), (12, 12), "wrap", 100, seed=4)
    automaton = simulation.automaton
    grids = np.stack([random_grid(12, 12, 0.5, len(automaton.spec.states), n) for n in range(12)])
    expected = [cycle and cycle.start for cycle in (find_cycle(automaton, g, 100) for g in grids)]
    assert None in expected and any(expected)
    assert simulation.run_until_settled(grids)[0] == [100 if n is None else n for n in expected]
    for grid, time in zip(grids, expected, strict=True):
        history, settled = simulation.history(grid)
        assert (len(history), settled) == (101, time)
        assert np.array_equal(history[-1], automaton.run(grid, 100))


def test_rank_correlation_agrees_with_scipy_where_there_are_ties():
    stats = pytest.importorskip("scipy.stats")
    rng = np.random.default_rng(1)
    x = rng.integers(8, size=150)
    y = x + rng.integers(12, size=150)
    ours = rank_correlation(x, y)
    theirs = stats.bootstrap(
        (x, y),
        lambda a, b, axis: stats.pearsonr(*stats.rankdata([a, b], axis=-1), axis=-1).statistic,
        paired=True,
        method="percentile",
        n_resamples=500,
        random_state=0,
    ).confidence_interval
    assert ours.value == pytest.approx(stats.spearmanr(x, y).statistic)
    assert (ours.low, ours.high) == pytest.approx(tuple(theirs), abs=0.03)


def test_a_common_cause_can_be_taken_out():
    cause, a, b = np.random.default_rng(2).normal(size=(3, 300))
    assert rank_correlation(cause + a, cause + b).low > 0
    partial = rank_correlation(cause + a, cause + b, given=cause)
    assert partial.low < 0 < partial.high


def test_no_correlation_is_claimed_of_a_constant_or_of_too_few():
    assert rank_correlation(range(9), [1] * 9) is None
    assert rank_correlation(range(4), range(4)) is None
