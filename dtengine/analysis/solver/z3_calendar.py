"""The parts of dates, times and durations, for z3."""

from datetime import date, timedelta, timezone
from itertools import accumulate, pairwise
from typing import NamedTuple

import z3

from dtengine.analysis import BeyondAnalysis
from dtengine.analysis.solver.ranges import names_from
from dtengine.analysis.solver.z3_terms import Formula, Read, Term, constant
from dtengine.feel import TICKS_A_DAY, TICKS_AN_HOUR, TIMELINES, Kind, Literal, Value
from dtengine.feel.functions import call

_SECOND, _MINUTE = TICKS_AN_HOUR // 3600, TICKS_AN_HOUR // 60
_MONTH_ENDS = [*accumulate((31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31))]
_SOON = date(2030, 1, 1).toordinal()
# Each is a number of whole units. That many of them make the next larger unit, if there is one.
_CLOCK = {".hour": (TICKS_AN_HOUR, 24), ".minute": (_MINUTE, 60), ".second": (_SECOND, 60)}
_SPANS = {f"{part}s": units for part, units in _CLOCK.items()}
_SPANS |= {".days": (TICKS_A_DAY, 0), ".years": (12, 0), ".months": (1, 12)}


_PARTS = (".year", ".month", ".day", "day of year", "week of year")  # in the order of `Day`


class Day(NamedTuple):
    year: Formula
    month: Formula
    day: Formula
    day_of_year: Formula
    week: Formula


class Calendar:
    """z3 is slow to divide, so a date is a sum of new variables, which `facts` define."""

    def __init__(self) -> None:
        self.facts: list[Formula] = []
        self.preferences: list[Formula] = []  # for an example that is easy to read
        self._days: dict[int, tuple[Formula, Day]] = {}
        self._offsets: dict[int, Formula] = {}  # of the zone, in seconds

    def apply(self, function: str, terms: list[Term]) -> Formula:
        first = terms[0]
        if any(term.kind not in TIMELINES for term in terms):
            raise BeyondAnalysis
        if function in _SPANS:
            size = _units(z3.Abs(first.value), *_SPANS[function])
            return z3.If(first.value < 0, -size, size)
        if function in _CLOCK:
            return _units(self._local(first), *_CLOCK[function])
        if function == "years and months duration":  # a month is whole once its day is reached
            start, end = (self._parts(self._date(term)) for term in terms)
            months = 12 * (end.year - start.year) + end.month - start.month
            is_short = (
                z3.And(months > 0, end.day < start.day),
                z3.And(months < 0, end.day > start.day),
            )
            return months - z3.If(is_short[0], 1, z3.If(is_short[1], -1, 0))
        if function in _PARTS:
            return self._parts(self._date(first))[_PARTS.index(function)]
        if function == "month of year":
            return _named(self._parts(self._date(first)).month, names_from(function))
        if function == "day of week":
            return _named(_weekday(self._date(first)), names_from(function))
        if function not in (".weekday", "date"):
            raise BeyondAnalysis
        return self._date(first) if function == "date" else _weekday(self._date(first))

    def _date(self, term: Term) -> Formula:
        return term.value if term.kind is Kind.DATE else self._local(term) / TICKS_A_DAY + 1

    def _local(self, term: Term) -> Formula:
        """As its own clock shows it. Only an input has a zone that we know of."""
        value, key = term.value, term.value.get_id()
        if not z3.is_const(value) or z3.is_int_value(value):
            raise BeyondAnalysis
        if term.kind is Kind.TIME:
            return value  # the report says that times with a zone are left out
        if key not in self._offsets:
            self._offsets[key] = offset = z3.FreshInt(ctx=value.ctx)
            self.facts.append(z3.Abs(offset) < TICKS_A_DAY // _SECOND)
            self.preferences += [offset == 0, z3.Abs(offset) <= 12 * 3600]
            self.preferences += [offset % 3600 == 0, offset % 60 == 0]
            self.preferences += [value % unit == 0 for unit in (TICKS_AN_HOUR, _MINUTE, _SECOND)]
        return value + self._offsets[key] * _SECOND

    def _parts(self, ordinal: Formula) -> Day:
        if z3.is_int_value(ordinal):
            fixed = TIMELINES[Kind.DATE][2](ordinal.as_long())
            return Day(*(z3.IntVal(call(part, [fixed]), ordinal.ctx) for part in _PARTS))
        if ordinal.get_id() not in self._days:
            self._days[ordinal.get_id()] = ordinal, self._split(ordinal)
        return self._days[ordinal.get_id()][1]

    def _split(self, ordinal: Formula) -> Day:
        """The calendar has cycles of 400, 100 and 4 years. A leap year is the last in its cycle."""
        new = (z3.FreshInt(ctx=ordinal.ctx) for _variable in range(8))
        eras, centuries, fours, years, rest, year, month, day = new
        leap = z3.If(z3.And(years == 3, z3.Or(fours < 24, centuries == 3)), 1, 0)
        ends = [0, 31, *(end + leap for end in _MONTH_ENDS[1:])]
        self.facts += [
            ordinal == 146_097 * eras + 36_524 * centuries + 1_461 * fours + 365 * years + rest,
            year == 400 * eras + 100 * centuries + 4 * fours + years + 1,
            z3.And(centuries >= 0, centuries < 4, fours >= 0, fours < 25, years >= 0, years < 4),
            z3.And(rest >= 1, rest <= 366, month >= 1, month <= 12, day >= 1, day <= 31),
        ]
        for n, (before, end) in enumerate(pairwise(ends), 1):
            self.facts.append(z3.Implies(month == n, z3.And(rest == before + day, rest <= end)))
        self.preferences.append(ordinal < _SOON)
        # A week belongs to the year of its Thursday.
        last_year = z3.If(z3.And(years == 0, z3.Or(fours > 0, centuries == 0)), 366, 365)
        thursday = rest - _weekday(ordinal) + 4
        thursday = z3.If(thursday > ends[-1], 1, thursday + z3.If(thursday < 1, last_year, 0))
        return Day(year, month, day, rest, (thursday + 6) / 7)

    def in_its_zone(self, moment: Value, term: Term, read: Read) -> Value:
        offset = self._offsets.get(term.value.get_id())
        if offset is None or not (shift := timedelta(seconds=read(offset).as_long())):
            return moment
        try:
            return (moment + shift).replace(tzinfo=timezone(shift))
        except OverflowError:
            raise BeyondAnalysis from None


def _weekday(ordinal: Formula) -> Formula:
    return (ordinal - 1) % 7 + 1


def _units(ticks: Formula, unit: int, in_next: int) -> Formula:
    return ticks / unit % in_next if in_next else ticks / unit


def _named(number: Formula, names: list[Literal]) -> Formula:
    first, *others = (constant(name.value, Kind.TEXT, number.ctx) for name in names)
    for n, name in enumerate(others, 2):
        first = z3.If(number == n, name, first)
    return first
