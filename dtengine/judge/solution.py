"""What a solution is, and the interface through which we call it."""

import math
import re
import shlex
import shutil
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any

from dtengine.errors import DtengineError
from dtengine.feel import Value
from dtengine.i18n import _
from dtengine.model import GridSpec, Table
from dtengine.position import Position

Grid = tuple[tuple[int, ...], ...]  # rows of state numbers
Place = tuple[int, int]  # row and column, from 0
Values = Mapping[str, Value]

DEFAULT_TIMEOUT = 3.0  # seconds to load the solution, and then for each answer
_FUNCTION = re.compile(r"(.+\.py)(?:::?([\w.]*))?", re.IGNORECASE)


class Shape(StrEnum):
    """How a Python function takes its input. The last two are for plain tables."""

    NUMBERS = "numbers"
    BOOLEANS = "booleans"
    ROWS = "rows"
    SYMBOLS = "symbols"
    TEXT = "text"
    SET = "set"
    ARRAY = "array"
    CELL = "cell"
    KEYWORDS = "keywords"
    DICT = "dict"


class SolutionError(DtengineError):
    """The solution crashed, hung, exited, or returned something that is not an answer."""


class TooSlowError(SolutionError):
    """The solution timed out. Callers do not retry it, because that would be as slow."""


@dataclass(frozen=True)
class Solution:
    """A Python `file` and `function`, or else a `command`."""

    file: str = ""
    function: str = ""  # may be left out if the file defines just one
    command: tuple[str, ...] = ()
    shape: Shape | None = None  # None: find it from the signature, or by trying each shape
    seconds: float = DEFAULT_TIMEOUT
    folder: Path = Path()  # where it runs, and where `file` is looked for

    @classmethod
    def parse(
        cls,
        text: str | Sequence[str],
        shape: str | None = None,
        seconds: float = DEFAULT_TIMEOUT,
        folder: Path = Path(),
    ) -> "Solution":
        """Reads `FILE.py:FUNCTION` or a command. A command is a shell line, or a list of words."""
        if math.isnan(seconds):  # NaN passes every range check
            raise DtengineError(_("the timeout must be a number of seconds, up to 3600"))
        if not isinstance(text, str) and len(text) == 1 and not (folder / text[0]).is_file():
            text = text[0]
        line = text if isinstance(text, str) else shlex.join(text)
        found = _FUNCTION.fullmatch(line)
        is_script = line.startswith("./") and shutil.which(folder.absolute() / line)
        if found and not is_script and (" " not in line or (folder / found[1]).is_file()):
            file, function = found.groups("")
            return cls(file, function, (), Shape(shape) if shape else None, seconds, folder)
        if shape:
            raise DtengineError(_("--shape is for a Python function, named as FILE.py:FUNCTION"))
        return cls(command=_words(line), seconds=seconds, folder=folder)

    def __str__(self) -> str:
        return shlex.join(self.command) or f"{self.file}:{self.function}".rstrip(":")


class Adapter:
    """Calls a solution. It can be called again after a SolutionError, and after `stop`."""

    def __init__(self, table: Table, position: Position) -> None:
        self.table, self.position = table, position
        self.notes: list[str] = []  # for the solution's author; they are not faults

    @property
    def spec(self) -> GridSpec:
        assert self.table.grid
        return self.table.grid

    def next_grid(self, grid: Grid) -> Grid:
        raise DtengineError(_("this is not a grid table"), self.table.position)

    def decisions(self, inputs: Sequence[Values]) -> Iterator[Values]:
        raise DtengineError(_("a solution for a grid table is asked about grids"))

    def call_text(self, given: Any, place: Place | None = None) -> str:
        """Code that repeats the call with these inputs, this grid, or the cell at `place`."""
        raise NotImplementedError

    def stop(self) -> str:
        """Stops the solution's process, and returns what it printed besides its answers."""
        return ""


def _words(line: str) -> tuple[str, ...]:
    try:
        words = tuple(shlex.split(line))
    except ValueError:
        raise DtengineError(_("the command `{command}` has an open quote", command=line)) from None
    if not words:
        raise DtengineError(_("name a solution: FILE.py:FUNCTION, or `--` and a command"))
    return words
