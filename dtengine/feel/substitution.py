"""Putting expressions in the place of names."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, cast

from dtengine.errors import TableError
from dtengine.feel import tree
from dtengine.feel.builder import apply
from dtengine.feel.functions import UNKNOWN
from dtengine.feel.tree import SUBJECT, Expr, Name, Variable
from dtengine.feel.types import Type
from dtengine.feel.values import Kind


def with_subject(condition: Expr, subject: Expr) -> Expr:
    """With the subject in the place of `?`."""
    marks = (x for x in tree.walk(condition) if isinstance(x, Name) and x.name == SUBJECT)
    return _replaced(condition, dict.fromkeys(marks, subject))


def inlined(call: Expr) -> Expr | None:
    """The body of a file's own function, with the arguments in the place of its parameters.

    None if it is no such call, if the function calls itself, or if an argument is converted.
    """
    if not (isinstance(call, tree.Invoke) and isinstance(call.function, tree.Defined)):
        return None
    function = call.function.function
    if len(call.arguments) != len(function.parameters) or function.itself in tree.walk(function):
        return None
    names = call.names or (variable.name for variable, _type in function.parameters)
    given = dict(zip(names, call.arguments, strict=True))
    values: dict[Expr, Expr] = {}
    for variable, type in function.parameters:
        if variable.name not in given or type not in (Type(), Type(given[variable.name].kind)):
            return None
        values[variable] = given[variable.name]
    return _replaced(function.body, values)


def substituted(node: tree.Node, values: Mapping[str, Expr]) -> tree.Node:
    """With an expression in the place of each of these inputs, or variables by their key."""
    names = (x for x in tree.walk(node) if isinstance(x, Name | Variable) and x.key in values)
    return _replaced(node, {name: values[name.key] for name in names})


def _replaced(expr: tree.Node, values: Mapping[Any, Expr]) -> tree.Node:
    def replaced(node: Any) -> Any:
        is_name = isinstance(node, Name | Variable)
        return values.get(node, node) if is_name else _retyped(tree.mapped(node, replaced))

    return cast(tree.Node, replaced(expr)) if values else expr


def _retyped(node: Any) -> Any:
    """The new parts may show a kind that the names did not."""
    if isinstance(node, tree.Apply) and node.kind is Kind.ANY:
        with suppress(TableError):
            return apply(node.function, *node.arguments, in_dmn=node.in_dmn)
    if isinstance(node, tree.Typed) and not node.asks and node.type == Type(node.value.kind):
        return node.value
    if isinstance(node, tree.Typed) and node.asks and _is_settled(node.value.kind, node.type):
        return apply("is defined", node.value) if node.value.kind is node.type.kind else tree.FALSE
    return node


def _is_settled(kind: Kind, type: Type) -> bool:
    """Whether the kinds alone answer `instance of`, for a value that is not null."""
    return kind is not Kind.ANY and type == Type(type.kind) and type.kind not in UNKNOWN
