"""Proofs about tables: check, diff, complete, simplify and test generation.

Each column is cut into segments (`segments.py`), so a row is a box (`boxes.py`). `space/` searches
the boxes, and asks `solver/` which of them a real input can reach. `checks/`, `diff/`, `rewrite/`
and `testgen/` are built on those two. Start with one check, such as `checks/conflict.py`.
"""

from dtengine.analysis.affixes import AffixSegments, affix_function, as_intervals
from dtengine.analysis.boxes import (
    Box,
    below,
    contains,
    corner,
    intersection,
    lowest,
    members,
    merged,
    minus,
    once_and_twice,
    overlap,
    set_of,
    with_mask,
)
from dtengine.analysis.budget import BeyondAnalysis, Budget, OverBudget, Progress, Undecided
from dtengine.analysis.domains import (
    SCALARS,
    inference_notes,
    inferred_domains,
    list_around,
    shared_domain,
    wholes_of,
    with_domains,
)
from dtengine.analysis.findings import (
    MOST_KEPT,
    Accepted,
    FaultyTableError,
    Fed,
    Finding,
    Report,
    Severity,
    UndecidedError,
    reading_warnings,
)
from dtengine.analysis.index import Index, Unions, rows_by_segment
from dtengine.analysis.intervals import DEFAULTS, Segment
from dtengine.analysis.limitations import solver_limits, taken_as_free
from dtengine.analysis.nulls import with_every_null, with_null_columns, with_null_inputs
from dtengine.analysis.outcomes import (
    Outcome,
    disagree,
    is_fixed,
    is_untyped,
    outcome_of,
    outside_domain,
)
from dtengine.analysis.results import results
from dtengine.analysis.segments import Segments
from dtengine.analysis.verdicts import Verdict, verdict_of
