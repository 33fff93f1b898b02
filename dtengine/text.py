"""Comparing and showing the words that people type."""

import re
import unicodedata
from collections.abc import Iterable

from dtengine.i18n import _

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def normalize(text: str) -> str:
    """Text with no regard for case, accents or spacing."""
    if text.isascii():
        return " ".join(text.lower().split())
    letters = unicodedata.normalize("NFKD", text.casefold())
    return " ".join("".join(c for c in letters if not unicodedata.combining(c)).split())


def nearest(word: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    from difflib import get_close_matches

    spellings = {normalize(name): name for name in known}
    matches = get_close_matches(normalize(word), spellings, n=1, cutoff=cutoff)
    return spellings[matches[0]] if matches else None


def with_suggestion(message: str, word: str, known: Iterable[str]) -> str:
    """The message, followed by the known word that was probably meant."""
    return with_guess(message, nearest(word, known))


def with_guess(message: str, guess: str | None) -> str:
    return (
        _("{message}; did you mean `{guess}`?", message=message, guess=guess) if guess else message
    )


def printable(text: str) -> str:
    """Text whose control characters are spelled out, so that a terminal cannot obey them."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def excerpt(text: str, width: int = 60) -> str:
    return text if len(text) <= width else text[: width - 3] + "..."
