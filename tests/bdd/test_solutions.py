"""Each table runs against its own code, under `dtengine test` and under the plugin."""

import shlex
import sys
from pathlib import Path

import pytest

from dtengine.bdd import flag_bindings
from dtengine.judge import Solution
from tests.bdd.running import feature
from tests.bdd.suites import run_suite, write

RULES = """
name: size band
inputs: {weight: number}
rules: |
  <= 2 * band = "light"
  > 2  * band = "heavy"
---
name: fee
inputs: {band: from size band}
rules: |
  light * fee = 1 / 3
  heavy * fee = 9
"""
CODE = """
def band(weight): return "light" if weight <= 2 else "heavy"
def fee(band): return 1 / 3 if band == "light" else 9
def fee_by_weight(weight): return fee(band(weight))
def wrong(band): return 8
def crash(band): return {}[band]
def needs_more(band, colour): return 9
"""
STEPS = 'Given the table "../rules.yaml::{}"; And weight is {}; When I decide; Then {}'
BAND, FEE = "size band=app.py:band", "fee=app.py:fee"


@pytest.fixture(autouse=True)
def files(here):
    fees = [STEPS.format(2, 3, "fee is 9"), STEPS.format(2, 1, "row 1 decides")]
    write(
        {
            "rules.yaml": RULES,
            "app.py": CODE,
            "specs/band.feature": feature(STEPS.format(1, 2, "band is light")),
            "specs/fee.feature": feature("; Scenario: b; ".join(fees)),
        }
    )


@pytest.fixture(params=["test", "plugin"])
def run(request, cli):
    """Gives the exit status as `dtengine test` has it, and all that was printed."""

    def under_test(*solutions, path="specs"):
        result = cli("test", path, "--no-coverage", *(f"--solution={each}" for each in solutions))
        return result.exit_code, result.stdout + result.stderr

    def under_plugin(*solutions, path="specs"):
        ran = run_suite(path, *(f"--dtengine-solution={each}" for each in solutions))
        usage = ran.returncode == pytest.ExitCode.USAGE_ERROR
        return 2 if usage else ran.returncode, ran.stdout + ran.stderr

    return under_test if request.param == "test" else under_plugin


def test_the_summary_says_which_tables_ran_against_code(run):
    status, text = run("rules.yaml::fee=app.py:fee_by_weight")
    assert status == 0
    assert "code for fee: app.py:fee_by_weight was tested\n" in text
    assert "code for size band: none, so only the table was tested\n" in text


def test_a_plain_solution_serves_the_tables_that_have_no_other(run):
    status, text = run("app.py:band", FEE)
    assert (status, text.count("was tested")) == (0, 2)


@pytest.mark.parametrize(("name", "cause"), [("wrong", "fee = 8, not 9"), ("crash", "KeyError")])
def test_wrong_code_is_reported_at_its_rule(run, name, cause):
    status, text = run(BAND, f"fee=app.py:{name}")
    assert status == 1
    failure = text.partition("wrong code")[2].partition("wrong code")[0]
    assert cause in failure
    assert "the rule, at rules.yaml:12:" in failure
    assert "row 2  heavy * fee = 9" in failure


@pytest.mark.sampled
@pytest.mark.parametrize(
    ("solutions", "message"),
    [
        (["app.py:wrong", "app.py:fee"], "there are two solutions"),
        (["fee=app.py:wrong", "Fee=app.py:fee"], "has two solutions"),
        ([FEE, "rules.yaml::2=app.py:wrong"], "has two solutions"),
        ([BAND, "fe=app.py:fee"], "did you mean `fee`"),
        ([BAND, "absent.yaml=app.py:fee"], "no such file"),
        ([BAND, FEE, "app.py:wrong"], "so it is not tested"),
        ([BAND, "fee=app.py:absent"], "absent"),
        ([BAND, "fee=absent.py:fee"], "absent.py"),
        ([BAND, "fee=app.py:needs_more"], "colour"),
    ],
)
def test_code_that_would_not_be_tested_is_bad_usage_and_never_wrong(run, solutions, message):
    status, text = run(*solutions)
    assert (status, message in text, "wrong code" in text) == (2, True, False), text


def test_a_command_and_a_files_name_may_hold_an_equals_sign():
    write({"a=b.py": CODE, "same.py": ""})
    command = f"{shlex.quote(sys.executable)} same.py --mode=fast"
    for table, solution in [("", "a=b.py:fee"), ("", command), ("life", command)]:
        (binding,) = flag_bindings([f"{table}={solution}" if table else solution])
        assert (binding.table, binding.solution) == (table, Solution.parse(solution))


def test_the_settings_bind_from_their_own_folder_and_flags_win(run):
    write({"specs/dtengine.toml": '[solutions]\nfee = "code/fees.py:wrong"\n'})
    write({"specs/code/fees.py": CODE})
    assert "wrong code" in run()[1]
    status, text = run(FEE)
    assert (status, "fees.py" in text) == (0, False)


def test_a_run_of_one_feature_says_what_it_left_untested(run):
    write({"dtengine.toml": '[solutions]\nfee = "app.py:fee"\n"size band" = "app:band"\n'})
    status, text = run(path="specs/band.feature")
    assert status == 0
    assert "code for size band: app:band was tested" in text
    assert "code for fee: app.py:fee was NOT tested" in text


def test_a_setting_that_names_no_table_is_an_error_at_its_line(run):
    write({"dtengine.toml": '[solutions]\nfees = "app.py:wrong"\n'})
    status, text = run()
    assert status == 2
    assert "dtengine.toml:2" in text
    assert "`fees` names no table, so its solution is lost; did you mean `fee`?" in text


def test_pytest_in_several_processes_still_knows_what_was_tested():
    ran = run_suite("specs", "-pxdist.plugin", "-n1", f"--dtengine-solution={FEE}")
    assert (ran.returncode, "app.py:fee was tested" in ran.stdout) == (0, True)


@pytest.mark.parametrize("file", ["app.py", "phrases.toml", "dtengine.toml"])
def test_a_report_never_replaces_code_phrases_or_settings(cli, file):
    write({"dtengine.toml": 'solutions = { fee = "app:fee" }', "phrases.toml": "# none yet"})
    before = Path(file).read_text(encoding="utf-8")
    assert cli("test", "specs", "--junit", file).exit_code == 2
    assert Path(file).read_text(encoding="utf-8") == before
