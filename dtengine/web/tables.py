"""The handlers of the Table tab: check, complete, simplify and convert."""

import time
from base64 import b64encode
from pathlib import PurePath

from dtengine import limits
from dtengine.analysis import Progress
from dtengine.analysis.checks import check
from dtengine.analysis.rewrite import complete, simplify
from dtengine.errors import DtengineError
from dtengine.formats import FORMATS, format_of
from dtengine.game import JsonObject
from dtengine.i18n import _
from dtengine.model import Table
from dtengine.report.rewriting import completed_text, refuted_text, simplified_text
from dtengine.web.report_view import report_view, unreadable_view
from dtengine.web.sources import Source
from dtengine.web.table_view import table_view


def check_table(fields: JsonObject) -> dict[str, object]:
    source = Source.from_request(fields)
    try:
        names = [table.name for table in source.tables]
    except DtengineError as error:
        return unreadable_view(error)
    report = check(source.table, progress=_deadline())
    drawn = table_view(source.table, report.findings)
    return {**report_view(report), "table": drawn, "names": names, "choice": source.chosen}


def complete_table(fields: JsonObject) -> dict[str, object]:
    source = Source.from_request(fields)
    result = complete(source.table, _deadline())
    added = completed_text(source.table, result)
    return _rewritten(source, result.table, added, *map(refuted_text, result.refuted))


def simplify_table(fields: JsonObject) -> dict[str, object]:
    source = Source.from_request(fields)
    result = simplify(source.table, _deadline())
    return _rewritten(source, result.table, simplified_text(source.table, result))


def convert_table(fields: JsonObject) -> dict[str, object]:
    source = Source.from_request(fields)
    if not (format := FORMATS.get(name := fields.get("to", str))):
        raise DtengineError(_("there is no format `{name}`", name=name))
    content = format.write(source.tables)
    return {
        "file": PurePath(source.file).stem + format.suffixes[0],
        "content": b64encode(content.encode() if isinstance(content, str) else content).decode(),
        "message": "\n".join(format.losses(source.tables)),
    }


def _rewritten(source: Source, new: Table, *remarks: str) -> dict[str, object]:
    """The file in its own format, with the new table in the old one's place."""
    tables = [new if table is source.table else table for table in source.tables]
    format = format_of(source.file, source.text.encode(errors="replace"))
    return {"text": format.write(tables), "message": "\n".join([*remarks, *format.losses(tables)])}


def _deadline() -> Progress:
    """A progress callback that stops the analysis when it has taken too long."""
    start = time.monotonic()
    return lambda _done, _total: limits.WORKBENCH_SECONDS.enforce(int(time.monotonic() - start))
