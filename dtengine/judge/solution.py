"""Naming a solution, and what can be asked of one that runs."""

import math
import re
import shlex
import shutil
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Protocol

from dtengine.errors import DtengineError
from dtengine.feel import Value
from dtengine.i18n import _

Grid = tuple[tuple[int, ...], ...]  # rows of state numbers
Place = tuple[int, int]  # row and column, from 0
Values = Mapping[str, Value]

DEFAULT_TIMEOUT = 3.0  # to load, and then for each answer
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
    """The solution crashed, hung, exited, or gave something that is no answer."""


class TooSlowError(SolutionError):
    """Asking again would cost the whole time limit again."""


@dataclass(frozen=True)
class Solution:
    """A Python `file` and `function`, or else a `command`."""

    file: str = ""
    function: str = ""  # may be left out if the file defines just one
    command: tuple[str, ...] = ()
    shape: Shape | None = None  # None: the function's signature tells, or else a trial does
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
        """`FILE.py:FUNCTION`, or a command: as one line, quoted as in a shell, or as its words."""
        if math.isnan(seconds):  # which lies outside no range
            raise DtengineError(_("the timeout must be a number of seconds, up to 3600"))
        if not isinstance(text, str) and len(text) == 1 and not (folder / text[0]).is_file():
            text = text[0]
        line = text if isinstance(text, str) else shlex.join(text)
        named = _FUNCTION.fullmatch(line)
        is_script = line.startswith("./") and shutil.which(folder.absolute() / line)
        if named and not is_script and (" " not in line or (folder / named[1]).is_file()):
            return cls(
                named[1], named[2] or "", (), Shape(shape) if shape else None, seconds, folder
            )
        if shape:
            raise DtengineError(_("--shape is for a Python function, named as FILE.py:FUNCTION"))
        return cls(command=_words(line), seconds=seconds, folder=folder)

    def __str__(self) -> str:
        return shlex.join(self.command) or f"{self.file}:{self.function}".rstrip(":")


class Adapter(Protocol):
    """A solution that runs. Whatever it does wrong is a SolutionError."""

    def next_grid(self, grid: Grid) -> Grid:
        """One generation on, in a grid of the same size."""

    def decisions(self, inputs: Sequence[Values]) -> Iterator[Values]:
        """The outputs for each input in turn, under the table's names."""

    def call_text(self, asked: Grid | Values, place: Place | None = None) -> str:
        """How it is asked (about the cell at `place`), so that its author can ask again."""

    def notes(self) -> list[str]:
        """What its author should know, though it is no fault."""

    def stop(self) -> None:
        """Ends its processes. The next question starts it afresh."""


def _words(line: str) -> tuple[str, ...]:
    try:
        words = tuple(shlex.split(line))
    except ValueError:
        raise DtengineError(_("the command `{command}` has an open quote", command=line)) from None
    if not words:
        raise DtengineError(_("name a solution: FILE.py:FUNCTION, or `--` and a command"))
    return words
