"""Running a grid table on a grid: start at `automaton`."""

from dtengine.grid.shipped import description, shipped_patterns
