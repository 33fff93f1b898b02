"""Exact arithmetic on whole columns. Where int64 could overflow, Python's integers take over."""

import decimal
import math
import operator
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial, reduce
from itertools import chain

import numpy as np

from dtengine.feel import Value
from dtengine.feel.functions import COMPARISONS
from dtengine.runtime.vector.columns import (
    FEW,
    Array,
    Coded,
    Column,
    Floats,
    Ratios,
    coded,
    largest,
    listed,
)
from dtengine.runtime.vector.decimals import long_decimals, shared_scale

Operator = Callable[[Array, Array], Array]

COMPARING: dict[str, Operator] = {**COMPARISONS, "=": operator.eq, "!=": operator.ne}
_SMALL = 2**60  # so that a sum of a few still fits in int64
_MOST_DIGITS = 200  # well inside the range of floats, and the language's own limit
_IN_DMN = decimal.Context(prec=34)
_ONE = np.ones(1, np.int64)


class NotArithmetic(Exception):
    """These values are left to the interpreter: they are not all numbers, or are very long."""


def calculate(function: str, arguments: Sequence[Column], in_dmn: bool = False) -> Column | None:
    """None if the function or the values are not for this module, or the values are few."""
    match arguments:
        case Floats() as a, Floats() as b if function in COMPARING:
            return _truth(COMPARING[function], a.floats, b.floats, a.null, b.null)
    counts = (len(each.distinct) if isinstance(each, Coded) else math.inf for each in arguments)
    if (run := _FUNCTIONS.get((function, len(arguments)))) and math.prod(counts) > FEW:
        with suppress(NotArithmetic):
            result = run(*(as_ratios(each, may_broadcast=True) for each in arguments))
            return _in_34_digits(result) if in_dmn and isinstance(result, Ratios) else result
    return None


def column_of(values: Sequence[Value]) -> Column:
    """A caller's Python objects, which have not been validated."""
    if {*map(type, values)} - {type(None)} == {float}:
        return Floats(np.array(values, float), np.array([value is None for value in values]))
    # A `Decimal` is slow to hash, which is wasted where most values differ.
    first = {str(value) for value in values[: 2 * FEW] if type(value) is decimal.Decimal}
    column = Coded(np.arange(len(values)), values) if len(first) > FEW else listed(values)
    with suppress(NotArithmetic):
        return as_ratios(column) if len(column.distinct) > FEW else column
    return column


def as_ratios(column: Column, may_broadcast: bool = False) -> Ratios:
    """If `may_broadcast`, a constant gives arrays of one item."""
    if isinstance(column, Ratios):
        return column
    if isinstance(column, Floats):
        return _shortest_decimals(column)
    if not isinstance(column, Coded):
        raise NotArithmetic
    is_single, column = len(column.distinct) == 1, coded(column)
    if not {*map(type, column.distinct)} <= {int, decimal.Decimal, Fraction, type(None)}:
        raise NotArithmetic
    decimals = [value for value in column.distinct if type(value) is decimal.Decimal]
    if not _are_everyday(decimals):
        raise NotArithmetic
    null = np.array([value is None for value in column.distinct], bool)
    distinct = _ratios([value or 0 for value in column.distinct], null)
    return distinct if may_broadcast and is_single else distinct.take(column.codes)


