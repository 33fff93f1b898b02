"""Cutting an expression into words, values and symbols."""

import re
from functools import lru_cache
from typing import NamedTuple

from dtengine import limits
from dtengine.errors import TableError
from dtengine.feel.printer import KEYWORDS
from dtengine.feel.scope import Scope
from dtengine.i18n import _
from dtengine.text import excerpt


class Token(NamedTuple):
    kind: str  # word, name (in backticks), number, date, text or end; else the symbol or keyword
    text: str
    start: int


_TOKEN = r"""\s*+(?:
        (?P<comment>//[^\n]*|/\*.*?\*/)
      | (?P<long>LONG_NAMES)
      | (?P<date>\d{4}-\d\d-\d\d(?!\d))
      | (?P<number>(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?)
      | (?P<symbol>\.\.|\*\*|[<>=!]=|<>|[-–−+*/%<>=≤≥≠()\[\]{},.:?@])
      | (?P<text>"(?:[^"\\]|\\.)*"|“[^”]*”)
      | (?P<name>`[^`]+`)
      | (?P<word>[^\W\d]\w*)
      | (?P<stray>.))"""
_SPELLINGS = {"==": "=", "<>": "!=", "≠": "!=", "≤": "<=", "≥": ">=", "–": "-", "−": "-"}
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|U[0-9a-fA-F]{6}|.)", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", '"': '"', "'": "'", "\\": "\\"}


@lru_cache(maxsize=64)
def _lexer(long_names: str) -> re.Pattern[str]:
    return re.compile(_TOKEN.replace("LONG_NAMES", long_names), re.VERBOSE | re.DOTALL)


def tokens(text: str, scope: Scope) -> list[Token]:
    limits.EXPRESSION_LENGTH.enforce(len(text))
    found: list[Token] = []
    for match in _lexer(scope.long_names).finditer(text.rstrip()):
        kind = match.lastgroup or ""
        word, start = match[kind], match.start(kind)
        if kind == "symbol":
            kind = _SPELLINGS.get(word, word)
        elif kind == "long":
            kind, word = "word", " ".join(word.split())
        elif kind == "word" and word.lower() in KEYWORDS:
            kind = word.lower()
        elif kind == "stray":
            raise _stray(word, text)
        if kind != "comment":
            found.append(Token(kind, word, start))
    return [*found, Token("end", "", len(text))]


def _stray(character: str, text: str) -> TableError:
    if character in '"“':
        return TableError(_("a quote is never closed in `{text}`", text=excerpt(text)))
    if character == "'":
        return TableError(_("text takes double quotes in `{text}`", text=excerpt(text)))
    return unexpected(character, text)


def unexpected(found: str, text: str) -> TableError:
    if not found:
        return TableError(_("`{text}` ends too soon", text=excerpt(text)))
    return TableError(_("unexpected `{found}` in `{text}`", found=found, text=excerpt(text)))


def unquote(text: str) -> str:
    def character(escape: re.Match[str]) -> str:
        code = escape[1]
        if len(code) == 1:
            return _ESCAPED.get(code, escape[0])
        return chr(min(int(code[1:], 16), 0x10FFFF))

    halves = _ESCAPE.sub(character, text[1:-1]).encode("utf-16", "surrogatepass")
    return halves.decode("utf-16", "replace")  # joins the two escapes of one emoji
