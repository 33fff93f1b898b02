"""A bank of solutions in four languages, written with no sight of the judge, and model-labelled."""

import tomllib
from functools import cache
from pathlib import Path

import pytest

from dtengine import load
from dtengine.judge import NoAnswer, Solution, TooSlowError, WrongGrid, WrongOutputs
from dtengine.judge.judge import Judge
from dtengine.model import decide

pytestmark = pytest.mark.sampled  # each case starts a process

BANK = Path(__file__).with_name("bank")
SOLUTIONS = tomllib.loads((BANK / "bank.toml").read_text())["solution"]
PROGRAMS = {"javascript": "node", "ruby": "ruby", "php": "php"}


@cache
def judge_of(table):
    return Judge(load(table if table == "life" else BANK / table))


def test_half_of_the_bank_is_wrong():
    assert len(SOLUTIONS) == 64 == 2 * sum(each["verdict"] == "right" for each in SOLUTIONS)


@pytest.mark.parametrize("label", SOLUTIONS, ids=lambda label: label["code"])
def test_the_verdict_and_its_reason_are_true(label, program):
    language, is_file, _rest = label["code"].partition("/")
    if language in PROGRAMS:
        program(PROGRAMS[language])
    seconds = 0.3 if label["verdict"] == "hang" else 60
    solution = Solution.parse(label["code"], None, seconds, BANK if is_file else BANK / "python")
    # The search ends at the first fault, so only right code needs a small budget.
    judge = judge_of(label["table"])
    judge.trial.budget = 0 if label["verdict"] == "right" else 600
    found = judge.verdict(solution)
    failure = found.failure
    assert found.passed == (label["verdict"] == "right")
    if label["verdict"] == "answer":
        assert isinstance(failure, WrongGrid | WrongOutputs)
    elif label["verdict"] == "hang":
        assert isinstance(failure.error, TooSlowError)
    elif label["verdict"] == "crash":
        assert isinstance(failure, NoAnswer)
        assert f"raises {label['error']}" in failure.error.message
        assert failure.error.line == label["line"]
    if "rows" in label:
        assert set(decide(judge.table, failure.given).rules) <= set(label["rows"])
