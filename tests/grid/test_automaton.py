import json
import random
from itertools import islice

import numpy as np
import pytest

from dtengine import Automaton, DecisionError, GridError, TableError, load
from dtengine.formats import loads
from dtengine.grid.frame import Rectangle
from dtengine.grid.randomness import coins, random_grid
from dtengine.model import decide
from tests.grid import naive
from tests.grid.naive import drawn
from tests.seeds import seeds

SIDES = [1, 2, 3, 5, 8, 63, 64, 65, 127, 128, 129, 200]


def random_table(rng):
    states = rng.choice([2, 2, 3, 4, 5, 9, 32])
    apart = rng.sample(range(states), rng.randint(0, min(states, 3 if states < 9 else 2)))
    counts = [f"neighbours.s{n}" for n in apart] + ["neighbours"] * rng.randint(0, 1)
    coin, most = rng.random() < 0.4, rng.choice([4, 8])

    def some(values):
        chosen = rng.sample(values, rng.randint(1, len(values)))
        return rng.choice(["-", ", ".join(map(str, chosen))])

    def row():
        cells = [some(range(states)), *(some(range(most + 1)) for _count in counts)]
        action = rng.choice(
            [rng.randrange(states), f"(cell + {rng.choice([*counts, 1])}) % {states}"]
        )
        return f"  {' | '.join(cells + [rng.choice('01-')] * coin)} * cell = {action}\n"

    symbols = ".ABCDEFGHIJKLMNOPQRSTUVWXYZabcde"
    text = f"""hit: first
neighbourhood: {"moore" if most == 8 else "von neumann"}
states: {{{", ".join(f's{n}: "{symbols[n]}"' for n in range(states))}}}
conditions: [{", ".join(["cell", *counts] + ["coin"] * coin)}]
otherwise: unchanged
rules: |
{"".join(row() for _row in range(rng.randint(1, 6)))}"""
    return loads(text, "random.yaml")[0]


def interpreted(table, seed, generation):
    def rule(cell, around, row, column):
        counts = {name: around.count(n) for n, name in enumerate(table.grid.counts)}
        toss = naive.coin(seed, generation, row, column)
        return decide(table, {"cell": cell, "coin": toss, **counts}).outputs["cell"]

    return rule


@pytest.mark.parametrize("seed", seeds(16))
def test_random_tables_on_random_shapes_agree_with_the_interpreter(seed):
    rng = random.Random(seed)
    table, edges = random_table(rng), rng.choice(["dead", "wrap"])
    shape = rng.sample([rng.choice(SIDES), rng.randint(1, 3)], 2)
    cells = expected = random_grid(*shape, rng.random(), len(table.grid.states), seed)
    for generation in (7, 8):
        rule = interpreted(table, seed, generation)
        expected = naive.step(expected, rule, edges == "wrap", table.grid.offsets)
    assert np.array_equal(Automaton(table, edges, seed).run(cells, 2, start=7), expected)


@pytest.mark.parametrize("seed", seeds(30))
def test_random_rule_strings_agree_with_a_naive_loop(seed):
    rng = random.Random(seed)
    birth, survival = (rng.sample(range(9), rng.randint(0, 9)) for _side in "BS")
    table = load("B{}/S{}".format(*("".join(map(str, side)) for side in (birth, survival))))
    wrap, shape = seed % 2, rng.sample([rng.choice(SIDES), rng.randint(1, 9)], 2)
    cells = expected = random_grid(*shape, 0.5, seed=seed)
    for _generation in range(3):
        expected = naive.step(
            expected, lambda c, around, *_: sum(around) in (birth, survival)[c], wrap
        )
    assert np.array_equal(Automaton(table, "wrap" if wrap else "dead").run(cells, 3), expected)


def immigration(cell, around, *_place):
    parents = [state for state in around if state]
    if cell:
        return cell if len(parents) in (2, 3) else 0
    return max(parents, key=parents.count) if len(parents) == 3 else 0


def two_strains(cell, around, row, column):
    """Each strain plays Life alone. One about to die changes strain if it would then live."""
    claims = [s for s in (1, 2) if around.count(s) == 3 or (cell == s and around.count(s) == 2)]
    if len(claims) == 2:
        return 1 if naive.coin(5, 0, row, column) else 2
    if claims:
        return claims[0]
    return 3 - cell if cell and around.count(3 - cell) in (2, 3) else 0


@pytest.mark.parametrize("edges", ["dead", "wrap"])
@pytest.mark.parametrize(
    ("name", "rule"), [("immigration", immigration), ("two-strains", two_strains)]
)
def test_the_two_colour_tables_agree_with_loops_written_from_their_pages(name, rule, edges):
    cells = random_grid(70, 40, 0.6, 3)
    expected = naive.step(cells, rule, edges == "wrap")
    assert np.array_equal(Automaton(load(name), edges, seed=5).run(cells), expected)


