"""Runs the group's commands, `build` and `tests`, and finds the first failure in their output."""

import os
import re
import sys
import sysconfig
import time
from contextlib import suppress
from pathlib import Path
from threading import Event

from dtengine.dojo.problem import Problem
from dtengine.errors import DtengineError
from dtengine.files import read_text
from dtengine.i18n import _
from dtengine.judge import shell
from dtengine.judge.adapters.process import PipeReader, Process
from dtengine.position import NOWHERE, Position
from dtengine.text import excerpt

_NO_TESTS = re.compile(
    r"^\W*tests 0$|\[no test|no tests to run|^0 (runs|examples)|^Ran 0 ", re.MULTILINE
)
_MOST_LINES = 6
_COLOURS = re.compile(r"\x1b\[[\d;]*m")
_PLACE = re.compile(r"""([^\s"'():\[]+\.\w+)(?::|"?, line | on line )(\d+)""")
_COMPILE_ERROR = re.compile(
    r":\d+: (fatal )?error:|^\S+\.go:\d+:\d+: |undefined reference|\[build failed\]"
    r"|SyntaxError|IndentationError|Parse error|syntax error",
    re.MULTILINE,
)
_CAUSE = re.compile(
    r"(?i)^E  |error|exception|expected|actual|assert|\bgot\b|panic|fault|^[-+] |!=="
)
_NOISE = re.compile(
    r"^(FAILED|ERROR|Finished in|E +Use -v|at |#|\d+ (runs|errors?)|[_=!]{3})"
    r"|^(\d+\) \w+:|\w+: '?\w+'?,?)$"
)


def run(
    command: str, folder: Path, seconds: float, cancelled: Event, is_build: bool
) -> Problem | None:
    """None if the command succeeds."""
    # `pytest` comes with dtengine. Bytecode would hide an edit that is made within one second.
    ours = [str(Path(sys.executable).parent), sysconfig.get_path("scripts")]
    path = os.pathsep.join([*ours, os.environ.get("PATH", "")])
    changes = {"PATH": path, "PYTHONDONTWRITEBYTECODE": "1", "NO_COLOR": "1"}
    process = Process(shell.script_command(command), folder, changes)
    deadline = time.monotonic() + seconds
    try:
        stdout = PipeReader(process.stdout)
        process.send(b"", close=True)
        while not (has_ended := process.ends_within(0.2)):
            if cancelled.is_set() or time.monotonic() > deadline:
                break
    finally:
        status = process.stop()
    if not has_ended:
        message = _(
            "`{command}` did not end in {seconds} s; is there a loop that never ends?",
            command=excerpt(command),
            seconds=f"{seconds:g}",
        )
        return Problem(message)
    output = _COLOURS.sub("", f"{stdout.text()}\n{process.stderr.text()}")
    if (
        not status
        and not is_build
        and _NO_TESTS.search(output)
        and not re.search("(?m)^ok ", output)
    ):
        return Problem(_("`{command}` ran no test", command=excerpt(command)))
    return _first_failure(command, status, output, folder, is_build) if status else None


def _first_failure(command: str, status: int, output: str, folder: Path, is_build: bool) -> Problem:
    lines = [
        line.strip().replace(f"{folder.resolve()}{os.sep}", "") for line in output.splitlines()
    ]
    lines = [line for line in lines if line]
    if status in shell.NOT_FOUND:
        message = _("`{command}` needs a program that is not installed", command=excerpt(command))
        return Problem(message, details=tuple(lines[-1:]))
    errors = [line for line in lines if _COMPILE_ERROR.search(line)]
    # A compiler names the place in its error's line, or just above it.
    above = lines[: lines.index(errors[0]) + 1] if errors else []
    where = _place([*reversed(above), *lines], folder)
    causes = errors[:1] or [
        each for each in lines if _CAUSE.search(each) and not _NOISE.search(each)
    ]
    source = _source_line(where)
    shown = dict.fromkeys([*source, *(causes or lines[-_MOST_LINES:])])
    message = _("the code does not compile") if errors or is_build else _("a test of yours fails")
    return Problem(message, where, tuple(excerpt(line, 150) for line in shown)[:_MOST_LINES])


def _place(lines: list[str], folder: Path) -> Position:
    """The first line that is named in one of the group's own files."""
    for line in lines:
        for name, number in _PLACE.findall(line):
            if not Path(name).is_absolute() and os.path.isfile(folder / name):
                return Position(str(folder / name), int(number))
    return NOWHERE


def _source_line(where: Position) -> list[str]:
    with suppress(DtengineError):
        if where.line:
            return [
                each.strip()
                for each in read_text(where.file).split("\n")[where.line - 1 : where.line]
            ]
    return []
