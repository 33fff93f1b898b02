"""An output as a column of a frame. Its dtype follows from the table, never from the rows."""

import sys
from collections.abc import Collection
from datetime import date, datetime, time, timedelta
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from dtengine.analysis import results
from dtengine.feel import Apply, Expr, Kind, Literal, Name, Value, kind_of, to_python
from dtengine.model import Domain, HitPolicy, Table, with_feeders
from dtengine.runtime.vector import (
    Array,
    Column,
    Cuts,
    Floats,
    Ratios,
    coded,
    fed_output,
    largest,
    mapped,
    without,
)

# For the Python type of a column's values: its dtype in pandas, and in Polars.
_DTYPES: dict[type, tuple[str, str]] = {
    int: ("Int64", "Int64"),
    float: ("float64", "Float64"),
    bool: ("boolean", "Boolean"),
    str: ("string", "String"),
    date: ("object", "Date"),
    time: ("object", "Time"),
    datetime: ("datetime64[us]", "Datetime"),
    timedelta: ("timedelta64[us]", "Duration"),
    object: ("object", "Object"),
}
_BY_KIND: dict[Kind, type] = {Kind.NUMBER: float, Kind.BOOLEAN: bool, Kind.TEXT: str}
_BY_KIND |= {Kind.DATE: date, Kind.DURATION: timedelta}
_KEEP_WHOLE = ("+", "-", "*", "modulo", "abs", "min", "max")
_GIVE_WHOLE = ("floor", "ceiling", "count", "string length", ".year", ".month", ".day")


class OutputType(NamedTuple):
    item: type
    is_list: bool = False


def output_types(table: Table, given: Collection[str]) -> dict[str, OutputType]:
    """`given` names the frame's columns, since one of them may stand in for a fed input."""

    @cache
    def of_output(table: Table, name: str) -> set[type]:
        actions = table.actions()
        if table.hit is HitPolicy.COUNT:
            actions = [*filter(None, (table.otherwise, *(row.action for row in table.missing)))]
        found = {each for action in actions for each in of_expr(table, action.expr(name))}
        if table.hit not in (HitPolicy.COUNT, HitPolicy.SUM):
            return _narrowed(found, table, table.outputs[name])
        return {int} | (_narrowed(found, table, table.outputs[name]) if found else found)

    def of_expr(table: Table, expr: Expr) -> set[type]:
        """The Python types that its values can be given as, with `float` for any number."""
        match expr:
            case Literal(None):
                return set()
            case Literal(value):
                is_zoned = getattr(plain := to_python(value), "tzinfo", None)
                return {object if is_zoned else next(t for t in _DTYPES if _fits(plain, t))}
            case Name(name) if name in table.inputs:
                return _narrowed(of_fed(table, name), table, table.inputs[name])
            case Apply("if" | "if_chain", arms):
                return {t for arm in (*arms[1::2], arms[-1]) for t in of_expr(table, arm)}
            case Apply(function, (_,)) if function in _GIVE_WHOLE and expr.kind is Kind.NUMBER:
                return {int}
            case Apply(function, arguments) if function in (*_KEEP_WHOLE, "/"):
                found = {each for argument in arguments for each in of_expr(table, argument)}
                if found <= {int, float}:
                    return {float} if function == "/" else found
        if listed := results(expr):
            return {each for literal in listed for each in of_expr(table, literal)}
        return {_BY_KIND.get(expr.kind, object)}

    def of_fed(table: Table, name: str) -> set[type]:
        is_given = any(f"{name}.".startswith(f"{column}.") for column in given)
        required = table.requires.get(name)
        output = None if is_given or not required or required.prefix else fed_output(required)
        return of_output(required.source, output) if required and output else {object}

    def one(types: set[type]) -> type:
        return float if types == {int, float} else next(iter(types)) if len(types) == 1 else object

    for each in sorted(with_feeders(table), key=lambda each: each.depth):
        for name in each.outputs:
            of_output(each, name)  # feeders first, so that a long chain needs no deep recursion
    return {n: OutputType(one(of_output(table, n)), table.hit.returns_lists) for n in table.outputs}


