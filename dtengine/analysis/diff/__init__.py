"""Whether two tables decide the same."""

from dtengine.analysis.diff.comparison import Comparison, diff
from dtengine.analysis.diff.equivalence import Verdict, verdict_of
