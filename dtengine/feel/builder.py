"""Building trees. Each new node has its kinds checked, and is folded if it is constant."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from dtengine.errors import DecisionError, TableError
from dtengine.feel import tree
from dtengine.feel.evaluator import LAZY, evaluate, result_of
from dtengine.feel.functions import (
    CLOCK_KINDS,
    IN_DMN,
    UNKNOWN,
    VARYING,
    call_or_raise,
    result_kind,
    signatures,
)
from dtengine.feel.printer import unparse
from dtengine.feel.tree import FALSE, TRUE, Apply, Expr, Literal, Variable
from dtengine.feel.types import Type, coerced, converts
from dtengine.feel.values import Kind, common_kind
from dtengine.i18n import _
from dtengine.text import excerpt, with_suggestion


class MistakeError(TableError):
    """What the standard makes null. `expr` is the node as it was written, which still runs."""

    def __init__(self, message: str, expr: Expr) -> None:
        super().__init__(message)
        self.expr = expr


class NoValueError(MistakeError):
    """Constants of the right kinds that have no answer, as in `1 / 0`."""


def apply(function: str, *arguments: Expr, in_dmn: bool = False) -> Expr:
    try:
        kind = _kind(function, arguments)
    except TableError as error:
        raise MistakeError(error.message, Apply(function, arguments, Kind.ANY)) from None
    call = Apply(function, arguments, kind)
    call = replace(call, in_dmn=True) if in_dmn and can_differ_in_dmn(call) else call
    constants = [part.value for part in arguments if isinstance(part, Literal)]
    if len(constants) < len(arguments) or function in (*VARYING, ".."):
        return call
    try:
        if function in LAZY:
            return Literal(evaluate(call, {}))
        return Literal(result_of(call, constants, call_or_raise))
    except (ArithmeticError, ValueError):
        raise NoValueError(_("`{text}` has no value", text=excerpt(unparse(call))), call) from None
    except DecisionError as error:
        if error.kind != "undecided":  # a failed `assert`, which may never be reached
            return call
        raise TableError(error.message) from None


def can_differ_in_dmn(call: Apply) -> bool:
    computes = call.function not in LAZY and not call.function.startswith(".")
    return (computes and call.kind in (Kind.NUMBER, Kind.ANY)) or may_be_on_times(call)


def may_be_on_times(call: Apply) -> bool:
    """Whether it can compare or subtract times of day, with their dates or without."""
    kinds = {part.kind for part in call.arguments}
    is_timed = kinds <= {*CLOCK_KINDS, Kind.DATE, Kind.ANY} and kinds != {Kind.DATE}
    return is_timed and call.function in IN_DMN and len(call.arguments) == 2


def context(entries: Sequence[tuple[Variable, Expr]]) -> Expr:
    keys = [key.name for key, _value in entries]
    node = tree.Context(tuple(entries))
    if len(set(keys)) < len(keys):
        twice = next(key for key in keys if keys.count(key) > 1)
        raise MistakeError(_("`{name}` is declared twice", name=excerpt(twice)), tree.NULL)
    is_constant = all(isinstance(value, Literal) for _key, value in entries)
    return Literal(evaluate(node, {})) if is_constant else node


def defined(name: str, function: tree.Lambda) -> Expr:
    parts = (
        part
        for part in tree.walk(function)
        if (isinstance(part, tree.Name) and part.name != tree.SUBJECT)
        or (isinstance(part, Apply) and part.function in VARYING)
        or isinstance(part, tree.Unsupported)
    )
    return tree.Defined(name, function, tuple(dict.fromkeys(parts)))


def invocation(function: Expr, arguments: Sequence[Expr], names: Sequence[str]) -> Expr:
    known = function.function if isinstance(function, tree.Defined) else function
    kind = known.body.kind if isinstance(known, tree.Lambda) else Kind.ANY
    call = tree.Invoke(function, tuple(arguments), tuple(names), kind)
    try:
        require(function, Kind.FUNCTION)
        if isinstance(known, tree.Lambda):
            _check_arguments(excerpt(unparse(function)), known, arguments, names)
    except TableError as error:
        raise MistakeError(error.message, call) from None
    return call


def _check_arguments(
    label: str, function: tree.Lambda, arguments: Sequence[Expr], names: Sequence[str]
) -> None:
    types = {variable.name: type for variable, type in function.parameters}
    if not names and len(arguments) != len(types):
        raise _wrong_call(label, [each.kind for each in arguments], [[*types]])
    for name, argument in zip(names or types, arguments, strict=True):
        if name not in types:
            raise no_parameter(label, name, types)
        if not converts(argument.kind, types[name].kind):
            require(argument, types[name].kind)


def no_parameter(function: str, name: str, known: Iterable[str]) -> TableError:
    message = _("`{function}` has no parameter `{name}`", function=function, name=excerpt(name))
    return TableError(with_suggestion(message, name, known))


def as_type(expr: Expr, type: Type) -> Expr:
    """The expression's value, converted to the type; null where it cannot be."""
    if type in (Type(), Type(expr.kind)):
        return expr
    node = tree.Typed(expr, type, asks=False)
    if isinstance(expr, Literal):
        value = coerced(expr.value, type)
        if value is not None or expr.value is None:
            return Literal(value)
    elif isinstance(expr, tree.Context) and type.parts:
        if dict(type.parts).keys() <= {key.name for key, _value in expr.entries}:
            return node
    elif expr.kind in (type.kind, *UNKNOWN) or converts(expr.kind, type.kind):
        return node
    raise MistakeError(_mismatch(expr, type), node)


