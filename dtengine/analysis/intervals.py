"""Cutting a domain at the values that a table mentions, and picking a sample from each segment."""

import math
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from itertools import count
from typing import NamedTuple

from dtengine.feel import TICKS_A_DAY, TIMELINES, Kind, Months, Number, Value, ticks
from dtengine.model import Domain

# Samples stay near these values where they can.
DEFAULTS: dict[Kind, Value] = {
    Kind.NUMBER: 0,
    Kind.DATE: date(2000, 1, 1),
    Kind.TIME: time(),
    Kind.DATE_TIME: datetime(2000, 1, 1),
    Kind.DURATION: timedelta(),
    Kind.MONTHS: Months(0),
}
_ROUND_TICKS = (TICKS_A_DAY, 3_600_000_000, 60_000_000, 1_000_000, 1)


class Segment(NamedTuple):
    """One value, or all values strictly between `low` and `high`. None means no bound."""

    sample: Value
    is_point: bool = True
    low: Value = None
    high: Value = None


def in_order(domain: Domain, cuts: Sequence[Value]) -> Iterator[Segment]:
    """Each cut, and the open intervals around the cuts. Empty intervals are left out."""
    for low, high in zip([None, *cuts], [*cuts, None], strict=True):
        if (sample := _between(domain, low, high)) is not None:
            yield Segment(sample, False, low, high)
        if high is not None and (not domain.whole or isinstance(high, int)):
            yield Segment(high)


def by_name(domain: Domain, mentioned: Sequence[Value]) -> list[Segment]:
    """For values with no order: a segment for each named value, and one for all others."""
    if domain.kind is Kind.BOOLEAN:
        return [Segment(value) for value in (True, False) if value in domain]
    if domain.listed:
        return [Segment(value) for value in domain.listed]
    unused = (f"other {n}" if n else "other" for n in count())
    all_null = dict.fromkeys(key for key, _type in domain.shape.parts)
    empty: dict[Kind, Value] = {Kind.LIST: [], Kind.CONTEXT: all_null}
    other = empty.get(domain.kind, next(text for text in unused if text not in mentioned))
    items = [*map(Segment, mentioned), Segment(other, is_point=False)]
    return [segment for segment in items if segment.sample in domain]


def whole_numbers(segment: Segment) -> range | None:
    """The integers in a segment; None if it is unbounded."""
    if segment.is_point:
        return range(segment.sample, segment.sample + 1)
    if segment.low is None or segment.high is None:
        return None
    return range(math.floor(segment.low) + 1, math.ceil(segment.high))


def _between(domain: Domain, low: Value, high: Value) -> Value:
    if domain.kind is Kind.TEXT:
        texts = ("",) if low is None else (low + "a", low + " ", low + "\0")
        return next((text for text in texts if high is None or text < high), None)
    if domain.kind in TIMELINES:
        first, last, moment = TIMELINES[domain.kind]
        start, stop = (
            first - 1 if low is None else ticks(low),
            last + 1 if high is None else ticks(high),
        )
        units = (1,) if domain.kind in (Kind.DATE, Kind.MONTHS) else _ROUND_TICKS
        aim = ticks(next(end for end in (low, high, DEFAULTS[domain.kind]) if end is not None))
        found = (_nearest(aim, start, stop, unit) for unit in units)
        return next((moment(tick) for tick in found if tick is not None), None)
    if (sample := _nearest(0, low, high, 1)) is not None or domain.whole:
        return sample
    for places in count(1):
        if (digits := _nearest(0, low, high, 1, 10**places)) is not None:
            break
    return Decimal(f"{digits}e-{places}")


def _nearest(
    aim: int, low: Number | None, high: Number | None, unit: int, scale: int = 1
) -> int | None:
    """The multiple of `unit` nearest to `aim` that is strictly between the scaled ends, if any."""
    steps, least = aim // unit, None
    if low is not None:
        top, bottom = low.as_integer_ratio()
        steps = max(steps, least := top * scale // (bottom * unit) + 1)
    if high is not None:
        top, bottom = high.as_integer_ratio()
        steps = min(steps, -(-top * scale // (bottom * unit)) - 1)
    return steps * unit if least is None or steps >= least else None
