"""An edited sheet in terms of the old one: its rows, its columns, and the cells that differ."""

from dataclasses import dataclass, field

from dtengine.formats.sheets.preamble import Block
from dtengine.formats.sheets.sheet import Row


@dataclass(eq=False)
class Line:
    """A row or a column."""

    old: int  # the row's number or the column that it was; for a new one, that which it looks like
    place: float  # lines are sorted by this
    stays: bool = True  # among the same neighbours
    is_new: bool = False


@dataclass
class Plan:
    block: Block
    old_rows: dict[int, Row]  # by their numbers
    old_columns: list[Line]
    rows: list[Line] = field(default_factory=list)
    columns: list[Line] = field(default_factory=list)
    texts: dict[tuple[Line, Line], str] = field(default_factory=dict)  # by row and column
    outside: dict[int, list[Line]] = field(default_factory=dict)  # titles and settings keep theirs

    def cells(self, row: Line) -> list[tuple[Line, str | None]]:
        """The row's columns, each with its new text, or with None for the old cell as it is."""
        return [
            (column, self.texts.get((row, column), "" if row.is_new or column.is_new else None))
            for column in self.outside.get(row.old, self.columns)
        ]

    def width(self, number: int) -> int:
        """How many of that old row's cells the plan is about."""
        return len(self.outside.get(number, self.old_columns))

    def is_same(self, row: Line) -> bool:
        cells = [(column.old, text) for column, text in self.cells(row)]
        return cells == [(at, None) for at in range(self.width(row.old))]
