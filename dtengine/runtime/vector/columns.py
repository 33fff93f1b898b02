"""The ways to hold a column of values, and to group its rows.

Each kind of column has `take(rows)`, `values()`, and `keys(cuts)`: arrays that are all equal for
two rows only if their values are equal. Given cuts, it is enough that those do not tell them apart.
"""

import decimal
import math
import sys
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from datetime import date
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dtengine.feel import Kind, Value, kind_of, number, quotient, ticks

Array = NDArray[Any]

FEW = 64  # for so few groups, it is quicker to keep the empty ones than to find them
_LARGEST = int(sys.float_info.max)


class Cuts(NamedTuple):
    """All that matters about a value: how it compares with these, and perhaps if it is whole."""

    values: Collection[Value] = ()
    whole: bool = False

    def of(self, kind: Kind) -> list[Value]:
        return [value for value in self.values if kind_of(value) is kind]

    def floats(self) -> set[float]:
        return {float(min(max(cut, -_LARGEST), _LARGEST)) for cut in self.of(Kind.NUMBER)}


@dataclass
class Coded:
    """Values of any kind. Each row has the number of one of the `distinct` ones."""

    codes: Array
    distinct: Sequence[Value]

    def take(self, rows: Array) -> "Coded":
        return Coded(self.codes[rows], self.distinct)

    def values(self) -> list[Value]:
        return [*map(self.distinct.__getitem__, self.codes.tolist())]

    def keys(self, cuts: Cuts | None) -> list[Array]:
        if cuts is None or len(self.distinct) <= FEW or not self.is_text():
            return [self.codes]
        words, texts = sorted(cuts.of(Kind.TEXT)), np.array(self.distinct, object)
        null = np.equal(texts, np.array(None))
        texts[null] = ""
        left, right = ([*map(partial(find, words), texts)] for find in (bisect_left, bisect_right))
        return [(np.add(left, right) * 2 + null)[self.codes]]

    def is_text(self) -> bool:
        return {*map(type, self.distinct)} <= {str, type(None)}

    def array(self, function: Callable[[Value], object], dtype: Any = bool) -> Array:
        """The function's result for each row."""
        return np.fromiter(map(function, self.distinct), dtype, len(self.distinct)).take(self.codes)


@dataclass
class Floats:
    """Each means its shortest decimal, and those are in the order of the floats."""

    floats: Array
    null: Array

    def take(self, rows: Array) -> "Floats":
        return Floats(self.floats[rows], self.null[rows])

    def values(self) -> list[Value]:
        found = [number(x) if math.isfinite(x) else x for x in self.floats.tolist()]
        return _with_nulls(found, self.null)

    def keys(self, cuts: Cuts | None) -> list[Array]:
        if cuts is None:
            return [self.floats.view(np.int64), self.null]
        whole = [np.floor(self.floats) == self.floats] if cuts.whole else []
        return [_places(self.floats, cuts.floats()), np.isfinite(self.floats), self.null, *whole]


@dataclass
class Moments:
    """Dates, times or durations. `at` gives the value at a tick."""

    ticks: Array
    null: Array
    at: Callable[[int], Value]

    def take(self, rows: Array) -> "Moments":
        return Moments(self.ticks[rows], self.null[rows], self.at)

    def values(self) -> list[Value]:
        known = np.where(self.null, 1, self.ticks)
        return _with_nulls([*map(self.at, known.tolist())], self.null)

    def keys(self, cuts: Cuts | None) -> list[Array]:
        if cuts is None:
            return [self.ticks, self.null]
        floors = {math.floor(ticks(cut)) for cut in cuts.of(kind_of(self.at(1)))}
        return [_places(self.ticks, floors), self.null]


@dataclass
class Ratios:
    """Exact numbers. The arrays hold int64, or Python's integers where those would not do.

    `bottom` is positive. It has a single item if all the rows share it, as decimals do.
    """

    top: Array
    bottom: Array
    null: Array

    def take(self, rows: Array) -> "Ratios":
        bottom = self.bottom[rows] if len(self.bottom) > 1 else self.bottom
        return Ratios(self.top[rows], bottom, self.null[rows])

    def values(self) -> list[Value]:
        bottoms = np.broadcast_to(self.bottom, self.top.shape)
        return _with_nulls([*map(quotient, self.top.tolist(), bottoms.tolist())], self.null)

    def keys(self, cuts: Cuts | None) -> list[Array]:
        if cuts is None:
            return [self.top, self.null, *[self.bottom] * (len(self.bottom) > 1)]
        if not cuts.values or (len(self.bottom) == 1 and self.top.dtype != object):
            scaled = (Fraction(cut) * int(self.bottom[0]) for cut in cuts.of(Kind.NUMBER))
            places = _places(self.top, {*map(math.floor, scaled)})
        else:
            # Rounding keeps the order, so only a number that rounds to a cut needs its own key.
            places = _places(self.nearest(), cuts.floats()).astype(np.intp)
            close = np.flatnonzero(places % 2)
            places[close] = -1 - coded(self.take(close)).codes.astype(np.intp)
        whole = [self.top % self.bottom == 0] if cuts.whole and not self.is_whole() else []
        return [places, self.null, *whole]

    def is_whole(self) -> bool:
        return len(self.bottom) == 1 and bool(self.bottom[0] == 1)

    def nearest(self) -> Array:
        """The nearest floats. Unlike numpy, Python does not round integers to divide them."""
        is_small = all(x.dtype != object and largest(x) <= 2**53 for x in (self.top, self.bottom))
        return np.asarray(
            (self.top if is_small else self.top.astype(object, copy=False)) / self.bottom, float
        )


