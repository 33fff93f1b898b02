import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from threading import Timer
from xml.etree import ElementTree

import pytest

from dtengine.bdd import Settings
from dtengine.bdd.runner import run_features
from dtengine.formats import shipped_tables
from dtengine.judge import Solution
from tests.bdd.running import feature, run_scenarios, run_steps

BLINKER = "Given the grid [.../***/...]; When I tick; Then the grid is [.*./.*./.*.]"
LIFE = """
def step(grid):
    def around(r, c):
        near = [(r + i, c + j) for i in (-1, 0, 1) for j in (-1, 0, 1) if i or j]
        return sum(grid[y][x] for y, x in near if 0 <= y < len(grid) and 0 <= x < len(grid[0]))
    return [[int(around(r, c) in ((2, 3) if cell else (3,))) for c, cell in enumerate(row)]
            for r, row in enumerate(grid)]
"""


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")
    return name


def test_the_shipped_features_run_from_anywhere_whatever_pytest_is_told(cli, monkeypatch):
    write("conftest.py", "raise SystemExit")
    write("numpy.py", "raise SystemExit")
    write("pytest.ini", "[pytest]\naddopts = --collect-only")
    monkeypatch.setenv("PYTEST_ADDOPTS", "-k nothing")
    result = cli("test", "features/rules.feature", "--fail-under", 100)
    assert (
        result.stdout
        == "coverage of life: 8 of 8 rules, 18 of 18 cases (100%)\n7 passed, 0 failed\n"
    )
    assert result.exit_code == 0


def test_the_shipped_features_are_in_all_three_languages(root):
    heads = (
        path.read_text(encoding="utf-8").partition("\n")[0]
        for path in root.glob("features/*.feature")
    )
    assert {head[-2:] if head.startswith("# language") else "en" for head in heads} == {
        "en",
        "pt",
        "es",
    }


def test_other_peoples_features_pass_unedited_and_fail_with_any_expectation_changed(shared):
    originals = sorted((shared / "corpus/life-features").glob("*.feature"))
    assert len(originals) == 6
    changed = {}
    for path in originals:
        text = path.read_text()
        for found in re.finditer(r"should be (dead|alive)|Then.*\n *\| (\.)", text):
            start, stop = found.span(found.lastindex)
            other = {"dead": "alive", "alive": "dead", ".": "x"}[text[start:stop]]
            # Only the scenario in question is kept, which makes the run much shorter.
            scenario = (
                text[:start].rpartition("Scenario:")[2]
                + other
                + text[stop:].partition("Scenario:")[0]
            )
            changed[write(f"{len(changed)}.feature", f"Feature:\nScenario:{scenario}")] = path
    run = run_features([*originals, *changed])
    assert set(changed.values()) == set(originals)
    assert [each.file for each in run.failures] == list(changed)
    assert {each.step.split()[0] for each in run.failures} == {"Then"}
    assert len(run.results) == 27 + len(changed)


def test_a_failure_is_short_and_goes_into_junit_xml(cli, root):
    shutil.copy(root / "examples/leap.dt", write("specs/rules.dt", ""))
    write(
        "specs/a.feature",
        "Feature:\n@skip @_odd\nScenario Outline: a <b> & \x1b[2J\n"
        'Given the table "rules.dt"\nAnd year is <y>\n'
        "When I decide\nThen leap is true\n@xfail @_odd\nExamples:\n| y |\n| 4 |\n| 100 |\n",
    )
    result = cli("test", "specs", "--junit", "out.xml")
    assert result.exit_code == 1
    assert result.stdout.splitlines()[:5] == [
        r"specs/a.feature:7: failed: a <b> & \x1b[2J [100]",
        "  Then leap is true",
        "  the table gives leap = false, not true",
        "  the input: year = 100",
        "  the rule, at specs/rules.dt:9:",
    ]
    assert result.stdout.endswith("\n1 passed, 1 failed\n")
    suites = ElementTree.parse("out.xml").getroot()
    assert (suites.get("tests"), suites.get("failures"), suites.get("errors")) == ("2", "1", "0")
    assert [(case.get("line"), len(case)) for case in suites.iter("testcase")] == [
        ("11", 0),
        ("12", 1),
    ]


