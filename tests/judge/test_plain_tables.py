import sys
import textwrap
from pathlib import Path

import pytest

from dtengine.formats import load, loads
from dtengine.judge import CannotCallError, Solution
from dtengine.judge.judge import Judge
from dtengine.judge.verdict_text import verdict_text
from dtengine.model import decide

pytestmark = pytest.mark.sampled  # each case starts a process

LEAP = "year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)"
COMMAND = "import json, os, sys\nfor line in sys.stdin:\n  year = json.loads(line)['year']; "
FARES = """
inputs: {weight: number > 0, zone: [local, abroad], day: date}
outputs: {price: number, express: boolean}
conditions: [weight, zone, 'day >= date("2025-01-01")']
rules: |
  <= 2.5 | local  | - | * price = 4; express = true
  > 2.5  | local  | - | * price = 4 + weight * 0.1; express = false
  -      | abroad | 1 | * price = max(20, weight / 3); express = false
  -      | abroad | 0 | * price = 15; express = false
"""
FARE = """
    def f(zone, day, weight):
        if zone == "local":
            return (4, True) if weight <= 2.5 else {"price": 4 + weight * 0.1, "express": False}
        return max(20, weight / 3) if day.year >= 2025 else 15, False
"""


@pytest.fixture
def leap(root):
    return root / "examples/leap.dt"


@pytest.fixture(scope="module")
def judges(root):
    """Choosing the inputs takes longer than judging, so the tests share a judge for each table."""
    return {
        "leap": Judge(load(root / "examples/leap.dt")),
        "fares": Judge(*loads(FARES, "fares.yaml")),
    }


@pytest.fixture
def verdict(judges, tmp_path, monkeypatch):
    """The verdict, as text, on the function `f` in some source, or else on a command."""
    monkeypatch.chdir(tmp_path)

    def run(table, source, command=None, budget=0):
        Path("mine.py").write_text(textwrap.dedent(source))
        judge, solution = judges[table], Solution.parse(command or "mine.py:f")
        judge.trial.budget = budget
        return verdict_text(judge.table, solution, judge.verdict(solution))

    return run


@pytest.mark.parametrize(
    "head",
    [
        "def f(year):",
        "def f(*, year):",
        "def f(y):\n  year = y",
        "def f(d: dict):\n  year = d['year']",
    ],
)
def test_inputs_go_by_name_by_place_or_as_one_dict(verdict, head):
    assert ": right: " in verdict("leap", f"{head}\n  return {LEAP}")


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        ("year % 4 == 0", "for year = 100 it gives leap = true, not leap = false"),
        ("year % 4 == 0 and year % 100 != 0", "for year = 400 it gives leap = false"),
        (f"{LEAP} and year != 2024", "for year = 2024"),
        (f"{LEAP} and year % 4000 != 0 or year == 0", "000 it gives leap = false"),
        (f"str({LEAP})", 'leap = "False"'),
        ("None", "leap = null"),
        ("float('nan')", "which no table can hold"),
        ("1 / (year - 1)", "mine.py:1: wrong: raises ZeroDivisionError"),
    ],
)
def test_the_simplest_wrong_input_is_shown(verdict, answer, said):
    text = verdict("leap", f"def f(year): return {answer}", budget=600)
    assert ": wrong: " in text
    assert said in text


@pytest.mark.parametrize(
    ("old", "new", "word"),
    [
        ("", "", "right"),
        ("<= 2.5", "< 2.5", "wrong"),
        ("<= 2.5", "<= 2.55", "wrong"),
        ("0.1", "0.1001", "wrong"),
        (">= 2025", "> 2025", "wrong"),
        ("day.year >= 2025", "str(day) > '2025-01-01'", "wrong"),
        ("max(20, weight / 3)", "20", "wrong"),
        ("(4, True)", "(4, False)", "wrong"),
        ("(4, True)", "{'price': 4}", "wrong"),
    ],
)
def test_decimals_dates_and_several_outputs(verdict, old, new, word):
    assert f": {word}: " in verdict("fares", FARE.replace(old, new))


