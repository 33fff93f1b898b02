"""Running the commands that a page of the manual shows.

A block marked `console` holds `$ ` commands, each followed by what it prints; a line of `...`
stands for any lines. A block with `title="NAME"` is saved under that name first.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from click.testing import CliRunner

from dtengine.cli.main import dtengine

ROOT = Path(__file__).parent.parent
BLOCK = re.compile(r'^```(\w*)(?: title="([^"]+)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
# A command goes on over lines that end in a backslash, and over a here-document.
COMMAND = re.compile(
    r"^\$ (.*<<'?(\w+)'?.*\n(?:.*\n)*?\2\n|(?:.*\\\n)*.*\n)((?:(?!\$ ).*\n)*)", re.MULTILINE
)
QUOTED = re.compile("'[^']*'|" + '"[^"$`]*"')
SHELL_SYNTAX = re.compile(r"[|&;<>$`*#\\]")
GIT_USER = {
    f"GIT_{role}_{field}": "reader"
    for role in ("AUTHOR", "COMMITTER")
    for field in ("NAME", "EMAIL")
}


def play(page):
    """Each of the page's commands, with what the page shows and what it really printed.

    It runs in the working directory, which a `cd` on the page changes.
    """
    for name in ("examples", "tables", "features"):
        shutil.copytree(ROOT / name, name)
    for language, title, body in BLOCK.findall(page.read_text("utf-8")):
        if title:
            Path(title).write_text(body, "utf-8")
        for command, _tag, shown in COMMAND.findall(body) if language == "console" else ():
            yield command, shown, printed_by(command)


def printed_by(command):
    """A plain `dtengine` command runs in this process, which saves most of the time."""
    is_plain = not SHELL_SYNTAX.search(QUOTED.sub("", command))
    program, *arguments = shlex.split(command) if is_plain else [""]
    if program == "cd":
        os.chdir(*arguments)
        return ""
    if program == "dtengine":
        return CliRunner().invoke(dtengine, arguments, catch_exceptions=False).output
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    return subprocess.run(
        ["bash", "-c", command],
        env=os.environ | {"PATH": path, "COLUMNS": "80"} | GIT_USER,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=300,
    ).stdout


def agrees(shown, printed):
    lines = [line.rstrip() for line in shown.strip("\n").splitlines()]
    pattern = "".join(
        r"(?:.*\n)*?" if line.strip() == "..." else re.escape(line) + "\n" for line in lines
    )
    return bool(
        re.fullmatch(
            pattern, "".join(f"{line.rstrip()}\n" for line in printed.strip("\n").splitlines())
        )
    )
