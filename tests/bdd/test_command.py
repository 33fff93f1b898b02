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
from dtengine.bdd.runner import files_to_run, run_features
from dtengine.bdd.support.paths import find_table
from dtengine.errors import DtengineError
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


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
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


@pytest.mark.parametrize(
    ("own", "name", "hint"),
    [
        ("tests/features/a.feature", "features", "; did you mean `tests/features`?"),
        ("a/features/rules.feature", "features/rules.feature", "`a/features/rules.feature`?"),
        ("specs/a.feature", "features", "; did you mean `specs/a.feature`?"),
        ("dtengine.toml", "features", "no such file or folder"),
    ],
)
def test_the_shipped_features_never_pass_for_a_projects_own(own, name, hint):
    assert files_to_run([name])
    write(own, "")
    with pytest.raises(DtengineError) as refused:
        files_to_run([name])
    assert refused.value.message.endswith(hint)


def test_the_shipped_features_run_on_a_solution_in_any_project(cli):
    write("specs/a.feature", "")
    write("idle.py", "def step(grid):\n    return grid\n")
    result = cli("test", "features/edges.feature", "--solution", "idle.py:step", "--no-coverage")
    assert "dtengine's own examples" in result.stderr
    assert (result.exit_code, "wrong code" in result.stdout) == (1, True)


def test_a_table_in_a_folder_above_the_feature_is_suggested():
    write("rules.dt", "Raining?\n- * stay\n")
    write("specs/a.feature", "")
    with pytest.raises(DtengineError, match=r"at the folder `specs`; did you mean `\.\./rules.dt`"):
        find_table("rules.dt", Path("specs"))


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
        text = path.read_text(encoding="utf-8")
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
    ("options", "message"),
    [
        (["--shape", "rows"], "there is none"),
        (["--solution", "life.py:step"], "so it is not tested"),
    ],
)
def test_bad_usage_is_exit_2(cli, options, message):
    write("life.py", LIFE)
    result = cli("test", write("a.feature", feature("Then the table is complete")), *options)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_a_wrong_table_is_bad_usage_and_the_report_is_not_green(cli):
    write("a.feature", feature('Given the table "seeds"; Then the table is complete'))
    result = cli("test", "a.feature", "--table", "lfie", "--junit", "r.xml")
    assert (result.exit_code, result.stdout) == (2, "")
    (error,) = ElementTree.parse("r.xml").iter("error")
    assert all("did you mean `life`" in text for text in (result.stderr, error.get("message")))


@pytest.mark.parametrize(
    ("path", "message"),
    [("empty", "there is no scenario in this folder"), ("absent", "no such file or folder")],
)
def test_a_path_with_nothing_to_run_is_refused(path, message):
    Path("empty").mkdir()
    with pytest.raises(DtengineError, match=f"{path}: .*{message}"):
        files_to_run([write("a.feature", feature(BLINKER)), path])


def test_fail_under_lists_what_no_scenario_covers(cli):
    write("a.feature", feature(BLINKER))
    result = cli("test", "a.feature", "--fail-under", 30, "-v", "--junit", "r.xml")
    assert result.exit_code == 1
    assert "coverage of life: 4 of 8 rules, 4 of 18 cases (22%)" in result.stdout
    assert "no scenario covers row 2: 1 - 1 - - * cell = dead -- overcrowding" in result.stdout
    assert "no scenario covers a live cell with 8 neighbours: cell = dead (row 2)" in result.stdout
    assert result.stdout.endswith("coverage is under 30%\n1 passed, 0 failed\n")
    (failure,) = ElementTree.parse("r.xml").iter("failure")
    assert "under 30%" in failure.get("message")


def test_coverage_that_is_not_proved_is_undecided(cli):
    write(
        "big.yaml",
        "inputs: {n: integer}\nrules: |\n" + "".join(f"  {n} * x\n" for n in range(5001)),
    )
    write("a.feature", feature("Given n is 1; When I decide; Then outcome is x"))
    result = cli("test", "a.feature", "--table", "big.yaml", "--fail-under", 1)
    assert result.exit_code == 3
    assert "past the limit" in result.stdout


def test_dmn_test_files_run_too_and_are_selected_by_name(cli, shared):
    result = cli("test", shared / "corpus/dmn-tck", "-k", "001", "--junit", "out.xml")
    passed, failed, left_out = (int(part.split()[0]) for part in result.stdout.split(","))
    assert (result.exit_code, passed + left_out, failed) == (0, 77, 0)
    assert 0 < passed < 77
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


