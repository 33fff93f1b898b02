"""The handler that checks a file: a verdict on the whole and on each decision, and one in full."""

from collections.abc import Iterator
from functools import lru_cache

from dtengine.analysis import Progress, Report
from dtengine.analysis.checks import check
from dtengine.errors import DtengineError
from dtengine.game import JsonObject
from dtengine.i18n import _
from dtengine.model import Decision, Model, Table
from dtengine.web.deadline import deadline
from dtengine.web.report_view import (
    View,
    file_verdict,
    report_view,
    unchecked_view,
    unreadable_view,
    verdict_of,
)
from dtengine.web.sources import Source
from dtengine.web.table_view import table_view
from dtengine.web.try_input import input_fields


def check_table(fields: JsonObject) -> View:
    source = Source.from_request(fields)
    remarks = []
    if source.name not in (source.file, source.workbook):
        remarks.append(_("this text is in another format, so it is now {file}", file=source.name))
    try:
        view = _model_view(source)
    except DtengineError as error:
        view = unreadable_view(error, source)
    return view | {"file": source.name, "remarks": [*remarks, *view["remarks"]]}


def _model_view(source: Source) -> View:
    decisions, chosen = source.model.decisions, source.chosen
    results = dict(_results(source, deadline()))
    verdicts = [verdict_of(decision, results[at]) for at, decision in enumerate(decisions)]
    return _decision_view(source, results[chosen]) | {
        "names": [decision.name for decision in decisions],
        "choice": chosen,
        "whole": file_verdict(verdicts),
        "decisions": [
            {"name": decision.name, "verdict": verdict, "feeders": _fed_by(decision, source.model)}
            for decision, verdict in zip(decisions, verdicts, strict=True)
        ],
    }


def _results(source: Source, progress: Progress) -> Iterator[tuple[int, Report | DtengineError]]:
    """The chosen decision comes first, in case time runs out."""
    decisions = source.model.decisions
    tables = tuple(table for _name, table in decisions if isinstance(table, Table))
    reports = _reports(tables)
    for at in dict.fromkeys([source.chosen, *range(len(decisions))]):
        try:
            if (table := decisions[at].require_table()) not in reports:
                progress(0, 1)
                reports[table] = check(table, progress=progress, checked=tables)
            yield at, reports[table]
        except DtengineError as error:
            yield at, error


@lru_cache(maxsize=8)
def _reports(_tables: tuple[Table, ...]) -> dict[Table, Report]:
    """Those made so far for one file, so that choosing another decision checks nothing again."""
    return {}


def _decision_view(source: Source, result: Report | DtengineError) -> View:
    table = source.model.decisions[source.chosen].table
    if isinstance(table, DtengineError):
        return unreadable_view(table, source)
    view = report_view(result, source) if isinstance(result, Report) else unchecked_view(result)
    try:
        drawn = table_view(table, result.findings if isinstance(result, Report) else ())
    except DtengineError as error:
        return view | {"remarks": [*view["remarks"], error.message]}
    return view | {"table": drawn, "inputs": input_fields(table), "readOnly": _read_only(source)}


def _read_only(source: Source) -> str:
    """Why the chosen table's cells cannot be edited, if they cannot."""
    try:
        source.editor.require_editable()
    except DtengineError as error:
        return error.message
    return ""


def _fed_by(decision: Decision, model: Model) -> str:
    """A reader may put tables of its own between two decisions. Those are skipped."""
    listed = {each.table for each in model.decisions}
    names: dict[str, None] = {}
    passed = [decision.table] if isinstance(decision.table, Table) else []
    for table in passed:
        for feeder in (required.source for required in table.requires.values()):
            if feeder in listed or feeder.position.file != model.file:
                names[feeder.name] = None
            elif feeder not in passed:
                passed.append(feeder)
    return _("fed by {names}", names=", ".join(names)) if names else ""
