"""What the binder makes: expressions, which have a value, and tests, which a value passes.

A column and an action hold expressions, and a cell holds a test. Most tables need only `Literal`,
`Name` and `Apply`, and the tests. Each expression has a `kind`, which is the type of its value.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import field, fields, replace
from typing import Any, ClassVar, TypeVar

from dtengine.feel.types import Type
from dtengine.feel.values import Kind, Range, Value, hash_key, kind_of, same
from dtengine.position import Span
from dtengine.records import record

SUBJECT = "?"  # inside a test, the name of the value being tested


@record
class Literal:
    """`3`, or a part such as `1 + 2` that the binder has worked out."""

    value: Value

    @property
    def kind(self) -> Kind:
        return kind_of(self.value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Literal) and same(self.value, other.value)

    def __hash__(self) -> int:
        return hash(hash_key(self.value))


@record
class Name:
    """An input."""

    name: str
    kind: Kind

    @property
    def key(self) -> str:
        """Under which the evaluator finds its value."""
        return self.name


@record
class Apply:
    """An operator or a function, and its arguments. `functions/` has them all."""

    function: str
    arguments: tuple[Expr, ...]
    kind: Kind
    in_dmn: bool = False  # set only where DMN's result can differ from ours; see `result_of`


# Tests


@record
class Anything:
    """`-`"""

    def __reduce__(self) -> str:
        return "ANYTHING"  # it is compared with `is`, so pickling must not make another


@record
class Equals:
    """`3`, `red` or `null`. If the value is a list, any of its items."""

    value: Expr


@record
class Interval:
    """`[2..5)`, or with one end only, `< 2`."""

    low: Expr | None
    high: Expr | None
    includes_low: bool = False
    includes_high: bool = False

    def comparisons(self) -> list[tuple[str, Expr]]:
        """`[2..5)` is `>= 2` and `< 5`."""
        signs = ">" + "=" * self.includes_low, "<" + "=" * self.includes_high
        return [(sign, end) for sign, end in zip(signs, (self.low, self.high), strict=True) if end]


@record
class OneOf:
    """`2, 3`"""

    options: tuple[Test, ...]


@record
class Not:
    """`not(3)`. Null passes it only if it is three-valued, as in DMN."""

    test: Test
    three_valued: bool = False

    @property
    def takes_null(self) -> bool:
        """`null = 3` is false, so its negation holds. `null < 3` is null, and stays null."""
        return self.three_valued and all(type(each) is Equals for each in options(self.test))


@record
class Predicate:
    """`? % 2 = 0`"""

    condition: Expr


# The other expressions


@record
class In:
    """`x in [1..5]`: whether a value passes a test."""

    subject: Expr
    test: Test
    three_valued: bool = False  # as in DMN, it is null where a comparison is
    kind: ClassVar[Kind] = Kind.BOOLEAN


@record
class Variable:
    """A name that the expression gives itself: in a loop, a filter, a function or a context."""

    name: str
    kind: Kind
    depth: int  # how many were declared around it, which tells it from those of the same name
    has_entries: bool = False  # it is a filter's `item`

    @property
    def key(self) -> str:
        return f"`{self.depth}`"  # no input's name has a backtick


@record
class Entry:
    """A name inside a filter. It is an entry of the item, if the item has it."""

    item: Variable
    path: tuple[str, ...]
    otherwise: Expr
    kind: ClassVar[Kind] = Kind.ANY


@record
class Filter:
    """`xs[item > 1]`, or `xs[1]`."""

    items: Expr
    item: Variable
    condition: Expr
    kind: Kind
    only_booleans: bool = False  # in DMN's box, a condition of another type makes it null


@record
class Loop:
    """`for`, `some` or `every`. In a `for`, the variable `partial` has the results so far."""

    keyword: str
    variables: tuple[tuple[Variable, Expr], ...]
    partial: Variable | None
    body: Expr
    kind: Kind
    only_booleans: bool = False  # as for a filter


@record
class Context:
    """`{a: 1, b: a + 1}`"""

    entries: tuple[tuple[Variable, Expr], ...]
    kind: ClassVar[Kind] = Kind.CONTEXT


@record
class Lambda:
    """`function(x) x + 1`"""

    parameters: tuple[tuple[Variable, Type], ...]
    body: Expr
    itself: Variable | None = None  # the name by which it can call itself
    kind: ClassVar[Kind] = Kind.FUNCTION


@record
class Defined:
    """A function that a DMN file defines. Many calls share it, so `walk` does not go into it."""

    name: str
    function: Lambda = field(hash=False)
    depends_on: tuple[Expr, ...] = field(hash=False)  # inputs, clocks and what cannot be run
    kind: ClassVar[Kind] = Kind.FUNCTION


@record
class Invoke:
    """A call of a function that is a value."""

    function: Expr
    arguments: tuple[Expr, ...]
    names: tuple[str, ...]  # of the arguments, if they are named
    kind: Kind


@record
class Typed:
    """`value instance of type`. Or, unless `asks`, the value converted to the type."""

    value: Expr
    type: Type
    asks: bool

    @property
    def kind(self) -> Kind:
        return Kind.BOOLEAN if self.asks else self.type.kind


@record
class Mistake:
    """A part such as `1 / 0` or `"a" + 1`. It runs as the standard says, and `check` reports it."""

    expr: Expr
    kind: Kind
    reason: str = field(compare=False)
    text: str = field(compare=False)
    span: Span | None = field(compare=False)  # the part of `text` at fault


@record
class Unsupported:
    """An expression or a test that we keep but do not understand, such as one in JavaScript."""

    text: str
    reason: str
    language: str = ""  # if it is not meant to be FEEL
    span: Span | None = field(default=None, compare=False)  # the part of `text` at fault
    is_undefined: bool = False  # it calls a function that neither the standard nor the file has
    kind: ClassVar[Kind] = Kind.ANY


Expr = (
    Literal
    | Name
    | Apply
    | In
    | Variable
    | Entry
    | Filter
    | Loop
    | Context
    | Lambda
    | Invoke
    | Defined
    | Typed
    | Mistake
    | Unsupported
)
Test = Anything | Equals | Interval | OneOf | Not | Predicate | Unsupported
Node = TypeVar("Node", bound=Expr | Test)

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
        case Entry(otherwise=child) | Lambda(body=child) | Typed(child) | Mistake(child):
            return (child,)
        case Filter():
            return (node.items, node.condition)
        case Loop():
            return (*(values for _variable, values in node.variables), node.body)
        case Context(entries):
            return tuple(value for _key, value in entries)
        case Defined():
            return node.depends_on
        case Invoke():
            return (node.function, *node.arguments)
    return ()


def mapped(node: Node, change: Callable[[Any], Any]) -> Node:
    """The node, with `change` applied to each of its children."""
    own = {id(child) for child in children(node)}

    def changed(value: Any) -> Any:
        if type(value) is tuple:
            return tuple(map(changed, value))
        return change(value) if id(value) in own else value

    if isinstance(node, Defined) or not own:
        return node
    return replace(node, **{each.name: changed(getattr(node, each.name)) for each in fields(node)})


def walk(node: Expr | Test) -> list[Expr | Test]:
    """The node and all that is in it, from left to right."""
    found = [node]
    for child in children(node):
        found += (child,) if type(child) is Literal else walk(child)
    return found


def options(test: Test) -> tuple[Test, ...]:
    return test.options if isinstance(test, OneOf) else (test,)


def one_of(tests: list[Test]) -> Test:
    return tests[0] if len(tests) == 1 else OneOf(tuple(tests))


def range_test(range: Range) -> Test:
    """What a value must pass to be in the range."""
    start, end = Literal(range.start), Literal(range.end)
    if range.sign in ("=", "!="):
        return Equals(start) if range.sign == "=" else Not(Equals(start), three_valued=True)
    low, high = None if "<" in range.sign else start, None if ">" in range.sign else end
    return Interval(low, high, range.includes_start, range.includes_end)
