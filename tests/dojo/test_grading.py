"""A finished folder is green, and a wrong one never is."""

import shutil

import pytest

from dtengine.dojo.folder import open_folder
from tests.dojo.group import Group


@pytest.fixture
def group(tmp_path):
    finished = Group(tmp_path, "life")
    finished.copy_references()
    finished.write_code()
    finished.edit("dojo.yaml", "^tests.*\n", "")
    return finished


@pytest.mark.parametrize(
    ("file", "old", "new", "stage", "said"),
    [
        ("life.dt", r"^1 - - 1 - \* cell = 1", "1 - - 1 - * cell = 0", "rules", "row 3 decides"),
        ("life.dt", r"^0 - - - 1.*\n", "", "rules", "no rule decides"),
        ("life.dt", r"^---- imp", "1 - - - - * cell = 1\n---- imp", "rules", "disagree"),
        ("life.dt", r"^- 1 - 1 -\n", "", "whiteboard", "rows 1 and 3"),
        ("life.dt", r"^- 0 0 0 0\n", "", "impossible", "1 more row"),
        ("life.dt", r"^- 0 0 0 0", "- - - - -", "impossible", "impossible"),
        ("life.dt", r"^0 0 0 1 0.*\n", "", "missing", "no rule decides"),
        ("life.dt", r"^0 0 0 1 0.*", "0 0 0 1 0 * ?", "missing", "no rule decides"),
        ("life.dt", r"^0 0 0 1 0.*", "0 0 0 1 0 * cell = 1", "missing", "row 15 decides"),
        ("life.dt", r"\Z", "1 - - 1 - * cell = 0\n", "missing", "disagree"),
        (
            "life.dt",
            r"^@states",
            "@neighbourhood von neumann\n@states",
            "questions",
            "not the kata's",
        ),
        ("life.dt", r"(?s).*", "", "questions", "no table here"),
        (
            "life.dt",
            r"(?s).*",
            "Is it alive?\n| Is it lonely?\n",
            "questions",
            "`Is it lonely?` is not",
        ),
        ("simple.dt", r"cell = 0", "unchanged", "simplify", "the default is wrong"),
        ("simple.dt", r"\Z", "1 - 1 * cell = 1\n" * 3, "simplify", "with 5 rules"),
        ("immigration.dt", r"> neighbours.blue", "> 0", "twist", "tells them apart"),
        (
            "immigration.dt",
            r"1 1 - - \* unchanged",
            "1 1 - - * cell = red",
            "twist",
            "row 1 decides",
        ),
    ],
)
def test_a_mistake_in_a_table_is_met_at_its_own_stage(group, file, old, new, stage, said):
    group.edit(file, old, new)
    grade = group.quick_grade()
    assert grade.stage.name == stage
    assert said in grade.problem.message


def test_what_other_commands_write_is_accepted(group, cli):
    table = group.path / "life.dt"
    group.edit("life.dt", r"(?s)^---- imp.*", "")
    assert cli("complete", table, "--otherwise", "unchanged", "-o", table).exit_code == 0
    assert cli("simplify", table, "-o", group.path / "simple.dt").exit_code == 0
    assert group.quick_grade().is_green


def test_other_questions_and_other_rows_will_do(group):
    (group.path / "life.dt").write_text(
        "Tem 2 vizinhos?\n| Tem 3 vizinhos?\n1 0 * fica igual\n0 1 * célula = 1\n"
        "0 0 * célula = 0\n---- regras impossíveis\n1 1\n"
    )
    assert group.quick_grade().is_green


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("year: integer", "year: 1..2400"),
        ("year % 400 = 0", "year % 400 = 0 and year != 123600"),
        ("@output leap: boolean", "@output leap: boolean\n@output other"),
    ],
)
def test_a_plain_table_must_be_right_for_every_input(tmp_path, old, new):
    group = Group(tmp_path, "leap")
    group.copy_references()
    assert group.quick_grade().is_green
    group.edit("leap.dt", old, new)
    assert group.quick_grade().problem


def test_once_gives_the_verdict_as_its_status(group, cli):
    result = cli("dojo", group.path, "--once")
    assert result.stdout.startswith("GREEN  All 8 stages are done\n✔ table   ✔ scenarios   ✔ code")
    assert result.exit_code == 0
    group.edit("life.py", "block == 4", "block >= 4")
    plain, helped = (cli("dojo", group.path, "--once", *more) for more in ([], ["--answer"]))
    assert plain.stdout.startswith("RED  Stage 7 of 8: Code it\n✔ table   ✔ scenarios   ✘ code")
    assert "should be dead next" in plain.stdout
    assert plain.exit_code == 1
    for told in ("Hint: Count one", "row 2  1 - 1 - - * cell = 0"):
        assert told in helped.stdout
        assert told not in plain.stdout


