"""ZEN's grammar. Syntax is a tuple: what it is, and then its parts, as in `("+", a, b)`."""

import re
from typing import Any

from dtengine import feel, limits
from dtengine.errors import TableError
from dtengine.formats.common import TokenParser
from dtengine.i18n import _
from dtengine.text import excerpt

Syntax = tuple[Any, ...]

SUBJECT: Syntax = ("name", "$")
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=", "in", "not in")
CLOSURES = ("some", "all", "none", "one", "count", "filter", "map", "flatMap")
_PRECEDENCE = {"or": 1, "and": 2, **dict.fromkeys(COMPARISONS, 3), "+": 4, "-": 4}
_PRECEDENCE |= {"*": 6, "/": 6, "%": 6, "^": 7, "??": 8}
_PREFIXES = {"not": 5, "!": 5, "-": 9, "+": 9}
_TO_THE_RIGHT = ("^", "or", "and", "??")  # the last three mean the same either way
_CONSTANTS = {"true": True, "false": False, "null": None}
_NUMBER = r"[0-9][0-9_]*(?:\.[0-9][0-9_]*)?(?:e[-+]?[0-9]+)?"
_NAME = re.compile(r"[A-Za-z_$#][\w$#]*", re.ASCII)
_TOKEN = re.compile(
    rf"""{_NUMBER}|not in\b|{_NAME.pattern}|"[^"]*"|'[^']*'|`[^`]*`|[=!<>]=|\?\?|\.\.|[^ \t\r\n]""",
    re.ASCII,
)


def parse(text: str, is_cell: bool = False) -> Syntax:
    """A cell is `("cell", test, joint, test, ...)`. A test that starts with a sign gets its `$`."""
    limits.EXPRESSION_LENGTH.enforce(len(text))
    parser = _Parser(_TOKEN.findall(text), is_cell)
    syntax = parser.cell() if is_cell else parser.expression()
    parser.expect("")
    return syntax


class _Parser(TokenParser):
    def __init__(self, tokens: list[str], is_cell: bool) -> None:
        super().__init__(tokens)
        self.depth = 0
        self.stops = ("and", "or") if is_cell else ()  # there, these only join whole tests

    def unexpected(self) -> TableError:
        if word := excerpt(self.peek()):
            return TableError(_("`{word}` is not understood at this place in ZEN", word=word))
        return TableError(_("this ZEN expression ends too soon"))

    def cell(self) -> Syntax:
        parts: list[Any] = []
        while not parts or (joint := self.take(",", "or", "and")):
            parts += ["and" if joint == "and" else "or"] if parts else []
            sign = self.take(*COMPARISONS)
            parts.append((sign, SUBJECT, self.expression()) if sign else self.expression())
        return ("cell", *parts)

    def expression(self, weakest: int = 0) -> Syntax:
        self.depth += 1
        limits.NESTING.enforce(self.depth)
        found = self._operations(weakest)
        self.depth -= 1
        return found

    def _operations(self, weakest: int) -> Syntax:
        left = self.operand()
        while _PRECEDENCE.get(sign := self.peek(), -1) >= weakest and sign not in self.stops:
            self.advance()
            left = sign, left, self.expression(_PRECEDENCE[sign] + (sign not in _TO_THE_RIGHT))
        if not weakest and self.take("?"):
            then, _colon = self.expression(), self.expect(":")
            return "if", left, then, self.expression()
        return left

    def operand(self) -> Syntax:
        word = self.peek()
        if self.take(*_PREFIXES):
            return {"-": "minus", "+": "plus"}.get(word, "not"), self.expression(_PREFIXES[word])
        if self.take("[", "("):
            return self.bracketed(word)
        if self.take("{"):
            return ("object", *self.items("}", self.entry))
        if self.take(*_CONSTANTS):
            return "value", _CONSTANTS[word]
        if re.fullmatch(_NUMBER, word) and len(word) < 29:
            return "value", feel.number(self.advance().replace("_", ""))
        if word[1:] and word[0] in "\"'`":
            text = self.advance()[1:-1]  # ZEN has no escapes
            return _template(text) if word[0] == "`" else ("value", text)
        name = self.name()
        if self.take("("):
            stops, self.stops = self.stops, () if name in CLOSURES else self.stops
            call, self.stops = ("call", name, *self.items(")", self.argument)), stops
            return self.members(call)
        return self.members(("name", name))

    def name(self) -> str:
        if not _NAME.fullmatch(self.peek()) or self.peek() in _PRECEDENCE:
            raise self.unexpected()
        return self.advance()

    def bracketed(self, opening: str) -> Syntax:
        if opening == "[" and self.take("]"):
            return ("list",)
        first = self.expression()
        if self.take(".."):
            last = self.expression()
            return "range", first, last, opening == "[", self.expect("]", ")") == "]"
        if opening == "(":
            self.expect(")")
            return self.members(first)
        if self.peek() not in (",", "]"):
            raise self.unexpected()
        self.take(",")
        return self.members(("list", first, *self.items("]", self.expression)))

    def items(self, closing: str, item: Any) -> list[Syntax]:
        found = []
        while not self.take(closing):
            found.append(item())
            if self.peek() != closing:
                self.expect(",")
        return found

    def entry(self) -> Syntax:
        word = self.peek()
        key = self.advance()[1:-1] if word[1:] and word[0] in "\"'" else self.name()
        self.expect(":")
        return key, self.expression()

    def argument(self) -> Syntax:
        value = self.expression()
        return ("as", value, self.name()) if self.take("as") else value

    def members(self, whole: Syntax) -> Syntax:
        while sign := self.take(".", "["):
            if sign == ".":
                key: Syntax = "value", self.take("in", "and", "or") or self.name()
            else:
                key = self.expression()
                self.expect("]")
            whole = ("method", key[1]) if self.peek() == "(" else ("member", whole, key)
            if self.take("("):
                self.items(")", self.expression)
        return whole


def _template(text: str) -> Syntax:
    first, *pieces = re.split(r"\$\{([^}]*)\}", text)
    whole: Syntax = ("value", first)
    for inside, after in zip(pieces[::2], pieces[1::2], strict=True):
        whole = "+", ("+", whole, ("call", "string", parse(inside))), ("value", after)
    if any("${" in piece for piece in (first, *pieces)):
        raise TableError(_("this ZEN expression ends too soon"))
    return whole
