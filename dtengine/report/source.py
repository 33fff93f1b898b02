"""Showing the part of a line that a position names, and an error with its position."""

from dtengine.errors import DtengineError
from dtengine.i18n import _
from dtengine.position import Position
from dtengine.text import printable

_MOST_BEFORE, _MOST_AFTER = 50, 90  # characters shown, from the start of the part


def error_text(error: DtengineError) -> str:
    where = f"{error.position}: " if str(error.position) else ""
    title = where + _("error: {message}", message=error.message)
    return "\n".join([title, *underlined(error.position)])


def underlined(position: Position) -> list[str]:
    """The line, with carets under the part. Nothing if the position is a whole line or cell."""
    text, span = position.first_line.replace("\t", " "), position.span
    if not span or (position.cell and text[span.start : span.end] == text):
        return []
    first, last = max(span.start - _MOST_BEFORE, 0), span.start + _MOST_AFTER
    before = printable("..." * bool(text[:first].strip()) + text[first : span.start]).lstrip()
    part = printable(text[span.start : min(span.end, last)])
    after = printable(text[span.end : last]) + "..." * bool(text[last:].strip())
    return [
        f"    {before}{part}{after}".rstrip(),
        f"    {' ' * len(before)}{'^' * (len(part) or 1)}",
    ]