def test_a_scenario_that_fails_only_on_the_code_is_red(tmp_path):
    group = Group(tmp_path, "leap")
    group.copy_references()
    group.write_code()
    group.edit("leap.py", "return", "return year != 98765432 and")
    assert group.grade().is_green
    group.edit("leap.feature", r"\Z", "      | 98765432 | true |\n")
    grade = group.grade()
    assert grade.checks == {"table": True, "scenarios": True, "tests": True, "code": False}
    assert grade.problem.position.file == "leap.feature"


def test_a_scenario_on_another_table_of_the_same_game_runs_on_the_code(group):
    group.edit("life.py", "return block == 3", "return len(grid[0]) == 13 or block == 3")
    steps = ['Given the table "simple.dt"', "And an empty 1 by 13 grid", "When 1 generation passes"]
    text = "\n".join(["Feature: f", "Scenario: s", *steps, "Then the population is 0"])
    (group.path / "more.feature").write_text(text)
    assert group.grade().problem.position.file == "more.feature"


def test_no_tag_leaves_a_scenario_out(group):
    group.edit("life.feature", "^  Scenario: A row", "  @no_dtengine\n  Scenario: A row")
    assert "left out" in group.grade().problem.message


def test_the_groups_own_scenarios_count_and_there_must_be_some(group):
    (group.path / "more").mkdir()
    shutil.move(group.path / "life.feature", group.path / "more/ours.feature")
    group.edit("more/ours.feature", r"\| 4 \| dead ", "| 4 | alive")
    grade = group.grade()
    assert grade.stage.name == "missing"
    assert grade.problem.position.file.endswith("ours.feature")
    shutil.move(group.path / "more/ours.feature", group.path / "more/OURS.FEATURE")
    assert group.grade().problem.position.file.endswith("OURS.FEATURE")
    shutil.rmtree(group.path / "more")
    assert group.grade().problem.message == "no scenario tests life.dt"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("format: 2\nkata: life", "format"),
        ("kata: lief\nsolution: x", "dojo.yaml:1: error: there is no kata `lief`"),
        ("kata: life", "`solution` is not set"),
        ("kata: life\nsolutoin: x", "did you mean `solution`?"),
        ("kata: life\nkata: leap", "twice"),
        ("kata: [life", "as `name: value`"),
        ("kata: life\nsolution: x.py\nlanguage: fr", "dojo.yaml:3: error: `fr` is not one of"),
        ("", "as `name: value`"),
        ("kata: life\nsolution: x.py\ntimeout: soon", "dojo.yaml:3: error: the timeout"),
        ("kata: life\nsolution: x.py\nshape: round", "`round` is not one of"),
    ],
)
def test_bad_settings_are_refused(tmp_path, cli, text, said):
    (tmp_path / "dojo.yaml").write_text(text)
    result = cli("dojo", tmp_path, "--once")
    assert said in result.stderr
    assert result.exit_code == 2


def test_a_folder_of_format_1_opens(root):
    folder = open_folder(root / "tests/format1/dojo")
    assert (folder.pack.name, folder.solution.function) == ("life", "next_generation")
    assert (folder.solution.shape, folder.solution.seconds) == ("rows", 2.5)


def test_a_folder_that_the_first_release_made_goes_from_red_to_green(cli, root, tmp_path, program):
    program("node")
    folder = shutil.copytree(root / "tests/format1/dojo-leap", tmp_path / "room")
    assert cli("dojo", folder, "--once", "--lang", "pt").stdout.startswith("VERMELHO  Etapa 1 de 4")
    shutil.copy(root / "examples/leap.dt", folder)
    code = (folder / "leap.js").read_text().replace("null;", "year % (year % 100 ? 4 : 400) == 0;")
    (folder / "leap.js").write_text(code)
    with (folder / "dojo.yaml").open("a") as settings:
        settings.write("timeout: 60\n")
    result = cli("dojo", folder, "--once")
    assert result.stdout.startswith("GREEN  All 4 stages are done\n✔ table   ✔ scenarios   ✔ code")
