"""Reports as SARIF 2.1.0, which code scanning services read."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import quote

from dtengine import __version__
from dtengine.analysis import Finding, Report
from dtengine.errors import DtengineError
from dtengine.feel import as_json
from dtengine.gate import CODES, relative_name
from dtengine.gate.baseline import canonical
from dtengine.model import Table
from dtengine.position import Position
from dtengine.report.data import each_of, finding_data, report_data
from dtengine.report.text import details, summary_text
from dtengine.text import printable

SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_RULES = CODES | {"unreadable": "A file cannot be read, so it was not checked"}
_ROOT = "%SRCROOT%"

Data = dict[str, object]


def reports_sarif(
    reports: Sequence[Report], errors: Sequence[DtengineError], has_baseline: bool = False
) -> str:
    """Files are named from the top of the git repository, or else from the working directory."""
    here = Path.cwd()
    log = _Log(
        next((f for f in (here, *here.parents) if (f / ".git").exists()), here), has_baseline
    )
    results = [log.unreadable(error) for error in each_of(errors)]
    results += (result for report in reports for result in log.results(report))
    notices = [log.notice("error", error.message, error.position) for error in each_of(errors)]
    notices += (
        log.notice("note", summary_text(report), report.table.position)
        for report in reports
        if report.omitted or report.cut_short or report.assumptions
    )
    rules = [{"id": code, "shortDescription": {"text": text}} for code, text in _RULES.items()]
    tables = [{k: v for k, v in report_data(r).items() if k != "findings"} for r in reports]
    run = {
        "tool": {"driver": {"name": "dtengine", "version": __version__, "rules": rules}},
        "originalUriBaseIds": {_ROOT: {"uri": log.root.as_uri().removesuffix("/") + "/"}},
        "invocations": [{"executionSuccessful": not errors, "toolExecutionNotifications": notices}],
        "columnKind": "unicodeCodePoints",
        "results": results,
        "properties": {"tables": tables},
    }
    return as_json({"$schema": SCHEMA, "version": "2.1.0", "runs": [run]})


class _Log:
    def __init__(self, root: Path, has_baseline: bool) -> None:
        self.root, self.has_baseline = root, has_baseline
        self.seen: Counter[str] = Counter()

    def results(self, report: Report) -> Iterator[Data]:
        groups = {"": report.findings}
        groups |= {"baselined": report.baselined.findings, "ignored": report.ignored.findings}
        table, columns = report.table, canonical.column_texts(report.table)
        for reason, findings in groups.items():
            for finding in findings:
                result = self._finding(table, columns, finding)
                suppression = {"kind": "external", "justification": reason}
                result["suppressions"] = [suppression] if reason else []
                if self.has_baseline:
                    result["baselineState"] = "unchanged" if reason == "baselined" else "new"
                yield result

    def _finding(self, table: Table, columns: list[str], finding: Finding) -> Data:
        """Its fingerprint has no line and no row number, so it outlives a move."""
        rows = [table.rows[number - 1] for number in finding.rules]
        cells = sorted(canonical.row_text(columns, row.cells) for row in rows)
        case = sorted(zip(columns, finding.row, strict=True)) if finding.row and not rows else ()
        text = "\n".join([f"{table.name}: {finding.message}", *details(table, finding)])
        position = finding.position if finding.position.file else table.position
        identity = table.name, finding.claim or (cells, case)
        others = [{"id": n, **self._location(row.position)} for n, row in enumerate(rows[1:], 1)]
        return self._result(finding.code, finding.severity, text, position, identity) | {
            "relatedLocations": others,
            "properties": {"table": table.name} | finding_data(finding),
        }

    def unreadable(self, error: DtengineError) -> Data:
        result = self._result("unreadable", "error", error.message, error.position, ())
        return (
            result | {"suppressions": []} | ({"baselineState": "new"} if self.has_baseline else {})
        )

    def _result(self, code: str, level: str, text: str, where: Position, identity: object) -> Data:
        key = json.dumps([self._uri(where), code, identity])
        self.seen[key] += 1
        fingerprint = f"{hashlib.sha256(key.encode()).hexdigest()[:32]}:{self.seen[key]}"
        return self.notice(level, text, where) | {
            "ruleId": code,
            "ruleIndex": [*_RULES].index(code),
            "partialFingerprints": {"dtengineFinding/v1": fingerprint},
        }

    def notice(self, level: str, text: str, where: Position) -> Data:
        """In a message, SARIF takes `{0}` for an argument, and `[a](b)` for a link."""
        text = printable(text).replace("{", "{{").replace("}", "}}").replace("](", "] (")
        locations = [self._location(where)] if where.file else []
        return {"level": level, "message": {"text": text}, "locations": locations}

    def _location(self, position: Position) -> Data:
        region = {"startLine": position.line or 1}
        if position.span and position.column:
            end = max(min(position.span.end, len(position.first_line)), position.column)
            region |= {"startColumn": position.column, "endColumn": end + 1}
        file = {"uri": self._uri(position), "uriBaseId": _ROOT}
        cell = {"logicalLocations": [{"name": position.cell}]} if position.cell else {}
        return {"physicalLocation": {"artifactLocation": file, "region": region}, **cell}

    def _uri(self, position: Position) -> str:
        return quote(relative_name(position.file, self.root), errors="surrogateescape")
