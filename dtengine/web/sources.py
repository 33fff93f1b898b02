"""The file being worked on: how it is opened, and the decisions in it."""

from base64 import b64decode, b64encode
from contextlib import suppress
from functools import lru_cache
from pathlib import Path, PurePath
from typing import NamedTuple
from zlib import crc32

from dtengine import limits
from dtengine.editing import HandEditor
from dtengine.errors import DtengineError
from dtengine.files import read_bytes
from dtengine.formats import (
    FORMATS,
    WORKBOOKS,
    choice_in,
    format_of,
    load_all,
    path_of,
    read_model,
    shipped_tables,
)
from dtengine.formats.common import NO_FILES, Files
from dtengine.formats.common.blanks import blank_in
from dtengine.game import JsonObject
from dtengine.i18n import _, language
from dtengine.model import Model, Table
from dtengine.position import Position
from dtengine.web.file_text import editor_text, file_bytes
from dtengine.web.named_files import Copies, files_named_by


class Source(NamedTuple):
    """The page keeps this, and sends it with each request. Bytes are in base64."""

    file: str  # only gives the format; no file is ever read by this name
    text: str
    choice: int = 0  # the chosen decision, from 0
    original: str = ""  # the file's bytes, if the text alone would not give them back
    workbook: str = ""  # its name, if `original` is one; the text then only shows its tables
    checksum: int = 0  # of a workbook's text; if that is changed, it is a file of its own
    others: tuple[tuple[str, str], ...] = ()  # the name and bytes of each file that it names
    path: str = ""  # of the file that it stands for, under `--write`

    @classmethod
    def from_request(cls, fields: JsonObject) -> "Source":
        source = cls(
            PurePath(fields.get("file", str)).name,
            fields.get("text", str),
            fields.get("choice", int, 0),
            fields.get("original", str, ""),
            fields.get("workbook", str, ""),
            fields.get("checksum", int, 0),
            tuple(fields.pairs("others", str, [])),
            fields.get("path", str, ""),
        )
        if source.workbook and source.checksum != _checksum(source.text):
            source = cls(source.file, source.text, source.choice)
        return _within_limits(source)

    @classmethod
    def of(cls, file: str, content: bytes) -> "Source":
        if format_of(file, content).name in WORKBOOKS:
            book = cls(f"{PurePath(file).stem}.dt", "", original=to_base64(content), workbook=file)
            text = book._as_dojo_text()
            return _within_limits(book._replace(text=text, checksum=_checksum(text)))
        text = editor_text(content, file)
        original = "" if text.encode() == content else to_base64(content)
        return _within_limits(cls(file, text, original=original))

    def with_content(self, content: bytes) -> "Source":
        new = Source.of(self.name, content)
        return new._replace(choice=self.choice, others=self.others, path=self.path)

    @property
    def content(self) -> bytes:
        """The file as it would be saved."""
        return _content(self._replace(choice=0))

    @property
    def name(self) -> str:
        """If the user has typed a table of another format over the old one, it has that suffix."""
        if self.workbook or self.path:
            return self.workbook or self.file
        return _name_for(self.file, self.content)

    @property
    def files(self) -> Files:
        contents = {name: from_base64(content) for name, content in self.others}
        return Copies(self.name, contents) if contents else NO_FILES

    @property
    def model(self) -> Model:
        return _model(self._replace(choice=0), language(), blank_in(self.name))

    @property
    def tables(self) -> list[Table]:
        return [decision.require_table() for decision in self.model.decisions]

    @property
    def chosen(self) -> int:
        """`choice`, or the last decision if the user has deleted the chosen one."""
        return max(0, min(self.choice, len(self.model.decisions) - 1))

    @property
    def table(self) -> Table:
        return self.model.decisions[self.chosen].require_table()

    @property
    def editor(self) -> HandEditor:
        return HandEditor(self.content, self.model, self.chosen, self.files)

    def _as_dojo_text(self) -> str:
        """Nothing, if a table cannot be read: a copy without it would pass for the whole."""
        with suppress(DtengineError):
            return str(FORMATS["dojo"].write(self.tables))
        return ""


def open_source(name: str) -> Source:
    """Opens a TABLE argument. A file with mistakes opens too, so that the user can fix them."""
    if (path := path_of(name)) is None:  # a rule string, or stdin
        return _within_limits(Source("table.dt", str(FORMATS["dojo"].write(load_all(name)))))
    source = open_path(path, read_bytes(path))
    if (choice := choice_in(name, path)) is None:
        return source
    decisions, chosen = source.model.decisions, source.model.find(choice)
    # A service, or a graph's response, is none of the decisions.
    return source._replace(choice=decisions.index(chosen) if chosen in decisions else 0)


def open_path(path: Path, content: bytes) -> Source:
    others = ((name, to_base64(data)) for name, data in files_named_by(path, content).items())
    return _within_limits(Source.of(path.name, content)._replace(others=tuple(others)))


def open_example(fields: JsonObject) -> dict[str, object]:
    if not (path := shipped_tables().get(name := fields.get("name", str))):
        raise DtengineError(_("no table named `{name}` ships", name=name))
    return Source.of(path.name, read_bytes(path))._asdict()


def open_upload(fields: JsonObject) -> dict[str, object]:
    source = Source.of(fields.get("file", str), from_base64(fields.get("content", str)))
    return source._asdict() | {"message": ""}


def to_base64(content: bytes) -> str:
    return b64encode(content).decode()


def from_base64(text: str) -> bytes:
    try:
        return b64decode(text, validate=True)
    except ValueError:
        raise DtengineError(_("the file did not arrive whole")) from None


def _checksum(text: str) -> int:
    return crc32(text.encode(errors="replace"))


def _within_limits(source: Source) -> Source:
    where = Position(source.workbook or source.file)
    limits.WORKBENCH_TEXT.enforce(len(source.text), where)
    limits.WORKBENCH_LINES.enforce(source.text.count("\n"), where)
    return source


@lru_cache(maxsize=8)
def _content(source: Source) -> bytes:
    original = from_base64(source.original)
    if source.workbook:
        return original
    return file_bytes(source.text, original, source.file)


@lru_cache(maxsize=8)
def _name_for(file: str, content: bytes) -> str:
    named, shown = format_of(file, content), format_of("", content)
    if named is shown or not shown.holds_tables(content, ""):
        return file
    with suppress(DtengineError):
        # Any text may pass for dojo text, so a table with a mistake must not become that.
        if shown is FORMATS["dojo"] and named.holds_tables(content, file):
            return file
        named.read(content, file)
        return file
    return PurePath(file).stem + shown.suffixes[0]


@lru_cache(maxsize=8)
def _model(source: Source, _language: str, _blank: str) -> Model:
    """The last two are part of the cache's key, because they change what is read."""
    return read_model(source.content, source.name, files=source.files)
