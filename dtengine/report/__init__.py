"""Results in words and as data. Nothing below this layer prints.

Start at `text`, which shows findings. `data` has JSON and annotations. `differences`,
`explanation`, `grids` and `rewriting` each serve one command, which imports them by name.
"""

from dtengine.report.data import annotations, reports_json
from dtengine.report.examples import (
    cell_text,
    example_text,
    neighbours,
    picture,
    value_text,
    values_text,
)
from dtengine.report.rows import Line, beside, draw, rule_line
from dtengine.report.source import error_text
from dtengine.report.style import paint
from dtengine.report.text import (
    finding_text,
    findings_text,
    report_text,
    summary_text,
    warning_text,
    warning_texts,
)
