"""Proofs about tables: check, diff, complete, simplify and test generation.

1. `segments.py` cuts each column at the values that its cells mention. So a cell is a set of
   segments, kept as a bit mask, and a row is a box (`boxes.py`).
2. `checks/conflict.py` is a short check. Like the others, it asks `space/regions.py` for an input.
3. `space/` searches the boxes. `solver/` says which of them a real input can reach.
4. `symbolic/` does the same for a table that other decisions feed.

`claims/`, `diff/`, `rewrite/` and `testgen/` are built on those.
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
    names_overlap,
    shared_domain,
    wholes_of,
    with_domains,
    with_every_null,
    with_null_columns,
    with_null_inputs,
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
from dtengine.analysis.outcomes import (
    Outcome,
    disagree,
    is_fixed,
    is_untyped,
    outcome_of,
    outside_domain,
    results,
)
from dtengine.analysis.segments import Segments
from dtengine.analysis.verdicts import Verdict, verdict_of
