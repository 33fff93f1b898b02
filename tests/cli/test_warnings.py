"""Every command that loads a table says what `check` says of how it was read."""

import json

import pytest

TABLE = "hit: first\nIs it alive?\n- * cell = 0\n"
FEATURE = '''Feature: doubts
  Background:
    Given the table:
      """
      A?
      - * zip = 01067
      """
  Scenario: one
    Then the table is complete
  Scenario: two
    Then the table is complete
'''


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "t.dt").write_text(TABLE)
    (tmp_path / "t.feature").write_text(FEATURE)


def test_check_warns_and_strict_fails(cli):
    (report,) = json.loads(cli("check", "t.dt", "--format", "json").stdout)["tables"]
    assert [(f["code"], f["severity"], f["line"]) for f in report["findings"]] == [
        ("doubtful", "warning", 1)
    ]
    assert [cli("check", "t.dt", *flags).exit_code for flags in ([], ["--strict"])] == [0, 1]


@pytest.mark.parametrize(
    "command",
    [
        "decide t.dt cell=alive",
        "run t.dt glider",
        "convert t.dt --to yaml",
        "diff t.dt t.dt",
        "scenarios t.dt",
        "simplify t.dt",
        "complete t.dt --write",
    ],
)
def test_a_command_warns_once_on_stderr(cli, command):
    warning = cli("check", "t.dt").stdout.partition("\n\n")[0]
    result = cli(*command.split())
    assert (result.exit_code, result.stderr.count(warning)) == (0, 1)
    assert "doubtful" not in result.stdout


def test_scenarios_warn_once_for_each_table(cli):
    result = cli("test", "t.feature", "--table", "t.dt")
    places = [line.split(": ")[0] for line in result.stderr.splitlines() if "[doubtful]" in line]
    assert (result.exit_code, places) == (0, ["t.dt:1:1", "t.feature:6:11"])


def test_the_plugin_warns_in_its_summary(pytester):
    pytester.makefile(".feature", t=FEATURE)
    pytester.makeconftest('pytest_plugins = ["dtengine.bdd.plugin"]')
    pytester.makepyfile('from pytest_bdd import scenarios\nscenarios("t.feature")')
    result = pytester.runpytest_subprocess()
    assert (result.ret, str(result.stdout).count("warning[doubtful]")) == (0, 1)
