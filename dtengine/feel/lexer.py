"""Text to tokens: words, values and symbols.

A FEEL name can hold spaces, keywords and signs, as `Terms and Conditions` and `pre-tax` do. Only
its declaration shows where such a *long name* ends, so the lexer is given the declared ones.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from dtengine import limits
from dtengine.errors import TableError
from dtengine.i18n import _
from dtengine.position import Position, Span
from dtengine.text import excerpt

KEYWORDS = frozenset(
    ("and", "or", "not", "if", "then", "else", "in", "between", "true", "false", "null")
)

LOOPS = {"for": "return", "some": "satisfies", "every": "satisfies"}
_RESERVED = {*KEYWORDS, *LOOPS, *LOOPS.values(), "instance"}


class Token(NamedTuple):
    kind: str  # word, name (in backticks), number, date, text or end; else the symbol or keyword
    text: str
    start: int
    end: int


_TOKEN = r"""\s*+(?:
        (?P<comment>//[^\n]*|/\*.*?\*/)
      | (?P<long>LONG_NAMES)
      | (?P<date>\d{4}-\d\d-\d\d(?!\d))
      | (?P<number>(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?)
      | (?P<symbol>\.\.|\*\*|[<>=!]=|<>|[-–−+*/%<>=≤≥≠()\[\]{},.:?@])
      | (?P<text>"(?:[^"\\]|\\.)*"|“[^”]*”)
      | (?P<name>`[^`]+`)
      | (?P<word>(?:[^\W\d]|EMOJI)(?:\w|EMOJI|[\u00b7\u0300-\u036f])*)
      | (?P<other>.))""".replace("EMOJI", r"[\U00010000-\U000effff]")
# The keys of a context, the names of arguments, and the parameters of a function.
_OWN_NAME = r"""(?sx) "(?P<quoted>(?:[^"\\]|\\.)*)" (?P<is_key>\s*:)?
      | (?<=[{(,]) \s* (?P<key>[\w?][\w\s./’'+*?-]*+) :
      | \bfunction \s*\( (?=(?P<parameters>[^()]*)\))"""
_SYNONYMS = {"==": "=", "<>": "!=", "≠": "!=", "≤": "<=", "≥": ">=", "–": "-", "−": "-"}
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|U[0-9a-fA-F]{6}|.)", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", '"': '"', "'": "'", "\\": "\\"}


def tokenize(text: str, long_names: tuple[str, ...] = ()) -> list[Token]:
    """Each of the long names becomes one word. The last token is `end`."""
    limits.EXPRESSION_LENGTH.enforce(len(text))
    found: list[Token] = []
    for match in _pattern(long_names + _own_names(text)).finditer(text.rstrip()):
        kind = match.lastgroup or ""
        word, (start, end) = match[kind], match.span(kind)
        if kind == "symbol":
            kind = _SYNONYMS.get(word, word)
        elif kind == "long":
            kind, word = "word", " ".join(word.split())
        elif kind == "word" and word.lower() in KEYWORDS:
            kind = word.lower()
        elif kind == "other":
            raise unexpected(text, Span(start, end))
        if kind != "comment":
            found.append(Token(kind, word, start, end))
    return [*found, Token("end", "", len(text), len(text))]


@lru_cache(maxsize=64)
def _pattern(long_names: tuple[str, ...]) -> re.Pattern[str]:
    longest_first = sorted(long_names, key=len, reverse=True)
    choices = "|".join(r"\s+".join(map(re.escape, name.split())) for name in longest_first)
    names = rf"(?i:{choices or '(?!)'})(?!\w)"
    return re.compile(_TOKEN.replace("LONG_NAMES", names), re.VERBOSE | re.DOTALL)


def is_long_name(name: str) -> bool:
    """Whether the name would be cut up, as `Terms and Conditions` or `pre-tax` would."""
    starts_well = name[:1].isalnum() or name.startswith(("_", "?"))
    return starts_well and not name.isidentifier() and any(c.isalpha() or c == "_" for c in name)


def _own_names(text: str) -> tuple[str, ...]:
    """The long names that the text itself declares, as `{pre-tax: 1}` does."""
    names = []
    for found in re.finditer(_OWN_NAME, text) if ":" in text or "function" in text else ():
        names.append(found["quoted"] if found["is_key"] else found["key"] or "")
        names += (each.partition(":")[0] for each in (found["parameters"] or "").split(","))
    stripped = (name.strip() for name in names)
    return tuple(name for name in stripped if is_long_name(name) and not is_plain_words(name))


def is_plain_words(name: str) -> bool:
    """Whether the parser takes these words for one name, even if nobody declares it."""
    return all(word.isidentifier() and word.lower() not in _RESERVED for word in name.split())


def unexpected(text: str, span: Span) -> TableError:
    found = text[span.start : span.end]
    if not found:
        message = _("`{text}` ends too soon", text=excerpt(text))
    elif found in '"“':
        message = _("a quote is never closed in `{text}`", text=excerpt(text))
    elif found == "'":
        message = _("text takes double quotes in `{text}`", text=excerpt(text))
    else:
        message = _("unexpected `{found}` in `{text}`", found=found, text=excerpt(text))
    return TableError(message, Position(text=text, span=span))


def unquote(text: str) -> str:
    def character(escape: re.Match[str]) -> str:
        code = escape[1]
        if len(code) == 1:
            return _ESCAPED.get(code, escape[0])
        return chr(min(int(code[1:], 16), 0x10FFFF))

    halves = _ESCAPE.sub(character, text[1:-1]).encode("utf-16", "surrogatepass")
    return halves.decode("utf-16", "replace")  # joins the two escapes of one emoji
