"""The values that some functions give, such as 1 to 12 for a month."""

from dataclasses import replace
from datetime import date

from dtengine.feel import Apply, Equals, Expr, Interval, Literal, one_of
from dtengine.feel.functions import call
from dtengine.model import Domain

# These give whole numbers.
_RANGES = {".month": (1, 12), ".day": (1, 31), ".weekday": (1, 7), "day of year": (1, 366)}
_RANGES |= {".hour": (0, 23), ".minute": (0, 59), ".second": (0, 59), "week of year": (1, 53)}
_COUNTS = ("count", "string length")
_UNBOUNDED = (".year", ".years", ".months", ".days", ".hours", ".minutes", ".seconds")
# These give a name. Each of the dates has the next one.
_NAMED = {
    "day of week": [date(2024, 1, day) for day in range(1, 8)],
    "month of year": [date(2024, month, 1) for month in range(1, 13)],
}


def names_from(function: str) -> list[Literal]:
    """The names that it gives, in their order; none if it is no such function."""
    return [Literal(call(function, [day])) for day in _NAMED.get(function, ())]


def in_its_range(expr: Expr, domain: Domain) -> Domain:
    """Narrowed to what the outermost function gives."""
    function = expr.function if isinstance(expr, Apply) else ""
    if function in _NAMED:
        return replace(domain, test=one_of([*map(Equals, names_from(function))]))
    if function in _RANGES:
        low, high = map(Literal, _RANGES[function])
        return replace(domain, test=Interval(low, high, True, True), whole=True)
    if function in _COUNTS:
        return replace(domain, test=Interval(Literal(0), None, includes_low=True), whole=True)
    return replace(domain, whole=True) if function in _UNBOUNDED else domain
