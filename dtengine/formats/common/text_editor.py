"""Editing a file's text by spans. Every character outside the edits stays as it was."""

import re
from bisect import bisect_right
from collections.abc import Callable
from functools import cached_property

from dtengine.formats.common.changes import Changes, RowChange
from dtengine.model import Rule, Section
from dtengine.position import Position, Span

_LINE_END = re.compile(r"\r\n|\r|\n")


class TextEditor:
    """Spans always refer to the text as it was. Edits are gathered, and made all at once."""

    def __init__(self, text: str, comment: str = "") -> None:
        """`comment` is a pattern for what may follow an item on its line."""
        self.mark = "\ufeff" * text.startswith("\ufeff")
        self.text = text.removeprefix(self.mark)
        self.line_end = found[0] if (found := _LINE_END.search(text)) else "\n"
        self._rest_of_line = re.compile(rf"[^\S\r\n]*({comment})?[^\S\r\n]*(\r\n|\r|\n|\Z)")
        self._edits: list[tuple[Span, str]] = []

    def __getitem__(self, span: Span) -> str:
        return self.text[span.start : span.end]

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(found.end() for found in _LINE_END.finditer(self.text)), len(self.text) + 1]

    def lines(self, first: Position, last: Position | None = None) -> Span:
        """The lines of these positions, without the spaces at either end."""
        start = self._line_starts[(first.line or 1) - 1]
        text = self.text[start : self._line_starts[(last or first).line or 1]]
        return Span(start + len(text) - len(text.lstrip()), start + len(text.rstrip()))

    def indent(self, span: Span) -> str:
        """That of the line on which the span begins."""
        line = self.text[self._line_start(span) : span.start]
        return line[: len(line) - len(line.lstrip())]

    def replace(self, span: Span, text: str) -> None:
        self._edits.append((span, re.sub(r"(?<!\r)\n", self.line_end, text)))

    def delete(self, span: Span) -> None:
        """Whole lines go too, if nothing else is on them."""
        rest = self._rest_of_line.match(self.text, span.end)
        if rest and not rest[1] and self._begins_line(span):
            span = Span(self._line_start(span), rest.end())
        self.replace(span, "")

    def insert_before(self, span: Span, text: str, separator: str = "") -> None:
        """On a line of its own, if the span begins its line."""
        if self._begins_line(span):
            start, text = self._line_start(span), f"{self.indent(span)}{text}{separator.strip()}\n"
        else:
            start, text = span.start, text + separator
        self.replace(Span(start, start), text)

    def insert_after(self, span: Span, text: str, separator: str = "") -> None:
        """On a line of its own, if the span ends its line and needs no separator."""
        rest, indent = self._rest_of_line.match(self.text, span.end), self.indent(span)
        at = span.end
        if separator and self._begins_line(span):
            text = f"{separator.strip()}\n{indent}{text}"
        elif separator:
            text = separator + text
        elif rest:
            at, text = rest.end(), f"{indent}{text}\n" if rest[2] else f"\n{indent}{text}"
        self.replace(Span(at, at), text)

    def place_rows(
        self,
        changes: Changes,
        section: Section,
        span_of: Callable[[Rule], Span],
        text_of: Callable[[RowChange], str | None],
        separator: str = "",
    ) -> list[str]:
        """Writes a section's new and changed rows; the caller deletes `changes.removed`.

        `text_of` gives None for a row that stays as it is. If the section has no old row to
        stand beside, the new rows' texts are returned.
        """
        waiting: list[str] = []
        previous = None
        for row in changes.section(section):
            text = text_of(row)
            if row.old and row.stays:
                previous = span_of(row.old)
                while waiting:
                    self.insert_before(previous, waiting.pop(0), separator)
                if text is not None:
                    self.replace(previous, text)
                continue
            if text is None and row.old:
                text = self[span_of(row.old)]
            if previous:
                self.insert_after(previous, text or "", separator)
            else:
                waiting.append(text or "")
        for first in changes.old.section(section)[:1]:
            while waiting:
                self.insert_before(span_of(first), waiting.pop(0), separator)
        return waiting

    def result(self) -> str:
        def order(edit: tuple[Span, str]) -> tuple[int, bool, int]:
            """At one place, insertions come first, and then the longest span."""
            start, end = edit[0]
            return start, start != end, -end

        parts, done = [self.mark], 0
        for span, text in sorted(self._edits, key=order):
            if span.start >= done:  # else it is inside something that was deleted or replaced
                parts += self.text[done : span.start], text
                done = span.end
        return "".join([*parts, self.text[done:]])

    def _line_start(self, span: Span) -> int:
        return self._line_starts[bisect_right(self._line_starts, span.start) - 1]

    def _begins_line(self, span: Span) -> bool:
        return len(self.indent(span)) == span.start - self._line_start(span)
