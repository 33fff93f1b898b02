"""One module a finding. docs/findings.md has an example of each."""

from dtengine.analysis.checks.gap import gaps
from dtengine.analysis.checks.redundant import needless
from dtengine.analysis.checks.runner import (
    assumptions,
    check,
    errors_of,
    require_consistent,
    require_sound,
)
