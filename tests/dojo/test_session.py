import os
import pty
import re
import select
import signal
import subprocess
import sys
import termios
import time
from contextlib import contextmanager

import pytest
from rich.console import Console

from dtengine.dojo import Turns, load_pack
from dtengine.dojo.folder import open_folder
from dtengine.dojo.grade_text import Help
from dtengine.dojo.grading import Grade, Grader
from dtengine.dojo.log import Log
from dtengine.dojo.problem import Problem
from dtengine.dojo.screen import screen
from tests.dojo.group import Group


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


def test_the_co_pilot_takes_over_and_a_pause_stops_the_clock():
    turns = Turns(["A", "B", "C", "D"], 300, clock := Clock())
    clock.now = 100
    turns.pause_or_resume()
    clock.now = 1000
    assert (turns.left, turns.is_over) == (200, False)
    turns.pause_or_resume()
    clock.now = 1200
    assert turns.is_over
    turns.rotate()
    turns.rotate()
    assert (turns.left, turns.roles) == (300, ["C", "D", "A"])
    assert not Turns([], 0).is_over


def test_the_log_sums_up_keeps_notes_and_escapes_what_was_typed(tmp_path):
    path, pack = tmp_path / "log.md", load_pack("leap")
    path.write_text("last week\n")
    log = Log(path, pack, clock := Clock())
    for _save in range(3):
        log.grade(Grade(pack, 1, Problem("<img src=x> *"), True))
        log.save()
    log.help(Help.HINT)
    log.write()
    path.write_text(path.read_text() + "our note\n")
    clock.now = 240
    log.grade(Grade(pack, 4, None, True))
    log.write()
    text = path.read_text()
    assert re.fullmatch(r"(?s)last week\n.*GREEN.*next time\?\nour note\n", text)
    assert "| Name the questions | 4 | 3 | 1 | 0 |" in text
    assert text.count(r"\<img src=x\> \*") == 1


@pytest.mark.parametrize("size", [(80, 24), (200, 60), (40, 12), (3, 2)])
def test_the_screen_fits_any_terminal_and_shows_control_codes_as_text(size):
    problem = Problem("[red]\x1b[2J " + "宽" * 300, details=("x",) * 50)
    grade, turns = Grade(load_pack("life"), 2, problem, True), Turns(["\x07" * 99], 60)
    lines = screen(Console(width=size[0], height=size[1]), grade, turns, Help.NONE).split(
        allow_blank=True
    )
    assert len(lines) == size[1]
    assert all(line.cell_len <= size[0] and line.plain.isprintable() for line in lines)


def test_results_from_an_earlier_save_are_never_green(tmp_path):
    group = Group(tmp_path, "leap")
    group.copy_references()
    passed = {("rules", "scenarios"): None, ("code", "code"): None, ("code", "tests"): None}
    grade = Grader(open_folder(tmp_path)).grade(passed, is_final=False)
    assert not grade.is_green
    assert grade.checks == {"table": True, "scenarios": None, "tests": None, "code": None}


@contextmanager
def terminal(*arguments):
    """Gives a function that types some keys, and then waits for some text to be drawn."""
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    command = [sys.executable, "-m", "dtengine", "dojo", *map(str, arguments)]
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "80", "LINES": "24", "LC_ALL": "C"}
    child = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment)

    def see(text, keys=""):
        os.write(ours, keys.encode())
        drawn, deadline = b"", time.monotonic() + 90
        while text.encode() not in drawn:
            assert select.select([ours], [], [], max(deadline - time.monotonic(), 0))[0], drawn[
                -3000:
            ]
            assert time.monotonic() < deadline, drawn[-3000:]
            drawn += os.read(ours, 2**16)

    try:
        yield see
        see("dojo-log.md", "q")
        assert child.wait(30) == 0
        assert termios.tcgetattr(theirs)[3] & termios.ECHO
    finally:
        child.kill()
        child.wait()
        os.close(ours)
        os.close(theirs)


def test_a_session_on_a_terminal(tmp_path):
    group = Group(tmp_path, "leap")
    with terminal(tmp_path, "--people", "A, B,C") as see:
        see("have different results")
        see("Hint: ", "h")
        see("Divisible by 400?", "h")
        see("pilot: B   co-pilot: C   next: A", "n")
        group.copy_references()
        see("a test of yours fails")
        (tmp_path / "leap.py").write_text("def is_leap(year): return year % 4 == 0")
        see("T E S T S   P A S S")
        see("assert is_leap(100) == False", "h")
        group.edit("leap.dt", r"^0 - - .*", "0 -")
        see("leap.dt:")
        group.edit("dojo.yaml", "60", "0.1")
        (tmp_path / "leap.py").write_text("while True: pass")
        group.copy_references()
        while "did not end" not in (tmp_path / "dojo-log.md").read_text():
            see("did not end")  # the log is written when the whole grade is known
        group.edit("dojo.yaml", "0.1", "60")
        group.write_code()
        see("G R E E N")
    log = (tmp_path / "dojo-log.md").read_text()
    assert re.search(r"(?s)turn 1: A \+ B.*the hint.*turn 2: B \+ C.*\*\*GREEN\*\*", log)
    assert re.search("Tests: 🔴+🟢+🔴+🟢+\n\nFrom red to green 2 times", log)


def test_the_bell_ends_a_turn(tmp_path):
    Group(tmp_path, "life").edit("dojo.yaml", "^tests.*\n", "")
    with terminal(tmp_path, "--minutes", 0.01, "--people", 3) as see:
        see("\a")
        see("SWAP!")


def test_ctrl_c_does_not_wait_for_a_test_that_hangs(tmp_path):
    Group(tmp_path, "life").edit("dojo.yaml", "^tests.*", "tests: touch started; sleep 600")
    with subprocess.Popen([sys.executable, "-m", "dtengine", "dojo", tmp_path, "--once"]) as dojo:
        while not (tmp_path / "started").exists() and dojo.poll() is None:
            time.sleep(0.05)
        dojo.send_signal(signal.SIGINT)
        try:
            assert dojo.wait(60) == 130
        finally:
            dojo.terminate()
