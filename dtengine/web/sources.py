"""The text in the editor: how it is opened, and the tables in it."""

from base64 import b64decode
from contextlib import suppress
from functools import lru_cache
from pathlib import Path, PurePath
from typing import NamedTuple

from dtengine import limits
from dtengine.errors import DtengineError
from dtengine.files import decode, read_bytes
from dtengine.formats import (
    FORMATS,
    WORKBOOKS,
    format_of,
    load,
    load_all,
    loads,
    path_of,
    shipped_tables,
)
from dtengine.formats.common.chains import with_copies
from dtengine.game import JsonObject
from dtengine.i18n import _, language
from dtengine.model import Table
from dtengine.position import Position


class Source(NamedTuple):
    file: str  # only gives the format; no file is ever read by this name
    text: str
    choice: int = 0  # the chosen table, from 0

    @classmethod
    def from_request(cls, fields: JsonObject) -> "Source":
        return cls(fields.get("file", str), fields.get("text", str), fields.get("choice", int, 0))

    @property
    def tables(self) -> list[Table]:
        return _tables(self.file, self.text, language())

    @property
    def chosen(self) -> int:
        """`choice`, or the last table if the user has deleted the chosen one."""
        return max(0, min(self.choice, len(self.tables) - 1))

    @property
    def table(self) -> Table:
        return self.tables[self.chosen]


def open_source(name: str) -> Source:
    """Opens a TABLE argument. A file with mistakes opens too, so that the user can fix them."""
    path = path_of(name)
    if path is None:  # a rule string, or stdin
        return _as_dojo_text("table", load_all(name))
    source = _with_feeders(path) or _from_bytes(path.name, read_bytes(path))
    if "::" not in name:
        return source
    positions = [table.position for table in load_all(path)]
    chosen = load(name).position  # a service, or a graph's response, is none of the tables
    return source._replace(choice=positions.index(chosen)) if chosen in positions else source


def _with_feeders(path: Path) -> Source | None:
    """The editor's text can name no file, so the feeders in other files are copied into it."""
    with suppress(DtengineError):
        tables = load_all(path)
        is_graph = tables[0].dialect.takes_request  # as dojo text, it would lose its edges
        if not is_graph and any(each.position.file != str(path) for each in with_copies(tables)):
            return _as_dojo_text(path.stem, tables)
    return None


def open_example(fields: JsonObject) -> dict[str, object]:
    if not (path := shipped_tables().get(name := fields.get("name", str))):
        raise DtengineError(_("no table named `{name}` ships", name=name))
    return _from_bytes(path.name, read_bytes(path))._asdict()


def open_upload(fields: JsonObject) -> dict[str, object]:
    try:
        content = b64decode(fields.get("content", str), validate=True)
    except ValueError:
        raise DtengineError(_("the file did not arrive whole")) from None
    source = _from_bytes(file := fields.get("file", str), content)
    message = _("{file} is shown as dojo text.", file=file) if source.file != file else ""
    return source._asdict() | {"message": message}


def _from_bytes(file: str, content: bytes) -> Source:
    if format_of(file, content).name in WORKBOOKS:
        return _as_dojo_text(PurePath(file).stem, loads(content, file))
    return _within_limits(Source(file, decode(content, file)))


def _as_dojo_text(stem: str, tables: list[Table]) -> Source:
    return _within_limits(Source(f"{stem}.dt", str(FORMATS["dojo"].write(tables))))


def _within_limits(source: Source) -> Source:
    limits.WORKBENCH_TEXT.enforce(len(source.text), Position(source.file))
    limits.WORKBENCH_LINES.enforce(source.text.count("\n"), Position(source.file))
    return source


@lru_cache(maxsize=8)
def _tables(file: str, text: str, _language: str) -> list[Table]:
    """The language is part of the cache key, because a table holds translated remarks."""
    return loads(_within_limits(Source(file, text)).text, PurePath(file).name)
