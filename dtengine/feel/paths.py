"""What `a.b.c` stands for."""

from dtengine.errors import TableError
from dtengine.feel.compose import apply
from dtengine.feel.functions import PROPERTIES
from dtengine.feel.scope import Scope
from dtengine.feel.tree import (
    Expr,
    Literal,
    Name,
)
from dtengine.feel.values import TIMELINES, Kind
from dtengine.i18n import _
from dtengine.text import with_suggestion


def resolve(path: list[str], scope: Scope) -> Expr:
    """`a.b.c` is an input of that name, or else a part of the input `a.b`, or of `a`."""
    for length in range(len(path), 0, -1):
        expr = scope.meaning(".".join(path[:length]))
        if expr and length == len(path):
            return expr
        has_parts = (
            TIMELINES if scope.dialect.undeclared_inputs else (*TIMELINES, Kind.CONTEXT, Kind.ANY)
        )
        if expr and expr.kind in has_parts:
            for key in path[length:]:
                expr = member(expr, key)
            return expr
    if not scope.dialect.undeclared_inputs:
        raise scope.unknown(".".join(path))
    return Name(".".join(path), Kind.ANY)


def member(whole: Expr, key: str) -> Expr:
    if whole.kind not in TIMELINES:
        return apply(".", whole, Literal(key))
    if key not in PROPERTIES:
        message = _("values of type {kind} have no `{part}`", kind=whole.kind, part=key)
        raise TableError(with_suggestion(message, key, PROPERTIES))
    return apply(f".{key}", whole)
