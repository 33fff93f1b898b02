"""What a tree contains: its names, its constants and its kinds of node."""

from dtengine.feel.tree import (
    SUBJECT,
    Anything,
    Equals,
    Expr,
    Interval,
    Literal,
    Name,
    Not,
    OneOf,
    Test,
    walk,
)
from dtengine.feel.values import Value

_FIXED = {Literal, Anything, Equals, Interval, OneOf, Not}


def has_part(node: Expr | Test, *types: type) -> bool:
    return any(type(part) in types for part in walk(node))


def names(node: Expr | Test) -> list[str]:
    """The inputs that it reads, in order of appearance."""
    found = dict.fromkeys(part.name for part in walk(node) if isinstance(part, Name))
    return [name for name in found if name != SUBJECT]


def is_constant(test: Test) -> bool:
    """Whether the test only compares its subject with fixed values."""
    return _FIXED.issuperset(map(type, walk(test)))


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
