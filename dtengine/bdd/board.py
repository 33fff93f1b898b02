"""A scenario's grid as the generations pass."""

import numpy as np

from dtengine.bdd.stage import Stage, StepFailure
from dtengine.i18n import _
from dtengine.judge.solution import Grid


class Board:
    def __init__(self) -> None:
        self.grid: Grid = ()
        self.has_run = False

    def draw(self, grid: Grid) -> None:
        self.grid, self.has_run, self.generation = grid, False, 0

    def advance(self, stage: Stage, count: int) -> None:
        if not self.grid:
            raise StepFailure(_("there is no grid yet: a `Given` step must draw one"))
        automaton = stage.subject.automaton(stage.edges, stage.seed)
        for _generation in range(count):
            if stage.on_solution:
                self.grid = stage.program.next_grid(self.grid)
            else:
                self.grid = tuple(
                    map(tuple, automaton.run(np.array(self.grid), 1, self.generation).tolist())
                )
            self.generation += 1
        self.has_run = True
