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

ROOT = Path(__file__).parent.parent
BLOCK = re.compile(r'^```(\w*)(?: title="([^"]+)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
# A command goes on over lines that end in a backslash, and over a here-document.
COMMAND = re.compile(
    r"^\$ (.*<<'?(\w+)'?.*\n(?:.*\n)*?\2\n|(?:.*\\\n)*.*\n)((?:(?!\$ ).*\n)*)", re.MULTILINE
)
END = "@@ end of command @@\n"
GIT_USER = {
    f"GIT_{role}_{field}": "reader"
    for role in ("AUTHOR", "COMMITTER")
    for field in ("NAME", "EMAIL")
}


def play(page, folder):
    """Each of the page's commands, with what the page shows and what it really printed."""
    for name in ("examples", "tables", "features"):
        shutil.copytree(ROOT / name, folder / name)
    script, shown = [], []
    for language, title, body in BLOCK.findall(page.read_text()):
        if title:
            script.append(f"printf %s {shlex.quote(body)} > {shlex.quote(title)}")
        for command, _tag, output in COMMAND.findall(body) if language == "console" else ():
            script.append(f"{command}status=$?; printf %s '{END}'; (exit $status)")
            shown.append((command, output))
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    run = subprocess.run(
        ["bash", "-c", "\n".join(script)],
        cwd=folder,
        env=os.environ | {"PATH": path, "LANGUAGE": "en", "COLUMNS": "80"} | GIT_USER,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=300,
    )
    printed = run.stdout.split(END)[:-1]
    return [(command, output, real) for (command, output), real in zip(shown, printed, strict=True)]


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
