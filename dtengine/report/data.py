"""Reports for programs: JSON, and GitHub's annotations."""

from collections.abc import Iterator, Sequence

from dtengine.analysis import Finding, Report
from dtengine.errors import DtengineError
from dtengine.feel import as_json
from dtengine.position import Position
from dtengine.report.text import details
from dtengine.text import printable

_LEVELS = {"error": "error", "warning": "warning", "note": "notice"}


def reports_json(
    reports: Sequence[Report],
    errors: Sequence[DtengineError],
    excluded: Sequence[str] = (),
    mended: int = 0,
) -> str:
    always = {"tables": [*map(report_data, reports)], "errors": [*map(error_data, each_of(errors))]}
    return as_json(always | _if_any(excluded=excluded, mended=mended))


def _if_any(**values: object) -> dict[str, object]:
    return {key: value for key, value in values.items() if value}


def report_data(report: Report) -> dict[str, object]:
    return {
        "file": report.table.position.file,
        "name": report.table.name,
        "complete": report.complete,
        "consistent": report.consistent,
        "assumptions": report.assumptions,
        "findings": [*map(finding_data, report.findings)],
        "omitted": report.omitted,
        "cut_short": report.cut_short,
    } | _if_any(
        proved_claims=report.proved_claims,
        ignored=report.ignored.count,
        baselined=report.baselined.count,
    )


def finding_data(finding: Finding) -> dict[str, object]:
    optional = {
        "cell": finding.position.cell or None,
        "column": finding.column,
        "row": finding.row,
        "example": finding.example,
        "other": finding.other,
        "fed": finding.fed,
        "claim": finding.claim or None,
        "perhaps_unreachable": finding.perhaps_unreachable or None,
    }
    return {
        "code": finding.code,
        "severity": finding.severity,
        "message": finding.message,
        "line": finding.line,
        "rules": finding.rules,
    } | {key: value for key, value in optional.items() if value is not None}


def error_data(error: DtengineError) -> dict[str, object]:
    always = {"file": error.file, "line": error.line, "message": error.message}
    return always | _if_any(cell=error.position.cell, column=error.column)


def annotations(reports: Sequence[Report], errors: Sequence[DtengineError]) -> Iterator[str]:
    for error in each_of(errors):
        yield _annotation("error", error.position, "unreadable", error.message)
    for report in reports:
        for finding in report.findings:
            text = "\n".join([finding.message, *details(report.table, finding)])
            yield _annotation(_LEVELS[finding.severity], finding.position, finding.code, text)
        for assumption in report.assumptions:
            yield _annotation("notice", report.table.position, "assumed", assumption)


def each_of(errors: Sequence[DtengineError]) -> list[DtengineError]:
    return [each for error in errors for each in (error, *error.others)]


def _annotation(level: str, position: Position, title: str, text: str) -> str:
    file = _escaped(position.file).replace(":", "%3A").replace(",", "%2C")
    line = f",line={position.line}" if position.line else ""
    if position.span and position.column:
        end = min(position.span.end, len(position.first_line))
        line += f",col={position.column},endColumn={max(end, position.column)}"
    return f"::{level} file={file}{line},title={title}::{_escaped(text)}"


def _escaped(text: str) -> str:
    """A raw line end would let a table's text start a workflow command of its own."""
    return printable(text).replace("%", "%25").replace("\n", "%0A")
