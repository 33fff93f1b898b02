import shutil
import subprocess
import sys
from functools import cache
from itertools import islice
from pathlib import Path

import pytest

from dtengine.analysis.checks import check
from dtengine.analysis.diff import diff
from dtengine.analysis.testgen import generate_cases
from dtengine.bdd.gherkin.writer import feature_text
from dtengine.formats import load, load_all, loads, shipped_tables
from dtengine.i18n import LANGUAGES
from dtengine.model import HitPolicy
from tests.bdd.mutants import mutants
from tests.bdd.running import coverage, feature, run_scenarios
from tests.bdd.suites import write
from tests.seeds import scaled

EXAMPLES = Path(__file__).parents[2] / "examples"
POLICY = """
name: {hit}
hit: {hit}
inputs: {{age: 0..120, plan: [basic, gold], member: boolean}}
outputs: {{rate: [10, 5, 20]}}
rules: |
  < 18      | -     | - * rate = 5
  [18..65]  | basic | - * rate = 10
  >= 60     | -     | Y * rate = 20
  not(3, 7) | gold  | N * rate = 10
"""
AWKWARD = r"""
name: awkward
hit: first
inputs: {day: date, "the text is": text, limit: number, size: number}
outputs: {due: date, size: number, note: text}
conditions: [day, the text is, size, "Is a < b, or c > d?"]
rules: |
  < date("2024-02-29") | "a|b", "null", " " | -       | - * due = day; note = "x \\ \"y\""
  -                    | not("3", "not so") | > limit | 1 * size = size * 2 - limit
  -                    | -                  | <= 0.25 | - * size = if limit > 2 then 1 / 3 else 7
otherwise: note = "<day>"
"""
NULLS = """
name: nulls
hit: collect
inputs: {n: -3..3}
conditions: [6 / n > 0, 6 / n]
rules: |
  0 | not(-3) * y = 1
"""
FED = """
name: band
inputs: {weight: 1..20}
rules: |
  <= 2    * light
  (2..10] * medium
  > 10    * heavy
---
name: price
inputs: {band: from band, member: boolean, weight: 1..20}
conditions: [band, member, weight > 5]
rules: |
  light  | -   | no  * price = 5
  medium | no  | -   * price = 4 + weight * 2
  medium | yes | -   * price = 8
  heavy  | -   | yes * price = 20
"""
BEHAVE_STEPS = """
import json
from behave import given, then, when

@given("year is {year:d}")
def give(context, year):
    context.year = year

@when("the table decides")
def decide(context):
    context.leap = context.year % 4 == 0 and (context.year % 100 != 0 or context.year % 400 == 0)

@then("leap is {leap}")
def check(context, leap):
    assert context.leap == json.loads(leap)
"""
SHIPPED = [table for name in shipped_tables() for table in load_all(name)]
PLAIN = [load(EXAMPLES / name) for name in ("leap.dt", "shipping.xml", "shipping.yaml")]
PLAIN += [loads(POLICY.format(hit=hit), "t.yaml")[0] for hit in HitPolicy]
PLAIN += loads(NULLS, "t.yaml") + loads(AWKWARD, "t.yaml")


@cache
def written(table, language="en"):
    return feature_text(generate_cases(table), check(table), language, None)


def survivors(table, most=None):
    """The mutants that change the table's meaning, and that the examples of its feature pass."""
    # Without its claims about the table itself, which alone would catch most mutants.
    text = "\n\n".join(b for b in written(table).split("\n\n") if "The table itself" not in b)
    tried = list(islice(mutants(table), most))
    assert tried
    passing = (m for m in tried if all(run.result.passed for run in run_scenarios(text, m[1])))
    return [edit for edit, mutant in passing if diff(table, mutant).equal is False]


@pytest.mark.parametrize("table", SHIPPED + PLAIN, ids=lambda table: table.name)
def test_the_feature_passes_has_full_coverage_and_kills_mutants(table):
    """A sample of them. `python -m tests.benchmarks.mutants` tries all."""
    found = coverage(written(table), table)
    assert (found.percent, found.uncovered_rules, found.doubt) == (100, (), "")
    assert survivors(table, scaled(12)) == []


@pytest.mark.parametrize("language", LANGUAGES[1:])
@pytest.mark.parametrize(
    "table", [load("dojo28::1"), load("two-strains"), *PLAIN[2:4], PLAIN[-1]], ids=lambda t: t.name
)
def test_it_is_written_in_each_language(table, language):
    text = written(table, language)
    assert text.startswith(f"# language: {language}\n")
    assert coverage(text, table).percent == 100


