"""Runs a grid table on a grid of cells. Start at `automaton.py`, which `stepping/` makes fast.

`growing.py` runs the endless plane, where a sparse pattern is kept as `tiles`.

These modules need numpy, so import them by name: `automaton`, `frame` (a grid and its position),
`explanation` (why a cell changed), `randomness`, and the folders `patterns`, `classify`, `render`.
"""

from dtengine.grid.shipped import pattern_description, shipped_patterns
