"""The hits of a table that collects, as a list whose items may each be absent."""

from collections.abc import Sequence

from dtengine.analysis.symbolic.formulas import ALWAYS, NEVER, Formula
from dtengine.analysis.symbolic.values import Item, Symbolic, Values, constant

AGGREGATES = ("count", "sum", "min", "max")


def as_list(values: Values, items: Sequence[Item]) -> Symbolic:
    """Its items are kept, since a solver cannot reason about the list itself."""
    found = constant([])
    for is_there, item in items:
        grown = values.apply("append", found, item)
        found = values.bounded(values.choose(is_there, grown, found))
    if len(found) == 1:
        values.items[next(iter(found))] = items
    return found


def aggregate(values: Values, function: str, items: Sequence[Item]) -> Symbolic:
    """As the function of that name gives it for the list."""
    total, earlier = constant(0), NEVER
    for is_there, item in items:
        if function in ("min", "max"):
            grown = values.apply(function, values.choose(earlier, total, item), item)
        else:
            grown = values.apply("+", total, constant(1) if function == "count" else item)
        total = values.bounded(values.choose(is_there, grown, total))
        earlier = values.any(earlier, is_there)
    has_value = ALWAYS if function == "count" else earlier
    return values.choose(has_value, total, constant(None))


def contains(values: Values, items: Sequence[Item], wanted: Symbolic) -> Formula:
    return values.any(*(values.all(is_there, values.same(x, wanted)) for is_there, x in items))
