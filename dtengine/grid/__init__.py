"""Runs a grid table on a grid of cells. Start at `automaton.py`, which `stepping/` makes fast.

These modules need numpy, so import them by name: `automaton`, `frame` (a grid and its position),
`explanation` (why a cell changed), `randomness`, and the folders `patterns`, `classify`, `render`.
"""

from dtengine.grid.shipped import pattern_description, shipped_patterns
