"""Functions of dates, times and durations."""

from collections.abc import Callable
from datetime import UTC, date, datetime, time, timezone
from fractions import Fraction

from dtengine.feel import time_text, times
from dtengine.feel.functions.signatures import define, whole
from dtengine.feel.times import join, split
from dtengine.feel.values import Value

_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_MONTHS = ["January", "February", "March", "April", "May", "June", "July", "August"]
_MONTHS += ["September", "October", "November", "December"]


def _time(hour: Value, minute: Value, second: Value, offset: Value = None) -> Value:
    start = times.local_ticks(time(whole(hour), whole(minute), int(second)))
    if second < 0:
        raise ValueError(second)
    zone = None if offset is None else timezone(split(offset).near)
    return times.time_at(start + Fraction(second) % 1 * 10**6, zone)


def _date_of(moment: Value) -> Value:
    return join(split(moment).near.date(), split(moment).years)


def _time_of(moment: Value) -> Value:
    return join(split(moment).near.timetz(), 0, split(moment).nanoseconds)


def _of_day(name: str, gives: str, read: Callable[[date], Value]) -> None:
    define(name, f"date: date|date_time -> {gives}", lambda day: read(split(day).near))


define("@", "text -> any?", time_text.read_moment)
define("date", "from: text -> date?", time_text.read_date)
define("date", "from: date -> date", lambda day: day)
define("date", "from: date_time -> date", _date_of)
define(
    "date",
    "year: number, month: number, day: number -> date?",
    lambda *parts: times.date_from(*map(whole, parts)),
)
define("time", "from: text -> time?", time_text.read_time)
define("time", "from: time -> time", lambda clock: clock)
define("time", "from: date_time -> time", _time_of)
define("time", "hour: number, minute: number, second: number, offset?: duration -> time?", _time)
define("date and time", "from: text -> date_time?", time_text.read_date_time)
define("date and time", "from: date_time -> date_time", lambda moment: moment)
define("date and time", "date: date|date_time, time: time -> date_time", times.combine)
define("duration", "from: text -> any?", time_text.read_duration)
define(
    "years and months duration",
    "from: date|date_time, to: date|date_time -> months",
    times.months_between,
)
define("now", "-> date_time", lambda: datetime.now(UTC).astimezone())
define("today", "-> date", date.today)
_of_day("day of week", "text", lambda day: _WEEKDAYS[day.weekday()])
_of_day("month of year", "text", lambda day: _MONTHS[day.month - 1])
_of_day("day of year", "number", lambda day: day.timetuple().tm_yday)
_of_day("week of year", "number", lambda day: day.isocalendar().week)
