"""The checks behind `dtengine check`: one module for each kind of finding.

To add a check, copy `not_impossible.py`. Its `find(regions)` asks `Regions` for an input that
shows the fault, and yields a finding. List it in `runner.py`: in `_error_checks` if it makes a
table inconsistent, else in `check` (a note goes under `if notes`). Then give an example
in docs/findings.md.
"""

from dtengine.analysis.checks.assumed import assumptions
from dtengine.analysis.checks.gap import gaps
from dtengine.analysis.checks.redundant import redundant_rules
from dtengine.analysis.checks.runner import check, errors_of, require_consistent, require_sound
from dtengine.analysis.claims import claims_by_table
