"""Command lines, which Windows writes in its own way. `system` is a value of `os.name`."""

import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Sequence

NOT_FOUND = (127, 9009)  # the statuses for a program that is not installed, on POSIX and Windows
_COMMENT = re.compile(r"@?rem\b|::|#", re.IGNORECASE)


def split(line: str, system: str = os.name) -> list[str]:
    """On Windows, a backslash is part of a path. An open quote is a ValueError."""
    words = shlex.shlex(line, posix=True)
    words.whitespace_split, words.commenters = True, ""
    words.escape = "" if system == "nt" else "\\"
    return [*words]


def join(words: Sequence[str], system: str = os.name) -> str:
    return subprocess.list2cmdline(words) if system == "nt" else shlex.join(words)


def piped(lines: Sequence[str], command: Sequence[str], system: str = os.name) -> str:
    """What a user types to give these lines to the command. On Windows, it is for PowerShell."""
    program = join(command, system)
    if system != "nt":
        return f"printf '%s\\n' {shlex.join(lines)} | {program}"
    texts = ", ".join("'{}'".format(line.replace("'", "''")) for line in lines)
    return f"{texts} | & {program}"


def script_command(script: str, system: str = os.name) -> str | list[str]:
    """For `Popen`: runs the lines of a script until one fails. With bash, also inside a pipe."""
    if system != "nt":
        shell = ["bash", "-o", "pipefail"] if shutil.which("bash") else ["sh"]
        return [*shell, "-ec", script]
    # cmd runs only the first line of its argument, and a comment would hide the rest of that.
    lines = [each for each in map(str.strip, script.split("\n")) if each]
    steps = [line for line in lines if not _COMMENT.match(line)]
    line = " && ".join(f"({step})" if len(steps) > 1 else step for step in steps)
    return f'cmd /d /s /c "{line}"'  # a text, since cmd does not read quotes as programs do
