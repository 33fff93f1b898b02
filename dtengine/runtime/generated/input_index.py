"""One step that both validates a caller's value and finds the rows that it lets through."""

import math
import re
import sys
from bisect import bisect_right
from collections.abc import Sequence
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from dtengine.analysis import below
from dtengine.errors import DecisionError
from dtengine.feel import ANYTHING, Kind, Test, Value, constants, kind_of
from dtengine.model import Domain, validate_value
from dtengine.runtime.column_index import ColumnIndex
from dtengine.runtime.generated.source import Source

Rows = int | None  # None for a value that is refused. ANDing that raises, and so gives up

_MOST_TABULATED = 4096
_MOST_COMPARED = 1024  # steps that are written out as comparisons
_LARGEST = sys.float_info.max
_EXACT_IN_FLOAT = 2**53
_SHORT = re.compile(r"-?[\d.]{1,40}")


class Step(NamedTuple):
    """The rows for the values from `start` up to the next step; or, with no order, for `start`."""

    start: Value
    rows: Rows


class InputIndex:
    def __init__(self, name: str, domain: Domain, columns: Sequence[list[Test]], rows: int) -> None:
        self.name, self.domain, self._every_row = name, domain, below(rows)
        wide = Domain(domain.kind, nullable=True)
        self._lookups = [ColumnIndex(wide, tests) for tests in columns]
        tests = {id(test): test for tests in ([domain.test], *columns) for test in tests}
        mentioned = (v for test in tests.values() if test is not ANYTHING for v in constants(test))
        self._cuts = {value for value in mentioned if kind_of(value) is domain.kind}
        self.is_ordered = domain.kind in (Kind.NUMBER, Kind.DATE)

    def __call__(self, given: object) -> Rows:
        """The general way, for a value of any type."""
        if type(given) is Decimal and (found := self._for_decimal(given)):
            return found
        try:
            value = validate_value(self.name, given, self.domain)
        except DecisionError:
            return None
        rows = self._every_row
        for lookup in self._lookups:
            rows &= lookup.rows(value)
        return rows

    @cached_property
    def steps(self) -> list[Step]:
        """For the values of the usual Python type. Empty if there is no quick way."""
        kind, cuts = self.domain.kind, self._cuts
        if kind is Kind.BOOLEAN:
            return [Step(value, self(value)) for value in (True, False)]
        if kind is Kind.TEXT:
            has_order = any(lookup.cuts for lookup in self._lookups)
            is_named = not has_order and (self.domain.test is ANYTHING or self.domain.listed)
            other = "?" * (max(map(len, cuts), default=0) + 1)  # it stands for all other texts
            texts = dict.fromkeys((*self.domain.listed, *sorted(cuts), other))
            return [Step(text, self(text)) for text in texts] if is_named else []
        if kind is Kind.NUMBER and self.domain.whole:
            # The rows can change only at a cut, or at the first integer after one.
            starts = sorted({math.floor(cut) + step for cut in cuts for step in (0, 1)})
            return self._merged([starts[0] - 1 if starts else 0, *starts])
        if kind is Kind.NUMBER:
            # A float means its shortest decimal, and those are in the order of the floats. So the
            # rows can change only at the float nearest to a cut, or at the next one up.
            after = (math.nextafter(near, math.inf) for near in self._nearest_floats)
            return self._merged(
                sorted({-math.inf, -_LARGEST, *self._nearest_floats, *after, math.inf})
            )
        if kind is Kind.DATE and all(type(cut) is date and cut < date.max for cut in cuts):
            return self._merged(sorted({date.min, *cuts, *(cut + timedelta(1) for cut in cuts)}))
        return []

    def is_usual(self, source: Source, given: str) -> str:
        """Source for whether `steps` hold for the variable `given`."""
        if self.domain.kind is Kind.NUMBER and not self.domain.whole:
            is_exact = f"type({given}) is int and abs({given}) < {_EXACT_IN_FLOAT}"
            return f"(type({given}) is float or {is_exact})"
        return f"type({given}) is {source.constant(type(self.steps[0].start))}"

    def look_up(self, source: Source, given: str) -> str:
        """Source for the rows that the variable `given` lets through."""
        steps, general = self.steps, source.call(self, given)
        if not steps:
            return general
        *inner, last = steps
        if self.domain.kind is Kind.BOOLEAN:
            yes, no = (source.constant(step.rows) for step in steps)
            return f"({yes} if {given} is True else {no} if {given} is False else {general})"
        if self.domain.kind is Kind.TEXT and last.rows is None:
            return f"{source.constant(dict(inner) | {None: self(None)})}[{given}]"
        if self.domain.kind is Kind.TEXT:
            quick = f"{source.constant(dict(inner))}.get({given}, {source.constant(last.rows)})"
        elif self._is_narrow:
            starts = [step.start for step in steps]
            span = range(starts[1], starts[-1])
            sets = {n: steps[bisect_right(starts, n) - 1].rows for n in span}
            quick = f"{source.constant(sets)}[{given}]"
        else:
            quick = search(source, given, steps)
        return f"({quick} if {self.is_usual(source, given)} else {general})"

    @property
    def _is_narrow(self) -> bool:
        """Whether it has so few integers that a dictionary can hold them."""
        first, last = self.steps[0], self.steps[-1]
        is_bounded = self.domain.whole and first.rows is last.rows is None
        return is_bounded and len(self.steps) > 4 and last.start - first.start < _MOST_TABULATED

    @cached_property
    def _nearest_floats(self) -> set[float]:
        return {float(cut) for cut in self._cuts if abs(cut) < _LARGEST}

    def _merged(self, starts: Sequence[Value]) -> list[Step]:
        return merged([Step(start, self(start)) for start in starts])

    def _for_decimal(self, given: Decimal) -> Rows:
        """Its float lies between the same cuts, unless that float is the one nearest to a cut."""
        is_number = self.domain.kind is Kind.NUMBER and not self.domain.whole
        if not is_number or not _SHORT.fullmatch(text := str(given)):
            return None
        if (near := float(text)) in self._nearest_floats:
            return None
        return self.steps[bisect_right(self.steps, near, key=itemgetter(0)) - 1].rows


def merged(steps: Sequence[Step]) -> list[Step]:
    """Without the steps at which nothing changes."""
    return [next(alike) for _rows, alike in groupby(steps, itemgetter(1))]


def search(source: Source, given: str, steps: Sequence[Step]) -> str:
    """A bisection. Written out as comparisons, it is twice as quick as a call. NaN goes last."""
    if len(steps) > _MOST_COMPARED:
        starts, sets = zip(*steps, strict=True)
        place = source.call(bisect_right, source.constant(starts[1:]), given)
        return f"{source.constant(sets)}[{place}]"
    if len(steps) == 1:
        return source.constant(steps[0].rows)
    middle = len(steps) // 2
    low, high = (search(source, given, half) for half in (steps[:middle], steps[middle:]))
    return f"({low} if {given} < {source.constant(steps[middle].start)} else {high})"