def merged(base: Column, pieces: Sequence[tuple[Array, Column]]) -> Column:
    """The column, with each piece put in at its rows."""
    if not pieces:
        return base
    places, columns = [rows for rows, _piece in pieces], [base, *(p for _rows, p in pieces)]

    def joined(arrays: list[Array]) -> Array:
        whole = arrays[0].astype(np.result_type(*{array.dtype for array in arrays}))
        for rows, array in zip(places, arrays[1:], strict=True):
            whole[rows] = array
        return whole

    if not all(isinstance(column, Coded) for column in columns):
        with suppress(NotArithmetic):
            parts = [*map(as_ratios, columns)]
            null = joined([part.null for part in parts])
            if all(len(part.bottom) == 1 for part in parts):
                common = math.lcm(*(int(part.bottom[0]) for part in parts))
                tops = [_times(p.top, _integers([common // int(p.bottom[0])])) for p in parts]
                return Ratios(joined(tops), _integers([common]), null)
            bottoms = [np.broadcast_to(part.bottom, part.top.shape) for part in parts]
            return Ratios(joined([part.top for part in parts]), joined(bottoms), null)
    distinct: list[Value] = []
    codes = []
    for column in map(coded, columns):
        codes.append(column.codes + np.intp(len(distinct)))
        distinct += column.distinct
    return Coded(joined(codes), distinct)


def _are_everyday(decimals: list[decimal.Decimal]) -> bool:
    """Whether all are finite, and neither long nor far from 1."""
    sizes = chain(map(abs, map(decimal.Decimal.adjusted, decimals)), map(len, map(str, decimals)))
    return all(map(decimal.Decimal.is_finite, decimals)) and max(sizes, default=0) < _MOST_DIGITS


def _ratios(numbers: Iterable[Value], null: Array) -> Ratios:
    pairs = [*map(operator.methodcaller("as_integer_ratio"), numbers)]
    tops, bottoms = (_integers([*map(operator.itemgetter(at), pairs)]) for at in (0, 1))
    common = 1
    for bottom in {*bottoms.tolist()}:
        if (common := math.lcm(common, bottom)) > 10**60:
            return Ratios(tops, bottoms, null)
    return Ratios(_times(tops, _integers([common]) // bottoms), _integers([common]), null)


def _shortest_decimals(column: Floats) -> Ratios:
    floats, null = np.where(column.null, 0, column.floats), column.null
    if scale := shared_scale(floats):
        return Ratios(np.rint(floats * scale).astype(np.int64), _integers([scale]), null)
    digits, places, doubt = long_decimals(floats)
    most, rows = int(places.max()), np.flatnonzero(doubt)
    scales = _integers([10**n for n in range(most - int(places.min()) + 1)])
    long = Ratios(_times(digits, scales[most - places]), _integers([10**most]), null)
    if not len(rows):
        return long
    return as_ratios(merged(long, [(rows, as_ratios(coded(column.take(rows))))]))


def _in_34_digits(x: Ratios) -> Ratios:
    if len(x.bottom) == 1:
        bottom, size = int(x.bottom[0]), largest(x.top)
        scale = next((10**n for n in range(_MOST_DIGITS) if not 10**n % bottom), None)
        if scale and size * scale < bottom * 10**34:
            return x
    bottoms = np.broadcast_to(x.bottom, x.top.shape)
    return _ratios(map(_IN_DMN.divide, x.top.tolist(), bottoms.tolist()), x.null)


def _integers(values: list[int]) -> Array:
    return np.array(values, _wide_enough(max(map(abs, values), default=0)))


def _wide_enough(size: int) -> type:
    if size > 10**_MOST_DIGITS:
        raise NotArithmetic
    return np.int64 if size < _SMALL else object


def _times(a: Array, b: Array) -> Array:
    dtype = _wide_enough(max(largest(a), 1) * max(largest(b), 1))
    a, b = a.astype(dtype, copy=False), b.astype(dtype, copy=False)
    return a if b.shape == (1,) and b[0] == 1 else a * b


def _aligned(a: Ratios, b: Ratios) -> tuple[Array, Array, Array]:
    """Both tops, over one bottom."""
    shared = math.gcd(a.bottom[0], b.bottom[0]) if len(a.bottom) == len(b.bottom) == 1 else 1
    for_a, for_b = b.bottom // shared, a.bottom // shared
    return _times(a.top, for_a), _times(b.top, for_b), _times(a.bottom, for_a)


def _on_tops(run: Operator, a: Ratios, b: Ratios) -> Ratios:
    x, y, bottom = _aligned(a, b)
    return Ratios(run(x, y), bottom, a.null | b.null)


def _product(a: Ratios, b: Ratios) -> Ratios:
    return Ratios(_times(a.top, b.top), _times(a.bottom, b.bottom), a.null | b.null)


def _divisor(x: Ratios) -> Ratios:
    """Dividing by zero gives null."""
    return Ratios(np.where(x.top == 0, 1, x.top), x.bottom, x.null | (x.top == 0))


def _quotient(a: Ratios, b: Ratios) -> Ratios:
    b = _divisor(b)
    top, bottom = _times(b.bottom, np.sign(b.top)), _times(b.top, np.sign(b.top))
    return _product(a, Ratios(top, bottom, b.null))


def _small_constant(x: Ratios, allowed: range) -> int:
    if len(x.top) > 1 or x.null.any() or not x.is_whole() or int(x.top[0]) not in allowed:
        raise NotArithmetic
    return int(x.top[0])


def _compared(run: Operator, a: Ratios, b: Ratios) -> Coded:
    x, y, _bottom = _aligned(a, b)
    return _truth(run, x, y, a.null, b.null)


def _truth(run: Operator, a: Array, b: Array, a_null: Array, b_null: Array) -> Coded:
    holds, null = run(a, b), a_null | b_null
    if run in (operator.eq, operator.ne):  # null equals null, and nothing else
        return Coded(np.where(null, run(a_null, b_null), holds).view(np.uint8), [False, True])
    return Coded(np.where(null, 2, holds.view(np.uint8)), [False, True, None])


# Whether a number's size is rounded up: by its whole part, twice the rest, the bottom and its sign.
_ROUNDINGS: dict[str, Callable[[Array, Array, Array, Array], Array]] = {
    "floor": lambda _whole, twice, _bottom, sign: (twice > 0) & (sign < 0),
    "ceiling": lambda _whole, twice, _bottom, sign: (twice > 0) & (sign > 0),
    "round up": lambda _whole, twice, _bottom, _sign: twice > 0,
    "round down": lambda _whole, twice, _bottom, _sign: twice < 0,
    "round half up": lambda _whole, twice, bottom, _sign: twice >= bottom,
    "round half down": lambda _whole, twice, bottom, _sign: twice > bottom,
    "decimal": lambda whole, twice, bottom, _sign: twice + whole % 2 > bottom,
}


def _rounded(name: str, x: Ratios, places: Ratios | None = None) -> Ratios:
    scale = _integers([10 ** (_small_constant(places, range(35)) if places else 0)])
    top, bottom = _times(x.top, scale), _times(x.bottom, _ONE)
    whole, twice, sign = abs(top) // bottom, abs(top) % bottom * 2, np.sign(top)
    return Ratios(sign * (whole + _ROUNDINGS[name](whole, twice, bottom, sign)), scale, x.null)


# By name and number of arguments.
_FUNCTIONS: dict[tuple[str, int], Callable[..., Column]] = {
    ("+", 2): partial(_on_tops, operator.add),
    ("-", 2): partial(_on_tops, operator.sub),
    ("min", 2): partial(_on_tops, np.minimum),
    ("max", 2): partial(_on_tops, np.maximum),
    ("modulo", 2): lambda a, b: _on_tops(operator.mod, a, _divisor(b)),
    ("*", 2): _product,
    ("/", 2): _quotient,
    ("**", 2): lambda x, power: reduce(_product, [x] * _small_constant(power, range(1, 10))),
    ("-", 1): lambda x: Ratios(-_times(x.top, _ONE), x.bottom, x.null),
    ("abs", 1): lambda x: Ratios(abs(_times(x.top, _ONE)), x.bottom, x.null),
    **{(sign, 2): partial(_compared, run) for sign, run in COMPARING.items()},
    **{(name, 2): partial(_rounded, name) for name in _ROUNDINGS},
    **{(name, 1): partial(_rounded, name) for name in _ROUNDINGS if name != "decimal"},
}
