"""A place in a file: a line or a sheet's cell, and perhaps a part of its text."""

import re
from dataclasses import dataclass, field, replace
from typing import NamedTuple

_LONGEST_ESCAPED = 1_000  # a longer text is found only as it stands, which is quick


class Span(NamedTuple):
    """The characters from `start` up to `end`, counted from 0."""

    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Position:
    file: str = ""
    line: int | None = None
    cell: str = ""  # in a sheet, such as B7
    text: str = field(default="", compare=False)  # that line or that cell, as it was typed
    span: Span | None = None  # the part of `text` that is meant; None for all of it

    def __str__(self) -> str:
        column = self.column if self.span else None
        return ":".join(str(part) for part in (self.file, self.line, self.cell or column) if part)

    @property
    def column(self) -> int | None:
        """Counted from 1. A sheet has `cell` in its place."""
        if self.cell or not self.line:
            return None
        return self.span.start + 1 if self.span else 1

    def find(self, piece: str, part: Span | None = None) -> "Position":
        """The position of a piece of this text, or of a part of that piece.

        The file may have escaped the piece, as `&lt; 3` for `< 3`. A piece that is not found
        leaves the position as it is.
        """
        start, end = self.span or (0, len(self.text))
        first, last = part or (0, len(piece))
        if not piece:
            return self
        if (at := self.text.find(piece, start, end)) >= 0:
            return self.at(Span(at + first, at + last))
        if len(piece) <= _LONGEST_ESCAPED:
            thirds = piece[:first], piece[first:last], piece[last:]
            pattern = "".join(f"({''.join(map(_escapes, third))})" for third in thirds)
            if found := re.compile(pattern).search(self.text, start, end):
                return self.at(Span(*found.span(2)))
        return self

    def at(self, span: Span) -> "Position":
        """A part of `text`. If that has several lines, only the part's first line is kept."""
        below, left = self.text.count("\n", 0, span.start), self.text.rfind("\n", 0, span.start) + 1
        text = self.text[left:].partition("\n")[0]
        span = Span(span.start - left, min(span.end - left, len(text)))
        return replace(self, line=self.line and self.line + below, text=text, span=span)


NOWHERE = Position()


def _escapes(character: str) -> str:
    """A pattern for the ways in which XML, YAML or Markdown can write the character."""
    if character.isspace():
        return r"(?:\r\n|\s|&#\w+;)"
    return rf"(?:&#?\w+;|[\\']?{re.escape(character)})" if not character.isalnum() else character
