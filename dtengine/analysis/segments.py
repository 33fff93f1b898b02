"""A column's values, cut into segments. Each cell matches all of a segment or none of it."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from functools import reduce
from operator import or_

from dtengine import feel
from dtengine.analysis import intervals
from dtengine.analysis.boxes import below, members, runs, set_of
from dtengine.analysis.intervals import Segment
from dtengine.feel import ANYTHING, NULL, Expr, Kind, Test, Value
from dtengine.model import Domain

Leaf = Callable[[Value], Expr]  # how a value is written in a test


class Segments:
    """The tests must be constant. Null, if the domain has it, is the last segment."""

    def __init__(self, domain: Domain, tests: Iterable[Test] = ()) -> None:
        self.domain = domain
        tests = [domain.test, *tests]
        values = {feel.hash_key(value): value for test in tests for value in feel.constants(test)}
        non_null = (value for value in values.values() if value is not None)
        mentioned = [value for value in non_null if domain.kind in (feel.kind_of(value), Kind.ANY)]
        self.is_ordered = domain.kind in feel.ORDERED and (
            domain.kind is not Kind.TEXT
            or any(feel.has_part(test, feel.Interval) for test in tests)
        )
        self.cuts = sorted(mentioned, key=feel.sort_key) if self.is_ordered else []
        if self.is_ordered:
            self.items = list(intervals.in_order(domain, self.cuts))
            self._renumber()
            inside = runs(self.mask(domain.test))
            self.items = [segment for start, stop in inside for segment in self.items[start:stop]]
        else:
            self.items = self._unordered(mentioned)
        if domain.nullable:
            self.items.append(Segment(None))
        self._renumber()

    def _unordered(self, mentioned: list[Value]) -> list[Segment]:
        return intervals.by_name(self.domain, mentioned)

    def keep(self, mask: int) -> None:
        """Drops the segments that the column's expression can never reach."""
        self.items = [self.items[n] for n in members(mask)]
        self._renumber()

    def _renumber(self) -> None:
        self.full = below(len(self.items))
        self._points = {feel.hash_key(p.sample): n for n, p in enumerate(self.items) if p.is_point}
        self.null = self._mask_of([None])
        ordered = self.items if self.is_ordered else []
        self._places = [
            feel.sort_key(segment.sample) for segment in ordered if segment.sample is not None
        ]

    def _mask_of(self, values: list[Value]) -> int:
        return set_of(
            self._points[key] for key in map(feel.hash_key, values) if key in self._points
        )

    def mask(self, test: Test) -> int:
        """Translates a test into the segments that match it. It must agree with `cell_matches`."""
        match test:
            case feel.Equals():
                return self._mask_of(feel.constants(test))
            case feel.Interval(low, high):
                start, stop = 0, len(self._places)
                if isinstance(low, feel.Literal):
                    find = bisect_left if test.includes_low else bisect_right
                    start = find(self._places, feel.sort_key(low.value))
                if isinstance(high, feel.Literal):
                    find = bisect_right if test.includes_high else bisect_left
                    stop = find(self._places, feel.sort_key(high.value))
                return below(stop) & ~below(start)
            case feel.OneOf():
                return reduce(or_, map(self.mask, test.options))
            case feel.Not():
                null = self.null if feel.passes(None, test, {}) else 0
                return self.full & ~self.mask(test.test) & ~self.null | null
        return self.full

    def test(self, mask: int, leaf: Leaf = feel.Literal, three_valued_tests: bool = False) -> Test:
        """The shortest test with this mask, which must not be empty."""
        if mask == self.full:
            return ANYTHING
        wanted, unwanted = mask & ~self.null, self.full & ~mask & ~self.null
        null: list[Test] = [feel.Equals(NULL)] if mask & self.null else []
        if not unwanted:
            return feel.Not(feel.Equals(NULL))
        named, excepted = self._options(wanted, leaf), self._options(unwanted, leaf)
        only_points = excepted and all(isinstance(option, feel.Equals) for option in excepted)
        is_shorter = only_points and self.is_ordered and len(excepted or ()) < len(named or ())
        if named is None or (is_shorter and not self.domain.listed):
            excepted = excepted or []
            if three_valued_tests and self.null and only_points:
                return feel.Not(
                    feel.one_of(excepted if null else [*excepted, feel.Equals(NULL)]), True
                )
            return feel.one_of([feel.Not(feel.one_of(excepted)), *null])
        return feel.one_of([*named, *null])

    def _options(self, mask: int, leaf: Leaf) -> list[Test] | None:
        """None if the mask has the segment of all other values, which no test can name."""
        if self.is_ordered and not self.domain.listed:
            return [test for run in runs(mask) for test in self._run(*run, leaf)]
        chosen = [self.items[n] for n in members(mask)]
        is_named = all(segment.is_point for segment in chosen)
        return [feel.Equals(leaf(segment.sample)) for segment in chosen] if is_named else None

    def _run(self, start: int, stop: int, leaf: Leaf) -> list[Test]:
        first, last = self.items[start], self.items[stop - 1]
        low = first.sample if first.is_point else first.low
        high = last.sample if last.is_point else last.high
        if first is last and first.is_point:
            return [feel.Equals(leaf(low))]
        open_below, open_above = start == 0, stop == len(self._places)
        if (
            self.domain.whole
            and (lows := intervals.whole_numbers(first))
            and (highs := intervals.whole_numbers(last))
        ):
            few = 1 if (open_below or open_above) and leaf is feel.Literal else 2
            if highs[-1] - lows[0] < few:
                return [feel.Equals(leaf(n)) for n in range(lows[0], highs[-1] + 1)]
            if not open_below and not open_above:
                return [feel.Interval(leaf(lows[0]), leaf(highs[-1]), True, True)]
        return [
            feel.Interval(
                None if open_below else leaf(low),
                None if open_above else leaf(high),
                first.is_point and not open_below,
                last.is_point and not open_above,
            )
        ]

    def values(self, most: int) -> list[Value] | None:
        """Every value of the domain; None if there are more than `most`."""
        found: list[Value] = []
        for segment in self.items:
            has_integers = self.domain.whole and not segment.is_point
            span = intervals.whole_numbers(segment) if has_integers else None
            if not segment.is_point and not span:
                return None
            found += span[: most + 1] if span else [segment.sample]
            if len(found) > most:
                return None
        return found
