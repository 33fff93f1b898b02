"""The handlers that give the page a file: a new one, a changed one, or one to download."""

from collections.abc import Callable
from pathlib import PurePath

from dtengine.analysis import Progress
from dtengine.editing import Edited, HandEditor, edit
from dtengine.errors import DtengineError
from dtengine.formats import FORMATS, format_of, loads
from dtengine.formats.registry import Format
from dtengine.game import JsonObject
from dtengine.i18n import _
from dtengine.model import Table
from dtengine.report.rewriting import Rewritten, completed, simplified
from dtengine.web.deadline import deadline
from dtengine.web.sources import Source, to_base64


def new_table(fields: JsonObject) -> dict[str, object]:
    """A small table to start from."""
    format, name = _format(fields), _("table")
    age, member, price = _("age"), _("member"), _("price")
    text = (
        f"inputs: {{{age}: 0..120, {member}: boolean}}\noutputs: {{{price}: number}}\n"
        "rules: |\n  < 18 | - * 5\n  >= 18 | 1 * 8\n  >= 18 | 0 * 10\n"
    )
    content = _written(format, loads(text, f"{name}.yaml"))
    return Source.of(name + format.suffixes[0], content)._asdict()


def edit_table(fields: JsonObject) -> dict[str, object]:
    """`row` in the answer is that of a gap's new row."""
    source = Source.from_request(fields)
    try:
        content, table, remarks = _by_hand(source.editor, fields)
    except DtengineError as error:  # its line is in a text that the user never sees
        raise DtengineError(error.message) from None
    last_missing = table.missing[-1].number if table.missing else None
    return _changed(source, content, remarks) | {"row": last_missing}


def complete_table(fields: JsonObject) -> dict[str, object]:
    return _rewritten(Source.from_request(fields), completed)


def simplify_table(fields: JsonObject) -> dict[str, object]:
    return _rewritten(Source.from_request(fields), simplified)


def file_to_download(fields: JsonObject) -> dict[str, object]:
    source = Source.from_request(fields)
    return {"file": source.name, "content": to_base64(source.content), "message": ""}


def convert_table(fields: JsonObject) -> dict[str, object]:
    """A file that is in that format already stays as it is, with all that we do not read."""
    source, format = Source.from_request(fields), _format(fields)
    if format is format_of(source.name, source.content):
        return file_to_download(fields)
    return {
        "file": PurePath(source.file).stem + format.suffixes[0],
        "content": to_base64(_written(format, source.tables)),
        "message": "\n".join(format.losses(source.tables)),
    }


def _format(fields: JsonObject) -> Format:
    if not (format := FORMATS.get(name := fields.get("to", str))):
        raise DtengineError(_("there is no format `{name}`", name=name))
    return format


def _written(format: Format, tables: list[Table]) -> bytes:
    content = format.write(tables)
    return content.encode() if isinstance(content, str) else content


def _by_hand(editor: HandEditor, fields: JsonObject) -> Edited:
    match action := fields.get("action", str):
        case "cell":
            typed = fields.get("typed", str).encode(errors="replace").decode()
            return editor.set_cell(*fields.pair("cell"), typed)
        case "gap":
            return editor.add_gap(fields.items("cells", str))
        case "copy":
            return editor.copy_row(fields.get("row", int))
        case "delete":
            return editor.delete_row(fields.get("row", int))
    raise DtengineError(_("there is no action `{name}`", name=action))


def _rewritten(
    source: Source, rewrite: Callable[[Table, Progress], Rewritten]
) -> dict[str, object]:
    new, describe = rewrite(source.table, progress := deadline())
    content, table, losses = edit(
        source.content, source.name, source.chosen, new, progress, source.files
    )
    return _changed(source, content, [*losses, *describe(table)])


def _changed(source: Source, content: bytes, remarks: list[str]) -> dict[str, object]:
    return source.with_content(content)._asdict() | {"message": "\n".join(remarks)}