def test_a_refused_file_is_exit_2_and_the_others_still_run(cli):
    write("a.feature", "Feature: nothing yet\n")
    write("b.feature", feature(BLINKER))
    result = cli("test", ".", "--junit", "out.xml")
    assert result.exit_code == 2
    assert result.stdout.startswith("a.feature:1: error: there is no scenario in this file\n")
    assert result.stdout.endswith("1 passed, 1 failed\n")
    assert ElementTree.parse("out.xml").getroot().get("errors") == "1"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["empty"], "empty: error: there is no scenario in this folder"),
        (["a.feature", "absent"], "absent: error: there is no such file or folder"),
        (["a.feature", "--table", "lfie"], "did you mean `life`"),
        (["a.feature", "--shape", "rows"], "there is none"),
        (["a.feature", "--solution", "life.py:step"], "so it is not tested"),
        (["b.feature", "--solution", "absent.py:step"], "absent.py"),
    ],
)
def test_bad_usage_is_exit_2(cli, arguments, message):
    Path("empty").mkdir()
    write("a.feature", feature("Then the table is complete"))
    write("b.feature", feature(BLINKER))
    write("life.py", LIFE)
    result = cli("test", *arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_fail_under_lists_what_no_scenario_covers(cli):
    result = cli("test", write("a.feature", feature(BLINKER)), "--fail-under", 30, "-v")
    assert result.exit_code == 1
    assert "coverage of life: 4 of 8 rules, 4 of 18 cases (22%)" in result.stdout
    assert "no scenario pins row 2: 1 - 1 - - * cell = dead -- overcrowding" in result.stdout
    assert "no scenario pins a live cell with 8 neighbours: cell = dead (row 2)" in result.stdout
    assert result.stdout.endswith("coverage is under 30%\n1 passed, 0 failed\n")


def test_coverage_that_is_not_proved_is_undecided(cli):
    write(
        "big.yaml",
        "inputs: {n: integer}\nrules: |\n" + "".join(f"  {n} * x\n" for n in range(5001)),
    )
    write("a.feature", feature("Given n is 1; When I decide; Then outcome is x"))
    result = cli("test", "a.feature", "--table", "big.yaml", "--fail-under", 1)
    assert result.exit_code == 3
    assert "past the limit" in result.stdout


def test_dmn_test_files_run_too(cli, shared):
    result = cli("test", shared / "corpus/dmn-tck", "--junit", "out.xml")
    assert (result.exit_code, result.stdout) == (0, "77 passed, 0 failed\n")
    assert len(ElementTree.parse("out.xml").findall("*/testcase")) == 77


def test_a_scenario_that_contradicts_the_table_is_a_wrong_test_even_if_the_code_agrees(tmp_path):
    write("dojo/life.py", LIFE.replace("(2, 3)", "(3,)"))
    lives = "Given a live cell with {} neighbours; When I tick; Then it {}"
    steps = [lives.format(3, "lives"), lives.format(2, "lives"), lives.format(2, "dies")]
    write("dojo/a.feature", feature("; Scenario:; ".join(steps)))
    settings = Settings(solution=Solution.parse("life.py:step"), folder=tmp_path / "dojo")
    run = run_features(["."], settings)
    assert [(o.file, o.passed, o.blame) for o in run.results] == [
        ("a.feature", True, ""),
        ("a.feature", False, "code"),
        ("a.feature", False, "test"),
    ]
    assert run.results[1].message == "the solution gives cell = dead, not alive"
    assert len(run.coverage[0].uncovered_cases) == 16


@pytest.mark.parametrize(
    "steps",
    [
        BLINKER,
        "Given the grid [.../***/...]; When I tick 4 times; Then the grid is unchanged",
        "Given the grid [.../***/...]; Then it has period 2",
        "Given the grid [.**./*..*/.**.]; Then it is a still life",
        "Given the grid [***]; Then it dies out after 2 generations",
        "Given the grid [***]; And the edges grow; When I tick; Then the grid is [.*./.*./.*.]",
    ],
)
def test_every_kind_of_claim_holds_the_solution_to_it(steps):
    right, wrong = write("right.py", LIFE), write("wrong.py", LIFE.replace("(2, 3)", "(3,)"))
    assert run_steps(steps, solution=Solution.parse(right, "numbers")).message == ""
    result = run_steps(steps, solution=Solution.parse(wrong, "numbers"))
    assert result.blame == "code"
    assert result.details[-1].endswith("row 3  1 - - 1 - * cell = alive -- survives")


@pytest.mark.parametrize(
    ("body", "blame"),
    [
        ("return year % 4 == 0 and year != 1900", ""),
        ("return year % 4 == 0", "code"),
        ("1 / 0", "code"),
        ("exit()", "code"),
    ],
)
def test_a_solution_to_a_plain_table(root, body, blame):
    write("leap.py", f"def leap(year):\n    {body}\n")
    table = f'Given the table "{root}/examples/leap.dt"'
    steps = f"{table}; And year is 1900; When the table decides; Then leap is false"
    result = run_steps(steps, solution=Solution.parse("leap.py"))
    assert (result.passed, result.blame) == (not blame, blame)


def test_a_command_as_the_solution(cli):
    write("same.py", "import sys\nsys.stdout.write(sys.stdin.read())\n")
    write(
        "a.feature", feature(f"Given the grid [**/**]; Then it is stable; Scenario: b; {BLINKER}")
    )
    result = cli("test", "a.feature", "--solution", f"{sys.executable} same.py")
    assert result.exit_code == 1
    assert ": wrong code: b\n" in result.stdout
    assert result.stdout.endswith("1 passed, 1 failed\n")


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("specs/a.feature", "time flies", "I tick twice"),
        ("phrases.toml", "tick", "tick twice"),
        ("rules/life.yaml", "cell = alive", "cell = dead"),
        ("app/life.py", "(2, 3)", "(3,)"),
    ],
)
def test_a_watch_runs_the_new_text_and_ctrl_c_ends_it(file, old, new):
    steps = f'Given the table "../rules/life.yaml"; {BLINKER.replace("I tick", "time flies")}'
    write("specs/a.feature", feature(steps))
    write("phrases.toml", '"time flies" = ["I tick"]')
    write("rules/life.yaml", shipped_tables()["life"].read_text(encoding="utf-8"))
    write("dtengine.toml", f'solutions = {{ life = "{write("app/life.py", LIFE)}:step" }}')
    command = [sys.executable, "-m", "dtengine", "test", "specs", "--watch", "--no-coverage"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as watch:
        deadline = Timer(60, watch.kill)
        deadline.start()
        summaries = (line for line in watch.stdout if " passed, " in line)
        first = next(summaries, None)
        Path(write("draft", Path(file).read_text(encoding="utf-8").replace(old, new))).replace(file)
        second = next(summaries, None)
        watch.send_signal(signal.SIGINT)
        errors = watch.communicate()[1]
        deadline.cancel()
    assert (first, second) == ("1 passed, 0 failed\n", "0 passed, 1 failed\n")
    assert watch.returncode == 130
    assert "Traceback" not in errors


def test_a_feature_on_stdin(cli):
    written = cli("scenarios", "seeds").stdout
    result = cli("test", "-", input=written.replace("| alive |\n", "| dead |\n", 1))
    assert result.exit_code == 1
    assert result.stdout.startswith("<stdin>:")
    assert result.stdout.endswith("18 passed, 1 failed\n")


def test_a_solution_that_hangs_is_waited_for_only_once():
    write("slow.py", "def fate(alive, neighbours):\n    while True:\n        pass\n")
    text = feature("; Scenario:; ".join([BLINKER] * 2))
    first, second = run_scenarios(text, solution=Solution.parse("slow.py", seconds=2))
    assert (first.result.blame, second.result.blame) == ("code", "code")
    assert second.result.message == f"not tried, after this: {first.result.message}"


def test_a_linked_folder_is_run_and_a_loop_of_links_ends():
    write("specs/a.feature", feature(BLINKER))
    write("more/b.feature", feature(BLINKER.replace("I tick", "2 generations pass")))
    Path("specs/more").symlink_to("../more")
    Path("more/back").symlink_to("../specs")
    assert [each.passed for each in run_features(["specs"]).results] == [True, False]


def test_a_solution_must_give_what_the_named_row_gives(root):
    shutil.copy(root / "examples/leap.dt", ".")
    code = Solution.parse(write("leap.py", "def leap(year): return year % 4 == 0"))
    steps = 'Given the table "leap.dt"; And year is {}; When the table decides; Then row {} decides'
    assert run_steps(steps.format(2024, 2), solution=code).passed
    assert run_steps(steps.format(1900, 3), solution=code).blame == "code"


def test_what_is_given_must_be_tested_before_it_is_replaced():
    cell, block = "a live cell with {} neighbours", "the grid [**/**]"
    lives, stays = "When I tick; Then it survives", "When I tick; Then the grid is unchanged"
    lost = [
        f"Given {cell.format(1)}; And {cell.format(2)}; {lives}",
        f"Given {cell.format('more than 3')}; And {cell.format(2)}; {lives}",
        f"Given the grid [***]; And {block}; {stays}",
        'Given the table "seeds"; And the table "life"; Then the table is complete',
        "Given neighbours is 1; And neighbours is 2; Then the table is clean",
    ]
    kept = [
        f"Given {cell.format(3)}; {lives}; Given {cell.format(2)}; {lives}",
        f"Given an empty 1x2 grid; And a dead cell at row 1, column 1; {stays}",
    ]
    texts = [*map(feature, lost + kept)]
    texts.append(texts[0].replace("Scenario:", "Background:").replace("And", "Scenario:\nGiven"))
    run = run_features(write(f"{n}.feature", text) for n, text in enumerate(texts))
    assert [each.passed for each in run.results] == [False] * len(lost) + [True] * 3
    assert all("replaces what line" in each.message for each in run.failures)


def test_examples_that_no_step_reads_cannot_pass():
    write("a.feature", feature(f"{BLINKER}; Examples: [n/1/2]"))
    assert {each.message for each in run_features(["a.feature"]).results} == {
        "no step reads these examples; write `<n>` where a value belongs"
    }


def test_a_row_of_examples_keeps_its_line_when_two_columns_share_a_name():
    write("a.feature", feature("Given x is <a>; Then y is 1; Examples: [aa/12/34]"))
    results = run_features(["a.feature"]).results
    assert [(each.name, each.start) for each in results] == [("[2]", 8), ("[4]", 9)]


def test_no_break_spaces_are_spaces():
    write("a.feature", feature(BLINKER).replace(" ", "\N{NO-BREAK SPACE}"))
    assert run_features(["a.feature"]).passed


def test_a_written_feature_passes_where_a_name_looks_like_a_placeholder(cli):
    write("t.dt", "@input `a <b>`: boolean\n`a <b>`\n1 * `<o>` = 1\n0 * `<o>` = 2\n")
    assert cli("scenarios", "t.dt", "-o", "t.feature").exit_code == 0
    assert cli("test", "t.feature", "--fail-under", 100).exit_code == 0


@pytest.mark.parametrize(
    ("options", "tag", "cause"),
    [(("--fail-under", 100), "failure", "under 100%"), (("--table", "nope"), "error", "no such")],
)
def test_a_report_is_not_green_when_the_run_is_not(cli, options, tag, cause):
    cli("test", write("a.feature", feature(BLINKER)), "--junit", "r.xml", *options)
    (fault,) = ElementTree.parse("r.xml").iter(tag)
    assert cause in fault.get("message")


@pytest.mark.parametrize("file", ["b.feature", "life.py"])
def test_a_report_never_replaces_what_is_tested(cli, file):
    write("a.feature", feature(BLINKER))
    result = cli("test", "--junit", write(file, LIFE), "a.feature", "--solution", "life.py")
    assert (result.exit_code, Path(file).read_text()) == (2, LIFE)
    assert "would replace" in result.stderr
