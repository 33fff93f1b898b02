"""What a name stands for: a variable, an entry of an item, an input, a function or a type."""

from collections.abc import Sequence
from functools import cache, partial, reduce

from dtengine.errors import TableError
from dtengine.feel import syntax, tree
from dtengine.feel.builder import MistakeError, apply, no_parameter
from dtengine.feel.functions import PROPERTIES, UNKNOWN, call, signatures
from dtengine.feel.scope import Scope
from dtengine.feel.tree import NULL, Expr
from dtengine.feel.types import KINDS_BY_NAME, Type
from dtengine.feel.values import TIMELINES, Function, Kind
from dtengine.i18n import _
from dtengine.text import excerpt, with_suggestion

_HAVE_PROPERTIES = (*TIMELINES, Kind.RANGE)


def resolve(parts: Sequence[str], scope: Scope) -> Expr:
    """`a.b.c`, by the innermost meaning that it has."""
    items = []  # of the filters between here and that meaning
    expr: Expr
    for variable in reversed(scope.variables):
        items += [variable] * variable.has_entries
        if length := _length(variable.name, parts):
            expr = members(variable, parts[length:])
            break
    else:
        expr = declared(parts, scope) or _undeclared(parts, scope, in_filter=bool(items))
    for item in reversed(items):
        expr = tree.Entry(item, tuple(parts), expr)
    return expr


def _length(name: str, parts: Sequence[str]) -> int:
    """How many of the parts spell the name; 0 if they do not start with it."""
    return next((n for n in range(len(parts), 0, -1) if ".".join(parts[:n]) == name), 0)


def declared(parts: Sequence[str], scope: Scope) -> Expr | None:
    """`a.b.c` is an input of that name, or else a part of the input `a.b`, or of `a`."""
    have_parts = (*_HAVE_PROPERTIES, Kind.LIST, Kind.CONTEXT, Kind.ANY)
    for length in range(len(parts), 0, -1):
        expr = scope.meaning(".".join(parts[:length]))
        if expr and length == len(parts):
            return expr
        if expr and expr.kind in have_parts:
            # In DMN a caller may give each part of a structure on its own.
            is_input = scope.dialect.undeclared_inputs and expr.kind not in _HAVE_PROPERTIES
            whole = tree.Name(".".join(parts), Kind.ANY)
            return whole if is_input else members(expr, parts[length:])
    return None


def _undeclared(parts: Sequence[str], scope: Scope, in_filter: bool) -> Expr:
    if in_filter and scope.is_closed:
        return NULL
    if not scope.dialect.undeclared_inputs:
        raise scope.unknown(".".join(parts))
    return tree.Name(".".join(parts), Kind.ANY)


def is_defined(parts: Sequence[str], scope: Scope) -> bool:
    return any(_length(v.name, parts) for v in scope.variables) or bool(declared(parts, scope))


def members(whole: Expr, keys: Sequence[str]) -> Expr:
    return reduce(_member, keys, whole)


def _member(whole: Expr, key: str) -> Expr:
    if whole.kind in (Kind.CONTEXT, Kind.LIST, Kind.ANY, Kind.NULL):
        return apply(".", whole, tree.Literal(key))
    if key not in PROPERTIES or whole.kind not in _HAVE_PROPERTIES:
        message = _("values of type {kind} have no `{part}`", kind=whole.kind, part=excerpt(key))
        node = tree.Apply(".", (whole, tree.Literal(key)), Kind.ANY)
        raise MistakeError(with_suggestion(message, key, PROPERTIES), node)
    return apply(f".{key}", whole)


@cache  # so that two uses of one function are equal
def built_in(name: str) -> Expr:
    """A built-in function as a value."""
    return tree.Literal(Function(name, signatures(name)[0].names, partial(call, name)))


def in_order(function: str, names: Sequence[str], arguments: Sequence[Expr]) -> list[Expr]:
    """A built-in function's named arguments, by position. Those left out are null."""
    given = dict(zip(names, arguments, strict=True))
    named = [form for form in signatures(function) if given.keys() <= set(form.names)]
    if not named or len(given) < len(names):
        known = dict.fromkeys(name for form in signatures(function) for name in form.names)
        wrong = next((name for name in names if name not in known), names[-1])
        raise MistakeError(no_parameter(function, wrong, known).message, NULL)
    form = min(named, key=lambda form: len(form.names))
    ordered = [given.get(name, NULL) for name in form.names]
    # A name picks the form, so `key: [1]` must not run the form that has `keys`.
    kinds = [each.kind for each in ordered]
    fitting = [each.names for each in signatures(function) if each.fits(kinds, UNKNOWN)]
    if any(map(any, fitting)) and form.names not in fitting:
        other = next(name for name in given if name not in fitting[0])
        raise MistakeError(no_parameter(function, other, fitting[0]).message, NULL)
    return ordered


def type_named(node: syntax.TypeName, scope: Scope) -> Type:
    """A function declares no type for its result, so only its parameters count."""
    if own := scope.type_named(node.name):
        return own
    kind = KINDS_BY_NAME.get(node.name.lower())
    if kind is None:
        message = _("the type `{name}` is not defined here", name=excerpt(node.name))
        raise TableError(with_suggestion(message, node.name, KINDS_BY_NAME))
    inside = tuple((key, type_named(part, scope)) for key, part in node.inside)
    item = inside[0][1] if inside and kind in (Kind.LIST, Kind.RANGE) else None
    takes = tuple(type for _key, type in inside[:-1]) if inside and kind is Kind.FUNCTION else None
    return Type(kind, item, inside if kind is Kind.CONTEXT else (), takes)
