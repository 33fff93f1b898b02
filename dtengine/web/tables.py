"""The handlers of the Table tab: check, complete, simplify and convert."""

import time
from base64 import b64encode
from collections.abc import Callable
from pathlib import PurePath

from dtengine import limits
from dtengine.analysis import Progress
from dtengine.analysis.checks import check
from dtengine.editing import edit
from dtengine.errors import DtengineError
from dtengine.files import decode
from dtengine.formats import FORMATS
from dtengine.formats.common import NO_FILES
from dtengine.game import JsonObject
from dtengine.i18n import _
from dtengine.model import Table
from dtengine.report.rewriting import Rewritten, completed, simplified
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
    return _rewritten(Source.from_request(fields), completed)


def simplify_table(fields: JsonObject) -> dict[str, object]:
    return _rewritten(Source.from_request(fields), simplified)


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


def _rewritten(
    source: Source, rewrite: Callable[[Table, Progress], Rewritten]
) -> dict[str, object]:
    """The editor's text, with the chosen table's rows changed."""
    new, describe = rewrite(source.table, deadline := _deadline())
    content, table, losses = edit(
        source.text.encode(errors="replace"), source.file, source.chosen, new, deadline, NO_FILES
    )
    return {"text": decode(content, source.file), "message": "\n".join([*losses, *describe(table)])}


def _deadline() -> Progress:
    """A progress callback that stops the analysis when it has taken too long."""
    start = time.monotonic()
    return lambda _done, _total: limits.WORKBENCH_SECONDS.enforce(int(time.monotonic() - start))
