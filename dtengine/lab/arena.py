"""Where an experiment runs: a table and a bounded grid, as plain data that can go to a worker."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from dtengine import limits
from dtengine.errors import GridError
from dtengine.formats import rulestring, yaml_writer
from dtengine.formats.build import build
from dtengine.formats.loading import loads
from dtengine.grid.automaton import Automaton
from dtengine.grid.frame import Cells
from dtengine.grid.planes import pack, unpack
from dtengine.model.table import Table


@dataclass(frozen=True)
class Arena:
    rules: str  # a rule string, or a whole table as YAML: a worker may not have the file
    size: tuple[int, int] = (64, 64)
    edges: str = "wrap"
    generations: int = 256
    seed: int = 0

    @property
    def automaton(self) -> Automaton:
        return _automaton(self.rules, self.edges, self.seed)

    def history(self, grid: Cells) -> Cells:
        """Every generation. They are unpacked as one batch, which is three times as quick."""
        limits.HISTORY_CELLS.enforce(grid.size * self.generations, family=GridError)
        engine, rows, wraps = self.automaton.engine, len(grid), self.edges == "wrap"
        planes = [pack(grid[None], engine.circuit.depth)]
        for now in range(self.generations):
            planes.append(engine.run(planes[-1].copy(), rows, wraps, range(now, now + 1), (0, 0)))
        return unpack(np.concatenate(planes, axis=2), rows)


def rules_of(table: Table) -> str:
    """The table as text. One with errors is refused here, where its findings can be shown."""
    Automaton(table)
    return yaml_writer.write([table])


@lru_cache(maxsize=8)
def _automaton(rules: str, edges: str, seed: int) -> Automaton:
    draft = rulestring.read(rules)
    return Automaton(build(draft) if draft else loads(rules, "table.yaml")[0], edges, seed)
