from xml.etree import ElementTree

import pytest

from dtengine.bdd import Selection
from dtengine.errors import DtengineError
from tests.bdd.running import scenarios_of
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
def files(here):
    write({"a.feature": FEATURE})


@pytest.mark.parametrize(
    ("tags", "names", "lines"),
    [
        ([], [], [4, 16, 20, 21]),
        (["@life and not @wrong"], [], [4, 16]),
        (["@fast"], [], [4, 20, 21]),
        (["slow", "not @fast"], [], [16]),
        ([], ["SOLIDAO", "with 4"], [4, 21]),
        (["@fsat"], [], []),
        ([], ["no such name"], []),
    ],
)
def test_tags_and_names_select(tags, names, lines):
    _file, scenarios = scenarios_of(FEATURE)
    selection = Selection(tuple(tags), tuple(names))
    assert [each.line for each in scenarios if selection.includes(each.titles, each.tags)] == lines


@pytest.mark.parametrize("text", ["@a @b", "(@a and", "not " * 5000 + "@a"], ids=len)
def test_what_is_no_tag_expression_is_refused(text):
    with pytest.raises(DtengineError, match="not a tag expression"):
        Selection((text,)).check()


def test_what_is_left_out_is_counted(cli):
    options = ["--tags", "@life", "--tags", "@fast", "-k", "with 2", "-k", "solidao"]
    result = cli("test", "a.feature", "--no-coverage", "--junit", "r.xml", *options)
    assert result.exit_code == 1
    assert result.stdout.endswith("1 passed, 1 failed, 3 left out\n")
    (suite,) = report = ElementTree.parse("r.xml").getroot()
    assert (report.get("tests"), report.get("skipped")) == ("5", "3")
    assert [int(case.get("line")) for case in suite if case.find("skipped") is None] == [4, 20]


@pytest.mark.parametrize(
    ("tags", "message"), [("not @fast and not @slow", "nothing is tested"), ("@a @b", "not a tag")]
)
def test_selecting_nothing_is_not_green(cli, tags, message):
    result = cli("test", "a.feature", "--junit", "r.xml", "--tags", tags)
    assert (result.exit_code, message in result.stderr) == (2, True)
    assert ElementTree.parse("r.xml").getroot().get("errors") == "1"
