"""No command's output replaces one of its inputs with another kind of thing, or with less."""

import json
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

TWO_TABLES = "Some prose.\n\nx: 0..1\nx\n0 * a\n1 * b\n\nMore.\n\ny: 0..1\ny\n0 * c\n1 * d\n"
FEATURE = (
    'Feature: f\n Scenario: s\n  Given the table "my rules.txt"\n  Then the table is complete\n'
)
BLINKER = "x = 3, y = 3{}\n$3o!"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, cli):
    monkeypatch.chdir(tmp_path)
    cli("convert", "life", "-o", "life.txt")
    shutil.copy("life.txt", "my rules.txt")
    Path("two.dt").write_text(TWO_TABLES)
    Path("g.txt").write_text("...\n***\n...\n")
    Path("f.feature").write_text(FEATURE)
    Path("code.py").write_text("from util import step\n")
    Path("util.py").write_text("def step(grid):\n    return grid\n")


def assert_refused(cli, command, why="which the command reads"):
    def files():
        return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}

    before = files()
    result = cli(*shlex.split(command), input="quit\n")
    assert (result.exit_code, result.stdout) == (2, "")
    assert why in result.stderr
    assert files() == before


@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
@pytest.mark.parametrize(
    ("command", "output", "source"),
    [
        ("run life.txt glider -o out.txt", "out.txt", "life.txt"),
        ("run life.txt::1 --random 0.5 -o sub/../out.rle", "out.rle", "life.txt"),
        ("run life g.txt -o out.png", "out.png", "g.txt"),
        ("run life g.txt -o out.rle", "out.rle", "g.txt"),
        ("convert two.dt::2 -o out.dt", "out.dt", "two.dt"),
        ("convert two.dt -o out.py", "out.py", "two.dt"),
        ("scenarios two.dt::1 -o out.feature", "out.feature", "two.dt"),
        ("test f.feature --junit out.xml", "out.xml", "f.feature"),
        ("test . --junit out.xml", "out.xml", "f.feature"),
        ("test f.feature --junit out.xml", "out.xml", "my rules.txt"),
        ("test f.feature --table two.dt::2 --junit out.xml", "out.xml", "two.dt"),
        ("test f.feature --solution code.py:step --junit out.xml", "out.xml", "code.py"),
        ("test f.feature --solution code.py:step --junit out.xml", "out.xml", "util.py"),
        ("evolve life.txt -o out.txt", "out.txt", "life.txt"),
        ("evolve life.txt -o out.rle", "out.gif", "life.txt"),
        ("evolve life.txt", "best.checkpoint.jsonl", "life.txt"),
        ("survey life life.txt -o out.csv", "out.csv", "life.txt"),
        ("survey life.txt -o out.csv", "out.correlations.csv", "life.txt"),
        ("play --table life.txt --save out.json", "out.json", "life.txt"),
    ],
)
def test_an_input_is_protected_under_any_name(cli, command, output, source, link):
    link(Path(output), source)
    assert_refused(cli, command)


@pytest.mark.parametrize(
    "command",
    [
        "run life.txt glider -o life.txt",
        "run life g.txt --marks -o g.txt",
        "convert two.dt::2 -o two.dt",
        "convert two.dt -o ./two.dt",
        "evolve life.txt -o life.txt",
    ],
)
def test_an_input_is_protected_under_its_own_name(cli, command):
    assert_refused(cli, command)


@pytest.mark.parametrize(
    ("command", "shipped"),
    [("convert life -o out.txt", "life.yaml"), ("run life glider -o out.txt", "**/glider.*")],
)
def test_a_shipped_name_is_an_input_too(cli, root, command, shipped):
    source = next((root / "tables").glob(shipped))
    try:
        Path("out.txt").hardlink_to(source)  # unlike a symlink, a failure cannot harm the source
    except OSError:
        pytest.skip("the temporary folder is on another disk")
    assert_refused(cli, command)


