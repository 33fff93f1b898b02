"""What a solution is, and the interface through which we call it."""

import math
import os
import re
import shutil
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Any

from dtengine.errors import DtengineError
from dtengine.feel import Value
from dtengine.i18n import N_, _
from dtengine.judge import shell
from dtengine.model import GridSpec, Table
from dtengine.position import Position

Grid = tuple[tuple[int, ...], ...]  # rows of state numbers
Place = tuple[int, int]  # row and column, from 0
Values = Mapping[str, Value]

DEFAULT_TIMEOUT = 3.0  # seconds to load the solution, and then for each answer
DEFAULT_BUDGET = 30.0  # seconds for all the inputs of a plain table
SUFFIXES = (".py", ".js", ".mjs", ".cjs", ".rb", ".php")
_FILE = re.compile(rf"(.+?(?:{'|'.join(map(re.escape, SUFFIXES))}))(?:::?(.*))?", re.IGNORECASE)
_MODULE = re.compile(r"(\w\w+(?:\.\w+)*|\w(?:\.\w+)+)::?(\w.*)")


class Shape(StrEnum):
    """How a function takes its input. The last two are for plain tables."""

    NUMBERS = "numbers"
    BOOLEANS = "booleans"
    ROWS = "rows"
    SYMBOLS = "symbols"
    TEXT = "text"
    SET = "set"
    PAIRS = "pairs"
    KEYS = "keys"
    POINTS = "points"
    ARRAY = "array"
    CELL = "cell"
    KEYWORDS = "keywords"
    DICT = "dict"


class SolutionError(DtengineError):
    """The solution crashed, hung, exited, or returned something that is not an answer."""


class TooSlowError(SolutionError):
    """The solution timed out. Callers do not retry it, because that would be as slow."""


class MismatchError(SolutionError):
    """A type error, or an answer of an unknown form. If every call ends so, we call it wrongly."""


class CannotCallError(DtengineError):
    """We cannot call the solution, or are unsure how. That says nothing against its code."""


@dataclass(frozen=True)
class Solution:
    """A `function` in a `file` or in a Python `module`, or else a `command`."""

    file: str = ""
    function: str = ""  # may be left out if the file defines just one
    command: tuple[str, ...] = ()
    shape: Shape | None = None  # None: find it from the signature, or by trying each shape
    seconds: float = DEFAULT_TIMEOUT
    folder: Path = Path()  # where it runs, and where `file` is looked for
    module: str = ""

    @classmethod
    def parse(
        cls,
        text: str | Sequence[str],
        shape: str | None = None,
        seconds: float = DEFAULT_TIMEOUT,
        folder: Path = Path(),
    ) -> "Solution":
        """Reads `FILE:NAME`, `package.module:NAME`, or a command as a shell line or its words."""
        if math.isnan(seconds):  # NaN passes every range check
            raise DtengineError(_("the timeout must be a number of seconds, up to 3600"))
        if not isinstance(text, str) and len(text) == 1 and not (folder / text[0]).is_file():
            text = text[0]
        line = text if isinstance(text, str) else shell.join(text)
        function = partial(
            cls, shape=Shape(shape) if shape else None, seconds=seconds, folder=folder
        )
        found = _FILE.fullmatch(text[0] if len(text) == 1 else line)
        if found and not _is_script(found[0], folder) and _is_file_name(found[1], folder):
            return function(file=found[1], function=_name(found[2] or ""))
        if found := _MODULE.fullmatch(line):
            if "." in found[1] and _exists(folder / found[1]):
                raise _unknown_language(found[1])
            return function(module=found[1], function=_name(found[2]))
        if Path(line).suffix and _exists(folder / line) and not os.access(folder / line, os.X_OK):
            raise _unknown_language(line)
        if shape:
            raise DtengineError(_("--shape is for a function, named as FILE:FUNCTION"))
        words = _words(text) if isinstance(text, str) else tuple(text)
        if not words:
            raise DtengineError(_("name a solution: FILE:FUNCTION, or `--` and a command"))
        return cls(command=words, seconds=seconds, folder=folder)

    def __str__(self) -> str:
        return shell.join(self.command) or f"{self.file or self.module}:{self.function}".rstrip(":")

    def search_path(self) -> list[Path]:
        """Where Python looks for modules. A pytest run may have added to our own path."""
        above = [each for each in (self.folder / self.file).parents if each.name == "src"]
        return [self.folder, self.folder / "src", *above, *map(Path, sys.path)]

    def sources(self) -> list[Path]:
        """The files that are known to hold its code."""
        stems = [root.joinpath(*self.module.split(".")) for root in self.search_path()]
        modules = (path for stem in stems for path in (stem / "__init__.py", Path(f"{stem}.py")))
        named = (self.folder / word for word in (self.file, *self.command))
        found = [*filter(_exists, modules if self.module else named)]
        return found[:1] if self.module else found


class Adapter:
    """Calls a solution. It can be called again after a SolutionError, and after `stop`."""

    def __init__(self, table: Table, position: Position) -> None:
        self.table, self.position = table, position
        self.notes: list[str] = []  # for the solution's author; they are not faults
        self.is_per_cell = False  # whether it sees only one cell's state and counts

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

    def as_returned(self, grid: Grid, place: Place) -> Any:
        """What the call for this place returns, if its answer is this grid; None if unknown."""
        return [*map(list, grid)]

    def stop(self) -> str:
        """Stops the solution's process, and returns what it printed besides its answers."""
        return ""


def _is_script(line: str, folder: Path) -> bool:
    """A file that can be run is a command. A Python file is one only if it is written `./a.py`."""
    if os.name == "nt":  # it starts no script as a program, although `which` may find one
        return False
    if line.lower().endswith(".py") and not line.startswith("./"):
        return False
    return bool(shutil.which(folder.absolute() / line if "/" in line else line))


def _is_file_name(text: str, folder: Path) -> bool:
    return " " not in text or _exists(folder / text)


def _exists(path: Path) -> bool:
    return os.path.isfile(path)


def _unknown_language(file: str) -> DtengineError:
    message = N_("a function must be in a {suffixes} file; for others, give a command after `--`")
    return DtengineError(_(message, suffixes=", ".join(SUFFIXES)), Position(file))


def _name(text: str) -> str:
    """People write a method as they call it: `Year(year).is_leap()`, or `Year.new(year).leap?`."""
    return re.sub(r"^new |\(.*?\)", "", re.sub(r"\.new\b(\(.*?\))?\.", "#", text))


def _words(line: str) -> tuple[str, ...]:
    try:
        return tuple(shell.split(line))
    except ValueError:
        raise DtengineError(_("the command `{command}` has an open quote", command=line)) from None
