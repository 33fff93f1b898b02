"""Cutting an expression into words, values and symbols."""

import re
from typing import NamedTuple

from dtengine import limits
from dtengine.errors import TableError
from dtengine.expr.printer import KEYWORDS
from dtengine.expr.scope import Scope
from dtengine.i18n import _
from dtengine.text import excerpt


class Token(NamedTuple):
    kind: str  # word, name (in backticks), number, date, text or end; else the symbol or keyword
    text: str
    start: int


_SPACE = re.compile(r"(?:\s+|//[^\n]*|/\*.*?\*/)*", re.DOTALL)
_TOKEN = re.compile(
    r"""(?P<date>\d{4}-\d\d-\d\d(?!\d))
      | (?P<number>(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?)
      | (?P<text>"(?:[^"\\]|\\.)*"|“[^”]*”)
      | (?P<name>`[^`]+`)
      | (?P<word>[^\W\d]\w*)
      | \.\.|\*\*|[<>=!]=|<>|[-–−+*/%<>=≤≥≠()\[\]{},.:?@]""",
    re.VERBOSE | re.DOTALL,
)
_SPELLINGS = {"==": "=", "<>": "!=", "≠": "!=", "≤": "<=", "≥": ">=", "–": "-", "−": "-"}
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|U[0-9a-fA-F]{6}|.)", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", '"': '"', "'": "'", "\\": "\\"}


def tokens(text: str, scope: Scope) -> list[Token]:
    limits.EXPRESSION_LENGTH.enforce(len(text))
    found: list[Token] = []
    at = 0
    while (at := _SPACE.match(text, at).end()) < len(text):  # type: ignore[union-attr]
        if match := scope.long_names.match(text, at):
            found.append(Token("word", " ".join(match[0].split()), at))
        elif match := _TOKEN.match(text, at):
            kind = match.lastgroup or _SPELLINGS.get(match[0], match[0])
            is_keyword = kind == "word" and match[0].lower() in KEYWORDS
            found.append(Token(match[0].lower() if is_keyword else kind, match[0], at))
        elif text[at] in '"“':
            raise TableError(_("a quote is never closed in `{text}`", text=excerpt(text)))
        elif text[at] == "'":
            raise TableError(_("text takes double quotes in `{text}`", text=excerpt(text)))
        else:
            raise unexpected(text[at], text)
        at = match.end()
    return [*found, Token("end", "", len(text))]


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
