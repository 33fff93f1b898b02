"""A file as it was saved, cut into pieces of text that know their positions.

A reader makes these pieces, and the binder gives them their meaning.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from dtengine.errors import TableError
from dtengine.model import Guess, Section, Table
from dtengine.position import Position

FORMAT_VERSION = 1
SETTINGS = ("format", "name", "language", "hit", "neighbourhood", "otherwise")


class NoTableError(TableError):
    """The file is about something else."""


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


@dataclass(slots=True)
class RawRow:
    section: Section
    position: Position
    when: str | list[str]  # the cells: as one text, or already apart
    then: str | None = None
    note: str = ""
    in_block: bool = False  # it may leave out its `*`, or share the next row's action
    action_line: Position | None = None  # if the action is on the line after the cells
    locate_part: Callable[[str], Position] | None = None  # of `when` or `then`, if they are apart
    locate: Callable[[int], Position] | None = None  # in a sheet, as for `Rule.position_of`


@dataclass
class RawTable:
    position: Position
    settings: dict[str, Text] = field(default_factory=dict)  # by the keys in SETTINGS
    inputs: list[tuple[str, Text]] = field(default_factory=list)
    outputs: list[tuple[str, Text]] = field(default_factory=list)
    states: list[RawState] = field(default_factory=list)
    columns: list[RawColumn] | None = None  # with none, each input is a column
    rows: list[RawRow] = field(default_factory=list)
    headings: dict[Section, Position] = field(default_factory=dict)  # in dojo text
    unused: list[str] = field(default_factory=list)  # `name: domain` lines that nothing uses
    guesses: list[Guess] = field(default_factory=list)
    bind: Callable[["RawTable"], Table] | None = None  # another tool's table has its own binder


@dataclass
class Document:
    file: str
    data: bytes
    tables: list[RawTable] = field(default_factory=list)
