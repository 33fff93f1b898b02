"""One step that both validates a caller's value and finds the rows that it lets through."""

import math
import re
import sys
from bisect import bisect_right
from collections.abc import Sequence
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property

from dtengine.errors import DecisionError
from dtengine.feel import ANYTHING, Kind, Test, Value, constants, kind_of
from dtengine.model import Domain, validate_value
from dtengine.runtime.column_index import ColumnIndex
from dtengine.runtime.generated.source import Source

Steps = tuple[list[Value], list[int]]  # `sets[bisect_right(starts, value)]` is the value's set

_MOST_TABULATED = 4096
_MOST_COMPARED = 1024  # starts that are written out as comparisons
_LARGEST = sys.float_info.max
_EXACT_IN_FLOAT = 2**53
_SHORT = re.compile(r"-?[\d.]{1,40}")


class InputIndex:
    """Every valid value's set has the bit `valid`, which is above those of the rows.

    So ANDing the sets of all the inputs gives 0 exactly when one of them is to be refused.
    """

    def __init__(self, name: str, domain: Domain, columns: Sequence[list[Test]], rows: int) -> None:
        self.name, self.domain, self.valid = name, domain, 1 << rows
        wide = Domain(domain.kind, nullable=True)
        self._lookups = [ColumnIndex(wide, tests) for tests in columns]
        tests = {id(test): test for tests in ([domain.test], *columns) for test in tests}
        mentioned = (v for test in tests.values() if test is not ANYTHING for v in constants(test))
        self._cuts = {value for value in mentioned if kind_of(value) is domain.kind}
        self._names_its_values = not any(lookup.cuts for lookup in self._lookups) and (
            domain.test is ANYTHING or bool(domain.listed)
        )

    def __call__(self, given: object) -> int:
        """The general way, for a value of any type."""
        if type(given) is Decimal and (found := self._for_decimal(given)):
            return found
        try:
            value = validate_value(self.name, given, self.domain)
        except DecisionError:
            return 0
        rows = self.valid - 1
        for lookup in self._lookups:
            rows &= lookup.rows(value)
        return rows | self.valid

    def look_up(self, source: Source, given: str, is_sure: bool = False) -> str:
        """Source for the set of the variable `given`. If `is_sure`, it has the domain's type."""
        kind, general = self.domain.kind, source.call(self, given)
        if kind is Kind.BOOLEAN:
            yes, no = (source.constant(self(value)) for value in (True, False))
            rest = no if is_sure else f"{no} if {given} is False else {general}"
            return f"({yes} if {given} is True else {rest})"
        if kind is Kind.NUMBER and self.domain.whole:
            usual, quick = f"type({given}) is int", self._for_integers(source, given)
        elif kind is Kind.NUMBER:
            is_exact = f"type({given}) is int and abs({given}) < {_EXACT_IN_FLOAT}"
            usual = f"type({given}) is float or {is_exact}"
            quick = _search(source, given, *self._floats)
        elif kind is Kind.TEXT and self._names_its_values:
            unnamed = self("?" * (max(map(len, self._cuts), default=0) + 1))
            sets = source.constant({text: self(text) for text in self._cuts})
            usual = f"type({given}) is str"
            quick = (
                f"{sets}.get({given}, {source.constant(unnamed)})"
                if unnamed
                else f"{sets}[{given}]"
            )
        elif kind is Kind.DATE and all(
            type(cut) is date and date.min < cut < date.max for cut in self._cuts
        ):
            starts = sorted({cut + timedelta(days) for cut in self._cuts for days in (0, 1)})
            usual = f"type({given}) is {source.constant(date)}"
            quick = _search(source, given, *_merged(starts, [*map(self, [date.min, *starts])]))
        else:
            return general
        return f"({quick} if {usual} else {general})"

    def _for_integers(self, source: Source, given: str) -> str:
        """A set can change only at a cut, or at the first integer after one."""
        every = sorted({math.floor(cut) + step for cut in self._cuts for step in (0, 1)})
        starts, sets = _merged(every, [*map(self, [every[0] - 1 if every else 0, *every])])
        if len(starts) < 4 or sets[0] or sets[-1] or starts[-1] - starts[0] > _MOST_TABULATED:
            return _search(source, given, starts, sets)
        table = {n: sets[bisect_right(starts, n)] for n in range(starts[0], starts[-1])}
        return f"{source.constant(table)}[{given}]"

    @cached_property
    def _nearest_floats(self) -> set[float]:
        return {float(cut) for cut in self._cuts if abs(cut) < _LARGEST}

    @cached_property
    def _floats(self) -> Steps:
        """A float means its shortest decimal, and those are in the order of the floats.

        So a set can change only at the float nearest to a cut, or at the next one up. Infinities
        and NaN fall outside the first and last starts, where the sets are empty.
        """
        nearest = self._nearest_floats
        starts = sorted({-_LARGEST, *nearest, *(math.nextafter(f, math.inf) for f in nearest)})
        return _merged([*starts, math.inf], [0, *map(self, starts), 0])

    def _for_decimal(self, given: Decimal) -> int:
        """Its float lies between the same cuts, unless that float is the one nearest to a cut."""
        if (
            self.domain.kind is not Kind.NUMBER
            or self.domain.whole
            or not _SHORT.fullmatch(text := str(given))
        ):
            return 0
        (starts, sets), near = self._floats, float(text)
        return 0 if near in self._nearest_floats else sets[bisect_right(starts, near)]


def _search(source: Source, given: str, starts: list[Value], sets: list[int]) -> str:
    """A bisection. Written out as comparisons, it is twice as quick as a call."""
    if len(starts) > _MOST_COMPARED:
        return (
            f"{source.constant(sets)}[{source.call(bisect_right, source.constant(starts), given)}]"
        )
    if not starts:
        return source.constant(sets[0])
    middle = len(starts) // 2
    below = _search(source, given, starts[:middle], sets[: middle + 1])
    above = _search(source, given, starts[middle + 1 :], sets[middle + 1 :])
    return f"({below} if {given} < {source.constant(starts[middle])} else {above})"


def _merged(starts: list[Value], sets: list[int]) -> Steps:
    """Without the starts at which nothing changes."""
    changes = [at for at in range(len(starts)) if sets[at] != sets[at + 1]]
    return [starts[at] for at in changes], [sets[0], *(sets[at + 1] for at in changes)]
