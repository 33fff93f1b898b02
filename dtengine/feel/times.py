"""Dates, times and durations, and their places on a line of whole numbers."""

import calendar
import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import TypeVar


@dataclass(frozen=True, order=True)
class Months:
    """A duration in years and months, which has no fixed number of days."""

    count: int


Moment = date | time | datetime | timedelta | Months
Day = TypeVar("Day", date, datetime)

TICK = timedelta(microseconds=1)
TICKS_A_DAY = timedelta(days=1) // TICK

_MONTHS = re.compile(r"(-?)P(?=\d)(?:(\d+)Y)?(?:(\d+)M)?")
_DAYS = re.compile(r"(-?)P(?=.*\d)(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:(\d+(?:\.\d+)?)S)?)?")


def duration(text: str) -> timedelta | Months:
    """An ISO 8601 duration, such as P1Y2M or P3DT4H."""
    if found := _MONTHS.fullmatch(text):
        sign, years, months = found.groups("0")
        return Months((int(years) * 12 + int(months)) * (-1 if sign else 1))
    if found := _DAYS.fullmatch(text):
        sign, days, hours, minutes, seconds = found.groups("0")
        whole = timedelta(days=int(days), hours=int(hours), minutes=int(minutes))
        return (whole + int(Decimal(seconds) * 10**6) * TICK) * (-1 if sign else 1)
    raise ValueError(text)


def iso(moment: Moment) -> str:
    if isinstance(moment, Months):
        years, months = divmod(abs(moment.count), 12)
        parts = (f"{years}Y" if years else "") + (f"{months}M" if months or not years else "")
        return f"{'-' * (moment.count < 0)}P{parts}"
    if isinstance(moment, timedelta):
        size = abs(moment)
        seconds = Decimal(size.seconds % 60 * 10**6 + size.microseconds) / 10**6
        units = ((size.seconds // 3600, "H"), (size.seconds // 60 % 60, "M"), (seconds, "S"))
        clock = "".join(f"{amount}{unit}" for amount, unit in units if amount)
        days = f"{size.days}D" if size.days or not clock else ""
        return f"{'-' * (moment < timedelta(0))}P{days}{'T' * bool(clock)}{clock}"
    return moment.isoformat()


def ticks(moment: Moment) -> int:
    """Orders moments of one kind. A time with no offset counts as UTC."""
    if isinstance(moment, Months):
        return moment.count
    if isinstance(moment, timedelta):
        return moment // TICK
    if isinstance(moment, time):
        return ticks(datetime.combine(date.min, moment)) % TICKS_A_DAY
    if isinstance(moment, datetime):
        offset = moment.utcoffset() or timedelta(0)
        return (moment.replace(tzinfo=None) - datetime.min - offset) // TICK
    return moment.toordinal()


def add_months(day: Day, months: int) -> Day:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    last = calendar.monthrange(year, month + 1)[1]
    return day.replace(year=year, month=month + 1, day=min(day.day, last))


def months_between(start: date, end: date) -> Months:
    if ticks(end) < ticks(start):
        return Months(-months_between(end, start).count)
    return Months((end.year - start.year) * 12 + end.month - start.month - (end.day < start.day))
