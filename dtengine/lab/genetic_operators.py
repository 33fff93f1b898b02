"""Making starting patterns: at random, and from parents.

In a chaotic rule one changed cell soon changes all round it, but the news travels slowly. So a
child differs from its parent in one place only, and keeps what the parent does elsewhere.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from dtengine.grid.frame import Cells

DENSITIES = (0.15, 0.6)  # the range from which a random pattern draws its own


@dataclass(frozen=True)
class GeneticOperators:
    box: tuple[int, int]
    states: int
    rng: np.random.Generator

    def random(self) -> Cells:
        living = self.rng.random(self.box) < self.rng.uniform(*DENSITIES)
        return (living * self.rng.integers(1, self.states, self.box)).astype(np.uint8)

    def child(self, parent: Cells, mate: Cells) -> Cells:
        operators: list[tuple[float, Callable[[], Cells]]] = [
            (0.7, lambda: self.with_one_cell_changed(parent)),
            (0.05, lambda: self.with_patch_from(parent, self.random())),
            (0.05, lambda: self.with_patch_from(parent, mate)),
            (0.2, lambda: self.mirrored(parent)),
        ]
        weights, makers = zip(*operators, strict=True)
        child: Cells = makers[self.rng.choice(len(makers), p=weights)]()
        return child

    def with_one_cell_changed(self, parent: Cells) -> Cells:
        child, place = parent.copy(), self._place()
        child[place] = (child[place] + self.rng.integers(1, self.states)) % self.states
        return child

    def with_patch_from(self, parent: Cells, donor: Cells) -> Cells:
        (row, column), reach = self._place(), self.rng.integers(1, max(self.box) // 4 + 2)
        patch = np.s_[max(row - reach, 0) : row + reach, max(column - reach, 0) : column + reach]
        child = parent.copy()
        child[patch] = donor[patch]
        return child

    def mirrored(self, parent: Cells) -> Cells:
        """One half, twice: if that is the lively half, the child is livelier."""
        turns = int(self.rng.integers(4))
        child = np.rot90(parent, turns).copy()
        half = len(child) // 2
        child[:half] = child[::-1][:half]
        return np.rot90(child, -turns).copy()

    def _place(self) -> tuple[int, int]:
        """Mostly near a corner, from where a change takes longest to spoil the rest."""
        row, column = np.rint(self.rng.beta(0.25, 0.25, 2) * np.subtract(self.box, 1))
        return int(row), int(column)
