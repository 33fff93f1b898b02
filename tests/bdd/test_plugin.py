# A scenario reads best on one line.
# ruff: noqa: E501
"""What only a user's own pytest suite has: the `decision` fixture, and features that opt out."""

import re
import shutil
from importlib.metadata import version

import pytest

from dtengine.bdd.runner.pytest_bdd_compat import INTERNALS
from tests.bdd.running import feature
from tests.bdd.suites import PLUGIN, run_pytest, run_suite, suite_failures, write

STEPS = """
import dtengine, pytest

@pytest.fixture
def calendar(decision):
    decision.table = "leap.dt"

@given("the calendar")
def _(decision):
    decision.table = dtengine.load("leap.dt")

@given("the calendar from a fixture")
def _(calendar):
    pass

@given(parsers.parse("we set {name} to {value}"))
def _(decision, name, value):
    decision.inputs[name] = eval(value)

@when("the application answers")
def _(decision):
    decision.outputs = {"leap": decision.inputs["year"] % 4 == 0}

@when("the application is silent")
def _(decision):
    decision.outputs = {}

@then(parsers.parse("we see {seen}"))
def _(decision, seen):
    assert (decision.table.name, decision.inputs, decision.outputs) == eval(seen)

@then("we look elsewhere")
@when("we log out")
def _():
    pass
"""
LEAP = 'Given the table "leap.dt"'
SEE = 'Then we see "leap", dict(year=1900), dict(leap=False)'
# name: steps, and what the failure says
SHARED = {
    "theirs_read_ours": (f"{LEAP}; And year is 1900; When I decide; {SEE}", None),
    "ours_read_theirs": ("Given the calendar; And we set year to 4; When I decide; Then leap is true", None),
    "table_by_name": ("Given the calendar from a fixture; And year is 4; When I decide; Then leap is true", None),
    "their_input_replaces_ours": (f"{LEAP}; And year is 4; When I decide; Then leap is true; Given we set year to 1; When I decide; Then leap is false", None),
    "right_answer": (f"{LEAP}; And year is 4; When the application answers; Then leap is true", None),
    "wrong_answer": (f"{LEAP}; And year is 1900; When the application answers; Then leap is false", "(?s)wrong code.*leap.dt:9"),
    "wrong_answer_and_wrong_test": (f"{LEAP}; And year is 1900; When the application answers; Then leap is true", "the table gives leap = false"),
    "wrong_answer_that_their_step_accepts": (f"{LEAP}; And year is 1900; When the application answers; {SEE.replace('False', 'True')}", "wrong code"),
    "answer_for_a_refused_input": (f"{LEAP}; And year is 4.5; When the application answers; Then the input is refused", "the solution decides it"),
    "empty_answer": (f"{LEAP}; And year is 4; When I decide; And the application is silent; Then leap is true", "wrong code"),
    "answer_replaced": (f"{LEAP}; And year is 1900; When the application answers; And I decide; Then leap is false", "replaces"),
    "no_stale_outputs": (f"{LEAP}; And year is 4; When I decide; Then leap is true; Given year is 1900; Then we see 'leap', dict(year=1900), dict()", None),
    "unknown_input": (f"{LEAP}; And we set yaer to 4; When I decide; Then leap is true", "did you mean `year`"),
    "not_a_value": (f"{LEAP}; And we set year to object(); When I decide; Then the input is refused", "no table can hold"),
    "their_then_cannot_see_it": (f"{LEAP}; And year is 4; When I decide; Then we look elsewhere", "no `Then` checks"),
    "their_step_may_come_last": (f"{LEAP}; And year is 4; When I decide; Then leap is true; When we log out", None),
    "only_theirs_and_no_then": ("When we log out", "asserts nothing"),
}  # fmt: skip


@pytest.fixture(autouse=True)
def files(here, root):
    shutil.copy(root / "examples/leap.dt", ".")


