import re
from itertools import product
from pathlib import Path

import pytest

from dtengine import load
from dtengine.analysis.diff import diff
from dtengine.formats import loads
from dtengine.judge import Solution
from dtengine.judge.judge import Judge
from dtengine.judge.trials.sample_grids import sample_grids

pytestmark = [pytest.mark.usefixtures("solutions"), pytest.mark.sampled]

WRONG = re.findall(
    r"^def ([a-z]\w+)", (Path(__file__).parent / "solutions/wrong.py").read_text(), re.M
)
RIGHT = "cell count_first coordinates sized numbers booleans symbols rows annotated_rows text array"


@pytest.fixture(scope="module")
def judge():
    return Judge(load("life"))


def cells(failure):
    return sum(map(len, failure.given))


def test_the_sample_grids_hold_every_neighbourhood_wherever_a_cell_can_stand():
    grids, seen = sample_grids(load("life")), set()
    for grid in grids:
        known = {(r, c): state for r, row in enumerate(grid) for c, state in enumerate(row)}
        seen |= {
            tuple(known.get((r + i, c + j)) for i, j in product((-1, 0, 1), repeat=2))
            for r, c in known
        }
    # By how many of the nine are off the grid: the middle, edges, thin grids, and a lone cell.
    found = [sum(each.count(None) == off for each in seen) for off in (0, 3, 6, 8)]
    assert found == [512, 4 * 64, 2 * 8, 2]
    corners = {(*(x is None for x in n), n[4], n.count(1)) for n in seen if n.count(None) == 5}
    assert len(corners) == 4 * 2 * 4
    assert len(grids) <= 18


@pytest.mark.parametrize("name", [*RIGHT.split(), "Game.advance"])
def test_a_right_function_passes_in_any_shape(judge, name):
    assert judge.verdict(Solution.parse(f"right.py:{name}")).passed


@pytest.mark.parametrize("name", WRONG)
def test_each_kind_of_mistake_is_caught_on_a_small_grid(judge, name):
    verdict = judge.verdict(Solution.parse(f"wrong.py:{name}"))
    assert not verdict.passed
    assert cells(verdict.failure) <= 12


def test_javascript_as_a_command_is_caught(judge, program):
    """The dojo's tests pass right commands, in C, Java and Go."""
    node = program("node")
    assert cells(judge.verdict(Solution.parse([node, "life.js", "wraps"], seconds=30)).failure) == 1


def test_a_command_that_crashes_is_quoted_with_its_line(cli, program):
    program("node")
    result = cli("judge", "life", "--timeout", 30, "--", "node", "life.js", "throws")
    assert result.stdout.startswith(
        "life.js:12: wrong: ends with status 1: RangeError: too crowded"
    )


def test_a_failure_shows_the_grids_the_cell_the_rule_and_the_call(cli):
    result = cli("judge", "life", "wrong.py:one_column")
    assert result.exit_code == 1
    assert result.stdout.splitlines()[:5] == [
        "wrong.py:one_column: wrong: a live cell with 0 neighbours should be dead next,"
        " but is alive",
        "  given    expected    got",
        "   .        .           .",
        "  [*]      [.]         [*]",
        "  the cell is at row 2, column 1",
    ]
    assert "row 1  1 1 - - - * cell = dead -- underpopulation" in result.stdout
    assert "one_column([[0], [1]])" in result.stdout


def test_edges_and_shape_are_obeyed(cli):
    assert cli("judge", "life", "right.py:torus", "--edges", "wrap").exit_code == 0
    assert cli("judge", "life", "right.py:cell", "--edges", "wrap").exit_code == 0
    assert cli("judge", "life", "right.py:numbers", "--edges", "wrap").exit_code == 1
    assert cli("judge", "life", "right.py:symbols", "--shape", "numbers").exit_code == 1
    assert cli("judge", "life", "right.py:cell", "--shape", "rows").exit_code == 2


def test_the_table_is_the_only_oracle(cli):
    assert cli("judge", "B36/S23", "wrong.py:born_of_six").exit_code == 0
    assert cli("judge", "B36/S23", "right.py:cell").exit_code == 1
    refused = cli("judge", "dojo28::1", "right.py:cell")
    assert refused.exit_code == 1
    assert "error[gap]" in refused.stderr


@pytest.mark.parametrize(
    ("name", "rule", "marked"),
    [
        ("right.py:numbers", "B3/S23", []),
        (
            "wrong.py:no_births",
            "B/S23",
            ["0 0 0 0 1 * cell = dead -- WRONG: row 5 says cell = alive"],
        ),
        (
            "wrong.py:no_overcrowding",
            "B3/S2345678",
            ["1 0 1 0 0 * cell = alive -- WRONG: row 2 says cell = dead"],
        ),
    ],
)
def test_as_table_prints_the_rule_that_the_code_follows(cli, name, rule, marked):
    result = cli("judge", "life", name, "--as-table")
    assert diff(*loads(result.stdout, "coded.dt"), load(rule)).equal
    assert [line for line in result.stdout.splitlines() if "WRONG" in line] == marked
    assert result.exit_code == bool(marked)


@pytest.mark.parametrize("name", ["index_minus_one", "in_place", "one_column", "one_arrangement"])
def test_as_table_says_when_the_next_state_depends_on_the_place(cli, name):
    result = cli("judge", "life", f"wrong.py:{name}", "--as-table")
    assert result.stdout.startswith("no table says what it does: a cell's fate depends")
    assert result.exit_code == 1


def test_as_table_says_when_the_questions_are_too_few(cli):
    result = cli("judge", "life", "wrong.py:born_of_six", "--as-table")
    assert "0 0 1 0 0 * ? -- WRONG for a dead cell with 6 neighbours" in result.stdout
    assert "no table with these questions" in result.stderr


IMMIGRATION = """
    def f(cell, first, second):
        if cell:
            return cell if first + second in (2, 3) else 0
        return ({colour}) if first + second == 3 else 0
"""


def test_three_states(judged):
    assert judged("immigration", IMMIGRATION.format(colour="1 + (second > 1)")).exit_code == 0
    assert judged("immigration", IMMIGRATION.format(colour="1 + (second > 0)")).exit_code == 1


COIN = """
    from random import randrange

    def f(cell, green, red):
        own, other = (red, green) if cell == 1 else (green, red)
        if not cell:
            return {toss} if red == green == 3 else (red == 3) + 2 * (green == 3)
        if own in (2, 3):
            return {toss} if other == 3 else cell
        return 3 - cell if other in (2, 3) else 0
"""


def test_a_coin_may_fall_either_way_but_must_be_tossed(judged, root):
    table = root / "examples/two-strains.yaml"
    assert judged(table, COIN.format(toss="randrange(1, 3)"), "--as-table").exit_code == 0
    assert "it tosses no coin" in judged(table, COIN.format(toss="1")).stdout


@pytest.mark.parametrize("table", ["life", "immigration", "two-strains", "wireworld"])
def test_the_function_compiled_from_a_table_is_right(cli, tmp_path, table):
    cli("convert", table, "-o", tmp_path / "compiled.py")
    assert cli("judge", table, tmp_path / "compiled.py").exit_code == 0


def test_the_call_that_is_shown_for_a_cell_is_the_wrong_one(cli):
    assert "again: born_of_two(False, 2)" in cli("judge", "life", "wrong.py:born_of_two").stdout
