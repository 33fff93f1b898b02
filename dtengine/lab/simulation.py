"""Where an experiment runs: a table and a bounded grid, as plain data that can go to a worker."""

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
from dtengine.grid.frame import Cells
from dtengine.lab.settling import Watch
from dtengine.model import Table

MOST_FRAMES = 201


@dataclass(frozen=True)
class Simulation:
    rules: str  # a rule string, or a whole table as YAML: a worker may not have the file
    size: tuple[int, int] = (64, 64)
    edges: str = "wrap"
    generations: int = 256
    seed: int = 0

    def require_room(self, grids: int) -> None:
        """Refuses an experiment that would hold too many cells, with so many grids at once."""
        limits.LAB_CELLS.enforce(self.size[0] * self.size[1] * grids, family=GridError)

    @property
    def automaton(self) -> Automaton:
        return _automaton(self.rules, self.edges, self.seed)

    def history(self, grid: Cells) -> tuple[Cells, int | None]:
        """Every generation, and the one in which the grid settles, if any."""
        watch, grids = Watch(self.automaton), list[Cells]()
        needed = self.generations + 1
        for (grid_now,) in islice(self.automaton.batches(grid[None], needed=needed), needed):
            watch.see(len(grids), grid_now)
            if watch.settled is not None:  # the rest is known without being run
                grids += islice(cycle(grids[watch.settled :]), needed - len(grids))
                break
            grids.append(grid_now)
        return np.array(grids), watch.settled

    def film(self, grid: Cells) -> list[Cells]:
        """Generations at even steps, few enough to watch, up to and with the last."""
        frames = min(MOST_FRAMES, limits.LAB_CELLS.most // grid.size)
        shown = np.unique(np.linspace(0, self.generations, frames).round().astype(int)).tolist()
        grids = [grid]
        for before, after in pairwise(shown):
            grids.append(self.automaton.run(grids[-1], after - before, before))
        return grids


def table_text_of(table: Table) -> str:
    """The table as text. One with errors is refused here, where its findings can be shown."""
    Automaton(table)
    source = table.position.file
    is_rule_string = path_of(source) is None and rulestring.read(source)
    return source if is_rule_string else yaml_writer.write([table])


@lru_cache(maxsize=8)
def _automaton(rules: str, edges: str, seed: int) -> Automaton:
    raw = rulestring.read(rules)
    return Automaton(bind_table(raw) if raw else loads(rules, "table.yaml")[0], edges, seed)
