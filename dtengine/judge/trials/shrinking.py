"""Smaller versions of a grid on which a solution fails."""

from collections.abc import Iterator

from dtengine.judge.solution import Grid, Place


def smaller_grids(grid: Grid, wrong: Place | None) -> Iterator[Grid]:
    """Largest cuts first: crop to the wrong cell, drop rows or columns, then clear one cell."""
    height, width = len(grid), len(grid[0])
    for reach in (1, 2) if wrong else ():
        rows, columns = (range(max(at - reach, 0), at + reach + 1) for at in wrong or ())
        yield tuple(row[columns.start : columns.stop] for row in grid[rows.start : rows.stop])
    for span in (2**power for power in reversed(range(max(height, width).bit_length()))):
        for at in range(0, height, span) if span < height else ():
            yield grid[:at] + grid[at + span :]
        for at in range(0, width, span) if span < width else ():
            yield tuple(row[:at] + row[at + span :] for row in grid)
    for r, row in enumerate(grid):
        for c in (c for c, state in enumerate(row) if state):
            yield (*grid[:r], (*row[:c], 0, *row[c + 1 :]), *grid[r + 1 :])
