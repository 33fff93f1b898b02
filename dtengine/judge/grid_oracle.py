"""Each cell of a grid with its neighbours, and what the table makes of it."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from dtengine.judge.solution import Grid, Place, Values
from dtengine.model import CELL, COIN, GridSpec, Table, decide


class CountedCell(NamedTuple):
    """All that a table can know of a cell, but for the coin."""

    state: int
    counts: tuple[int, ...]  # of the neighbours in each state

    def inputs(self, spec: GridSpec) -> dict[str, int]:
        return {CELL: self.state, **dict(zip(spec.counts, self.counts, strict=True))}


def counted_cells(grid: Grid, spec: GridSpec, edges: str) -> Iterator[tuple[Place, CountedCell]]:
    """In reading order."""
    framed = _framed(grid, edges)
    for row, cells in enumerate(grid):
        for column, state in enumerate(cells):
            around = [framed[row + 1 + down][column + 1 + right] for down, right in spec.offsets]
            yield (
                (row, column),
                CountedCell(state, tuple(map(around.count, range(len(spec.states))))),
            )


def _framed(grid: Grid, edges: str) -> list[tuple[int, ...]]:
    if not grid or not grid[0]:
        return []
    if edges == "wrap":
        return [(row[-1], *row, row[0]) for row in (grid[-1], *grid, grid[0])]
    empty = (0,) * len(grid[0])
    return [(0, *row, 0) for row in (empty, *grid, empty)]


class Fate(NamedTuple):
    """A next state that the table allows, and the input and rows that give it."""

    state: int
    inputs: Values
    rules: tuple[int, ...]


class Oracle:
    """The table's word on grids, from the plain interpreter."""

    def __init__(self, table: Table, edges: str) -> None:
        assert table.grid
        self.table, self.spec, self.edges = table, table.grid, edges
        self.fates = cache(self._fates)

    def counted_cells(self, grid: Grid) -> Iterator[tuple[Place, CountedCell]]:
        return counted_cells(grid, self.spec, self.edges)

    def wrong_cells(self, grid: Grid, answer: Grid) -> list[tuple[Place, CountedCell]]:
        return [
            ((row, column), situation)
            for (row, column), situation in self.counted_cells(grid)
            if answer[row][column] not in self.fates(situation)
        ]

    def _fates(self, situation: CountedCell) -> dict[int, Fate]:
        """By state. A solution tosses its own coin, so what either side gives is right."""
        fates: dict[int, Fate] = {}
        for coin in (False, True) if COIN in self.table.inputs else (None,):
            inputs = situation.inputs(self.spec) | ({} if coin is None else {COIN: coin})
            outputs, rules = decide(self.table, inputs)
            (state,) = outputs.values()
            fates.setdefault(state, Fate(state, inputs, rules))
        return fates