def test_each_example_is_needed_for_full_coverage():
    table = load(EXAMPLES / "shipping.xml")
    lines = written(table).splitlines()
    rows = [n for n, line in enumerate(lines) if line.strip()[:3].strip("| ").isdigit()]
    assert 4 <= len(rows) <= 8
    for row in rows:
        other = next(line for n, line in enumerate(lines) if n in rows and n != row)
        assert coverage("\n".join([*lines[:row], other, *lines[row + 1 :]]), table).percent < 100


@pytest.mark.parametrize(
    ("steps", "covered"),
    [
        ("When I tick; Then the grid is [.*./.*./.*.]", 4),
        ("When I tick; Then the centre cell is alive", 1),
        ("When I tick; Then the population is 3", 0),
        ("When I tick twice; Then the grid is unchanged", 0),  # a table that changes nothing passes
        ("When I tick; Then I see [.*./.*./.*.]; When I tick; Then the middle cell lives", 4),
    ],
)
def test_only_what_is_asserted_is_covered(steps, covered):
    found = coverage(feature(f"Given the grid [.../***/...]; {steps}"))
    assert found.cases - len(found.uncovered_cases) == covered


def test_an_output_that_no_step_looks_at_is_not_covered():
    (table,) = loads(
        "inputs: {a: boolean}\noutputs: {x: number, y: number}\nrules: |\n  - * x = 1; y = 2\n",
        "t.yaml",
    )
    steps = "Given a is yes; When I decide; Then x is 1{0}"
    steps += f"; {steps.replace('yes', 'no')}"
    assert coverage(feature(steps.format("")), table).percent < 100
    assert coverage(feature(steps.format("; And y is 2")), table).percent == 100


def test_the_command_names_the_table_as_seen_from_the_feature(cli, tmp_path, monkeypatch):
    Path("specs").mkdir()
    shutil.copy(shipped_tables()["dojo28"], "my rules.dt")
    result = cli(
        "scenarios", "my rules.dt::2", "--otherwise", "0", "-o", "specs/a.feature", "--lang", "es"
    )
    assert (result.exit_code, result.output) == (0, "")
    assert 'Dada la tabla "../my rules.dt::2" si no "0"' in Path("specs/a.feature").read_text(
        encoding="utf-8"
    )
    monkeypatch.chdir(tmp_path.anchor)
    assert cli("test", tmp_path / "specs", "--fail-under", 100).exit_code == 0


def test_the_command_warns_of_a_table_with_errors_and_never_replaces_it(cli, tmp_path):
    table = shutil.copy(EXAMPLES / "shipping.yaml", tmp_path)
    result = cli("scenarios", table)
    assert "Then no rule decides" in result.stdout
    assert "Then the rules conflict" in result.stdout
    assert "errors" in result.stderr
    assert cli("scenarios", table, "-o", table).exit_code == 2
    assert load(table).name == "shipping"


def test_the_cases_of_a_fed_table_are_inputs_to_its_model():
    _band, table = loads(FED, "t.yaml")
    text = written(table)
    assert "band is" not in text
    assert "no rule decides" not in text  # only a light parcel of over 5 kg has no rule
    found = coverage(text, table)
    assert (found.percent, found.uncovered_rules, found.doubt) == (100, (), "")
    assert survivors(table) == []


def test_a_portable_feature_runs_under_behave(cli):
    text = cli("scenarios", EXAMPLES / "leap.dt", "--portable").stdout
    wrong_in_one_rule = BEHAVE_STEPS.replace(" or context.year % 400 == 0", "")
    write({"features/leap.feature": text, "features/steps/leap.py": wrong_in_one_rule})
    ran = subprocess.run([sys.executable, "-m", "behave"], capture_output=True, encoding="utf-8")
    assert "3 scenarios passed, 1 failed" in ran.stdout
    assert "ASSERT FAILED" in ran.stdout.upper()
    assert coverage(text, load(EXAMPLES / "leap.dt")).percent == 100


def test_a_portable_feature_asks_nothing_that_only_a_table_can_answer(cli):
    result = cli("scenarios", EXAMPLES / "shipping.yaml", "--portable")
    steps = {line.strip() for line in result.stdout.splitlines() if line.strip().startswith("Then")}
    assert steps == {"Then price is <price>"}
    assert "left out" in result.stderr
