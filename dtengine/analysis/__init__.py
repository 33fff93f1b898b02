"""Proofs about tables. `space` cuts the inputs into boxes, and `search` finds the holes."""

from dtengine.analysis.boxes import (
    Box,
    below,
    contains,
    corner,
    lowest,
    meet,
    members,
    merged,
    minus,
    overlap,
    set_of,
    with_mask,
)
from dtengine.analysis.budget import BeyondAnalysis, Budget, OverBudget, Progress, Undecided
from dtengine.analysis.findings import (
    MOST_KEPT,
    FaultyTableError,
    Finding,
    Report,
    Severity,
    UndecidedError,
)
from dtengine.analysis.index import Index, rows_by_segment
from dtengine.analysis.intervals import DEFAULTS, Segment
from dtengine.analysis.outcomes import Outcome, disagree, is_fixed, is_untyped, outcome_of, outside
from dtengine.analysis.segments import Segments
