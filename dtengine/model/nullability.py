"""Whether an expression can be null."""

from collections.abc import Mapping

from dtengine.feel import Apply, Expr, Kind, Literal, Name
from dtengine.feel.functions import forms
from dtengine.model.domain import Domain

_ROUNDINGS = ("decimal", "floor", "ceiling", "round up", "round down", "round half up")


def never_null(expr: Expr, inputs: Mapping[str, Domain]) -> bool:
    """A quick proof for common cases, such as `4 + weight * 0.5`. False means "not proved"."""
    if isinstance(expr, Name):
        return not inputs[expr.name].nullable
    if isinstance(expr, Literal):
        return expr.value is not None
    if not isinstance(expr, Apply):
        return False
    parts = expr.arguments[1:] if expr.function == "if" else expr.arguments
    return all(
        part.kind is not Kind.ANY and never_null(part, inputs) for part in parts
    ) and _is_total(expr)


def _is_total(expr: Apply) -> bool:
    if expr.function in ("if", "and", "or"):
        return True
    kinds = [part.kind for part in expr.arguments]
    if expr.function in ("/", "modulo", *_ROUNDINGS) and isinstance(
        last := expr.arguments[-1], Literal
    ):
        return bool(last.value) or expr.function in _ROUNDINGS
    return any(form.fits(kinds) and not form.is_partial for form in forms(expr.function, kinds))