@pytest.mark.parametrize(
    ("table", "before", "after"),
    [
        ("life", "OOO", ".O."),
        ("life", ".O/OO", "OO/OO"),
        ("life", "..../O..O/O.../....", "..../..../..../...."),
        ("life", "O", "."),
        ("B2/S", "OO/..", "../OO"),
        ("23/3", ".O./.O./.O.", ".../OOO/..."),
        ("B0/S", ".../.../...", "OOO/OOO/OOO"),
        ("B0/S", "OOO/OOO/OOO", ".../.../..."),
    ],
)
def test_small_grids(table, before, after):
    assert Automaton(load(table)).run(drawn(before).tolist()).tolist() == drawn(after).tolist()


def test_a_wrapped_glider_is_back_at_generation_32():
    cells, life = np.pad(drawn(".O./..O/OOO"), (0, 5)), Automaton(load("life"), "wrap")
    assert [n for n in range(1, 40) if np.array_equal(life.run(cells, n), cells)] == [32]


@pytest.mark.parametrize("edges", ["dead", "wrap", "grow"])
@pytest.mark.parametrize(("cells", "shape"), [([], (0, 0)), ([[]], (1, 0)), ([[0, 0]], (1, 2))])
def test_empty_grids(cells, shape, edges):
    life = Automaton(load("life"), edges)
    assert life.run(cells, 3).shape == shape
    assert [frame.cells.shape for frame in islice(life.frames(cells), 2)] == [shape] * 2


def test_exercism(shared):
    cases = json.loads((shared / "corpus/exercism/game-of-life.json").read_text(encoding="utf-8"))[
        "cases"
    ]
    life = Automaton(load(f"{shared}/sources/dojo28.txt::3"))
    assert len(cases) == 8
    assert [life.run(c["input"]["matrix"]).tolist() for c in cases] == [
        c["expected"] for c in cases
    ]


@pytest.mark.parametrize(
    "cells",
    [[[2]], [[-1]], [[256]], [[0.5]], [[float("nan")]], [[1], [1, 0]], [1, 0], [["*"]], "*", None],
)
def test_what_is_no_grid_is_refused(cells):
    with pytest.raises(GridError):
        Automaton(load("life")).run(cells)


def test_what_cannot_be_run_is_refused(root):
    with pytest.raises(GridError, match="cannot grow"):
        Automaton(load("B0/S"), "grow")
    with pytest.raises(GridError, match="torus"):
        Automaton(load("life"), "torus")
    with pytest.raises(GridError, match="backwards"):
        Automaton(load("life")).run([[1]], -1)
    with pytest.raises(TableError, match="not a grid table"):
        Automaton(load(root / "examples/leap.dt"))


def test_the_result_is_new_and_the_given_grid_untouched():
    cells = random_grid(9, 9, 0.5)
    for generations in (0, 1):
        assert not np.shares_memory(Automaton(load("life")).run(cells, generations), cells)
    assert np.array_equal(cells, random_grid(9, 9, 0.5))


def test_transition():
    life, strains = Automaton(load("life")), Automaton(load("two-strains"))
    assert [life.transition(cell="alive", neighbours=n) for n in range(5)] == [0, 0, 1, 1, 0]
    assert strains.transition(cell=0, neighbours={"red": 3, "green": 3}, coin=True) == 1
    assert strains.transition(cell=0, neighbours_red=3, neighbours_green=3, coin=0) == 2
    assert strains.transition(cell="red", neighbours={"green": 2}, coin=1) == 2
    for wrong in ({"neighbours": 9}, {"neighbors": 2}, {}):
        with pytest.raises(DecisionError):
            life.transition(cell=1, **wrong)


def test_the_coin_follows_its_definition():
    places = [(0, 0), (-3, 70), (2**20, -1), *((r, c) for r in range(5) for c in range(5))]
    for seed, generation in [(0, 0), (-1, 5), (2**70, 2**65)]:
        expected = [naive.coin(seed, generation, *place) for place in places]
        assert coins(seed, generation, *zip(*places, strict=True)).tolist() == expected
    assert coins(1, 1, np.arange(300)[:, None], np.arange(300)).mean() == pytest.approx(
        0.5, abs=0.01
    )


def test_the_coin_is_the_same_however_the_run_is_made():
    table, cells = load("two-strains"), random_grid(30, 30, 0.7, 3)
    strains = Automaton(table, seed=3)
    whole = strains.run(cells, 20)
    assert not np.array_equal(whole, Automaton(table, seed=4).run(cells, 20))
    assert np.array_equal(whole, strains.run(strains.run(cells, 8), 12, start=8))
    assert np.array_equal(whole, next(islice(strains.frames(cells), 20, None)).cells)
    assert np.array_equal(whole, strains.run_batch([cells.T, cells], 20)[1])
    roomy = strains.frame(cells).within(Rectangle(-45, -45, 100, 170))
    growing = Automaton(table, "grow", seed=3)
    grown = growing.advance(growing.frame(cells), 40).within(roomy.bounds)
    assert np.array_equal(grown.cells, strains.advance(roomy, 40).cells)


@pytest.mark.parametrize("edges", ["dead", "wrap"])
def test_the_grids_of_a_batch_do_not_see_each_other(edges):
    automaton = Automaton(load("immigration"), edges)
    grids = [random_grid(70, 9, 0.5, 3, seed) for seed in range(4)]
    assert np.array_equal(automaton.run_batch(grids, 5), [automaton.run(g, 5) for g in grids])
