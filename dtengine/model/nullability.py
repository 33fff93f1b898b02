"""Whether an expression can be null."""

from collections.abc import Mapping

from dtengine.feel import Apply, Expr, Kind, Literal, Name
from dtengine.feel.functions import PROPERTIES
from dtengine.model.domain import Domain

# Functions that give null only if an argument is null.
_TOTAL = {"+", "-", "*", "abs", "min", "max", "sum", "mean", "floor", "ceiling", "decimal"}
_TOTAL |= {"=", "!=", "<", "<=", ">", ">=", "not", "and", "or", "odd", "even", "is defined"}
_TOTAL |= {"string", "string length", "upper case", "lower case", "contains", "starts with"}
_TOTAL |= {"ends with", "substring before", "substring after", *(f".{p}" for p in PROPERTIES)}
_TOTAL |= {"round up", "round down", "round half up", "day of week", "day of year", "week of year"}


def never_null(expr: Expr, inputs: Mapping[str, Domain]) -> bool:
    """A quick proof for common cases, such as `4 + weight * 0.5`. False means "not proved"."""
    if isinstance(expr, Name):
        return not inputs[expr.name].nullable
    if not isinstance(expr, Apply):
        return expr.kind not in (Kind.NULL, Kind.ANY)
    parts = expr.arguments[1:] if expr.function == "if" else expr.arguments
    divides = expr.function in ("/", "modulo") and isinstance(parts[1], Literal) and parts[1].value
    is_total = divides or expr.function in _TOTAL or expr.function == "if"
    return bool(is_total) and all(
        part.kind not in (Kind.LIST, Kind.ANY) and never_null(part, inputs) for part in parts
    )
