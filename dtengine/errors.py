"""The one family of errors."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Literal

from dtengine.position import NOWHERE, Position


class DtengineError(Exception):
    """Input that cannot be used. `others` are further errors found in the same reading."""

    def __init__(self, message: str, position: Position = NOWHERE) -> None:
        super().__init__(message)
        self.message = message
        self.position = position
        self.others: Sequence[DtengineError] = ()

    @property
    def file(self) -> str:
        return self.position.file

    @property
    def line(self) -> int | None:
        return self.position.line

    @property
    def column(self) -> int | None:
        return self.position.column

    def __str__(self) -> str:
        where = str(replace(self.position, span=None))  # programs rely on `file:line: message`
        return f"{where}: {self.message}" if where else self.message


class TableError(DtengineError):
    """A table that cannot be read, or used as asked."""


class GridError(DtengineError):
    """A grid that cannot be read, or run as asked."""


Fault = Literal["gap", "conflict", "impossible", "domain", "undecided"]


class DecisionError(DtengineError):
    """An input that the table does not decide. `rules` are the row numbers concerned."""

    def __init__(
        self,
        message: str,
        position: Position = NOWHERE,
        kind: Fault = "domain",
        rules: Sequence[int] = (),
    ) -> None:
        super().__init__(message, position)
        self.kind = kind
        self.rules = tuple(rules)


@contextmanager
def located(position: Position, family: type[DtengineError] = TableError) -> Iterator[None]:
    """Gives a position to errors from code that sees only a piece of text.

    If such an error points at a part of its piece, the new position points at the same part.
    """
    try:
        yield
    except DtengineError as error:
        inner = error.position
        if (inner.file or inner.line) and isinstance(error, family):
            raise
        where = inner if inner.file else position.find(inner.text, inner.span)
        raise family(error.message, where) from None
