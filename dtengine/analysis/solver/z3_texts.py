"""Tests of a text against fixed pieces, such as `contains(subject, "refund")`.

z3 gives up on a dozen of those, so each becomes a yes/no variable, and facts say which piece
implies or excludes which. That loses nothing. Join the pieces that must hold with a character that
no piece has, and the text passes only the tests that those imply.
"""

from collections.abc import Iterator
from itertools import chain, count
from typing import NamedTuple

import z3

from dtengine.analysis.solver.z3_terms import Formula, Read, constant, value_from
from dtengine.feel import Kind
from dtengine.feel.functions import call

TEXT_TESTS = {
    "=": lambda text, piece: text == piece,
    "contains": z3.Contains,
    "starts with": lambda text, piece: z3.PrefixOf(piece, text),
    "ends with": lambda text, piece: z3.SuffixOf(piece, text),
}


class Piece(NamedTuple):
    function: str
    text: str

    def is_in(self, text: str) -> bool:
        return bool(call(self.function, [text, self.text]))

    def implies(self, other: "Piece") -> bool:
        if other.function == "contains":
            return other.text in self.text
        return self.function in ("=", other.function) and other.is_in(self.text)

    def excludes(self, other: "Piece") -> bool:
        """If neither implies the other."""
        return (
            "=" in (self.function, other.function) or self.function == other.function != "contains"
        )


class Text:
    """An input, or the item at any position of a list."""

    def __init__(self, value: Formula, facts: list[Formula]) -> None:
        self.value, self.facts, self.position = value, facts, value.children()
        self.pieces: dict[Piece, Formula] = {}
        self.equals: dict[Piece, Formula] = {}  # apart, since z3 itself knows that they differ
        self.is_exact = False  # the last question needed z3's own theory of texts

    def test(self, piece: Piece) -> Formula:
        known = self.equals if piece.function == "=" else self.pieces
        if piece.function != "=" and not piece.text:
            return z3.BoolVal(True, self.value.ctx)
        if piece not in known:
            sorts = [*(index.sort() for index in self.position), z3.BoolSort(self.value.ctx)]
            holds = z3.FreshFunction(*sorts)(*self.position)
            self.facts += map(self._everywhere, self._facts_of(piece, holds))
            known[piece] = holds
        return known[piece]

    def _facts_of(self, new: Piece, holds: Formula) -> Iterator[Formula]:
        implied, implying, excluded = [], [], []
        for old, other in (
            self.pieces if new.function == "=" else self.pieces | self.equals
        ).items():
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

    def _meaning(self, piece: Piece) -> Formula:
        return TEXT_TESTS[piece.function](
            self.value, constant(piece.text, Kind.TEXT, self.value.ctx)
        )

    def _everywhere(self, fact: Formula) -> Formula:
        return z3.ForAll(self.position, fact) if self.position else fact

    def meanings(self, symbols: set[str]) -> list[Formula]:
        """What a question's pieces mean, if it asks more of the text, such as its length."""
        self.is_exact = self.value.decl().name() in symbols
        pieces = self.pieces.items() if self.is_exact else ()
        asked = ((piece, holds) for piece, holds in pieces if holds.decl().name() in symbols)
        return [self._everywhere(holds == self._meaning(piece)) for piece, holds in asked]

    def wishes(self) -> list[Formula]:
        return [] if self.is_exact else [self._everywhere(z3.Not(x)) for x in self.pieces.values()]

    def example(self, read: Read) -> str:
        def held(tests: dict[Piece, Formula]) -> list[Piece]:
            return [piece for piece, holds in tests.items() if z3.is_true(read(holds))]

        if self.is_exact or held(self.equals) or not (self.pieces or self.position):
            return str(value_from(read(self.value), Kind.TEXT))
        wanted, known = held(self.pieces), [*self.pieces, *self.equals]
        texts = _texts_with(wanted, used={char for piece in known for char in piece.text})
        return next(text for text in texts if [p for p in known if p.is_in(text)] == wanted)


def _texts_with(pieces: list[Piece], used: set[str]) -> Iterator[str]:
    """The most natural first. The last has no piece by accident."""
    needed = [p for p in pieces if not any(other != p and other.implies(p) for other in pieces)]
    start, middle, end = (
        [piece.text for piece in needed if piece.function == function]
        for function in ("starts with", "contains", "ends with")
    )
    yield " ".join(start + middle + end) or "other"
    unused = next(char for char in chain(" -_", map(chr, count(ord("0")))) if char not in used)
    yield unused.join((start or [""]) + middle + (end or [""]))
