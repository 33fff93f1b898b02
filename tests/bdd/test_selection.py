from xml.etree import ElementTree

import pytest

from tests.bdd.suites import write

FEATURE = """@life
Feature: f
  @fast
  Scenario: Solidão
    Then the table is complete

  @slow
  Rule: r
    Scenario Outline: with <n> neighbours
      Given a live cell with <n> neighbours
      When I tick
      Then it dies

      Examples:
        | n |
        | 1 |
      @fast @wrong
      Examples:
        | n |
        | 2 |
        | 4 |

    @no_dtengine
    Scenario: for a suite
      When I log in
"""


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write({"a.feature": FEATURE})


@pytest.mark.parametrize(
    ("options", "lines", "status"),
    [
        ([], [4, 16, 20, 21], 1),
        (["--tags", "@life and not @wrong"], [4, 16], 0),
        (["--tags", "@fast"], [4, 20, 21], 1),
        (["--tags", "slow", "--tags", "not @fast"], [16], 0),
        (["-k", "SOLIDAO", "-k", "with 4"], [4, 21], 0),
        (["-k", "neighbours", "--tags", "@fast"], [20, 21], 1),
    ],
)
def test_what_is_left_out_is_counted(cli, options, lines, status):
    result = cli("test", "a.feature", "--no-coverage", "--junit", "r.xml", *options)
    assert result.exit_code == status
    left_out = 5 - len(lines)
    assert result.stdout.endswith(
        f"{len(lines) - status} passed, {status} failed, {left_out} left out\n"
    )
    (suite,) = report = ElementTree.parse("r.xml").getroot()
    assert (report.get("tests"), report.get("skipped")) == ("5", str(left_out))
    assert [int(case.get("line")) for case in suite if case.find("skipped") is None] == lines


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--tags", "@fsat"], "nothing is tested"),
        (["-k", "no such name"], "nothing is tested"),
        (["--tags", "@a @b"], "not a tag expression"),
        (["--tags", "(@a and"], "not a tag expression"),
        (["--tags", "not " * 5000 + "@a"], "not a tag expression"),
    ],
    ids=["tag", "name", "no operator", "unfinished", "deep"],
)
def test_selecting_nothing_is_not_green(cli, options, message):
    result = cli("test", "a.feature", "--junit", "r.xml", *options)
    assert (result.exit_code, message in result.stderr) == (2, True)
    assert ElementTree.parse("r.xml").getroot().get("errors") == "1"


def test_dmn_test_files_are_selected_by_name(cli, shared):
    result = cli("test", shared / "corpus/dmn-tck", "-k", "001")
    passed, failed, left_out = (int(part.split()[0]) for part in result.stdout.split(","))
    assert (passed + left_out, failed) == (77, 0)
    assert 0 < passed < 77
