"""Counts the neighbours of each cell, and asks the interpreter for the cell's next state."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from dtengine.judge.solution import Grid, Place, Values
from dtengine.model import CELL, COIN, GridSpec, Table, decide


class CountedCell(NamedTuple):
    """All that a table can know about a cell, except the coin."""

    state: int
    counts: tuple[int, ...]  # of the neighbours in each state

    def inputs(self, spec: GridSpec) -> dict[str, int]:
        return {CELL: self.state, **dict(zip(spec.counts, self.counts, strict=True))}


class Neighbourhood(NamedTuple):
    state: int
    around: tuple[int, ...]  # the neighbours' states

    def counted(self, spec: GridSpec) -> CountedCell:
        return CountedCell(self.state, tuple(map(self.around.count, range(len(spec.states)))))


def neighbourhoods(grid: Grid, spec: GridSpec, edges: str) -> dict[Place, Neighbourhood]:
    """Of each cell, row by row."""
    padded = _padded(grid, edges)
    return {
        (r, c): Neighbourhood(state, tuple([padded[r + 1 + i][c + 1 + j] for i, j in spec.offsets]))
        for r, cells in enumerate(grid)
        for c, state in enumerate(cells)
    }


def counted_cells(grid: Grid, spec: GridSpec, edges: str) -> Iterator[tuple[Place, CountedCell]]:
    return ((at, each.counted(spec)) for at, each in neighbourhoods(grid, spec, edges).items())


def transposed(grid: Grid) -> Grid:
    return tuple(zip(*grid, strict=True))


def _padded(grid: Grid, edges: str) -> list[tuple[int, ...]]:
    if not grid or not grid[0]:
        return []
    if edges == "wrap":
        return [(row[-1], *row, row[0]) for row in (grid[-1], *grid, grid[0])]
    empty = (0,) * len(grid[0])
    return [(0, *row, 0) for row in (empty, *grid, empty)]


class Transition(NamedTuple):
    """A next state that the table allows, and the input and rows that give it."""

    state: int
    inputs: Values
    rules: tuple[int, ...]


class GridOracle:
    def __init__(self, table: Table, edges: str) -> None:
        assert table.grid
        self.table, self.spec, self.edges = table, table.grid, edges
        self.transitions = cache(self._transitions)

    def wrong_cells(self, grid: Grid, answer: Grid) -> list[tuple[Place, CountedCell]]:
        return [
            ((row, column), cell)
            for (row, column), cell in counted_cells(grid, self.spec, self.edges)
            if answer[row][column] not in self.transitions(cell)
        ]

    def _transitions(self, cell: CountedCell) -> dict[int, Transition]:
        """By next state. A solution tosses its own coin, so the result of each side is right."""
        transitions: dict[int, Transition] = {}
        for coin in (False, True) if COIN in self.table.inputs else (None,):
            inputs = cell.inputs(self.spec) | ({} if coin is None else {COIN: coin})
            outputs, rules = decide(self.table, inputs)
            (state,) = outputs.values()
            transitions.setdefault(state, Transition(state, inputs, rules))
        return transitions
