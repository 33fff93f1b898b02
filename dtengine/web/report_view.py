"""A report as the page shows it: a verdict, and each finding with its example."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from dtengine.analysis import Finding, Report
from dtengine.errors import DtengineError
from dtengine.feel import Value
from dtengine.i18n import N_, _, ngettext
from dtengine.model import CELL, Decision, GridSpec, Table
from dtengine.position import Position
from dtengine.report import example_text, neighbours, summary_text
from dtengine.report.examples import fed_text
from dtengine.text import printable
from dtengine.web.sources import Source
from dtengine.web.try_input import as_typed

View = dict[str, Any]

LABELS = {
    "gap": N_("gap"),
    "conflict": N_("conflict"),
    "overlap": N_("overlap"),
    "not-impossible": N_("not impossible"),
    "bad-outcome": N_("bad outcome"),
    "bad-expression": N_("bad expression"),
    "broken-claim": N_("broken claim"),
    "failing-feeder": N_("failing feeder"),
    "not-missing": N_("not missing"),
    "unreachable": N_("unreachable"),
    "redundant": N_("redundant"),
    "unused-condition": N_("unused condition"),
    "doubtful": N_("doubtful"),
    "unknown-question": N_("unknown question"),
    "undecided": N_("undecided"),
}


def report_view(report: Report, source: Source) -> View:
    remarks = [_("assumed: {assumption}", assumption=each) for each in report.assumptions]
    if report.omitted:
        remarks.append(
            ngettext("... and {n} more finding", "... and {n} more findings", report.omitted)
        )
    remarks += [
        _("... and the search for more `{code}` findings was cut short", code=_label(code))
        for code in report.cut_short
    ]
    findings = [_finding(report.table, finding, source) for finding in report.findings]
    return {"verdict": _verdict(report), "findings": findings, "remarks": remarks}


def unreadable_view(error: DtengineError, source: Source) -> View:
    return {
        "verdict": {"tone": "error", "text": _("This cannot be read as a table"), "facts": ""},
        "findings": [
            _entry("error", e.message, e.position, source) for e in (error, *error.others)
        ],
        "remarks": [],
    }


def unchecked_view(error: DtengineError) -> View:
    verdict = {"tone": "warning", "text": _("Not checked"), "facts": ""}
    return {"verdict": verdict, "findings": [], "remarks": [error.message]}


def verdict_of(decision: Decision, result: Report | DtengineError) -> View:
    if isinstance(result, Report):
        return _verdict(result)
    if isinstance(decision.table, Table):
        return {"tone": "warning", "text": _("Not checked")}
    return {"tone": "error", "text": _("cannot be read")}


def file_verdict(verdicts: Sequence[View]) -> View:
    """The worst decision sets the verdict on the file."""
    tones, total = Counter(verdict["tone"] for verdict in verdicts), len(verdicts)
    if tones["error"]:
        text = _("errors in {n} of {total} decisions", n=tones["error"], total=total)
        return {"tone": "error", "text": text}
    if tones["warning"]:
        text = _("{n} of {total} decisions not proved clean", n=tones["warning"], total=total)
        return {"tone": "warning", "text": text}
    return {"tone": "good", "text": _("all {total} decisions are clean", total=total)}


def _verdict(report: Report) -> View:
    """Splits the summary that the terminal shows: `name: verdict (facts)`."""
    summary = summary_text(report).removeprefix(f"{printable(report.table.name)}: ")
    verdict, _bracket, facts = summary.partition("\n")[0].removesuffix(")").partition(" (")
    tone = "error" if report.count("error") else "good" if report.clean else "warning"
    return {"tone": tone, "text": verdict, "facts": facts}


def _finding(table: Table, finding: Finding, source: Source) -> View:
    example, is_gap = finding.example, finding.code == "gap" and finding.row and not finding.rules
    return _entry(finding.severity, finding.message, finding.position, source) | {
        "code": finding.code,
        "label": _label(finding.code),
        "rules": finding.rules,
        "help": _("add a row for this case, with an outcome") if is_gap else finding.help,
        "example": example_text(table, example) if example else None,
        "inputs": as_typed(table, example) if example else None,
        "feeds": [fed_text(table, each) for each in finding.feeds],
        "picture": _picture(table.grid, example) if example and table.grid else None,
    }


def _label(code: str) -> str:
    return _(LABELS[code]) if code in LABELS else code


def _entry(tone: str, message: str, position: Position, source: Source) -> View:
    """`line` is in the editor's text. A workbook has no such lines, and nor has another file."""
    is_here = position.file == source.name and not source.workbook
    line = position.line if is_here else None
    place = _("line {n}", n=line) if line else position.cell or str(position) * (not is_here)
    return {"tone": tone, "message": message, "line": line, "place": place}


def _picture(spec: GridSpec, inputs: Mapping[str, Value]) -> list[dict[str, str]]:
    """The 3x3 squares around the cell, row by row."""
    states = dict(zip(spec.offsets, neighbours(spec, inputs), strict=True))
    states[0, 0] = inputs[CELL]

    def square(state: int | None) -> dict[str, str]:
        kind = "outside" if state is None else "living" if state else "empty"
        return {"kind": kind, "symbol": spec.states[state].symbol if state else ""}

    return [square(states.get((down, right))) for down in (-1, 0, 1) for right in (-1, 0, 1)]
