"""ZEN's grammar. Syntax is a tuple: what it is, and then its parts, as in `("+", a, b)`."""

import re
from typing import Any

from dtengine import feel, limits
from dtengine.errors import TableError
from dtengine.i18n import _
from dtengine.text import excerpt

Syntax = tuple[Any, ...]

SUBJECT: Syntax = ("name", "$")
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=", "in", "not in")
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


class _Parser:
    def __init__(self, tokens: list[str], is_cell: bool) -> None:
        self.depth = 0
        self.tokens = ["", *reversed(tokens)]
        self.stops = ("and", "or") if is_cell else ()  # there, these only join whole tests

    def take(self, *wanted: str) -> str:
        return self.tokens.pop() if self.tokens[-1] in wanted and self.tokens[1:] else ""

    def expect(self, *wanted: str) -> str:
        if self.tokens[-1] not in wanted:
            raise self.unexpected()
        return self.take(*wanted)

    def unexpected(self) -> TableError:
        if word := excerpt(self.tokens[-1]):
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
        while _PRECEDENCE.get(sign := self.tokens[-1], -1) >= weakest and sign not in self.stops:
            self.take(sign)
            left = sign, left, self.expression(_PRECEDENCE[sign] + (sign not in _TO_THE_RIGHT))
        if not weakest and self.take("?"):
            then, _colon = self.expression(), self.expect(":")
            return "if", left, then, self.expression()
        return left

    def operand(self) -> Syntax:
        word = self.tokens[-1]
        if self.take(*_PREFIXES):
            return {"-": "minus", "+": "plus"}.get(word, "not"), self.expression(_PREFIXES[word])
        if self.take("[", "("):
            return self.bracketed(word)
        if self.take("{"):
            return ("object", *self.items("}", self.entry))
        if self.take(*_CONSTANTS):
            return "value", _CONSTANTS[word]
        if re.fullmatch(_NUMBER, word) and len(word) < 29:
            return "value", feel.number(self.take(word).replace("_", ""))
        if word[1:] and word[0] in "\"'`":
            text = self.take(word)[1:-1]  # ZEN has no escapes
            return _template(text) if word[0] == "`" else ("value", text)
        name = self.name()
        if self.take("("):
            stops, self.stops = self.stops, () if name in CLOSURES else self.stops
            call, self.stops = ("call", name, *self.items(")", self.argument)), stops
            return self.members(call)
        return self.members(("name", name))

    def name(self) -> str:
        if not _NAME.fullmatch(self.tokens[-1]) or self.tokens[-1] in _PRECEDENCE:
            raise self.unexpected()
        return self.tokens.pop()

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
        if self.tokens[-1] not in (",", "]"):
            raise self.unexpected()
        self.take(",")
        return self.members(("list", first, *self.items("]", self.expression)))

    def items(self, closing: str, item: Any) -> list[Syntax]:
        found = []
        while not self.take(closing):
            found.append(item())
            if self.tokens[-1] != closing:
                self.expect(",")
        return found

    def entry(self) -> Syntax:
        word = self.tokens[-1]
        key = self.take(word)[1:-1] if word[1:] and word[0] in "\"'" else self.name()
        self.expect(":")
        return key, self.expression()

    def argument(self) -> Syntax:
        value = self.expression()
        return ("as", value, self.name()) if self.take("as") else value

    def members(self, whole: Syntax) -> Syntax:
        while sign := self.take(".", "["):
            key = (
                ("value", self.take("in", "and", "or") or self.name())
                if sign == "."
                else self.expression()
            )
            if sign == "[":
                self.expect("]")
            whole = ("method", key[1]) if self.tokens[-1] == "(" else ("member", whole, key)
            if self.take("("):
                self.items(")", self.expression)
        return whole


CLOSURES = ("some", "all", "none", "one", "count", "filter", "map", "flatMap")


def _template(text: str) -> Syntax:
    first, *pieces = re.split(r"\$\{([^}]*)\}", text)
    whole: Syntax = ("value", first)
    for inside, after in zip(pieces[::2], pieces[1::2], strict=True):
        whole = "+", ("+", whole, ("call", "string", parse(inside))), ("value", after)
    if any("${" in piece for piece in (first, *pieces)):
        raise TableError(_("this ZEN expression ends too soon"))
    return whole
