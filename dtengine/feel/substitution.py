"""Putting expressions in the place of names."""

from collections.abc import Mapping
from typing import Any

from dtengine.feel import tree
from dtengine.feel.tree import SUBJECT, Expr, Name, Variable
from dtengine.feel.types import Type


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


def _replaced(expr: Expr, values: Mapping[Expr, Expr]) -> Expr:
    def replaced(node: Any) -> Any:
        is_name = isinstance(node, Name | Variable)
        return values.get(node, node) if is_name else tree.mapped(node, replaced)

    return values.get(expr) or tree.mapped(expr, replaced)
