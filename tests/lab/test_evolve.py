import json

import numpy as np
import pytest
from PIL import Image

from dtengine import Automaton, load
from dtengine.grid.classify import find_cycle
from dtengine.grid.patterns import load_pattern
from dtengine.lab.evolve import SearchComparison
from dtengine.lab.measures import block_entropy
from dtengine.lab.simulation import Simulation, table_text_of

SMALL = ["--size", "16x16", "-n", "20", "--budget", "150", "--seed", "3"]


@pytest.mark.parametrize(("table", "seed"), [("life", 0), ("two-strains", 1)])
def test_evolution_beats_random_search(table, seed, runner):
    simulation = Simulation(table_text_of(load(table)), (32, 32), "dead", 20, seed)
    evolution, baseline = SearchComparison(simulation, "heat", (16, 16), 1280).run(runner)
    assert evolution.best.score > baseline.best.score


def test_each_search_spends_exactly_its_budget(runner):
    searches = SearchComparison(
        Simulation("B3/S23", (12, 12), "dead", 5), "heat", (5, 7), 230, 100
    ).run(runner)
    assert [search.tried for search in searches] == [230, 230]
    assert sum(map(len, runner.checkpoint.results.values())) == 460


@pytest.mark.parametrize("objective", ["heat", "lifespan", "entropy"])
def test_the_pattern_written_earns_the_score_reported(objective, lab, folder, no_matplotlib):
    result = lab("evolve", "two-strains", "--objective", objective, *SMALL, "--format", "json")
    report, automaton = json.loads(result.stdout), Automaton(load("two-strains"), "dead", 3)
    start = load_pattern("best.rle", automaton.spec).cells
    last, cycle = automaton.run(start, 20), find_cycle(automaton, start, 20)
    earned = {
        "heat": np.count_nonzero(last != automaton.run(start, 21)),
        "lifespan": cycle.start if cycle else 20,
        "entropy": pytest.approx(block_entropy(last[None], 3)),
    }
    assert max(report["evolution"]["score"], report["random"]["score"]) == earned[objective]
    assert ".[lab]" in result.stderr
    assert report["files"] == ["best.rle", "best.gif"]


def test_it_writes_a_gif_and_a_plot(lab, folder):
    pytest.importorskip("matplotlib")
    result = lab("evolve", "life", *SMALL, "-o", "out/hot.cells")
    assert "random search" in result.stdout
    with Image.open("out/hot.gif") as gif, Image.open("out/hot.png") as plot:
        assert (gif.n_frames, plot.format) == (21, "PNG")


def test_a_tie_is_not_passed_off_as_a_win(lab, folder, no_matplotlib):
    assert "no better than random" in lab("evolve", "B/S", *SMALL, "--box", "1x1").stdout


def test_it_resumes_to_the_same_result(lab, folder, no_matplotlib):
    whole, checkpoint = lab("evolve", "life", *SMALL), folder / "best.checkpoint.jsonl"
    pattern, lines = (
        (folder / "best.rle").read_text(encoding="utf-8"),
        checkpoint.read_bytes().splitlines(True),
    )
    checkpoint.write_bytes(b"".join(lines[:4]) + lines[4][:30])
    resumed = lab("evolve", "life", *SMALL)
    assert "took 3 results" in resumed.stderr
    assert (resumed.stdout, (folder / "best.rle").read_text(encoding="utf-8")) == (
        whole.stdout,
        pattern,
    )
    assert sorted(checkpoint.read_bytes().splitlines(True)) == sorted(lines)
