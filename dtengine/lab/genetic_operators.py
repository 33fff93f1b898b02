"""Makes starting patterns: at random, or from parents by mutation and crossover.

A change spreads by one cell a generation at most. So a child differs from its parent in one place
only, and behaves like its parent elsewhere.
"""

from dataclasses import dataclass

import numpy as np

from dtengine.grid.frame import Cells

DENSITIES = (0.15, 0.6)  # each random pattern has a density in this range


@dataclass(frozen=True)
class GeneticOperators:
    box: tuple[int, int]
    states: int
    rng: np.random.Generator

    def random(self) -> Cells:
        living = self.rng.random(self.box) < self.rng.uniform(*DENSITIES)
        return (living * self.rng.integers(1, self.states, self.box)).astype(np.uint8)

    def child(self, parent: Cells, mate: Cells) -> Cells:
        match self.rng.choice(4, p=(0.7, 0.05, 0.05, 0.2)):
            case 0:
                return self.with_one_cell_changed(parent)
            case 1:
                return self.with_patch_from(parent, self.random())
            case 2:
                return self.with_patch_from(parent, mate)
        return self.mirrored(parent)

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
        """Mirrors one half onto the other. If that half is the better one, the child improves."""
        turns = int(self.rng.integers(4))
        child = np.rot90(parent, turns).copy()
        half = len(child) // 2
        child[:half] = child[::-1][:half]
        return np.rot90(child, -turns).copy()

    def _place(self) -> tuple[int, int]:
        """Mostly near a corner, where a change takes longest to reach the other cells."""
        row, column = np.rint(self.rng.beta(0.25, 0.25, 2) * np.subtract(self.box, 1))
        return int(row), int(column)