def filtered(items: Expr, item: Variable, condition: Expr, only_booleans: bool = False) -> Expr:
    kind = Kind.LIST if condition.kind is Kind.BOOLEAN else Kind.ANY
    node = tree.Filter(items, item, condition, kind, only_booleans)
    if condition.kind not in (Kind.BOOLEAN, Kind.NUMBER, *UNKNOWN):
        raise MistakeError(_mismatch(condition, Kind.BOOLEAN), node)
    return node


def loop(
    keyword: str,
    variables: Sequence[tuple[Variable, Expr]],
    partial: Variable | None,
    body: Expr,
    only_booleans: bool = False,
) -> Expr:
    """`partial` is kept only if the body reads it, since it is copied on every turn."""
    read = partial if partial and partial in tree.walk(body) else None
    kind = Kind.LIST if keyword == "for" else Kind.BOOLEAN
    node = tree.Loop(keyword, tuple(variables), read, body, kind, only_booleans)
    if kind is Kind.BOOLEAN and body.kind not in (kind, *UNKNOWN):
        raise MistakeError(_mismatch(body, kind), node)
    return node


def boolean(function: str, *arguments: Expr) -> Expr:
    """Unlike `apply`, it neither checks nor folds."""
    return Apply(function, arguments, Kind.BOOLEAN)


def any_of(conditions: Iterable[Expr]) -> Expr:
    possible = [condition for condition in conditions if condition != FALSE]
    if TRUE in possible:
        return TRUE
    return possible[0] if len(possible) == 1 else apply("or", *possible)


def differs(one: Expr, other: Expr) -> Expr:
    """True wherever the two have different values; never null."""
    if one == other:
        return FALSE
    if isinstance(one, Literal) and isinstance(other, Literal):
        return TRUE
    return boolean("not", boolean("===", one, other))


def require(expr: Expr, kind: Kind, whole: Expr | None = None) -> Expr:
    """Refuses `"a"` where a number is needed. Otherwise it would just never match."""
    if kind not in UNKNOWN and expr.kind not in (kind, *UNKNOWN):
        raise MistakeError(_mismatch(expr, kind), whole or expr)
    return expr


def _mismatch(expr: Expr, wanted: Kind | Type) -> str:
    return _(
        "`{text}` is of type {found}, but {wanted} is needed here",
        text=excerpt(unparse(expr)),
        found=expr.kind,
        wanted=excerpt(str(wanted)),
    )


def _kind(function: str, arguments: Sequence[Expr]) -> Kind:
    if function in ("and", "or"):
        for operand in arguments:
            require(operand, Kind.BOOLEAN)
        return Kind.BOOLEAN
    if function in ("=", "!="):
        require(arguments[1], arguments[0].kind)
    if function in ("if", "if_chain"):
        for condition in arguments[:-1:2]:
            require(condition, Kind.BOOLEAN)
        return common_kind(branch.kind for branch in (*arguments[1::2], arguments[-1]))
    given = [part.kind for part in arguments]
    kind = result_kind(function, given)
    if kind is None:
        takes = (form.takes for form in signatures(function))
        raise _wrong_call(function, given, [kinds for kinds in takes if Kind.NULL not in kinds])
    return kind


def _wrong_call(function: str, given: Sequence[Kind], forms: Iterable[Sequence[str]]) -> TableError:
    texts = dict.fromkeys(f"({', '.join(form)})" for form in forms)
    return TableError(
        _(
            "`{function}` cannot take ({given}); it takes {forms}",
            function=function,
            given=", ".join(given),
            forms=excerpt(", ".join(texts), 80),
        )
    )
