"""Building trees. Each new node has its kinds checked, and is folded if it is constant."""

from collections.abc import Iterable, Sequence

from dtengine.errors import TableError
from dtengine.feel.evaluator import evaluate
from dtengine.feel.functions import CLOCKS, FUNCTIONS, result_kind
from dtengine.feel.printer import unparse
from dtengine.feel.tree import FALSE, TRUE, Apply, Expr, Literal
from dtengine.feel.values import Kind
from dtengine.i18n import _
from dtengine.text import excerpt

UNKNOWN = (Kind.ANY, Kind.NULL)


def apply(function: str, *arguments: Expr) -> Expr:
    call = Apply(function, arguments, _kind(function, arguments))
    constants = [part.value for part in arguments if isinstance(part, Literal)]
    if len(constants) < len(arguments) or function in CLOCKS:
        return call
    value = evaluate(call, {})
    if value is None and None not in constants and function != ".":
        raise TableError(_("`{text}` has no value", text=excerpt(unparse(call))))
    return Literal(value)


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
    return Apply("!=", (Apply("=", (one, other), Kind.BOOLEAN), TRUE), Kind.BOOLEAN)


def require(expr: Expr, kind: Kind) -> None:
    """Refuses `"a"` where a number is needed. Otherwise it would just never match."""
    if kind not in UNKNOWN and expr.kind not in (kind, *UNKNOWN):
        raise TableError(
            _(
                "`{text}` is of type {found}, but {wanted} is needed here",
                text=excerpt(unparse(expr)),
                found=expr.kind,
                wanted=kind,
            )
        )


def _kind(function: str, arguments: Sequence[Expr]) -> Kind:
    if function in ("and", "or"):
        for operand in arguments:
            require(operand, Kind.BOOLEAN)
    if function in ("=", "!="):
        require(arguments[1], arguments[0].kind)
    if function in ("if", "if_chain"):
        for condition in arguments[:-1:2]:
            require(condition, Kind.BOOLEAN)
        kinds = {branch.kind for branch in (*arguments[1::2], arguments[-1])} - {Kind.NULL}
        return kinds.pop() if len(kinds) == 1 else Kind.ANY
    given = [part.kind for part in arguments]
    kind = result_kind(function, given)
    if kind is None:
        forms = dict.fromkeys(f"({', '.join(form.takes)})" for form in FUNCTIONS[function])
        raise TableError(
            _(
                "`{function}` cannot take ({given}); it takes {forms}",
                function=function,
                given=", ".join(given),
                forms=excerpt(", ".join(forms), 80),
            )
        )
    return kind
