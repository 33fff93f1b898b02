"""What the binder makes: expressions, which have a value, and tests, which a value passes."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import ClassVar

from dtengine.feel.values import Kind, Value, hash_key, kind_of, same
from dtengine.position import Span

SUBJECT = "?"  # inside a test, the name of the value being tested


@dataclass(frozen=True, slots=True, eq=False)
class Literal:
    value: Value

    @property
    def kind(self) -> Kind:
        return kind_of(self.value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Literal) and same(self.value, other.value)

    def __hash__(self) -> int:
        return hash(hash_key(self.value))


@dataclass(frozen=True, slots=True)
class Name:
    name: str
    kind: Kind


@dataclass(frozen=True, slots=True)
class Apply:
    """An operator or a function, and its arguments. `functions/` has them all."""

    function: str
    arguments: tuple[Expr, ...]
    kind: Kind


@dataclass(frozen=True, slots=True)
class In:
    subject: Expr
    test: Test
    kind: ClassVar[Kind] = Kind.BOOLEAN


@dataclass(frozen=True, slots=True)
class Unsupported:
    """An expression or a test that we keep but do not understand, such as one in JavaScript."""

    text: str
    reason: str
    language: str = ""  # if it is not meant to be FEEL
    span: Span | None = field(default=None, compare=False)  # the part of `text` at fault
    kind: ClassVar[Kind] = Kind.ANY


@dataclass(frozen=True, slots=True)
class Anything:
    """`-`"""


@dataclass(frozen=True, slots=True)
class Equals:
    """`3`, `red` or `null`. If the value is a list, any of its items."""

    value: Expr


@dataclass(frozen=True, slots=True)
class Interval:
    """`[2..5)`, or with one end only, `< 2`."""

    low: Expr | None
    high: Expr | None
    includes_low: bool = False
    includes_high: bool = False


@dataclass(frozen=True, slots=True)
class OneOf:
    """`2, 3`"""

    options: tuple[Test, ...]


@dataclass(frozen=True, slots=True)
class Not:
    """`not(3)`. Null passes it only in DMN's dialect."""

    test: Test
    takes_null: bool = False


@dataclass(frozen=True, slots=True)
class Predicate:
    """`? % 2 = 0`"""

    condition: Expr


Expr = Literal | Name | Apply | In | Unsupported
Test = Anything | Equals | Interval | OneOf | Not | Predicate | Unsupported

_VARYING = {Name, Apply, In, Predicate, Unsupported}

ANYTHING = Anything()
NULL, TRUE, FALSE = Literal(None), Literal(True), Literal(False)


def children(node: Expr | Test) -> tuple[Expr | Test, ...]:
    match node:
        case Literal() | Name():
            return ()
        case Interval():
            return tuple(filter(None, (node.low, node.high)))
        case Equals(child) | Not(child) | Predicate(child):
            return (child,)
        case Apply(_, parts) | OneOf(parts):
            return parts
        case In(subject, test):
            return (subject, test)
    return ()


def walk(node: Expr | Test) -> list[Expr | Test]:
    """The node and all that is in it, from left to right."""
    found = [node]
    for child in children(node):
        found += (child,) if type(child) is Literal else walk(child)
    return found


def names(node: Expr | Test) -> list[str]:
    """The inputs that it reads, in order of appearance."""
    found = dict.fromkeys(part.name for part in walk(node) if isinstance(part, Name))
    return [name for name in found if name != SUBJECT]


def is_constant(test: Test) -> bool:
    """Whether the test only compares its subject with fixed values."""
    return _VARYING.isdisjoint(map(type, walk(test)))


def constants(test: Test) -> list[Value]:
    found = []
    for part in walk(test):
        if type(part) is Literal:
            found += part.value if type(part.value) is list else [part.value]
    return found


def operands(test: Test, only_ends: bool = False) -> list[Expr]:
    """What the test compares its subject with: all, or only the ends of its intervals."""
    match test:
        case Equals(Literal(list(items))) if not only_ends:
            return [*map(Literal, items)]
        case Equals(value) if not only_ends:
            return [value]
        case Interval(low, high):
            return [end for end in (low, high) if end]
        case OneOf(tests):
            return [operand for each in tests for operand in operands(each, only_ends)]
        case Not(negated):
            return operands(negated, only_ends)
    return []


def names_null(test: Test) -> bool:
    return any(value is None for value in constants(test))


def options(test: Test) -> tuple[Test, ...]:
    return test.options if isinstance(test, OneOf) else (test,)


def one_of(tests: list[Test]) -> Test:
    return tests[0] if len(tests) == 1 else OneOf(tuple(tests))
