"""Camunda 7's JUEL as FEEL, where it is plain comparison, logic and arithmetic.

JUEL has no third value: a comparison with null is false, and in a sum null counts as 0.
"""

import re
from typing import NamedTuple

from dtengine import feel, limits

_TOKEN = re.compile(
    r"""\s*("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\d+(?:\.\d+)?|[^\W\d]\w*(?:\.[^\W\d]\w*)*"""
    r"|[=!<>]=|&&|\|\||.)",
    re.DOTALL,
)
_WRAPPED = re.compile(r"[$#]\{(.*)\}", re.DOTALL)
_WORDS = {"or": "||", "and": "&&", "not": "!", "eq": "==", "ne": "!=", "div": "/"}
_WORDS |= {"lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_LEVELS = (("||",), ("&&",), ("==", "!="), ("<", "<=", ">", ">="), ("+", "-"), ("*", "/"))


class Code(NamedTuple):
    text: str  # in FEEL, bracketed if it has an operator
    may_be_null: bool = False

    @property
    def boolean(self) -> str:
        return f"({self.text} = true)" if self.may_be_null else self.text

    @property
    def number(self) -> str:
        return (
            f"(if is defined({self.text}) then {self.text} else 0)"
            if self.may_be_null
            else self.text
        )


def is_wrapped(text: str) -> bool:
    """`${...}` is never FEEL."""
    return bool(_WRAPPED.fullmatch(text))


def as_feel(text: str) -> str | None:
    """None if it is more than we translate, such as a call of a Java method."""
    limits.EXPRESSION_LENGTH.enforce(len(text))
    wrapped = _WRAPPED.fullmatch(text)
    tokens = _TOKEN.findall((wrapped[1] if wrapped else text).strip())
    left = ["", *(_WORDS.get(token, token) for token in reversed(tokens))]
    try:
        code = _expression(left)
    except (ValueError, IndexError, RecursionError):
        return None
    return code.text if left == [""] else None


def with_double_quotes(cell: str) -> str:
    """Camunda's first FEEL also took 'text'."""
    return _TOKEN.sub(lambda t: t[0].replace(t[1], _text(t[1])) if _is_text(t[1]) else t[0], cell)


def _is_text(token: str) -> bool:
    return len(token) > 1 and token[0] in "'\""


def _text(token: str) -> str:
    return feel.literal(re.sub(r"\\(['\"\\])", r"\1", token[1:-1]))


def _expect(left: list[str], token: str) -> None:
    if left.pop() != token:
        raise ValueError(token)


def _expression(left: list[str]) -> Code:
    """`left` has the tokens still to read, last first."""
    condition = _binary(left, 0)
    if left[-1] != "?":
        return condition
    _expect(left, "?")
    yes = _expression(left)
    _expect(left, ":")
    no = _expression(left)
    text = f"(if {condition.text} then {yes.text} else {no.text})"
    return Code(text, yes.may_be_null or no.may_be_null)


def _binary(left: list[str], level: int) -> Code:
    if level == len(_LEVELS):
        return _operand(left)
    code = _binary(left, level + 1)
    while left[-1] in _LEVELS[level]:
        code = Code(_operation(code, left.pop(), _binary(left, level + 1)))
        limits.EXPRESSION_LENGTH.enforce(len(code.text))
    return code


def _operation(a: Code, operator: str, b: Code) -> str:
    if operator in ("||", "&&"):
        return f"({a.boolean} {'or' if operator == '||' else 'and'} {b.boolean})"
    if operator == "/" and not re.fullmatch(r"[\d.]*[1-9][\d.]*", b.text):
        raise ValueError(operator)  # by zero, JUEL gives infinity
    if operator in "+-*/":
        return f"({a.number} {operator} {b.number})"
    compared = Code(f"({a.text} {operator} {b.text})", a.may_be_null or b.may_be_null)
    if operator in ("<=", ">=") and a.may_be_null and b.may_be_null:
        return f"({compared.boolean} or {a.text} = {b.text})"
    return compared.text if operator in ("==", "!=") else compared.boolean


def _operand(left: list[str]) -> Code:
    token = left.pop()
    if token == "!":
        return Code(f"({_operand(left).boolean} = false)")
    if token == "-":
        return Code(f"(-{_operand(left).number})")
    if token == "(":
        code = _expression(left)
        _expect(left, ")")
        return code
    if _is_text(token):
        return Code(_text(token))
    if token in ("true", "false", "null") or token[:1].isdigit():
        return Code(token, token == "null")
    if token == "empty" or not token.replace(".", "").isidentifier():
        raise ValueError(token)
    return Code(".".join(map(feel.name_text, token.split("."))), may_be_null=True)
