"""Whatever a solution does, the judge reports it and does not crash."""

import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from dtengine import load
from dtengine.judge import Solution, SolutionError
from dtengine.judge.adapters import open_adapter

pytestmark = pytest.mark.sampled  # each case starts a process

RIGHT = "def f(alive, count):\n    return count == 3 or alive and count == 2\n"


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("def f(grid:\n", "mine.py:1: wrong: the file does not load: SyntaxError"),
        ("def f(a, n): raise SystemExit", "exits instead of returning"),
        (
            "import os\ndef f(g: list[list[int]]): os._exit(0)",
            "ended with status 0 instead of answering",
        ),
        ("def f(a, n): return f(a, n)", "raises RecursionError"),
        ("def f(a, n): raise ValueError('\\x1b[2J')", "raises ValueError: \\x1b[2J"),
        ("def f(g: list[list[int]]): return []", "gives [], which is no grid"),
        ("def f(g: list[list[int]]): return [[2]]", "gives 2 for a cell"),
        ("def f(a, n): return n and 10**5000", "for a cell, which is no state"),
        ("def f(g: list[list[int]]): return 7", "gives 7, which is no grid"),
        ("def f(g: set): return {(9, 9)}", "far from any live cell"),
    ],
)
def test_a_fault_is_named(judged, source, said):
    result = judged("life", source)
    assert said in result.stdout
    assert result.exit_code == 1


@pytest.mark.parametrize("power", [400, 5000])
def test_a_number_beyond_floats_is_just_wrong(judged, power):
    Path("t.dt").write_text("n: 1..9\nOdd?  n % 2 = 1\n- * half = 0.5\n")
    assert "wrong: for n = " in judged("t.dt", f"def f(n): return 10**{power}").stdout


@pytest.mark.parametrize(
    "source",
    [
        "while True: pass",
        "def f(grid):\n  while True: print('again')",
        "import signal\ndef f(a, n):\n  signal.alarm(0)\n  while True: pass",
    ],
)
def test_a_loop_is_stopped(judged, source):
    result = judged("life", source, "--timeout", 0.2)
    assert "wrong: gave no answer in 0." in result.stdout
    assert result.exit_code == 1


def test_printing_is_noted_and_does_no_harm(judged):
    result = judged("life", "print('hello')\n" + RIGHT.replace("return", "print(count); return"))
    assert "note: the solution prints (`hello`)" in result.stdout
    assert result.exit_code == 0


def test_a_solution_that_remembers_is_told_so(judged):
    source = "calls = []\n" + RIGHT.replace("return", "calls.append(1); return len(calls) > 50 or")
    assert "does it remember earlier calls?" in judged("life", source).stdout


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["absent.py:f"], "cannot be read"),
        (["mine.py:ff"], "did you mean `f`?"),
        (["shop.rates.price"], "did you mean `shop.rates:price`?"),
        (["--", "./not-a-program"], "cannot be started"),
        (["--shape", "rows", "--", "cat"], "--shape is for a function"),
        (["--", sys.executable, "absent.py"], "can't open file"),
        (["--", sys.executable, r"C:\x\absent.py"], "can't open file"),
        (["--", sys.executable, "mine.py"], "which is no grid"),
        (["--", sys.executable, "-c", "import absent"], "ModuleNotFoundError"),
        (["--", "sh", "-c", "absent-program"], "status 127"),
        (["--", "echo", "hello"], "which is no grid"),
        (["cat 'open"], "open quote"),
    ],
)
@pytest.mark.usefixtures("judged")
def test_bad_usage_is_not_the_fault_of_the_code(cli, words, said):
    Path("mine.py").write_text(RIGHT)
    result = cli("judge", "life", *words)
    assert said in result.stderr
    assert result.exit_code == 2


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("print('..')", "not a grid of 1x1"),
        ("print('.' if '*' not in open(0).read() else 'hello')", "which is no grid"),
        ("print('.'); raise SystemExit(3)", "status 3"),
        ("print('.' * 9_000_000)", "past the limit"),
    ],
)
def test_a_command_must_print_a_grid_and_succeed(cli, source, said):
    result = cli("judge", "life", "--", sys.executable, "-c", source)
    assert said in result.stdout
    assert result.exit_code == 1


def test_a_hanging_command_is_ended_with_its_children(cli, tmp_path):
    beat = tmp_path / "beat"
    loop = f"(while :; do echo >> '{beat}'; sleep 0.02; done) & wait"
    assert "no answer" in cli("judge", "life", "--timeout", 0.5, "--", "sh", "-c", loop).stdout
    size = beat.stat().st_size
    time.sleep(0.2)
    assert beat.stat().st_size == size


def test_a_program_can_be_asked_again_after_it_dies_and_leaves_no_files(tmp_path):
    source = "import os\ndef f(grid):\n  return os._exit(1) if grid == [[1]] else grid"
    Path(tmp_path, "mine.py").write_text(source)
    with open_adapter(
        Solution.parse("mine.py:f", "numbers", folder=tmp_path), load("life")
    ) as program:
        with pytest.raises(SolutionError):
            program.next_grid(((1,),))
        assert program.next_grid(((0, 1),)) == ((0, 1),)
    assert [path.name for path in tmp_path.iterdir()] == ["mine.py"]


def test_ending_the_judge_ends_the_solution(tmp_path):
    pid = tmp_path / "pid"
    solution = ["sh", "-c", f"echo $$ > '{pid}.new'; mv '{pid}.new' '{pid}'; exec sleep 100"]
    command = [sys.executable, "-m", "dtengine", "judge", "life", "--timeout=100", "--", *solution]
    with subprocess.Popen(command) as judge:
        while not pid.exists() and judge.poll() is None:
            time.sleep(0.05)
        time.sleep(0.2)
        judge.terminate()
    with pytest.raises(ProcessLookupError):
        os.kill(int(pid.read_text()), 0)


def test_a_script_that_can_be_run_is_a_command(tmp_path):
    (script := tmp_path / "life.py").touch()
    assert Solution.parse(["./life.py"], folder=tmp_path).file
    script.chmod(0o755)
    assert Solution.parse(["./life.py"], folder=tmp_path).command == ("./life.py",)
    assert Solution.parse(["./life.py:step"], folder=tmp_path).function == "step"


def test_a_timeout_must_be_a_number(judged):
    assert "number of seconds" in judged("life", RIGHT, "--timeout", "nan").stderr
