"""Finds when a pattern repeats: it dies out, stays still, oscillates or travels."""

from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from dtengine.grid.automaton import Automaton
from dtengine.grid.frame import Cells, Frame, Point


class Cycle(NamedTuple):
    start: int  # the first generation of the cycle
    period: int
    displacement: Point  # rows down and columns right in a period; only growing edges allow any
    population: int  # in the first generation

    @property
    def dies_out(self) -> bool:
        return self.period == 1 and not self.population

    @property
    def is_still(self) -> bool:
        return self.period == 1 and not self.moves and not self.dies_out

    @property
    def moves(self) -> bool:
        return self.displacement != (0, 0)


class CycleFinder:
    """Sees a run one generation at a time, and finds its first cycle that needs no coin."""

    def __init__(self, automaton: Automaton) -> None:
        self.automaton = automaton
        self.cycle: Cycle | None = None
        self._first_seen: dict[int, int | None] = {}  # None if the grid came back only by luck

    def see(self, cells: Cells, generation: int) -> Cycle | None:
        if not self.cycle:
            key = fingerprint(cells)
            start = self._first_seen.setdefault(key, generation)
            if start is not None and start < generation:
                self._first_seen[key] = None
                self.cycle = self._confirm(Frame(cells, start), generation - start)
        return self.cycle

    def _confirm(self, first: Frame, period: int) -> Cycle | None:
        """Equal fingerprints only suggest a cycle. Running one more period proves it."""
        frames = self.automaton.cropped_frames(first)
        if any(map(self.automaton.needs_coin, islice(frames, period))):
            return None
        last = next(frames)
        is_equal = np.array_equal(first.cells, last.cells)
        return Cycle(first.generation, period, last.origin, first.population) if is_equal else None


def find_cycle(automaton: Automaton, cells: ArrayLike, limit: int, start: int = 0) -> Cycle | None:
    """The first cycle within `limit` generations. Its `start` counts from the given grid."""
    finder, frames = CycleFinder(automaton), automaton.cropped_frames(automaton.frame(cells, start))
    for age, frame in zip(range(limit + 1), frames, strict=False):
        if cycle := finder.see(frame.cells, age):
            return cycle
    return None


def fingerprint(cells: Cells) -> int:
    return hash((cells.shape, cells.tobytes()))
