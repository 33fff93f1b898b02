import json
import os
import pty
import signal
import subprocess
import sys

import pytest
from PIL import Image

from dtengine.grid.render import INK, PAPER
from dtengine.grid.render.colours import BIRTH, DEATH

ANSWER = "Generation 2:\n4 8\n........\n...**...\n...**...\n........\n"


def test_the_dojos_third_table_gives_the_katas_answer(cli, shared, root):
    result = cli("run", f"{shared}/sources/dojo28.txt::3", root / "examples/kata-grid.txt")
    assert (result.exit_code, result.stdout, result.stderr) == (0, ANSWER, "")


def test_the_table_alone_drives_the_grid(cli):
    assert cli("run", "dojo28::2", "--otherwise", "unchanged", input="*").stdout == "*\n"
    assert cli("run", "dojo28::3", "-", input="*").stdout == ".\n"


def test_a_table_with_gaps_is_refused_with_its_findings(cli):
    result = cli("run", "dojo28::1", "glider")
    assert (result.exit_code, result.stdout, result.stderr.count("[gap]")) == (1, "", 3)


@pytest.mark.parametrize(
    ("given", "answer"),
    [
        ("OOO", ".O.\n"),
        ("!a\n.O\nOO", "OO\nOO\n"),
        ("x = 3, y = 1\n3o!", "#CXRLE Pos=-1,0 Gen=1\nx = 3, y = 1, rule = B3/S23\nbo!\n"),
    ],
)
def test_the_answer_has_the_form_of_the_question(cli, given, answer):
    assert cli("run", "life", input=given).stdout == answer


@pytest.mark.parametrize("empty", ["Generation 0:\n", None])
def test_single_steps_through_a_pipe_toss_the_coins_of_one_run(cli, tmp_path, empty):
    cli("run", "two-strains", "--random", 0.7, "-n", 0, "-o", tmp_path / "a.rle")
    soup = cli("run", "two-strains", "--random", 0.7, "-n", 0).stdout
    text = start = empty + soup if empty else (tmp_path / "a.rle").read_text()
    for _step in range(3):
        text = cli("run", "two-strains", input=text).stdout
    assert text == cli("run", "two-strains", "-n", 3, input=start).stdout


def test_json_gives_the_origin_of_a_grid_that_grew(cli):
    result = cli(
        "run", "life", "--edges", "grow", "--format", "json", "--marks", "--why", "0,2", input="***"
    )
    assert json.loads(result.stdout) == {
        "generation": 1,
        "population": 3,
        "rows": [".*.", ".*.", ".*."],
        "origin": [0, 1],
        "births": [[0, 2], [2, 2]],
        "deaths": [[1, 1], [1, 3]],
        "changes": [],
        "why": {"inputs": {"cell": 0, "neighbours": 3}, "state": 1, "rules": [5], "lines": [15]},
    }


def test_marks_need_no_colour(cli):
    lines = cli("run", "immigration", "--marks", input="...\nBWW\n...").stdout.splitlines()
    assert lines[:3] == [" .+W .", "-B W-W", " .+W ."]


def test_why_agrees_with_the_run_for_every_cell(cli):
    options = ["two-strains", "--random", 0.8, "--size", "4x5", "--edges", "wrap", "-n", 2]
    for row in range(4):
        for column in range(5):
            asked = ["--why", f"{row + 1},{column + 1}", "--format", "json"]
            data = json.loads(cli("run", *options, *asked).stdout)
            assert ".RG"[data["why"]["state"]] == data["rows"][row][column]


def test_an_rle_files_bounds_and_rule_are_heeded(cli):
    torus = "x = 3, y = 3, rule = 23/3:T8,8\nbo$2bo$3o!"
    first, last = (cli("run", "life", "-n", n, "--format", "json", input=torus) for n in (0, 32))
    assert json.loads(first.stdout)["rows"] == json.loads(last.stdout)["rows"]
    assert not last.stderr
    assert "for the rule `23/3`" in cli("run", "highlife", input=torus).stderr


