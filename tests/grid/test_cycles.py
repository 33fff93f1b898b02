import json
from itertools import islice, pairwise

import numpy as np
import pytest

from dtengine import Automaton, check, load
from dtengine.formats import loads
from dtengine.grid import pattern_description, shipped_patterns
from dtengine.grid.classify import find_cycle
from dtengine.grid.patterns import load_pattern
from tests.grid.naive import drawn

ENDLESS = Automaton(load("life"), "grow")


def shipped(name, automaton=ENDLESS):
    return load_pattern(name, automaton.spec).cells


def test_the_known_facts_of_life(shared):
    for fact in json.loads((shared / "corpus/life-facts.json").read_text(encoding="utf-8")):
        cells = drawn(fact["cells"])
        if "period" in fact:
            cycle = find_cycle(ENDLESS, cells, 10)
            assert cycle[:3] == (0, fact["period"], tuple(fact["displacement"]))
            frames = list(islice(ENDLESS.frames(cells), cycle.period + 1))
            bounds = frames[0].bounds.widened(2)
            changes = [
                (a.within(bounds).cells != b.within(bounds).cells).sum()
                for a, b in pairwise(frames)
            ]
            assert np.mean(changes) == pytest.approx(fact["heat"], abs=1e-3)
        else:
            before = ENDLESS.run(cells, fact["lifespan"] - 1)
            assert before.sum() != fact["population"] == ENDLESS.run(before).sum()


@pytest.mark.parametrize(
    ("name", "start", "period", "displacement"),
    [
        *((name, 0, 1, (0, 0)) for name in ("block", "beehive", "loaf", "boat")),
        *((name, 0, 2, (0, 0)) for name in ("blinker", "toad", "beacon")),
        ("pulsar", 0, 3, (0, 0)),
        ("pentadecathlon", 0, 15, (0, 0)),
        ("glider", 0, 4, (1, 1)),
        ("lwss", 0, 4, (0, 2)),
        ("domino", 1, 1, (0, 0)),
        ("diagonal", 3, 1, (0, 0)),
        ("diehard", 130, 1, (0, 0)),
    ],
)
def test_shipped_patterns_do_what_they_say(name, start, period, displacement):
    cycle, said = (
        find_cycle(ENDLESS, shipped(name), 200),
        pattern_description(shipped_patterns()[name]),
    )
    assert cycle[:3] == (start, period, displacement)
    kinds = ("Dies out" in said, "still life" in said, "spaceship" in said)
    assert (cycle.dies_out, cycle.is_still, cycle.moves) == kinds
    if not start and not cycle.moves:
        assert find_cycle(Automaton(load("life")), shipped(name), 20) == cycle


def test_the_gun_the_clock_and_the_two_strains():
    gun = shipped("gosper-gun")
    assert [ENDLESS.run(gun, n).sum() for n in (0, 30, 60)] == [36, 41, 46]
    assert find_cycle(ENDLESS, gun, 100) is None
    wires = Automaton(load("wireworld"))
    assert find_cycle(wires, shipped("wire-clock", wires), 50).period == 8
    assert np.bincount(shipped("two-strains", wires).flat)[1:].tolist() == [5, 5]


def test_a_repeat_by_chance_is_no_cycle():
    flicker = (
        'states: {a: ".", b: "*"}\nconditions: [coin]\nrules: |\n  1 * cell = b\n  0 * cell = a'
    )
    assert find_cycle(Automaton(loads(flicker, "t.yaml")[0]), [[1]], 50) is None
    assert find_cycle(Automaton(load("two-strains")), shipped("blinker"), 50).period == 2


@pytest.mark.parametrize(
    "name", ["immigration", "two-strains", "highlife", "seeds", "brians-brain", "wireworld"]
)
def test_shipped_grid_tables_are_clean(name):
    assert not check(load(name)).findings