Column = Coded | Floats | Moments | Ratios


def largest(integers: Array) -> int:
    return max(int(integers.max(initial=0)), -int(integers.min(initial=0)))


def constant(value: Value, size: int) -> Coded:
    return Coded(np.zeros(size, np.uint8), [value])


def listed(values: Sequence[Value]) -> Coded:
    """Equal values share a code, unless Python's `==` could mix them up, as it does 1 and true."""
    types = {*map(type, values)} - {type(None)}
    if not (types <= {int, decimal.Decimal} or types in ({str}, {bool}, {date})):
        return Coded(np.arange(len(values)), values)
    try:
        distinct = [*dict.fromkeys(values)]
    except TypeError:  # a signalling NaN
        return Coded(np.arange(len(values)), values)
    codes = dict(zip(distinct, range(len(distinct)), strict=True))
    return Coded(np.fromiter(map(codes.__getitem__, values), np.intp, len(values)), distinct)


def without(column: Column, rows: Array) -> Column:
    """With null in the rows that are marked."""
    if isinstance(column, Coded):
        codes = np.where(rows, np.intp(len(column.distinct)), column.codes)
        return Coded(codes, [*column.distinct, None])
    return replace(column, null=column.null | rows)


def coded(column: Column, cuts: Cuts | None = None) -> Coded:
    """With cuts, one value stands for all those that the cuts do not tell from it."""
    if isinstance(column, Coded):
        count = len(column.distinct)
        if count <= FEW or (cuts is None and count <= len(column.codes)):
            return column
    codes, samples = groups(column.keys(cuts))
    return Coded(codes, column.take(samples).values())


def mapped(function: Callable[..., Value], *columns: Column) -> Coded:
    """Calls the function once for each combination of values."""
    if len(columns) == 1:
        column = coded(columns[0])
        return Coded(column.codes, [*map(function, column.distinct)])
    codes, samples = groups([key for column in columns for key in column.keys(None)])
    return Coded(codes, [*map(function, *(column.take(samples).values() for column in columns))])


def groups(keys: Sequence[Array]) -> tuple[Array, Array]:
    """Each row's group, and a row for each group. A group may be empty, and has row 0 then."""
    size = len(keys[0])
    codes, count = np.zeros(size, np.uint8), min(size, 1)
    for key in keys if size else ():
        digits, base = _numbered(key)
        if base > 1:
            dtype = np.uint8 if count * base < 256 else np.intp
            codes, count = codes.astype(dtype) * base + digits.astype(dtype), count * base
            if count > size:
                codes, count = _compact(codes, count)
    if count <= FEW:
        return codes, np.array([np.argmax(codes == group) for group in range(count)], np.intp)
    codes, count = _compact(codes, count)
    samples = np.zeros(count, np.intp)
    samples[codes] = np.arange(size)
    return codes, samples


def _numbered(key: Array) -> tuple[Array, int]:
    """Small numbers from 0 in place of the keys, and how many there may be."""
    if key.dtype == object:
        column = listed(key.tolist())
        return column.codes, len(column.distinct)
    low, high = int(key.min()), int(key.max())
    if high - low >= len(key):
        return _ranks(key)
    return key - low if low and low < high else key, high - low + 1


def _compact(codes: Array, count: int) -> tuple[Array, int]:
    """Without the numbers that no row has."""
    if count > 8 * len(codes):
        return _ranks(codes)
    is_used = np.zeros(count, bool)
    is_used[codes] = True
    ranks = np.cumsum(is_used) - 1
    return ranks.astype(np.min_scalar_type(ranks[-1])).take(codes), int(ranks[-1]) + 1


def _ranks(key: Array) -> tuple[Array, int]:
    distinct, ranks = np.unique(key, return_inverse=True)
    return ranks, len(distinct)


def _places(numbers: Array, cuts: Collection[float]) -> Array:
    """0 below the first cut, 1 at it, 2 between that and the second, and so on."""
    inside = sorted(cut for cut in cuts if numbers.dtype == float or -(2**63) <= cut < 2**63)
    if len(inside) > 100:
        ordered = np.array(inside, numbers.dtype)
        below = np.searchsorted(ordered, numbers)
        found: Array = 2 * below + (ordered.take(below, mode="clip") == numbers)
        return found
    places = np.zeros(len(numbers), np.uint8)
    for start in range(0, len(numbers), 2**16):  # a part that stays in the processor's cache
        part, counts = numbers[start : start + 2**16], places[start : start + 2**16]
        for cut in inside:
            counts += (part >= cut).view(np.uint8)
            counts += (part > cut).view(np.uint8)
    return places


def _with_nulls(values: list[Value], null: Array) -> list[Value]:
    for row in np.flatnonzero(null).tolist():
        values[row] = None
    return values
