"""When bounded grids settle: the first generation of a cycle in which no coin has a say."""

from itertools import islice

import numpy as np

from dtengine.grid.automaton import Automaton
from dtengine.grid.classify import find_cycle
from dtengine.grid.frame import Cells

STRIDE = 64  # generations after which the grids that have settled leave the batch


class Watch:
    """Is shown one grid in each generation. A hash only suggests a cycle; running it proves it."""

    def __init__(self, automaton: Automaton) -> None:
        self.automaton = automaton
        self.settled: int | None = None
        self._seen: dict[int, int | None] = {}  # None: it came back, but only by luck

    def see(self, generation: int, grid: Cells) -> None:
        if self.settled is not None:
            return
        key = hash(grid.tobytes())
        first = self._seen.setdefault(key, generation)
        if first is None or first == generation:
            return
        if self._cycles(grid, generation - first):
            self.settled = first
        else:
            self._seen[key] = None

    def _cycles(self, grid: Cells, period: int) -> bool:
        if self.automaton.needs_coin(self.automaton.frame(grid)):
            return False
        if not self.automaton.transitions.has_coin:
            return np.array_equal(self.automaton.run(grid, period), grid)
        cycle = find_cycle(self.automaton, grid, period)
        return cycle is not None and not cycle.start


def settle(automaton: Automaton, grids: Cells, limit: int) -> tuple[list[int | None], Cells]:
    """When each grid settles, if that shows within the limit, and how each is at the end."""
    watches, grids = [Watch(automaton) for _grid in grids], grids.copy()
    for start in range(0, max(limit, 1), STRIDE):
        active = [n for n, watch in enumerate(watches) if watch.settled is None]
        if not active:
            break
        batches = islice(automaton.batches(grids[active], start), min(STRIDE, limit - start) + 1)
        for generation, batch in enumerate(batches, start):
            for n, grid in zip(active, batch, strict=True):
                watches[n].see(generation, grid)
        grids[active] = batch
    return [watch.settled for watch in watches], grids
