"""Reading and writing dates, times and durations, in ISO 8601 with FEEL's `@Europe/Lisbon`.

The readers raise ValueError. They take off what Python's own readers do not know, and let those
read the rest.
"""

import re
from datetime import date, datetime, time, timedelta, tzinfo
from decimal import Decimal
from fractions import Fraction

from dtengine.feel import times
from dtengine.feel.times import TICKS_A_DAY, TICKS_AN_HOUR, Moment, Months

# Not compiled here, since most tables have no times.
_YEAR = r"-?(?:\d{4}|[1-9]\d{4,8})(?=-\d\d-)"
_NANOSECONDS = r"\.\d{6}(\d{1,3})"
_END_OF_DAY = r"(?:^|(?<=T))24(?=:00:00(?:\.0+)?(?![.\d]))"
_JAVA_ZONE = r"(?:Z|[-+]\d\d:\d\d)\[(.+)\]$"  # as in +01:00[Europe/Lisbon]
_MONTHS = r"(-?)P(?=-?\d)(?:(-?\d+)Y)?(?:(-?\d+)M)?"
_DAYS = r"(-?)P(?=.*\d)(?:(-?\d+)D)?(?:T(?:(-?\d+)H)?(?:(-?\d+)M)?(?:(-?\d+(?:\.\d*)?)S)?)?"
_WIDEST_OFFSET = timedelta(hours=18)


def read_date(text: str) -> Moment:
    text, years = _in_near_year(text)
    return times.join(date.fromisoformat(text), years)


def read_time(text: str) -> Moment:
    near, nanoseconds, _days = _clock(time, text)
    return times.join(near, 0, nanoseconds)


def read_date_time(text: str) -> Moment:
    text, years = _in_near_year(text)
    near, nanoseconds, days = _clock(datetime, text)
    return times.join(near + timedelta(days=days), years, nanoseconds)


def read_duration(text: str) -> Moment:
    """P1Y2M, or P3DT4H."""
    if found := re.fullmatch(_MONTHS, text):
        sign, years, months = found.groups("0")
        return Months((int(years) * 12 + int(months)) * (-1 if sign else 1))
    if found := re.fullmatch(_DAYS, text):
        sign, days, hours, minutes, seconds = found.groups("0")
        total = ((int(days) * 24 + int(hours)) * 60 + int(minutes)) * 60 + Fraction(seconds)
        return times.duration_at(total * (-(10**6) if sign else 10**6))
    raise ValueError(text)


def read_moment(text: str) -> Moment:
    """The kind shows in the spelling, as in `@"P1D"`."""
    if text.lstrip("-").startswith("P"):
        return read_duration(text)
    if ":" not in text:
        return read_date(text)
    return read_time(text) if text.index(":") <= 3 else read_date_time(text)


def zone_named(name: str) -> tzinfo:
    from zoneinfo import ZoneInfo

    try:
        return ZoneInfo(name)
    except (KeyError, OSError):
        raise ValueError(name) from None


def zone_name(clock: Moment) -> str | None:
    return getattr(times.split(clock).near.tzinfo, "key", None)


def _in_near_year(text: str) -> tuple[str, int]:
    if not (year := re.match(_YEAR, text)):
        return text, 0
    years = times.years_away(int(year[0]))
    return f"{int(year[0]) - years:04}{text[year.end() :]}", years


def _clock(type: type[time | datetime], text: str) -> tuple[Moment, int, int]:
    """Also gives the nanoseconds, and 1 for 24:00:00, which is the start of the next day."""
    text, has_zone, zone = re.sub(_JAVA_ZONE, r"@\1", text).partition("@")
    text, days = re.subn(_END_OF_DAY, "00", text.upper())
    near, digits = type.fromisoformat(text), re.search(_NANOSECONDS, text)
    if (has_zone and near.tzinfo) or abs(near.utcoffset() or timedelta()) > _WIDEST_OFFSET:
        raise ValueError(text)
    near = near.replace(tzinfo=zone_named(zone)) if has_zone else near
    return near, int(digits[1].ljust(3, "0")) if digits else 0, days


def iso(moment: Moment) -> str:
    """As Python writes it, wherever Python can."""
    near, years, nanoseconds = times.split(moment)
    if isinstance(near, Months):
        years, months = divmod(abs(near.count), 12)
        parts = (f"{years}Y" if years else "") + (f"{months}M" if months or not years else "")
        return f"{'-' * (near.count < 0)}P{parts}"
    if isinstance(near, timedelta):
        return _duration_text(times.ticks(moment))
    zone = None if type(near) is date else zone_name(near)
    near = near.replace(tzinfo=None) if zone else near
    text: str = near.isoformat(timespec="microseconds") if nanoseconds else near.isoformat()
    if nanoseconds:
        text = re.sub(r"\.\d{6}", rf"\g<0>{nanoseconds:03}", text, count=1)
    if years:
        year = times.year_of(moment)
        text = f"{'-' * (year < 0)}{abs(year):04}{text[4:]}"
    return f"{text}@{zone}" if zone else text


def canonical(moment: Moment) -> str:
    """As XML Schema writes it, for FEEL's `string`."""
    text = re.sub(r"(\.\d+?)0+(?!\d)", r"\1", iso(moment))
    return "PT0S" if text == "P0D" else re.sub(r"\+00:00$", "Z", text)


def _duration_text(ticks: times.Ticks) -> str:
    days, rest = divmod(abs(ticks), TICKS_A_DAY)
    hours, rest = divmod(rest, TICKS_AN_HOUR)
    minutes, rest = divmod(rest, TICKS_AN_HOUR // 60)
    units = ((hours, "H"), (minutes, "M"), (Decimal(int(rest * 1000)) / 10**9, "S"))
    clock = "".join(f"{Decimal(amount):f}{unit}" for amount, unit in units if amount)
    day = f"{days}D" if days or not clock else ""
    return f"{'-' * (ticks < 0)}P{day}{'T' * bool(clock)}{clock}"
