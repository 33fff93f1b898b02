"""What a grid table declares (states and a neighbourhood), and the inputs that this implies."""

from collections.abc import Collection, Iterator, Mapping
from enum import StrEnum
from functools import cached_property
from itertools import product

from dtengine.model.domain import YES_OR_NO, Domain, up_to
from dtengine.records import record
from dtengine.text import normalize

CELL, NEIGHBOURS, COIN = "cell", "neighbours", "coin"
# The words that a table may write for each name, with no accents. A new one must mean nothing yet.
_WORDS = {
    CELL: (CELL, "celula", "celda"),
    NEIGHBOURS: (NEIGHBOURS, "neighbors", "vizinhos", "vizinhas", "vecinas", "vecinos"),
    COIN: (COIN, "moeda", "moneda"),
}
_STATE_WORDS = (("dead", "morta", "morto", "muerta", "muerto"), ("alive", "viva", "vivo"))


class Neighbourhood(StrEnum):
    MOORE = "moore"
    VON_NEUMANN = "von neumann"


@record
class State:
    name: str
    symbol: str
    colour: str = ""


@record
class GridSpec:
    states: tuple[State, ...]  # the first is the empty one
    neighbourhood: Neighbourhood = Neighbourhood.MOORE

    @cached_property
    def offsets(self) -> tuple[tuple[int, int], ...]:
        """Where the neighbours are, in rows down and columns right."""
        around = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]
        moore = self.neighbourhood is Neighbourhood.MOORE
        return tuple(offset for offset in around if moore or 0 in offset)

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {state.name: number for number, state in enumerate(self.states)}

    @cached_property
    def counts(self) -> tuple[str, ...]:
        """For each state, the input that counts the neighbours in it."""
        return tuple(f"{NEIGHBOURS}.{state.name}" for state in self.states)

    @cached_property
    def inputs(self) -> dict[str, Domain]:
        """Every input that a table may read."""
        counts = dict.fromkeys((NEIGHBOURS, *self.counts), up_to(len(self.offsets)))
        return {CELL: up_to(len(self.states) - 1), **counts, COIN: YES_OR_NO}

    @cached_property
    def aliases(self) -> dict[str, str]:
        """The input or state that each word stands for, in English, Portuguese and Spanish."""
        own = {normalize(state.name): state.name for state in self.states}
        alike = ((words, name) for words in _STATE_WORDS for w, name in own.items() if w in words)
        states = {word: name for words, name in alike for word in words} | own
        counts = {
            f"{count}.{word}": f"{NEIGHBOURS}.{name}"
            for count in _WORDS[NEIGHBOURS]
            for word, name in states.items()
        }
        return {word: name for name, words in _WORDS.items() for word in words} | counts | states

    def count_names(self, names: Collection[str]) -> list[str]:
        """The names that count neighbours. Each limits the others, since their sum is fixed."""
        return [name for name in (NEIGHBOURS, *self.counts) if name in names]

    def possible_counts(self, names: Collection[str]) -> list[dict[str, int]]:
        """Every set of values that the named counts can have together."""
        wanted = self.count_names(names)
        apart = [name for name in self.counts[1:] if name in wanted]
        # The table cannot tell the uncounted states apart, so one of them is enough.
        apart += [name for name in self.counts[1:] if name not in wanted][:1]
        found = set()
        for parts in _partitions(len(self.offsets), len(apart)):
            counts = dict(zip(apart, parts, strict=True))
            counts |= {NEIGHBOURS: sum(parts), self.counts[0]: len(self.offsets) - sum(parts)}
            found.add(tuple(counts[name] for name in wanted))
        return [dict(zip(wanted, values, strict=True)) for values in sorted(found)]

    def cases(self, names: Collection[str]) -> Iterator[dict[str, int]]:
        """Every input that a table can get, if it reads these names."""
        tosses = [{COIN: True}, {COIN: False}] if COIN in names else [{}]
        states = range(len(self.states))
        for state, counts, toss in product(states, self.possible_counts(names), tosses):
            yield {CELL: state, **counts, **toss}

    def implied_counts(self, given: Mapping[str, int]) -> dict[str, int] | None:
        """The given counts and all that follow from them; None if no neighbourhood has them."""
        size, (empty, *living) = len(self.offsets), self.counts
        counts = dict(given)
        unknown = [name for name in living if name not in given]
        known = sum(given[name] for name in living if name in given)
        if empty in given:
            counts.setdefault(NEIGHBOURS, size - given[empty])
        elif not unknown or known >= size:
            counts.setdefault(NEIGHBOURS, known)
        if NEIGHBOURS not in counts:
            return counts
        total = counts[NEIGHBOURS]
        if counts.setdefault(empty, size - total) != size - total or not known <= total <= size:
            return None
        if total == known or len(unknown) == 1:
            counts |= dict.fromkeys(unknown, total - known)
        return counts if unknown or total == known else None


def _partitions(most: int, among: int) -> Iterator[tuple[int, ...]]:
    if not among:
        yield ()
        return
    for first in range(most + 1):
        yield from ((first, *rest) for rest in _partitions(most - first, among - 1))
