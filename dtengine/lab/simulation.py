"""A table on a bounded grid, for some generations. It is plain data, so it can go to a worker."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import cycle, islice, pairwise

import numpy as np

from dtengine import limits
from dtengine.errors import GridError
from dtengine.formats import loads, path_of, rulestring
from dtengine.formats.common import bind_table
from dtengine.formats.yaml import writer as yaml_writer
from dtengine.grid.automaton import Automaton
from dtengine.grid.classify import CycleFinder
from dtengine.grid.frame import Cells
from dtengine.model import Table

MOST_FRAMES = 201
STRIDE = 64  # generations after which the grids that have settled leave the batch


@dataclass(frozen=True)
class Simulation:
    # These values, in this order, are part of the keys in saved checkpoints.
    rules: str  # a rule string, or a whole table as YAML: a worker may not have the file
    size: tuple[int, int] = (64, 64)
    edges: str = "wrap"
    generations: int = 256
    seed: int = 0

    def require_room(self, grids: int) -> None:
        """Refuses to hold this many grids at once, if they have too many cells."""
        limits.LAB_CELLS.enforce(self.size[0] * self.size[1] * grids, family=GridError)

    @property
    def automaton(self) -> Automaton:
        return _automaton(self.rules, self.edges, self.seed)

    def history(self, grid: Cells) -> tuple[Cells, int | None]:
        """Every generation, and the one in which the grid settles, if any."""
        finder, grids, needed = CycleFinder(self.automaton), list[Cells](), self.generations + 1
        for (cells,) in islice(self.automaton.batches(grid[None], needed=needed), needed):
            if found := finder.see(cells, len(grids)):  # the rest is known without running it
                grids += islice(cycle(grids[found.start :]), needed - len(grids))
                return np.array(grids), found.start
            grids.append(cells)
        return np.array(grids), None

    def run_until_settled(self, grids: Cells) -> tuple[list[int], Cells]:
        """When each grid settles (the last generation if it does not), and its final cells."""
        finders, grids = [CycleFinder(self.automaton) for _grid in grids], grids.copy()
        for start in range(0, self.generations, STRIDE):
            active = [n for n, finder in enumerate(finders) if not finder.cycle]
            if not active:
                break
            generations = range(start, min(start + STRIDE, self.generations) + 1)
            batches = self.automaton.batches(grids[active], start)
            for generation, batch in zip(generations, batches, strict=False):
                for n, cells in zip(active, batch, strict=True):
                    finders[n].see(cells, generation)
            grids[active] = batch
        return [f.cycle.start if f.cycle else self.generations for f in finders], grids

    def animation_frames(self, grid: Cells) -> list[Cells]:
        """Evenly spaced generations, from the first to the last."""
        frames = min(MOST_FRAMES, limits.LAB_CELLS.most // grid.size)
        shown = np.unique(np.linspace(0, self.generations, frames).round().astype(int)).tolist()
        grids = [grid]
        for before, after in pairwise(shown):
            grids.append(self.automaton.run(grids[-1], after - before, before))
        return grids


def table_text_of(table: Table) -> str:
    """A table with errors is refused here, because a worker cannot show its findings."""
    Automaton(table)
    source = table.position.file
    is_rule_string = path_of(source) is None and rulestring.read(source)
    return source if is_rule_string else yaml_writer.write([table])


@lru_cache(maxsize=8)
def _automaton(rules: str, edges: str, seed: int) -> Automaton:
    raw = rulestring.read(rules)
    return Automaton(bind_table(raw) if raw else loads(rules, "table.yaml")[0], edges, seed)
