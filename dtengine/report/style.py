"""Colour for a terminal. Only our own escape codes get through."""

from dtengine.text import printable

_CODES = {
    "error": "1;31",
    "warning": "1;33",
    "note": "1;36",
    "good": "1;32",
    "strong": "1",
    "faint": "2",
    "birth": "1;34",
    "death": "1;31",
}


def paint(text: str, style: str, colour: bool) -> str:
    text = printable(text)
    return f"\x1b[{_CODES[style]}m{text}\x1b[0m" if colour and style else text
