"""Functions of dates, times and durations."""

from datetime import UTC, date, datetime, time, timezone

from dtengine.feel import times
from dtengine.feel.functions.signatures import (
    ANY,
    DATE,
    DATE_TIME,
    DURATION,
    MONTHS,
    NUMBER,
    TEXT,
    TIME,
    define,
    whole,
)
from dtengine.feel.values import Value

_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
CLOCKS = ("now", "today")  # their value changes, so it is never worked out in advance


def _clock(hour: Value, minute: Value, second: Value, offset: Value = None) -> time:
    zone = None if offset is None else timezone(offset)
    return time(whole(hour), whole(minute), whole(second), tzinfo=zone)


define("date", (TEXT,), DATE, date.fromisoformat)
define("date", (DATE,), DATE, lambda day: day)
define("date", (DATE_TIME,), DATE, datetime.date)
define("date", (NUMBER,) * 3, DATE, lambda *parts: date(*map(whole, parts)))
define("time", (TEXT,), TIME, time.fromisoformat)
define("time", (DATE_TIME,), TIME, datetime.timetz)
define("time", (NUMBER,) * 3, TIME, _clock)
define("time", (NUMBER, NUMBER, NUMBER, DURATION), TIME, _clock)
define("date and time", (TEXT,), DATE_TIME, datetime.fromisoformat)
define("duration", (TEXT,), ANY, times.duration)
define("now", (), DATE_TIME, lambda: datetime.now(UTC).astimezone())
define("today", (), DATE, date.today)
for _kind in (DATE, DATE_TIME):
    define("date and time", (_kind, TIME), DATE_TIME, datetime.combine)
    define("day of week", (_kind,), TEXT, lambda day: _WEEKDAYS[day.weekday()])
    define("day of year", (_kind,), NUMBER, lambda day: day.timetuple().tm_yday)
    define("week of year", (_kind,), NUMBER, lambda day: day.isocalendar().week)
    define("years and months duration", (_kind, _kind), MONTHS, times.months_between)
