"""A report as the page shows it: a verdict, and each finding with its example."""

from collections.abc import Mapping

from dtengine.analysis import Finding, Report
from dtengine.errors import DtengineError
from dtengine.feel import Value
from dtengine.i18n import _, ngettext
from dtengine.model import CELL, GridSpec, Table
from dtengine.report import example_text, neighbours, summary_text
from dtengine.text import printable


def report_view(report: Report) -> dict[str, object]:
    remarks = [_("assumed: {assumption}", assumption=each) for each in report.assumptions]
    if report.omitted:
        remarks.append(
            ngettext("... and {n} more finding", "... and {n} more findings", report.omitted)
        )
    remarks += [
        _("... and the search for more `{code}` findings was cut short", code=code)
        for code in report.cut_short
    ]
    findings = [_finding(report.table, finding) for finding in report.findings]
    return {"verdict": _verdict(report), "findings": findings, "remarks": remarks}


def unreadable_view(error: DtengineError) -> dict[str, object]:
    return {
        "verdict": {"tone": "error", "text": _("This cannot be read as a table"), "facts": ""},
        "findings": [_entry("error", each.message, each.line) for each in (error, *error.others)],
        "remarks": [],
    }


def _verdict(report: Report) -> dict[str, str]:
    """Splits the summary that the terminal shows: `name: verdict (facts)`."""
    summary = summary_text(report).removeprefix(f"{printable(report.table.name)}: ")
    verdict, _bracket, facts = summary.partition("\n")[0].removesuffix(")").partition(" (")
    tone = "error" if report.count("error") else "good" if report.clean else "warning"
    return {"tone": tone, "text": verdict, "facts": facts}


def _finding(table: Table, finding: Finding) -> dict[str, object]:
    example, is_gap = finding.example, finding.code == "gap" and not finding.rules
    return _entry(finding.severity, finding.message, finding.line) | {
        "code": finding.code,
        "help": _("add the row with an action, or press Complete") if is_gap else finding.help,
        "example": example_text(table, example) if example else None,
        "picture": _picture(table.grid, example) if example and table.grid else None,
    }


def _entry(tone: str, message: str, line: int | None) -> dict[str, object]:
    return {"tone": tone, "message": message, "line": line, "place": _("line {n}", n=line)}


def _picture(spec: GridSpec, inputs: Mapping[str, Value]) -> list[dict[str, str]]:
    """The 3x3 squares around the cell, row by row."""
    states = dict(zip(spec.offsets, neighbours(spec, inputs), strict=True))
    states[0, 0] = inputs[CELL]

    def square(state: int | None) -> dict[str, str]:
        kind = "outside" if state is None else "living" if state else "empty"
        return {"kind": kind, "symbol": spec.states[state].symbol if state else ""}

    return [square(states.get((down, right))) for down in (-1, 0, 1) for right in (-1, 0, 1)]
