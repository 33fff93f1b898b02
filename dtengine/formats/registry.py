"""The file formats, by name and by suffix. Each is imported only when a file needs it."""

import re
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Any, NamedTuple

from dtengine.errors import TableError
from dtengine.files import shipped
from dtengine.formats.common import Document, Files
from dtengine.formats.common.chains import linked, with_copies
from dtengine.formats.common.losses import native_losses
from dtengine.i18n import _
from dtengine.model import Model, Table

if TYPE_CHECKING:
    from dtengine.formats.common.changes import Changes


class Format(NamedTuple):
    """The last three name modules in this folder, which have the functions used below."""

    name: str
    suffixes: tuple[str, ...]
    reader: str
    writer: str = ""
    editor: str = ""  # with none, a table of this format cannot be changed in place

    def read(self, data: bytes, file: str) -> Document:
        document: Document = _module(self.reader).read(data, file)
        return document

    def own_model(self, document: Document, files: Files) -> Model | None:
        """DMN and JDM have their own binders. Other readers leave that to the common one."""
        reader = _module(self.reader)
        return reader.bind(document, files) if hasattr(reader, "bind") else None

    def holds_tables(self, data: bytes, file: str) -> bool:
        """Whether the file looks like a table, even one that cannot be read."""
        return bool(_module(self.reader).holds_tables(data, file))

    def write(self, tables: Sequence[Table], output: str | None = None) -> str | bytes:
        """`output` is the file that it is for, if that is known."""
        self._require_writer()
        content: str | bytes = _module(self.writer).write(self._with_feeders(tables, output))
        return content

    def edit(self, document: Document, changes: "Changes") -> bytes:
        if document.tables and document.tables[changes.number].bind:
            raise TableError(_("a Drools rule is made from Java templates, which we do not write"))
        self._require_writer()
        if not self.editor:
            raise TableError(_("files of this format can be read and written, but not edited"))
        content: bytes = _module(self.editor).edit(document, changes)
        return content

    def as_text(self, data: bytes, file: str) -> str:
        """For showing a change. A format that is not text has its own way."""
        self._require_writer()
        editor = _module(self.editor)
        if hasattr(editor, "as_text"):
            return str(editor.as_text(data, file))
        return data.decode(errors="replace")

    def losses(self, tables: Sequence[Table], output: str | None = None) -> list[str]:
        """What of these tables the format cannot hold."""
        writer, written = _module(self.writer), self._with_feeders(tables, output)
        own = list(writer.losses(written)) if hasattr(writer, "losses") else []
        files = {table.position.file for table in tables}
        own += (
            _("`{name}` is copied from {file}, and will not follow it", name=each.name, file=file)
            for each in written
            if (file := each.position.file) not in files
        )
        return own if self.name == "dmn" else [*native_losses(written), *own]

    def _require_writer(self) -> None:
        if not self.writer:
            raise TableError(_("{format} files can be read, but not written", format=self.name))

    def _with_feeders(self, tables: Sequence[Table], output: str | None) -> list[Table]:
        return with_copies(tables) if self.name == "dmn" else linked(tables, output)


def _module(name: str) -> Any:
    return import_module(f"dtengine.formats.{name}")


def _sheet_format(name: str, suffixes: tuple[str, ...], reader: str, writer: str) -> Format:
    editor = f"sheets.editing.{name}_editor"
    return Format(name, suffixes, f"sheets.{reader}", f"sheets.{writer}", editor)


FORMATS = {
    format.name: format
    for format in (
        Format("dojo", (".dt", ".txt"), "dojo.reader", "dojo.writer", "dojo.editor"),
        Format("yaml", (".yaml", ".yml"), "yaml.reader", "yaml.writer", "yaml.editor"),
        Format("xml", (".xml",), "xml.reader", "xml.writer", "xml.editor"),
        Format("dmn", (".dmn",), "dmn.reader", "dmn.writer", "dmn.editor"),
        _sheet_format("markdown", (".md", ".markdown"), "markdown_format", "markdown_format"),
        _sheet_format("csv", (".csv",), "csv_format", "csv_format"),
        _sheet_format("xlsx", (".xlsx",), "xlsx_reader", "xlsx_writer"),
    )
}
READ_ONLY = {
    "xls": Format("xls", (".xls",), "sheets.xls_reader"),
    "ods": Format("ods", (".ods",), "sheets.ods_reader"),
    "jdm": Format("jdm", (".json",), "jdm.reader"),
}
WORKBOOKS = ("xlsx", "xls", "ods")

_DMN = re.compile(rb"<(\w+:)?[dD]efinitions\s[^>]*omg\.org/spec/DMN/")
_ODS = re.compile(rb"META-INF/manifest\.xml|mimetypeapplication/vnd\.oasis")


def by_suffix(file: str) -> Format | None:
    suffix = PurePath(file).suffix.lower()
    formats = (FORMATS | READ_ONLY).values()
    return next((format for format in formats if suffix in format.suffixes), None)


def is_mostly_data(file: str) -> bool:
    """Few JSON files are models, so one that is passed over is not worth a mention."""
    return by_suffix(file) is READ_ONLY["jdm"]


def shipped_tables() -> dict[str, Path]:
    """Where one name has several formats, they hold the same tables."""
    paths = sorted(
        shipped("tables").glob("*.*"), key=lambda p: (p.stem, p.suffix == ".dt", p.suffix)
    )
    return {path.stem: path for path in paths if by_suffix(path.name)}


def format_of(file: str, data: bytes) -> Format:
    """By the suffix; where there is none to go by, as on stdin, by how the text begins."""
    known = by_suffix(file)
    if known in (None, FORMATS["xml"]) and _DMN.search(data, 0, 10_000):  # as in `dish.dmn11.xml`
        return FORMATS["dmn"]
    if known and known.name not in WORKBOOKS:
        return known
    if data.startswith(b"PK\x03\x04"):  # a workbook often has the suffix of another kind
        return READ_ONLY["ods"] if _ODS.search(data) else FORMATS["xlsx"]
    if data.startswith(b"\xd0\xcf\x11\xe0") and known is not FORMATS["xlsx"]:
        return READ_ONLY["xls"]
    if known:
        return known
    if re.match(rb"(\xef\xbb\xbf)?\s*<[?!a-zA-Z]", data):
        return FORMATS["xml"]
    if re.match(rb'(\xef\xbb\xbf)?\s*\{\s*"', data) and READ_ONLY["jdm"].holds_tables(data, file):
        return READ_ONLY["jdm"]
    return FORMATS["yaml" if re.search(rb"^(rules|conditions):", data, re.MULTILINE) else "dojo"]
