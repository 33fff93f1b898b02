"""Rows of text cells, as CSV, xlsx and Markdown all hold them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import NamedTuple

from dtengine import limits
from dtengine.errors import DtengineError
from dtengine.model import Guess
from dtengine.position import Position

_ENOUGH_FOR_DETECTION = 1000


class Row(NamedTuple):
    number: int  # as a spreadsheet counts
    line: int  # in the file; a CSV cell can span lines
    cells: list[str]

    def at(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def left(self) -> int:
        """The column of its first filled cell."""
        return next(at for at, text in enumerate(self.cells) if text)

    @property
    def texts(self) -> list[str]:
        """The distinct filled cells, so that a merged title counts once."""
        return [text for text in dict.fromkeys(self.cells) if text]


@dataclass
class Sheet:
    file: str
    title: str = ""  # names its table, where the file has several
    tab: str = ""  # stands before a cell's address, where a workbook has several sheets
    decimal_commas: bool = False
    separator: str = ""  # in CSV
    part: str = ""  # in a workbook, the name of its XML
    is_nearly_whole: bool = False  # its error is only that a few formulas have no result
    rows: list[Row] = field(default_factory=list)  # none is empty
    doubts: dict[int, dict[int, Guess]] = field(default_factory=dict)  # by row number and column
    # The cells that have a double line on that side, by row number and column.
    double_left: set[tuple[int, int]] = field(default_factory=set)
    double_above: set[tuple[int, int]] = field(default_factory=set)
    error: DtengineError | None = None  # it matters only if the rows before it show a table

    @property
    def may_hide_rules(self) -> bool:
        """Whether its error leaves too little to tell if it is a table."""
        return bool(self.error) and len(self.rows) < 3 and not self.is_nearly_whole

    def position(self, row: Row, column: int = 0) -> Position:
        address = f"{letters(column)}{row.number}"
        address = f"{self.tab}!{address}" if self.tab else address
        return Position(self.file, row.line, address, row.at(column))

    def fill(self, rows: Iterable[Row]) -> "Sheet":
        """Takes rows until they end, break, or pass a limit."""
        size = 0
        try:
            for row in rows:
                size += len(row.cells)
                cells = [*map(_tidy, row.cells)]
                while cells and not cells[-1]:
                    cells.pop()
                if cells:
                    self.rows.append(Row(row.number, row.line, cells))
                if size > limits.SHEET_CELLS.most or len(self.rows) > limits.SHEET_ROWS.most:
                    limits.SHEET_CELLS.enforce(size, self.position(row))
                    limits.SHEET_ROWS.enforce(len(self.rows), self.position(row))
        except DtengineError as error:
            self.error = self.error or error
            del self.rows[_ENOUGH_FOR_DETECTION:]
        return self


@cache
def letters(column: int) -> str:
    """0 is A, and 26 is AA."""
    more, last = divmod(column, 26)
    return (letters(more - 1) if more else "") + chr(ord("A") + last)


@lru_cache(maxsize=1024)  # a table repeats its cells
def _tidy(text: str) -> str:
    """Spacing counts only inside quotes."""
    return " ".join(text.strip().split("\n") if '"' in text else text.split())
