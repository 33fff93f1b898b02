"""What the parser makes: the shape of the text, and no meaning yet. Each node has its span."""

from __future__ import annotations

from typing import NamedTuple

from dtengine.feel.values import Value
from dtengine.position import Span


class Constant(NamedTuple):
    value: Value
    span: Span


class Identifier(NamedTuple):
    """`age`, `Years of Service` or `client.age`, as its parts between the dots."""

    parts: tuple[str, ...]
    span: Span


class Subject(NamedTuple):
    """`?`"""

    span: Span


class Call(NamedTuple):
    function: Node
    arguments: tuple[Node, ...]
    names: tuple[str, ...]  # of the arguments, if they are named
    span: Span


class Function(NamedTuple):
    parameters: tuple[tuple[str, TypeName | None], ...]
    body: Node
    is_external: bool
    span: Span


class TypeName(NamedTuple):
    """`number`, `list<number>` or `context<a: number>`."""

    name: str
    inside: tuple[tuple[str, TypeName], ...]  # only a context's have keys
    span: Span


class Context(NamedTuple):
    entries: tuple[tuple[str, Node], ...]
    span: Span


class Operation(NamedTuple):
    """An operator, or a form such as `if`, `in`, `filter`, `.`, `@` or `[]`."""

    operator: str
    operands: tuple[Node, ...]
    span: Span


class Loop(NamedTuple):
    """`for`, `some` or `every`. Each variable comes with the values that it takes."""

    keyword: str
    variables: tuple[tuple[str, Node], ...]
    body: Node
    span: Span


class Comparison(NamedTuple):
    """`< 3` or `!= 3`."""

    sign: str
    operand: Node
    span: Span


class Range(NamedTuple):
    low: Node
    high: Node
    brackets: str  # `[..]`, `[..)`, `(..]` or `(..)`; `..` if it has none
    span: Span


class Negation(NamedTuple):
    """`not(2, 3)`, in a test."""

    test: Node
    span: Span


class Options(NamedTuple):
    """`2, 3`. `-` has no options, and so asks for nothing."""

    options: tuple[Node, ...]
    like_decimal: Span | None  # two numbers with only a comma between them
    span: Span


Node = (
    Constant
    | Identifier
    | Subject
    | Call
    | Function
    | TypeName
    | Context
    | Operation
    | Loop
    | Comparison
    | Range
    | Negation
    | Options
)

# How tightly each operator holds its operands.
COMPARING, TIGHTEST = 3, 7
PRECEDENCE = {"or": 1, "and": 2, "+": 4, "-": 4, "*": 5, "/": 5, "%": 5, "**": 6}
PRECEDENCE |= dict.fromkeys(("=", "!=", "<", "<=", ">", ">="), COMPARING)
PRECEDENCE |= dict.fromkeys(("in", "between", "instance of"), COMPARING)

# A chain of `else if` that is longer than this is kept flat, so that its depth has a limit.
MOST_NESTED_IFS = 80