def test_a_file_on_stdin_is_an_input_too():
    with Path("two.dt").open() as stdin:
        command = [sys.executable, "-m", "dtengine", "convert", "-", "-o", "two.dt"]
        assert subprocess.run(command, stdin=stdin, check=False).returncode == 2
    assert Path("two.dt").read_text() == TWO_TABLES


def test_the_dojos_log_does_not_go_into_the_code(cli):
    assert cli("new", "leap", "room").exit_code == 0
    Path("room/dojo-log.md").symlink_to("leap.py")
    assert_refused(cli, "dojo room")
    assert_refused(cli, "new leap room", "there already")


@pytest.mark.parametrize(
    ("name", "text", "options"),
    [
        ("g.txt", "Generation 1:\n3 3\n...\n***\n...\n", ""),
        ("g.cells", "...\nOOO\n...\n", "--size 5x5"),
        ("g.rle", BLINKER.format(", rule = B3/S23:P3,3"), ""),
        ("g.rle", "#r 23/3\n" + BLINKER.format(""), ""),
        ("grid", BLINKER.format(""), ""),
    ],
)
def test_a_grid_is_stepped_in_place_again_and_again(cli, name, text, options):
    Path(name).write_text(text)
    for _step in range(2):
        expected = cli("run", "life", name, *options.split()).stdout
        assert cli("run", "life", name, "-o", name, *options.split()).exit_code == 0
        assert Path(name).read_text() == expected


@pytest.mark.parametrize(
    ("name", "text", "options"),
    [
        ("g.cells", "!Name: mine\nOOO\n", ""),
        ("g.rle", "#N mine\n" + BLINKER.format(""), ""),
        ("g.rle", BLINKER.format("") + "\nfound in May", ""),
        ("g.rle", BLINKER.format(", rule = B36/S23"), ""),
        ("g.rle", BLINKER.format(", rule = B3/S23:T3,3"), "--edges grow"),
        ("g.txt", BLINKER.format(""), ""),
        ("g.txt", "...\n***\n...\n", "--size 1x3"),
        ("grid", "...\n***\n...\n", "--format json"),
    ],
)
def test_a_grid_is_not_stepped_in_place_at_a_loss(cli, name, text, options):
    Path(name).write_text(text)
    assert_refused(cli, f"run life {name} -o {name} {options}")


@pytest.mark.parametrize(
    "command",
    ["run life glider -o two.txt", "convert life -o two.txt", "complete two.txt --write"],
)
def test_a_read_only_file_stays(cli, command):
    Path("two.txt").write_text("x: 0..1\nx\n0 * a\n")
    Path("two.txt").chmod(0o444)
    assert_refused(cli, command, "read-only")


def moves(file):
    return json.loads(Path(file).read_text())["moves"]


@pytest.mark.parametrize(
    ("options", "typed"),
    [
        ("--save g.json", "quit\n"),
        ("--save g.json", ""),
        ("--save g.json", "save\n99,99\nquit\n"),
        ("--save g.json --black random --white human", "quit\n"),
        ("", "save g.json\nquit\n"),
    ],
)
def test_an_unplayed_game_does_not_replace_a_saved_one(cli, options, typed):
    cli("play", "--white", "human", "--save", "g.json", input="3,4\nquit\n")
    assert "holds a saved game" in cli("play", *options.split(), input=typed).stdout
    assert moves("g.json") == [[3, 4]]


def test_a_played_game_is_saved(cli):
    play = ("play", "--white", "human", "--save", "g.json")
    assert "holds" not in cli(*play, input="save\nquit\n").stdout
    cli(*play, input="5,6\nquit\n")
    assert moves("g.json") == [[5, 6]]
    cli(*play, "--resume", "./g.json", input="undo\nquit\n")
    assert moves("g.json") == []


def test_a_game_replaces_only_a_game(cli):
    assert_refused(cli, "play --save two.dt", "not a saved game")
    assert "not a saved game" in cli("play", input="3,4\nsave two.dt\nquit\n").stdout
    assert Path("two.dt").read_text() == TWO_TABLES
