"""Findings as text, JSON and annotations."""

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
from dtengine.report.style import paint
from dtengine.report.text import finding_text, findings_text, report_text, summary_text
