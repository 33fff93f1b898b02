from pathlib import Path

import pytest

from dtengine.dojo import load_pack, starter
from dtengine.dojo.grade_text import grade_text
from tests.dojo.group import Group


def test_new_makes_a_red_folder_without_the_answers(cli, tmp_path):
    folder = tmp_path / "a b" / "terça"
    result = cli("new", "life", folder, "--lang", "pt")
    assert f"cd '{folder}' && dtengine dojo\n" in result.stdout
    assert "Está vivo?" in (folder / "life.dt").read_text()
    assert not any(" * c" in table.read_text() for table in folder.glob("*.dt"))
    once = cli("dojo", folder, "--once")
    assert once.stdout.startswith("VERMELHO  Etapa 1 de 8")
    assert cli("dojo", folder, "--once", "--lang", "en").stdout.startswith("RED  Stage 1 of 8")
    assert once.exit_code == 1
    assert not (folder / "dojo-log.md").exists()


@pytest.mark.parametrize("make", [Path.touch, Path.mkdir, lambda path: path.symlink_to("nowhere")])
def test_new_overwrites_nothing_and_then_writes_nothing(cli, tmp_path, make):
    make(tmp_path / "leap.py")
    result = cli("new", "leap", tmp_path)
    assert "there already: leap.py" in result.stderr
    assert result.exit_code == 2
    assert [path.name for path in tmp_path.iterdir()] == ["leap.py"]


def test_a_failure_half_way_leaves_no_files(tmp_path):
    with pytest.raises(starter.DtengineError, match="cannot be written"):
        starter.create(tmp_path, {"first": "", "first/second": ""})
    assert not list(tmp_path.iterdir())


def test_bad_usage(cli, tmp_path):
    assert "did you mean `tennis`?" in cli("new", "tenis", tmp_path).stderr
    assert cli("new", "life").exit_code == 2
    assert "`dtengine new KATA DIR`" in cli("dojo", tmp_path).stderr


def test_a_dojo_nearby_is_suggested(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Group(Path("terca"), "life")
    assert "did you mean `dtengine dojo terca`?" in cli("dojo").stderr
    Group(Path("quarta"), "life")
    assert "did you mean `dtengine dojo terca`?" in cli("dojo", "terça").stderr
    assert "did you mean" not in cli("dojo").stderr


def test_a_table_that_cannot_be_read_is_shown_with_no_task(tmp_path):
    group = Group(tmp_path, "life")
    assert "staircase" in grade_text(group.quick_grade())
    group.edit("life.dt", r"\Z", "1 1 1 1 1 1 * cell = (\n")
    _verdict, problem = grade_text(group.quick_grade()).split("\n\n")
    assert problem.startswith("life.dt:")


@pytest.mark.parametrize("kata", ["life", "gilded-rose"])
def test_start_fills_in_the_stages_before_and_no_more(tmp_path, kata):
    for stage in load_pack(kata).stages[1:]:
        grade = Group(tmp_path / stage.name, kata, start=stage.name).quick_grade(code=True)
        assert grade.stage.name == stage.name
        assert grade.problem


def test_start_names_the_stages(cli, tmp_path):
    result = cli("new", "leap", tmp_path, "--start", "cod")
    assert "questions, rules, impossible, code; did you mean `code`?" in result.stderr
    assert not list(tmp_path.iterdir())