def _narrowed(types: set[type], table: Table, domain: Domain) -> set[type]:
    """By what the domain says, since a value outside it is an error."""
    listed = () if table.dialect.lists_only_suggest else domain.listed
    if domain.whole or (listed and all(_fits(value, int) for value in listed)):
        return {int}
    declared = _BY_KIND.get(domain.kind)
    return {declared} if declared and (declared, types) != (float, {int}) else types


def _fits(value: Value, item: type) -> bool:
    if value is None or item is object:
        return True
    if item is float:
        return kind_of(value) is Kind.NUMBER and abs(value) <= sys.float_info.max
    size = value // timedelta.resolution if type(value) is timedelta else value
    return type(value) is item and (type(size) is not int or -(2**63) < size < 2**63)


def unfit(column: Column, type: OutputType) -> Array:
    """The rows whose value the column's dtype cannot hold, such as 2 ** 70 in Int64."""
    if isinstance(column, Ratios) and (
        type.item is float
        or (type.item is int and column.is_whole() and largest(column.top) < 2**63)
    ):
        return np.zeros(len(column.top), bool)

    def is_unfit(value: Value) -> bool:
        items = value if type.is_list and value else () if type.is_list else [value]
        return not all(_fits(item, type.item) for item in to_python([*items]))

    return coded(column, Cuts([2**63, -(2**63)], whole=True)).array(is_unfit)


def series_of(column: Column, type: OutputType, null: Array, backend: Any) -> Any:
    """The column for the module `backend`, with null also in the rows that are marked."""
    is_pandas = backend.__name__ == "pandas"
    dtype: Any = _DTYPES[type.item][not is_pandas]
    if type.item in (int, float) and not type.is_list:
        numbers, null = _numbers(without(column, null), type.item)
        if not is_pandas:
            return backend.Series(numbers).scatter(np.flatnonzero(null), None)
        if type.item is int:
            return backend.arrays.IntegerArray(numbers, null)
        return np.where(null, np.nan, numbers)
    column = coded(without(column, null))
    values = [_exported(value, type) for value in column.distinct]
    if not is_pandas:
        dtype = getattr(backend, dtype)
        dtype = backend.List(dtype) if type.is_list and type.item is not object else dtype
        if type.item is not object:
            return backend.Series(values, dtype=dtype).gather(column.codes)
    elif dtype != "object" and not type.is_list:
        return backend.array(values, dtype).take(column.codes)
    objects = np.fromiter(values, object, len(values)).take(column.codes)
    if any(isinstance(value, list | dict) for value in values):  # no two rows may share one
        objects = np.fromiter(map(to_python, objects), object, len(objects))
    if is_pandas:
        return backend.Series(objects, dtype=object)
    return backend.Series(objects.tolist(), dtype=dtype)


def _exported(value: Value, type: OutputType) -> Value:
    """What does not fit is in no row any more."""
    if type.is_list and value is not None:
        return [_exported(item, OutputType(type.item)) for item in value]
    if value is None or not _fits(plain := to_python(value), type.item):
        return None
    return float(value) if type.item is float else plain


def _numbers(column: Column, item: type) -> tuple[Array, Array]:
    """The numbers, and where they are null."""
    if isinstance(column, Floats) and item is float:
        return column.floats + 0.0, column.null  # the language has no -0.0
    if isinstance(column, Ratios):
        if item is float:
            return column.nearest(), column.null
        return np.where(column.null, 0, column.top // column.bottom).astype(np.int64), column.null
    values = mapped(lambda value: _exported(value, OutputType(item)), column)
    return values.array(lambda x: x or 0, item), values.array(lambda x: x is None)
