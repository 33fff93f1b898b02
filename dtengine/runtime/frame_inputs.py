"""A column of a pandas or Polars frame, as the values that it means."""

from datetime import UTC, date
from fractions import Fraction
from functools import partial
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np

from dtengine.feel import TICKS_A_DAY, Kind, Value, times
from dtengine.model import Domain
from dtengine.runtime.vector import Array, Coded, Column, Floats, Moments, Ratios, column_of, groups

_EPOCH = date(1970, 1, 1).toordinal()
_NANOSECONDS_IN = {"D": TICKS_A_DAY * 1000, "s": 10**9, "ms": 10**6, "us": 1000, "ns": 1}


def read_column(series: nw.Series[Any], domain: Domain | None) -> Column:
    """What the library counts as missing is null. In pandas that includes NaN."""
    dtype, native = series.dtype, series.to_native()
    is_pandas = series.implementation.is_pandas()
    is_categorical = dtype in (nw.Categorical, nw.Enum)
    if is_pandas and native.dtype == object:  # its first few rows say nothing of the rest
        return column_of(_plain_values(native.to_list(), native.isna(), None))
    if is_pandas and (is_categorical or dtype == nw.String):
        codes, distinct = native.factorize()
        # pandas gives a null the code of "" in an Arrow `string_view`.
        is_null = native.isna().to_numpy() if hasattr(native.dtype, "pyarrow_dtype") else codes < 0
        values = _plain_values(distinct.tolist(), distinct.isna(), domain)
        return Coded(np.where(is_null, len(values), codes), [*values, None])
    if not is_pandas and (is_categorical or dtype == nw.String):
        return _polars_texts(native, series.__native_namespace__())
    null = series.is_null().to_numpy()
    if dtype == nw.Boolean:
        truth = series.fill_null(False).to_numpy().astype(bool)
        return Coded(np.where(null, 2, truth.view(np.uint8)), [False, True, None])
    if dtype.is_float():
        return Floats(
            np.asarray((series.fill_null(0) if null.any() else series).to_numpy(), float), null
        )
    if dtype.is_integer() and dtype not in (nw.UInt64, nw.Int128, nw.UInt128):
        whole = (series.fill_null(0) if null.any() else series).to_numpy()
        return Ratios(np.asarray(whole, np.int64), np.ones(1, np.int64), null)
    if isinstance(dtype, nw.Datetime | nw.Duration) or (dtype == nw.Date and not is_pandas):
        return _moments(series, null, domain)
    return column_of(_plain_values(native.to_list(), null, domain))


def _polars_texts(texts: Any, polars: Any) -> Coded:
    for sample in (texts.head(1000), texts):  # the first rows usually have every value
        distinct = sample.unique().drop_nulls().cast(polars.String)
        codes = texts.cast(polars.Enum(distinct), strict=False).to_physical()
        if codes.null_count() == texts.null_count():
            break
    return Coded(codes.fill_null(len(distinct)).to_numpy(), [*distinct.to_list(), None])


def _plain_values(values: list[Any], null: Array, domain: Domain | None) -> list[Value]:
    for row in np.flatnonzero(null).tolist():
        values[row] = None
    has_own_types = any(each.__module__.startswith("pandas") for each in {*map(type, values)})
    return [_plain(value, domain) for value in values] if has_own_types else values


def _plain(value: Any, domain: Domain | None) -> Value:
    """pandas has types of its own for times, which are not values of the language."""
    if hasattr(value, "to_pytimedelta"):
        return times.join(value.floor("us").to_pytimedelta(), 0, value.nanoseconds)
    if not hasattr(value, "to_pydatetime"):
        return value
    if _wants_dates(domain) and not value.tzinfo and value == value.normalize():
        return value.date()
    return times.join(value.to_pydatetime(warn=False), 0, value.nanosecond)


def _wants_dates(domain: Domain | None) -> bool:
    return domain is not None and domain.kind is Kind.DATE


def _moments(series: nw.Series[Any], null: Array, domain: Domain | None) -> Column:
    """pandas has no usual type for dates, so a midnight is a date where the table asks for one."""
    zone = None
    if getattr(series.dtype, "time_zone", None):
        known = series.drop_nulls()
        zone = known.item(0).tzinfo if len(known) else UTC
        series = series.dt.convert_time_zone("UTC").dt.replace_time_zone(None)
    moments = series.to_numpy()
    unit = Fraction(_NANOSECONDS_IN[np.datetime_data(moments.dtype)[0]], 1000)  # in ticks
    counts = np.where(null, 0, moments.view(np.int64))
    is_duration = series.dtype == nw.Duration
    start = 0 if is_duration else (_EPOCH - 1) * TICKS_A_DAY
    at = times.duration_at if is_duration else partial(times.date_time_at, zone=zone)
    day = int(TICKS_A_DAY / unit)
    as_dates = series.dtype == nw.Date or (_wants_dates(domain) and not zone and not is_duration)
    if as_dates and not (counts % day).any():
        return Moments(counts // day + _EPOCH, null, times.date_at)
    fits = np.abs(counts).max(initial=0) < 2**62 / unit
    if not as_dates and fits and not (counts % unit.denominator).any():
        return Moments(counts // unit.denominator * unit.numerator + start, null, at)

    def value(count: int) -> Value:
        is_day = as_dates and not count % day
        return times.date_at(count // day + _EPOCH) if is_day else at(count * unit + start)

    codes, samples = groups([counts])
    distinct = [*map(value, counts[samples].tolist()), None]
    return Coded(np.where(null, np.intp(len(samples)), codes), distinct)