def test_every_kind_of_claim_holds_the_solution_to_it():
    claims = [
        BLINKER,
        "Given the grid [.../***/...]; When I tick 4 times; Then the grid is unchanged",
        "Given the grid [.../***/...]; Then it has period 2",
        "Given the grid [.**./*..*/.**.]; Then it is a still life",
        "Given the grid [***]; Then it dies out after 2 generations",
        "Given the grid [***]; And the edges grow; When I tick; Then the grid is [.*./.*./.*.]",
    ]

    def results(code):
        text = feature("; Scenario:; ".join(claims))
        solution = Solution.parse(write("life.py", code), "numbers")
        return [run.result for run in run_scenarios(text, solution=solution)]

    assert [each.message for each in results(LIFE)] == [""] * len(claims)
    for result in results(LIFE.replace("(2, 3)", "(3,)")):
        assert result.blame == "code", result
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
    result = cli("test", "a.feature", "--solution", f"{sys.executable} same.py --mode=fast")
    assert result.exit_code == 1
    assert ": wrong code: b\n" in result.stdout
    assert result.stdout.endswith("1 passed, 1 failed\n")


def test_a_watch_runs_again_when_any_input_changes_and_ctrl_c_ends_it():
    table = "inputs: {n: 1..4}\nrules: |\n  1 * y = 1\n  2 * y = 2\n  3 * y = 3\n  4 * y = 4\n"
    steps = 'Given the table "../rules/same.yaml"; And n is {}; When I decide; Then y is {}'
    scenarios = [steps.format(n, n).replace("y is 2", "it is two") for n in (1, 2, 3, 4)]
    write("specs/a.feature", feature("; Scenario:; ".join(scenarios)))
    write("phrases.toml", '"it is two" = ["y is 2"]')
    write("rules/same.yaml", table)
    write("app/same.py", "def same(n): return n")
    write("dtengine.toml", 'solutions = { same = "app/same.py:same" }')
    edits = [  # each breaks one more scenario
        ("specs/a.feature", "y is 1", "y is 0"),
        ("phrases.toml", "y is 2", "y is 0"),
        ("rules/same.yaml", "y = 3", "y = 0"),
        ("app/same.py", "return n", "return n % 4"),
    ]
    command = [sys.executable, "-m", "dtengine", "test", "specs", "--watch", "--no-coverage"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(command, **pipes) as watch:
        deadline = Timer(120, watch.kill)
        deadline.start()
        summaries = (line for line in watch.stdout if " passed, " in line)
        seen = [next(summaries, None)]
        for file, old, new in edits:
            text = Path(file).read_text(encoding="utf-8").replace(old, new)
            Path(write("draft", text)).replace(file)
            seen.append(next((line for line in summaries if line != seen[-1]), None))
        watch.send_signal(signal.SIGINT)
        errors = watch.communicate()[1]
        deadline.cancel()
    assert seen == [f"{4 - n} passed, {n} failed\n" for n in range(5)]
    assert watch.returncode == 130
    assert "Traceback" not in errors


def test_a_written_feature_runs_from_stdin_where_a_name_looks_like_a_placeholder(cli):
    write("t.dt", "@input `a <b>`: boolean\n`a <b>`\n1 * `<o>` = 1\n0 * `<o>` = 2\n")
    wrong = "Scenario: b\nThen the table is incomplete\n"
    result = cli("test", "-", input=cli("scenarios", "t.dt").stdout + wrong)
    assert result.exit_code == 1
    assert result.stdout.startswith("<stdin>:")
    assert result.stdout.endswith("(100%)\n3 passed, 1 failed\n")


def test_a_solution_that_hangs_is_waited_for_only_once():
    write("slow.py", "def fate(alive, neighbours):\n    while True:\n        pass\n")
    text = feature("; Scenario:; ".join([BLINKER] * 2))
    first, second = run_scenarios(text, solution=Solution.parse("slow.py", seconds=1))
    assert (first.result.blame, second.result.blame) == ("code", "code")
    assert second.result.message == f"not tried, after this: {first.result.message}"


def test_a_linked_folder_is_run_and_a_loop_of_links_ends():
    files = [Path(write(name, "")).resolve() for name in ("specs/a.feature", "more/b.feature")]
    Path("specs/more").symlink_to("../more", target_is_directory=True)
    Path("more/back").symlink_to("../specs", target_is_directory=True)
    assert files_to_run(["specs"]) == files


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
    messages = [run.result.message for text in texts for run in run_scenarios(text)]
    assert all("replaces what line" in message for message in messages[: len(lost)])
    assert messages[len(lost) :] == [""] * 3


def test_a_row_of_examples_keeps_its_line_when_two_columns_share_a_name():
    write("a.feature", feature("Given x is <a>; Then y is 1; Examples: [aa/12/34]"))
    results = run_features(["a.feature"]).results
    assert [(each.name, each.start) for each in results] == [("[2]", 8), ("[4]", 9)]


@pytest.mark.parametrize("file", ["b.feature", "life.py"])
def test_a_report_never_replaces_what_is_tested(cli, file):
    write("a.feature", feature(BLINKER))
    result = cli("test", "--junit", write(file, LIFE), "a.feature", "--solution", "life.py")
    assert (result.exit_code, Path(file).read_text(encoding="utf-8")) == (2, LIFE)
    assert "would replace" in result.stderr
