import json
from itertools import islice

import numpy as np
import pytest

from dtengine import Automaton, load
from dtengine.grid.classify import classify
from dtengine.grid.classify.orbits import changes, toggled
from dtengine.grid.classify.spaceships import SplitPattern, clusters
from dtengine.grid.frame import Frame
from dtengine.grid.patterns import centred, load_pattern
from dtengine.grid.randomness import random_grid
from tests.grid.naive import drawn

LIFE = Automaton(load("life"), "grow")
GLIDER = ".O./..O/OOO"


def placed(*parts):
    cells = np.zeros((260, 260), np.uint8)
    for part, top, left in parts:
        cells[top : top + part.shape[0], left : left + part.shape[1]] = part
    return cells


def named(name):
    return load_pattern(name, LIFE.spec).cells


def test_the_published_facts(shared):
    facts = json.loads((shared / "corpus/life-facts.json").read_text(encoding="utf-8"))
    assert facts
    for fact in facts:
        result = classify(LIFE, drawn(fact["cells"]), 10_000)
        found = {**vars(result), "displacement": list(result.displacement or ())}
        expected = {key: fact[key] for key in fact.keys() - {"name", "cells"}}
        if "heat" in fact:
            expected["heat"] = pytest.approx(fact["heat"], abs=0.005)
        assert {key: found[key] for key in expected} == expected, fact["name"]


@pytest.mark.parametrize(
    ("name", "kind", "period", "lifespan", "population"),
    [
        ("block", "still life", 1, 0, 4),
        ("pentadecathlon", "oscillator", 15, 0, 12),
        ("lwss", "spaceship", 4, 0, 9),
        ("domino", "dies out", None, 1, 0),
        ("r-pentomino", "settles", 2, 1103, 116),
    ],
)
def test_each_kind(name, kind, period, lifespan, population):
    result = classify(LIFE, named(name), 2000)
    assert (result.kind, result.period, result.lifespan) == (kind, period, lifespan)
    assert result.population == population


@pytest.mark.parametrize("edges", ["grow", "dead", "wrap"])
@pytest.mark.parametrize("shape", [(0, 0), (3, 3)])
def test_nothing_has_died_out_already(edges, shape):
    result = classify(Automaton(load("life"), edges), np.zeros(shape), 10)
    assert (result.kind, result.lifespan, result.population) == ("dies out", 0, 0)


def test_a_gun_never_settles_though_its_core_repeats():
    result = classify(LIFE, named("gosper-gun"), 600)
    assert (result.kind, result.lifespan, result.generations) == ("not settled", None, 600)
    assert result.population == np.count_nonzero(LIFE.run(named("gosper-gun"), 600))


def test_a_glider_bound_for_a_distant_block_has_not_escaped():
    cells = placed((drawn(GLIDER), 0, 0), (drawn("OO/OO"), 100, 100))
    assert classify(LIFE, cells, 300).kind == "not settled"  # the population is 9 throughout
    assert classify(LIFE, cells, 3000).lifespan > 380


def test_a_glider_that_misses_was_always_escaping():
    result = classify(LIFE, placed((drawn(GLIDER), 0, 0), (drawn("OO/OO"), 40, 52)), 1000)
    assert (result.kind, result.lifespan, result.period, result.spaceships) == ("settles", 0, 1, 1)


def test_gliders_that_will_collide_have_not_escaped():
    cells = placed((drawn(GLIDER), 0, 0), (drawn(GLIDER)[:, ::-1], 0, 200))
    assert classify(LIFE, cells, 300).kind == "not settled"
    assert classify(LIFE, cells, 3000).lifespan > 380


def test_gliders_that_part_have_no_one_displacement():
    cells = placed((drawn(GLIDER)[::-1, ::-1], 0, 0), (drawn(GLIDER), 9, 9))
    result = classify(LIFE, cells, 200)
    assert (result.kind, result.displacement, result.spaceships, result.heat) == (
        "settles",
        None,
        2,
        8,
    )


def test_a_glider_on_a_torus_is_a_spaceship_and_in_a_box_becomes_a_block():
    cells = centred(drawn(GLIDER), 8, 8)
    round_trip = classify(Automaton(load("life"), "wrap"), cells, 100)
    assert (round_trip.kind, round_trip.period, round_trip.displacement) == ("spaceship", 4, (1, 1))
    boxed = classify(Automaton(load("life"), "dead"), cells, 100)
    assert (boxed.kind, boxed.period, boxed.population) == ("settles", 1, 4)


def test_a_grid_that_flashes_has_not_died_out():
    result = classify(Automaton(load("B0/S"), "dead"), np.zeros((3, 3)), 10)
    assert (result.kind, result.period, result.heat) == ("oscillator", 2, 9)


def test_a_repeat_by_luck_is_no_cycle(tmp_path):
    (tmp_path / "flicker.yaml").write_text(
        'states: {dead: ".", red: R, green: G}\nconditions: [cell, coin]\nrules: |\n'
        "  dead | - * cell = dead\n  red, green | 1 * cell = red\n"
        "  red, green | 0 * cell = green\n",
        encoding="utf-8",
    )
    result = classify(Automaton(load(tmp_path / "flicker.yaml"), "grow"), [[1]], 200)
    assert (result.kind, result.by_chance) == ("not settled", True)


def test_one_strain_alone_needs_no_coin():
    result = classify(Automaton(load("two-strains"), "grow"), 2 * drawn(GLIDER), 20)
    assert (result.kind, result.by_chance) == ("spaceship", False)


def test_an_explosion_stops_early():
    result = classify(Automaton(load("B1/S"), "grow"), [[1]], 100_000)
    assert result.kind == "not settled"
    assert result.generations < 1000


@pytest.mark.parametrize(("table", "seed"), [("life", 3), ("two-strains", 1), ("B2/S/C3", 2)])
def test_the_core_and_its_ships_are_always_the_true_pattern(table, seed):
    automaton = Automaton(load(table), "grow", seed)
    cells = random_grid(20, 20, 0.4, len(automaton.spec.states), seed)
    cells = placed((drawn(GLIDER), 0, 0), (cells, 40, 40))
    pattern, most = SplitPattern(automaton, automaton.frame(cells)), 0
    for true in islice(automaton.frames(cells), 260):
        whole = pattern.core
        for ship in pattern.ships:
            whole = toggled(whole, ship.at(true.generation))
        assert not changes(whole, true)
        most = max(most, len(pattern.ships))
        pattern.step()
        pattern.regroup()
    assert most


def test_each_cell_is_in_one_cluster():
    frame = Frame(random_grid(50, 61, 0.01, 3, 1), 0, (-7, 5))
    parts = list(clusters(frame, 4))
    assert len(parts) > 1
    for part in parts:
        frame = toggled(frame, part)
    assert not frame.population
