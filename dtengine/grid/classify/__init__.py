"""Finds what becomes of a pattern. Start at `cycles.py`, and then read `classification.py`."""

from dtengine.grid.classify.classification import Classification, PatternKind, classify
from dtengine.grid.classify.cycles import Cycle, CycleFinder, find_cycle
