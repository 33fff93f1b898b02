"""What becomes of a pattern in the long run."""

from dtengine.grid.classify.classification import Fate, Kind, classify
from dtengine.grid.classify.cycles import Cycle, find_cycle