def test_pictures(cli, tmp_path):
    cli("run", "life", "blinker", "--marks", "-o", tmp_path / "a.png")
    with Image.open(tmp_path / "a.png") as image:
        seen = [
            image.convert("RGB").getpixel((24 * x + 3, 24 * y + 3))
            for x, y in [(0, 0), (2, 2), (2, 1), (1, 2)]
        ]
    assert seen == [PAPER, INK, BIRTH, DEATH]
    cli("run", "life", "glider", "-n", 30, "--edges", "grow", "-o", tmp_path / "a.GIF")
    with Image.open(tmp_path / "a.GIF") as gif:
        assert gif.n_frames == 31


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("life glidr", "did you mean `glider`"),
        ("life " + "a" * 300, "no such file"),
        ("life pulsar --size 5x5", "does not fit"),
        ("life glider --size 5", "ROWSxCOLS"),
        ("life glider --why 9,1", "no cell 9,1"),
        ("life glider --why 1,1 -n 0", "takes none"),
        ("life glider --random 0.5", "not both"),
        ("life --random nan", "from 0 to 1"),
        ("life --random 0.5 --size 99999x99999", "past the limit"),
        ("life two-strains", "uses state 2"),
        ("B0/S glider --edges grow", "cannot grow"),
        ("life glider -o a.jpg", "suffix"),
        ("life glider -n 99999 -o a.gif", "frames"),
        ("life --random 1 --size 0x0 -o a.png", "at least one row"),
        ("- -", "both come from stdin"),
    ],
)
def test_bad_usage_names_its_cause_and_writes_nothing(cli, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    result = cli("run", *arguments.split())
    assert (result.exit_code, result.stdout, list(tmp_path.iterdir())) == (2, "", [])
    assert cause in result.stderr


def test_a_long_job_without_numba_hints_once(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "numba", None)
    assert not cli("run", "life", "glider").stderr
    result = cli("run", "life", "--random", 0.5, "--size", "1x60000", "-n", 1000)
    assert result.stderr.count("dtengine[fast]") == 1


def test_an_animation_with_no_terminal_prints_each_generation(cli):
    lines = cli("run", "life", "--animate", input="***").stdout.splitlines()
    assert lines == ["Generation 0, population 3", "***", "Generation 1, population 1", ".*."]


def test_ctrl_c_gives_the_terminal_back():
    ours, theirs = pty.openpty()
    arguments = "run two-strains --random 0.3 --size 24x40 --edges wrap -n 9999 --animate"
    command = [sys.executable, "-m", "dtengine", *arguments.split()]
    with subprocess.Popen(command, stdout=theirs, stderr=theirs) as child:
        os.close(theirs)
        shown = b""
        while b"Generation 2" not in shown:
            shown += os.read(ours, 65536)
        child.send_signal(signal.SIGINT)
        while not shown.endswith(b"\x1b[?25h\x1b[?1049l"):
            shown += os.read(ours, 65536)
    os.close(ours)
    assert child.returncode == 130
    assert b"Traceback" not in shown


@pytest.mark.parametrize(
    "text",
    [
        "#r {}\nx = 3, y = 1\n3o!",
        "#R {}\n3o!",
        "#R -1 -1\n#C Rule: {}\nx = 3, y = 1\n3o!",
        "#r 2/2\nx = 3, y = 1, rule = {}\n3o!",
        "!Name: row\n!Rule: Some Life ({}).\nOOO",
        "! rule = {}\nOOO",
    ],
)
def test_a_rule_is_noticed_wherever_a_file_states_it(cli, text):
    assert "for the rule `23/36`" in cli("run", "life", input=text.format("23/36")).stderr
    result = cli("run", "life", input=text.format("23/3"))
    assert (result.exit_code, result.stderr) == (0, "")


@pytest.mark.parametrize("rule", ["B3/S23:T5,5", "B2/S34H", "B3/S23:K4,4"])
def test_a_rule_line_means_what_the_header_does(cli, rule):
    line = cli("run", "life", input=f"#r {rule}\nx = 3, y = 1\n3o!")
    header = cli("run", "life", input=f"x = 3, y = 1, rule = {rule}\n3o!")
    assert (line.exit_code, line.output) == (header.exit_code, header.output)


@pytest.mark.parametrize(
    "command",
    [
        "run life --size 3x0 --random 0.5",
        "run life --size 0x0 --random 0.5",
        "run life glider --size -3x3",
        "classify life glider --size 0x3",
        "evolve life --box 0x3",
        "survey --sample 0",
        "play --size 0x9",
        "play --limit 0",
    ],
)
def test_a_size_or_a_count_below_one_is_bad_usage(cli, command):
    result = cli(*command.split())
    assert (result.exit_code, result.stdout) == (2, "")
