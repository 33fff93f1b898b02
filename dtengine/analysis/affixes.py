"""Segments for a column that asks how a text starts, or else how it ends.

The prefixes form a tree, in which "AB" is under "A". Each has a segment: the texts that start with
it, and are in no segment under it. So `starts with(?, "A")` is a mask, and needs no solver.
"""

import sys
from collections.abc import Iterable, Iterator
from itertools import chain, count

from dtengine import feel
from dtengine.analysis.boxes import members
from dtengine.analysis.intervals import Segment
from dtengine.analysis.segments import Leaf, Segments
from dtengine.feel import SUBJECT, Equals, Expr, Kind, Literal, Predicate, Test, Value, affix_of
from dtengine.model import Domain

_SUBJECT = feel.Name(SUBJECT, Kind.TEXT)


def affix_function(test: Test) -> str:
    """`starts with` or `ends with`, if the test has only that one and `=`; else it is empty."""
    others = (leaf for leaf in _leaves(feel.as_constant(test)) if not _is_text(leaf))
    functions = {affix_of(leaf)[0] for leaf in others}
    return functions.pop() if len(functions) == 1 else ""


def as_intervals(test: Test) -> Test:
    """For a column that has intervals too: `starts with(?, "AB")` is `["AB".."AC")`."""

    def interval(part: Test) -> Test:
        if not isinstance(part, Predicate):
            return feel.mapped(part, interval)
        start = affix_of(part)[1]
        stem = start.rstrip(chr(sys.maxunicode))
        stop = Literal(stem[:-1] + chr(ord(stem[-1]) + 1)) if stem else None
        return feel.Interval(Literal(start), stop, includes_low=True)

    texts = feel.Not(feel.Not(interval(feel.as_constant(test))))  # null fails any `Not`
    return feel.OneOf((texts, Equals(feel.NULL))) if feel.passes(None, test, {}) else texts


def _leaves(test: Test) -> Iterator[Test]:
    if isinstance(test, feel.OneOf):
        return chain.from_iterable(map(_leaves, test.options))
    return _leaves(test.test) if isinstance(test, feel.Not) else iter([test])


def _is_text(test: Test) -> bool:
    if not isinstance(test, Equals) or not isinstance(test.value, Literal):
        return False
    return all(isinstance(value, str | None) for value in feel.constants(test))


class AffixSegments(Segments):
    """A segment that is no point has its affix in `low`. The empty affix is the tree's root."""

    def __init__(self, domain: Domain, tests: Iterable[Test], function: str) -> None:
        leaves = [leaf for test in tests for leaf in _leaves(feel.as_constant(test))]
        self.function = function
        self.affixes = dict.fromkeys([*(affix_of(leaf)[1] for leaf in leaves), ""])
        super().__init__(domain, filter(_is_text, leaves))

    def _unordered(self, mentioned: list[Value]) -> list[Segment]:
        points = [item for item in super()._unordered(mentioned) if item.is_point]
        if self.domain.listed:
            return points
        taken = {*mentioned}
        rests = [Segment(self._sample(affix, taken), False, affix) for affix in self.affixes]
        return sorted(points + rests, key=lambda item: item.low == "")

    def _sample(self, affix: str, taken: set[Value]) -> str:
        more = chain(["" if affix else "other"], map(chr, count(ord("0"))))
        texts = (affix + x if self.function == "starts with" else x + affix for x in more)
        return next(text for text in texts if text not in taken and self._path(text)[-1] == affix)

    def _path(self, text: str) -> list[str]:
        """The affixes that the text has, the shortest first."""
        is_start, size = self.function == "starts with", len(text)
        ends = (text[:n] if is_start else text[size - n :] for n in range(size + 1))
        return [end for end in ends if end in self.affixes]

    def _renumber(self) -> None:
        super()._renumber()
        rests = {item.low: n for n, item in enumerate(self.items) if not item.is_point}
        self._under = dict.fromkeys(self.affixes, 0)  # for each affix, the segments that have it
        self._parents: dict[int, int] = {}  # for each segment, the set of the one just above it
        for n in members(self.full & ~self.null):
            self._parents[n] = 0
            for affix in self._path(self.items[n].sample):
                self._under[affix] |= 1 << n
                if rests.get(affix, n) != n:
                    self._parents[n] = 1 << rests[affix]

    def mask(self, test: Test) -> int:
        if not isinstance(test, Predicate):
            return super().mask(test)
        function, affix = affix_of(test)
        texts = self._under[affix] if function else self.mask(feel.as_constant(test)) & ~self.null
        return texts | (self.null if self.null and feel.passes(None, test, {}) else 0)

    def _options(self, mask: int, leaf: Leaf) -> list[Test] | None:
        tops = [n for n in members(mask) if not mask & self._parents[n]]
        if any(self.items[n].low == "" for n in tops):
            return None
        return [self._option(n, mask, leaf) for n in tops]

    def _option(self, top: int, mask: int, leaf: Leaf) -> Test:
        """A segment and all under it, but for the branches that the mask lacks."""
        item = self.items[top]
        if item.is_point:
            return Equals(leaf(item.sample))
        lacking = self._under[item.low] & ~mask
        holes = []
        for n in sorted(members(lacking), key=lambda n: self._depth(self.items[n])):
            if lacking >> n & 1:
                holes.append(feel.apply("not", self._condition(self.items[n])))
                lacking &= ~self._under.get(self.items[n].low, 0)
        whole = self._condition(item)
        return Predicate(feel.apply("and", whole, *holes) if holes else whole)

    def _depth(self, item: Segment) -> int:
        return len(item.sample) + 1 if item.is_point else len(item.low)

    def _condition(self, item: Segment) -> Expr:
        if item.is_point:
            return feel.apply("=", _SUBJECT, Literal(item.sample))
        return feel.apply(self.function, _SUBJECT, Literal(item.low))
