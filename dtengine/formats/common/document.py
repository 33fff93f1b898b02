"""A table as a file spells it: pieces of text with their positions, not yet understood."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from dtengine.errors import TableError
from dtengine.model import Section, Table
from dtengine.position import Position

FORMAT_VERSION = 1


class NoTableError(TableError):
    """The file is about something else. Only a search through a folder passes over it."""


class Text(NamedTuple):
    text: str
    position: Position


class RawState(NamedTuple):
    name: str
    symbol: str
    colour: str
    position: Position


class RawColumn(NamedTuple):
    question: str
    expression: str
    position: Position


@dataclass
class RawRow:
    section: Section
    position: Position
    when: str | list[str]  # the cells: as one text, or already apart
    then: str | None = None
    note: str = ""
    in_block: bool = False  # it may leave out its `*`, or share the next row's action
    place: Callable[[int], Position] | None = None  # in a sheet: of each cell, then of the action

    def position_of(self, column: int) -> Position:
        return self.place(column) if self.place else self.position


@dataclass
class RawTable:
    position: Position
    # format, name, hit, neighbourhood, otherwise and language
    settings: dict[str, Text] = field(default_factory=dict)
    inputs: list[tuple[str, Text]] = field(default_factory=list)
    outputs: list[tuple[str, Text]] = field(default_factory=list)
    states: list[RawState] = field(default_factory=list)
    columns: list[RawColumn] | None = None  # with none, each input is a column
    rows: list[RawRow] = field(default_factory=list)
    builder: "Callable[[RawTable], Table] | None" = (
        None  # for DMN, which has its own rules of reading
    )
    unused: list[str] = field(default_factory=list)  # named above a staircase, but never read
    assumptions: list[str] = field(default_factory=list)  # what the reader inferred


SETTINGS = ("format", "name", "language", "hit", "neighbourhood", "otherwise")
