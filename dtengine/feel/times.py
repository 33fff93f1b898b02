"""Dates, times and durations, and their places on a line of microseconds, days or months."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from fractions import Fraction
from typing import Any, NamedTuple


@dataclass(frozen=True, order=True)
class Months:
    """A duration in years and months, which has no fixed number of days."""

    count: int


class Extended(NamedTuple):
    """A value that Python's types cannot hold: it has nanoseconds, or a year outside 1 to 9999.

    The calendar repeats every 400 years, so `near` is the same day in a year that Python has.
    """

    near: Any
    years: int = 0  # a multiple of 400
    nanoseconds: int = 0  # from 0 to 999


Moment = Any  # a date, time, datetime, timedelta, Months or Extended
Ticks = Any  # an int; a Fraction only where there are nanoseconds

TICK = timedelta(microseconds=1)
TICKS_AN_HOUR = 3_600_000_000
TICKS_A_DAY = 24 * TICKS_AN_HOUR
_DAYS_IN_400_YEARS = 146_097
_LAST_YEAR = 999_999_999
_ANY_DAY = date(2024, 1, 1)  # a time with a named zone has the offset of this day


def split(moment: Moment) -> Extended:
    return moment if type(moment) is Extended else Extended(moment)


def join(near: Moment, years: int = 0, nanoseconds: int = 0) -> Moment:
    """The reverse of `split`. It gives Python's own type wherever that can hold the value."""
    if years and abs(near.year + years) > _LAST_YEAR:
        raise OverflowError
    if years and 1 <= near.year + years <= 9999:
        near, years = near.replace(year=near.year + years), 0
    return Extended(near, years, nanoseconds) if years or nanoseconds else near


def years_away(year: int) -> int:
    """The multiple of 400 to take from a year, so that it is well inside Python's range."""
    return (year - min(max(year, 800), 9200)) // 400 * 400


def year_of(day: Moment) -> int:
    near, years, _nanoseconds = split(day)
    return int(near.year + years)


def offset_of(clock: Moment) -> timedelta | None:
    near = split(clock).near
    moment: datetime = datetime.combine(_ANY_DAY, near) if type(near) is time else near
    return moment.utcoffset()


def ticks(moment: Moment) -> Ticks:
    """Orders moments of one kind. A time with no offset counts as UTC."""
    match moment:
        case Months(count):
            return count
        case timedelta():
            return moment // TICK
        case time():
            return local_ticks(moment) - (offset_of(moment) or timedelta()) // TICK
        case datetime():
            offset = moment.utcoffset() or timedelta()
            return (moment.replace(tzinfo=None) - datetime.min - offset) // TICK
        case date():
            return moment.toordinal()
    days = moment.years // 400 * _DAYS_IN_400_YEARS
    whole = ticks(moment.near) + (days if type(moment.near) is date else days * TICKS_A_DAY)
    return whole + Fraction(moment.nanoseconds, 1000) if moment.nanoseconds else whole


def local_ticks(clock: Moment) -> Ticks:
    """The time since midnight, as the clock shows it."""
    near, _years, nanoseconds = split(clock)
    whole: int = ((near.hour * 60 + near.minute) * 60 + near.second) * 10**6 + near.microsecond
    return whole + Fraction(nanoseconds, 1000) if nanoseconds else whole


def duration_at(tick: Ticks) -> Moment:
    microseconds, nanoseconds = divmod(int(tick * 1000), 1000)
    return join(microseconds * TICK, 0, nanoseconds)


def time_at(tick: Ticks, zone: tzinfo | None = None) -> Moment:
    """The reverse of `local_ticks`."""
    since, _years, nanoseconds = split(duration_at(tick % TICKS_A_DAY))
    return join((datetime.min + since).time().replace(tzinfo=zone), 0, nanoseconds)


def date_at(day: int) -> Moment:
    years = years_away(day * 400 // _DAYS_IN_400_YEARS)
    return join(date.fromordinal(day - years // 400 * _DAYS_IN_400_YEARS), years)


def date_time_at(tick: Ticks, zone: tzinfo | None = None) -> Moment:
    """That instant, as the clocks of the zone show it."""
    years = years_away(tick * 400 // (_DAYS_IN_400_YEARS * TICKS_A_DAY))
    tick -= years // 400 * _DAYS_IN_400_YEARS * TICKS_A_DAY
    since, _years, nanoseconds = split(duration_at(tick))
    near = datetime.min + since
    return join(near.replace(tzinfo=UTC).astimezone(zone) if zone else near, years, nanoseconds)


def date_from(year: int, month: int, day: int) -> Moment:
    years = years_away(year)
    return join(date(year - years, month, day), years)


def combine(day: Moment, clock: Moment) -> Moment:
    day, clock = split(day), split(clock)
    return join(datetime.combine(day.near, clock.near), day.years, clock.nanoseconds)


def add_months(day: Moment, months: int) -> Moment:
    """A day that the new month does not have becomes its last."""
    near, _years, nanoseconds = split(day)
    year, month = divmod(year_of(day) * 12 + near.month - 1 + months, 12)
    years = years_away(year)
    last = date(year - years + month // 11, (month + 1) % 12 + 1, 1) - timedelta(days=1)
    return join(near.replace(last.year, last.month, min(near.day, last.day)), years, nanoseconds)


def months_between(start: Moment, end: Moment) -> Months:
    """Whole months, by the calendar alone."""
    first, last = ((year_of(x) * 12 + split(x).near.month, split(x).near.day) for x in (start, end))
    if last < first:
        return Months(-months_between(end, start).count)
    return Months(last[0] - first[0] - (last[1] < first[1]))
