"""Camunda 7's JUEL as FEEL, where it is plain comparison, logic and arithmetic.

JUEL has no third value: a comparison with null is false, and in a sum null counts as 0.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

from dtengine import feel, limits
from dtengine.feel import Kind
from dtengine.formats.common import TokenParser

_TOKEN = re.compile(
    r"""\s*("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\d+(?:\.\d+)?|[^\W\d]\w*(?:\.[^\W\d]\w*)*"""
    r"|[=!<>]=|&&|\|\||.)",
    re.DOTALL,
)
_WRAPPED = re.compile(r"[$#]\{(.*)\}", re.DOTALL)
_WORDS = {"or": "||", "and": "&&", "not": "!", "eq": "==", "ne": "!=", "div": "/"}
_WORDS |= {"lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_LEVELS = (("||",), ("&&",), ("==", "!="), ("<", "<=", ">", ">="), ("+", "-"), ("*", "/"))
_CONSTANTS = {"true": Kind.BOOLEAN, "false": Kind.BOOLEAN, "null": Kind.NULL}
_CONVERSIONS = {
    Kind.TEXT: "string({0})",
    Kind.NUMBER: "number(string({0}), null, null)",
    Kind.BOOLEAN: '(if {0} = null then null else lower case(string({0})) = "true")',
}


class Code(NamedTuple):
    text: str  # in FEEL, bracketed if it has an operator
    kind: Kind
    may_be_null: bool = False

    def like(self, kind: Kind) -> "Code":
        """JUEL converts an untyped value, such as "1" beside a number."""
        if self.kind is not Kind.ANY or kind not in _CONVERSIONS:
            return self
        return Code(_CONVERSIONS[kind].format(self.text), kind, may_be_null=True)

    @property
    def boolean(self) -> str:
        text, _kind, may_be_null = self.like(Kind.BOOLEAN)
        return f"({text} = true)" if may_be_null else text

    @property
    def number(self) -> str:
        text, _kind, may_be_null = self.like(Kind.NUMBER)
        return f"(if is defined({text}) then {text} else 0)" if may_be_null else text


def is_wrapped(text: str) -> bool:
    """`${...}` is never FEEL."""
    return bool(_WRAPPED.fullmatch(text))


def as_feel(text: str, kinds: Mapping[str, Kind]) -> str | None:
    """None if it is more than we translate, such as a call of a Java method."""
    wrapped = _WRAPPED.fullmatch(text)
    tokens = _TOKEN.findall((wrapped[1] if wrapped else text).strip())
    parser = _Parser([_WORDS.get(token, token) for token in tokens], kinds)
    try:
        code = parser.expression()
        parser.expect("")
    except (ValueError, RecursionError):
        return None
    return code.text


def with_double_quotes(cell: str) -> str:
    """Camunda's first FEEL also took 'text'."""
    return _TOKEN.sub(lambda t: t[0].replace(t[1], _text(t[1])) if _is_text(t[1]) else t[0], cell)


def _is_text(token: str) -> bool:
    return len(token) > 1 and token[0] in "'\""


def _text(token: str) -> str:
    return feel.literal(re.sub(r"\\(['\"\\])", r"\1", token[1:-1]))


class _Parser(TokenParser):
    def __init__(self, tokens: list[str], kinds: Mapping[str, Kind]) -> None:
        super().__init__(tokens)
        self.kinds = kinds

    def expression(self) -> Code:
        condition = self.binary(0)
        if not self.take("?"):
            return condition
        yes = self.expression()
        self.expect(":")
        no = self.expression()
        text = f"(if {condition.boolean} then {yes.text} else {no.text})"
        kind = yes.kind if yes.kind is no.kind else Kind.ANY
        return Code(text, kind, yes.may_be_null or no.may_be_null)

    def binary(self, level: int) -> Code:
        if level == len(_LEVELS):
            return self.operand()
        code = self.binary(level + 1)
        while operator := self.take(*_LEVELS[level]):
            code = _operation(code, operator, self.binary(level + 1))
            if len(code.text) > limits.EXPRESSION_LENGTH.most:
                raise ValueError(code)
        return code

    def operand(self) -> Code:
        token = self.advance()
        if token == "!":
            return Code(f"({self.operand().boolean} = false)", Kind.BOOLEAN)
        if token == "-":
            return Code(f"(-{self.operand().number})", Kind.NUMBER)
        if token == "(":
            code = self.expression()
            self.expect(")")
            return code
        if _is_text(token):
            return Code(_text(token), Kind.TEXT)
        if token in _CONSTANTS or token[:1].isdigit():
            return Code(token, _CONSTANTS.get(token, Kind.NUMBER), token == "null")
        if token == "empty" or not token.replace(".", "").isidentifier():
            raise ValueError(token)
        name = ".".join(map(feel.name_text, token.split(".")))
        return Code(name, self.kinds.get(token, Kind.ANY), may_be_null=True)


def _operation(a: Code, operator: str, b: Code) -> Code:
    if operator in ("||", "&&"):
        word = "or" if operator == "||" else "and"
        return Code(f"({a.boolean} {word} {b.boolean})", Kind.BOOLEAN)
    if operator == "/" and not re.fullmatch(r"[\d.]*[1-9][\d.]*", b.text):
        raise ValueError(operator)  # by zero, JUEL gives infinity
    if operator in "+-*/":
        return Code(f"({a.number} {operator} {b.number})", Kind.NUMBER)
    a, b = a.like(b.kind), b.like(a.kind)
    compared = Code(f"({a.text} {operator} {b.text})", Kind.BOOLEAN, a.may_be_null or b.may_be_null)
    text = compared.text if operator in ("==", "!=") else compared.boolean
    if operator in ("<=", ">=") and a.may_be_null and b.may_be_null:
        text = f"({text} or ({a.text} = {b.text}) = true)"
    return Code(text, Kind.BOOLEAN)