def test_the_decision_is_shared_both_ways():
    scenarios = (f"Scenario: {name}; {steps}" for name, (steps, _failure) in SHARED.items())
    write({"a.feature": "; ".join(["Feature: f", *scenarios]).replace("; ", "\n")})
    run_suite("a.feature", steps=STEPS)
    failures = suite_failures()
    for name, (_steps, expected) in SHARED.items():
        found = failures[name]
        assert re.search(expected, found or "") if expected else found is None, (name, found)


def test_a_solution_is_held_to_what_a_suites_step_checks():
    write({"a.feature": feature(f"{LEAP}; And we set year to 1900; When I decide; {SEE}")})
    write({"code.py": "def leap(year): return year % 4 == 0"})
    ran = run_suite("a.feature", "--dtengine-solution=code.py:leap", steps=STEPS)
    assert ran.returncode == 1
    assert "the solution gives leap = true, not false" in ran.stdout


def test_a_suite_that_changes_the_folder_still_gets_the_files_beside_its_feature():
    moving = "@pytest.fixture(autouse=True)\ndef moved(monkeypatch): monkeypatch.chdir('elsewhere')"
    scenarios = (f"{table}; And the turn of the century; When I decide; Then leap is true" for table in (LEAP, "Given the calendar from a fixture"))  # fmt: skip
    write({"a.feature": feature("; Scenario: b; ".join(scenarios))})
    write({"phrases.toml": '"the turn of the century" = ["year is 1900"]'})
    write({"elsewhere/leap.dt": "year: integer\nyear\n- * leap = true\n"})
    ran = run_suite("a.feature", steps=STEPS + moving)
    assert ["leap = false, not true" in text for text in suite_failures().values()] == [True] * 2, (
        ran
    )


def test_other_features_opt_out_by_a_tag_or_by_their_folder():
    lenient = (
        "Feature: f\nScenario: {0}\nWhen we log out\nScenario: {0} 2\nThen the table is complete\n"
    )
    write(
        {
            "pytest.ini": "[pytest]\naddopts = --strict-markers\ndtengine_features = rules\n",
            "rules/a.feature": lenient.format("ours"),
            "rules/b.feature": "@no_dtengine\n"
            + lenient.format("tagged").replace("f\n", "f\nScenario x:\n", 1),
            "web/c.feature": lenient.format("outside"),
        }
    )
    run_suite(".", steps=STEPS)
    failures = suite_failures()
    assert "asserts nothing" in failures["ours"]
    assert [failures[name] for name in ("ours_2", "tagged", "outside")] == [None] * 3
    assert all("StepDefinitionNotFound" in failures[name] for name in ("tagged_2", "outside_2"))


def test_a_folder_that_is_not_there_is_bad_usage():
    write({"pytest.ini": "[pytest]\ndtengine_features = rulse\n"})
    ran = run_suite(".")
    assert (ran.returncode, "rulse: there is no such" in ran.stderr) == (4, True)


@pytest.mark.parametrize("name", INTERNALS)
def test_a_release_of_pytest_bdd_that_lacks_what_we_use_is_refused_by_name(name):
    module = f"pytest_bdd.{INTERNALS[name]}"
    write({"conftest.py": f"import sys, pytest_bdd\ndel sys.modules['{module}'].{name}\n{PLUGIN}"})
    ran = run_pytest(".")
    assert ran.returncode == pytest.ExitCode.USAGE_ERROR
    assert f"{version('pytest-bdd')} has no `{INTERNALS[name]}.{name}`" in ran.stderr


def test_ci_runs_the_lowest_pytest_bdd_that_we_allow(root):
    """It is also the newest. Once CI's pin moves on, CI needs a run with the lowest too."""
    (lowest,) = re.findall(
        r'"pytest-bdd>=([\d.]+),', (root / "pyproject.toml").read_text(encoding="utf-8")
    )
    assert (
        f"pytest-bdd=={lowest}"
        in (root / ".ci/constraints.txt").read_text(encoding="utf-8").split()
    )