def test_a_parameter_that_is_no_input_is_bad_usage(verdict):
    with pytest.raises(CannotCallError, match="no input `wieght`"):
        verdict("fares", FARE.replace("weight):", "wieght, extra):"))


def test_few_inputs_are_all_tried_but_for_the_impossible(judged):
    Path("t.dt").write_text("Is wet?\n| Has rain?\n1 - * mop\n0 0 * rest\n---- impossible\n0 1\n")
    result = judged("t.dt", "def f(is_wet, has_rain): return 'mop' if is_wet else 'rest'")
    assert "agrees with t on all 3 possible inputs" in result.stdout


def test_as_table_marks_the_wrong_row_and_keeps_formulas(judged, leap):
    result = judged(leap, "def f(year): return year % 4 == 0", "--as-table")
    assert "1 1 0 * leap = true -- WRONG: row 3 says leap = false" in result.stdout
    Path("fares.yaml").write_text(FARES)
    table = judged("fares.yaml", FARE.replace("else 15", "else 16"), "--as-table").stdout
    assert "price = 4 + weight * 0.1" in table
    assert table.count("WRONG") == 1
    assert "price = 16; express = false -- WRONG: row 4" in table


@pytest.mark.parametrize(
    ("body", "said"),
    [
        (f"print(json.dumps({LEAP}))", "right"),
        (f"print(json.dumps(dict(leap={LEAP})))", "right"),
        ("print(json.dumps(year % 4 == 0))", "for year = 100"),
        (f"print(json.dumps({LEAP}) if year != 9 else '?')", "not JSON\n  given year = 9\n"),
        (f"year == 9 or print(json.dumps({LEAP}))", "each that it reads\n  given year = 9\n"),
        (f"print(json.dumps({LEAP})); year == 77 and os._exit(9)", "given year = 77\n"),
        (f"print(json.dumps({LEAP}))\nsys.exit(4)", "status 4"),
    ],
)
def test_a_command_reads_and_prints_json_lines(verdict, body, said):
    source = COMMAND + body
    text = verdict("leap", source, [sys.executable, "mine.py"])
    assert (": right: " if said == "right" else ": wrong: ") in text
    assert said in text


@pytest.mark.parametrize(
    ("body", "said"),
    [
        (f"print({LEAP})", "prints 'False', which is not JSON"),
        (f"print(json.dumps({LEAP})); print('debug')", "prints more lines"),
        (f"print(json.dumps({LEAP})); break", "one line of JSON for each"),
    ],
)
def test_a_command_that_talks_another_way_is_not_called_wrong(verdict, body, said):
    with pytest.raises(CannotCallError, match=said):
        verdict("leap", COMMAND + body, [sys.executable, "mine.py"])


LOAN = """
income: integer >= 0
debt: integer >= 0
age: 0..120
Too young?  age < 18
| Too old?  age + debt / 1000 > 70
| | Covered?  income * 3 >= debt + 500
| | | Rich?  income - debt > 9000
1 - - - * limit = 0
0 1 - - * limit = 1
0 0 0 - * limit = 2
0 0 1 0 * limit = min(income, 4000)
0 0 1 1 * limit = 4
"""


def test_the_inputs_tell_a_table_from_each_copy_with_one_boundary_moved():
    cases = Judge(*loads(LOAN, "loan.dt")).trial.cases
    moves = [("< 18", "<= 18"), ("< 18", "< 17"), ("> 70", ">= 70"), ("> 70", "> 71")]
    moves += [(">= debt", "> debt"), ("500", "499"), ("> 9000", ">= 9000"), ("9000", "9001")]
    for old, new in [*moves, ("4000", "4001"), ("4000", "3999")]:
        (mutant,) = loads(LOAN.replace(old, new), "loan.dt")
        assert any(decide(mutant, inputs).outputs != due.outputs for inputs, due in cases), new


def test_a_crash_names_its_input_and_counts_even_if_it_does_not_repeat(verdict):
    assert "given year = 77" in verdict("leap", f"def f(year): 1 / (year - 77); return {LEAP}")
    once = f"calls = []\ndef f(year): calls.append(1); 1 / (len(calls) - 50); return {LEAP}"
    assert "ZeroDivisionError" in verdict("leap", once)
