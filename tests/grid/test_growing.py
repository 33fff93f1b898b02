"""Growing edges, against a box with dead edges that is too wide for the pattern to reach."""

import random
import subprocess
from itertools import islice

import numpy as np
import pytest

from dtengine import Automaton, GridError, load
from dtengine.grid import growing
from dtengine.grid.patterns import Pattern, load_pattern, rle
from dtengine.grid.randomness import random_grid
from tests.grid.test_automaton import random_table
from tests.seeds import seeds

LIFE = Automaton(load("life"), "grow")


def scattered(rng, states):
    """Small soups, some of them across the borders of tiles."""
    cells = np.zeros((rng.choice([9, 32, 33, 150]), rng.choice([9, 31, 64, 200])), np.uint8)
    for seed in range(rng.randint(1, 5)):
        top, left = (rng.randint(0, side - 9) for side in cells.shape)
        cells[top : top + 9, left : left + 9] = random_grid(9, 9, rng.random(), states, seed)
    return cells


@pytest.mark.parametrize("seed", seeds(12))
def test_tiles_and_boxes_agree_with_a_wide_grid(seed, monkeypatch):
    rng = random.Random(seed)
    table = load(rng.choice(["life", "two-strains", "brians-brain", "B1/S1V"]))
    while seed % 2 and Automaton(table := random_table(rng)).transitions.has_spontaneous_birth:
        pass
    monkeypatch.setattr(growing, "_BOX_COST", rng.choice([0, 20_000, 2**40]))
    monkeypatch.setattr(growing, "_TILED_GENERATIONS", rng.choice([16, 256]))
    monkeypatch.setattr(growing, "BLOCKS_AT_ONCE", rng.choice([7, 1024]))
    monkeypatch.setattr(growing, "BLOCKS_REMEMBERED", rng.choice([-(2**20), 2**15]))
    endless, states = Automaton(table, "grow", seed), len(table.grid.states)
    first, generations = endless.frame(scattered(rng, states), 5), rng.choice([1, 16, 17, 47, 100])
    wide = first.within(first.bounds.widened(generations))
    expected = Automaton(table, "dead", seed).advance(wide, generations)
    expected = expected.within(first.bounds.union(expected.cropped().bounds))
    one_by_one = next(islice(endless.frames(first.cells, 5), generations, None))
    for found in (endless.advance(first, generations), one_by_one):
        assert found[1:] == expected[1:] and np.array_equal(found.cells, expected.cells)
    bands = endless.advance_tiled(first, generations, lambda *_: None).bands()
    pattern = Pattern(expected.cells)
    assert rle.write_bands(pattern, states, bands, expected.bounds) == rle.write(pattern, states)


def test_a_pattern_that_dies_out_ends_the_run():
    diehard = load_pattern("diehard", LIFE.spec).cells
    last = LIFE.advance(LIFE.frame(diehard), 10**18)
    assert (last.generation, last.population, last.cells.shape) == (10**18, 0, diehard.shape)


def test_a_box_too_large_for_a_grid_is_written_only_as_rle(cli):
    two = "x = 9, y = 9\n3o$o$bo4$7bo$8bo$6b3o!"
    far = cli("run", "life", "--edges", "grow", "-n", 40_000, input=two)
    assert far.stdout.splitlines()[1:] == [
        "x = 20009, y = 20009, rule = B3/S23",
        "3o$o$bo20004$20007bo$20008bo$20006b3o!",
    ]
    with pytest.raises(GridError, match="cells in a grid"):
        LIFE.run(rle.read(two, 2).cells, 10**18)


@pytest.mark.parametrize(("name", "generations"), [("acorn", 5206), ("gosper-gun", 9001)])
def test_long_runs_agree_with_golly(name, generations, cli, program, tmp_path):
    start, ours, theirs = (tmp_path / f"{stem}.rle" for stem in ("start", "ours", "theirs"))
    cli("run", "life", name, "-n", 0, "-o", start)
    cli("run", "life", name, "--edges", "grow", "-n", generations, "-o", ours)
    command = [program("bgolly"), "-q", "-q", "-m", str(generations), "-o", theirs, start]
    subprocess.run(command, check=True, capture_output=True)
    found, expected = (
        LIFE.frame(rle.read(f.read_text(encoding="utf-8"), 2).cells) for f in (ours, theirs)
    )
    assert np.array_equal(found.cropped().cells, expected.cells)
