"""An output as a column of a frame. Its dtype follows from the table alone, never from the rows."""

import sys
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from typing import Any, NamedTuple

import numpy as np

from dtengine.analysis import results
from dtengine.feel import Apply, Expr, Kind, Literal, Name, Value, kind_of, to_python
from dtengine.model import Domain, HitPolicy, Table
from dtengine.runtime.vector import (
    Array,
    Column,
    Cuts,
    Floats,
    Ratios,
    coded,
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
_BY_KIND = {Kind.BOOLEAN: bool, Kind.TEXT: str, Kind.DATE: date, Kind.DURATION: timedelta}
_KEEP_WHOLE = ("+", "-", "*", "modulo", "abs", "min", "max")
_GIVE_WHOLE = ("floor", "ceiling", "count", "string length", ".year", ".month", ".day")


class OutputType(NamedTuple):
    item: type
    is_list: bool = False


def output_type(table: Table, name: str) -> OutputType:
    if table.hit is HitPolicy.COUNT and not table.otherwise and not table.missing:
        return OutputType(int)
    exprs = [x for action in table.actions() for x in _branches(action.expr(name))]
    exprs += [Literal(0)] * (table.hit in (HitPolicy.COUNT, HitPolicy.SUM))
    domain = table.outputs[name]
    kinds = {expr.kind for expr in exprs} - {Kind.NULL} or {domain.kind}
    kinds = {domain.kind if kind is Kind.ANY else kind for kind in kinds}
    kind = kinds.pop() if len(kinds) == 1 else Kind.ANY
    item: type = _BY_KIND.get(kind, object)
    if kind is Kind.NUMBER:
        is_whole = _has_integers(table, domain) or all(_is_whole(x, table) for x in exprs)
        item = int if is_whole else float
    elif kind in (Kind.TIME, Kind.DATE_TIME) and all(map(_has_no_zone, exprs)):
        item = time if kind is Kind.TIME else datetime
    return OutputType(item, table.hit.returns_lists)


def _branches(expr: Expr) -> Iterable[Expr]:
    if isinstance(expr, Apply) and expr.function in ("if", "if_chain"):
        arms = *expr.arguments[1::2], expr.arguments[-1]
        return [branch for arm in arms for branch in _branches(arm)]
    return results(expr) or [expr]


def _has_integers(table: Table, domain: Domain) -> bool:
    listed = () if table.dialect.lists_only_suggest else domain.listed
    return domain.whole or (bool(listed) and all(_fits(value, int) for value in listed))


def _is_whole(expr: Expr, table: Table) -> bool:
    match expr:
        case Literal(value):
            return _fits(value, int)
        case Name(name):
            return name in table.inputs and _has_integers(table, table.inputs[name])
        case Apply(function, arguments) if function in _KEEP_WHOLE:
            return all(_is_whole(x, table) for part in arguments for x in _branches(part))
    return isinstance(expr, Apply) and expr.function in _GIVE_WHOLE and len(expr.arguments) == 1


def _has_no_zone(expr: Expr) -> bool:
    return isinstance(expr, Literal) and not getattr(to_python(expr.value), "tzinfo", None)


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
