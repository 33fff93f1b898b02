"""A place in a file: a line or a sheet's cell, and perhaps a part of its text."""

import re
from dataclasses import field, replace
from typing import NamedTuple

from dtengine.records import record

_LONGEST_ESCAPED = 1_000  # a longer text is found only as it stands, which is quick


class Span(NamedTuple):
    """The characters from `start` up to `end`, counted from 0."""

    start: int
    end: int


@record
class Position:
    file: str = ""
    line: int | None = None
    cell: str = ""  # in a sheet, such as B7
    text: str = field(default="", compare=False)  # that cell, or the text from that line on
    span: Span | None = None  # the part of `text` that is meant; None for all of it

    def __str__(self) -> str:
        parts = self.file, self.line, self.cell or self.column
        return ":".join(str(part) for part in parts if part)

    @property
    def column(self) -> int | None:
        """Counted from 1. None for a whole line, and in a sheet, which has `cell` in its place."""
        return self.span.start + 1 if self.span and self.line and not self.cell else None

    @property
    def first_line(self) -> str:
        return self.text.partition("\n")[0].rstrip("\r")

    def find(self, piece: str, part: Span | None = None) -> "Position":
        """The position of a piece of this text, or of a part of that piece.

        The file may have escaped the piece, as `&lt; 3` for `< 3`. A piece that is not found
        leaves the position as it is.
        """
        found = self._search(piece, part) or self.span
        return self.at(found) if found else self

    def trimmed(self) -> "Position":
        """Without the spaces around it."""
        return self.find(self.text[slice(*self.span or (0, None))].strip())

    def after(self, piece: str) -> "Position":
        """The rest of this text, after a piece of it."""
        found = self._search(piece)
        end = self.span.end if self.span else len(self.text)
        return replace(self, span=Span(found.end, end)) if found else self

    def at(self, span: Span) -> "Position":
        """A part of `text`. Any lines above that part are dropped."""
        below, left = self.text.count("\n", 0, span.start), self.text.rfind("\n", 0, span.start) + 1
        text, span = self.text[left:], Span(span.start - left, span.end - left)
        return replace(self, line=self.line and self.line + below, text=text, span=span)

    def _search(self, piece: str, part: Span | None = None) -> Span | None:
        start, end = self.span or (0, len(self.text))
        first, last = part or (0, len(piece))
        if piece and (at := self.text.find(piece, start, end)) >= 0:
            return Span(at + first, at + last)
        if 0 < len(piece) <= _LONGEST_ESCAPED:
            thirds = piece[:first], piece[first:last], piece[last:]
            pattern = "".join(f"({''.join(map(_escapes, third))})" for third in thirds)
            if found := re.compile(pattern).search(self.text, start, end):
                return Span(*found.span(2))
        return None


NOWHERE = Position()


def _escapes(character: str) -> str:
    """A pattern for the ways in which XML, YAML or Markdown can write the character."""
    if character.isspace():
        return r"(?:\r\n|\s|&#\w+;)"
    return rf"(?:&#?\w+;|[\\']?{re.escape(character)})" if not character.isalnum() else character
