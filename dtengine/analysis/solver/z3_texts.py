"""Tests of a text against fixed fragments, such as `contains(subject, "refund")`.

z3 gives up on a dozen of those, so each becomes a yes/no variable, and facts say which fragment
implies or excludes which. That loses nothing. Join the fragments that must hold with a character
that no fragment has, and the text passes only the tests that those imply.
"""

from collections.abc import Iterator
from itertools import chain, count
from typing import NamedTuple

import z3

from dtengine.analysis.solver.z3_terms import Formula, Read, constant, value_from
from dtengine.feel import Kind
from dtengine.feel.functions import call

TEXT_TESTS = {
    "=": lambda text, fragment: text == fragment,
    "contains": z3.Contains,
    "starts with": lambda text, fragment: z3.PrefixOf(fragment, text),
    "ends with": lambda text, fragment: z3.SuffixOf(fragment, text),
}


class Fragment(NamedTuple):
    function: str
    text: str

    def is_in(self, text: str) -> bool:
        return bool(call(self.function, [text, self.text]))

    def implies(self, other: "Fragment") -> bool:
        if other.function == "contains":
            return other.text in self.text
        return self.function in ("=", other.function) and other.is_in(self.text)

    def excludes(self, other: "Fragment") -> bool:
        """If neither implies the other."""
        is_same_end = self.function == other.function != "contains"
        return is_same_end or "=" in (self.function, other.function)


class Text:
    """An input, or the item at any position of a list."""

    def __init__(self, value: Formula, facts: list[Formula]) -> None:
        self.value, self.facts, self.position = value, facts, value.children()
        self.fragments: dict[Fragment, Formula] = {}
        self.equals: dict[Fragment, Formula] = {}  # apart, since z3 itself knows that they differ
        self.is_exact = False  # the last question needed z3's own theory of texts

    def test(self, fragment: Fragment) -> Formula:
        known = self.equals if fragment.function == "=" else self.fragments
        if fragment.function != "=" and not fragment.text:
            return z3.BoolVal(True, self.value.ctx)
        if fragment not in known:
            sorts = [*(index.sort() for index in self.position), z3.BoolSort(self.value.ctx)]
            holds = z3.FreshFunction(*sorts)(*self.position)
            self.facts += map(self._everywhere, self._facts_of(fragment, holds))
            known[fragment] = holds
        return known[fragment]

    def _facts_of(self, new: Fragment, holds: Formula) -> Iterator[Formula]:
        implied, implying, excluded = [], [], []
        known = self.fragments if new.function == "=" else self.fragments | self.equals
        for old, other in known.items():
            if new.implies(old):
                implied.append(other)
            elif old.implies(new):
                implying.append(other)
            elif new.excludes(old):
                excluded.append(other)
        yield from [holds == self._meaning(new)] if new.function == "=" else []
        yield from [z3.Implies(holds, z3.And(implied))] if implied else []
        yield from [z3.Implies(z3.Or(implying), holds)] if implying else []
        yield from [z3.Not(z3.And(holds, z3.Or(excluded)))] if excluded else []

    def _meaning(self, fragment: Fragment) -> Formula:
        return TEXT_TESTS[fragment.function](
            self.value, constant(fragment.text, Kind.TEXT, self.value.ctx)
        )

    def _everywhere(self, fact: Formula) -> Formula:
        return z3.ForAll(self.position, fact) if self.position else fact

    def meanings(self, symbols: set[str]) -> list[Formula]:
        """What a question's fragments mean, if it asks more of the text, such as its length."""
        self.is_exact = self.value.decl().name() in symbols
        fragments = self.fragments.items() if self.is_exact else ()
        asked = ((each, holds) for each, holds in fragments if holds.decl().name() in symbols)
        return [self._everywhere(holds == self._meaning(each)) for each, holds in asked]

    def preferences(self) -> list[Formula]:
        unasked = () if self.is_exact else self.fragments.values()
        return [self._everywhere(z3.Not(holds)) for holds in unasked]

    def example(self, read: Read) -> str:
        def held(tests: dict[Fragment, Formula]) -> list[Fragment]:
            return [fragment for fragment, holds in tests.items() if z3.is_true(read(holds))]

        if self.is_exact or held(self.equals) or not (self.fragments or self.position):
            return str(value_from(read(self.value), Kind.TEXT))
        wanted, known = held(self.fragments), [*self.fragments, *self.equals]
        texts = _texts_with(wanted, used={char for fragment in known for char in fragment.text})
        return next(text for text in texts if [p for p in known if p.is_in(text)] == wanted)


def _texts_with(fragments: list[Fragment], used: set[str]) -> Iterator[str]:
    """The most natural first. The last has no fragment by accident."""
    needed = [x for x in fragments if not any(y != x and y.implies(x) for y in fragments)]
    start, middle, end = (
        [fragment.text for fragment in needed if fragment.function == function]
        for function in ("starts with", "contains", "ends with")
    )
    yield " ".join(start + middle + end) or "other"
    unused = next(char for char in chain(" -_", map(chr, count(ord("0")))) if char not in used)
    yield unused.join((start or [""]) + middle + (end or [""]))
