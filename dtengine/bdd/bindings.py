"""Which code stands for which table, as the flags and the settings say it."""

import os
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from dtengine import gate
from dtengine.errors import DtengineError, located
from dtengine.i18n import _
from dtengine.judge import DEFAULT_TIMEOUT, Solution
from dtengine.position import NOWHERE, Position
from dtengine.text import normalize


@dataclass(frozen=True)
class Binding:
    table: str  # a name, or a file from the solution's folder; empty for all the other tables
    solution: Solution
    position: Position = NOWHERE  # in the settings

    @property
    def key(self) -> str:
        return f"{self.position} {self.table}"


def flag_bindings(
    flags: Sequence[str],
    shape: str | None = None,
    seconds: float = DEFAULT_TIMEOUT,
    folder: Path = Path(),
) -> tuple[Binding, ...]:
    """Each flag is `TABLE=S`, or a plain `S`."""
    found: dict[str, Binding] = {}
    for table, text in map(_split, flags):
        if normalize(table) in found and table:
            raise DtengineError(_("`{table}` has two solutions; give it one", table=table))
        if normalize(table) in found:
            raise DtengineError(_("there are two solutions; give each its table, as `TABLE=S`"))
        found[normalize(table)] = Binding(table, Solution.parse(text, shape, seconds, folder))
    return tuple(found.values())


def _split(flag: str) -> tuple[str, str]:
    """A file's name may hold `=`, and so may a command, as in `node fee.js --mode=fast`."""
    table, equals, text = (part.strip() for part in flag.partition("="))
    files = (flag.partition(":")[0], flag.partition(" ")[0])
    if not (equals and table) or any("=" in name and _is_file(name) for name in files):
        return "", flag
    # The name of a table may start like a command too, as `time limit` does.
    is_name = " -" not in table and (":" in text or _starts_program(text) or _is_file(text))
    if " " in table and _starts_program(table) and not is_name:
        return "", flag
    return table.strip("\"'"), text


def _is_file(name: str) -> bool:
    return os.path.isfile(name)


def _starts_program(text: str) -> bool:
    return shutil.which(text.partition(" ")[0]) is not None


def settings_bindings(settings: gate.Settings, seconds: float = DEFAULT_TIMEOUT) -> list[Binding]:
    bindings, folder = [], Path(settings.source.file).parent
    for table, text in settings.solutions.items():
        with located(position := settings.place("solutions", table), DtengineError):
            solution = Solution.parse(text, None, seconds, folder)
        bindings.append(Binding(table, solution, position))
    return bindings
