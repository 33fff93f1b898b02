"""The text in the editor: where it comes from, and the tables in it."""

from base64 import b64decode
from functools import lru_cache
from pathlib import PurePath
from typing import NamedTuple

from dtengine import limits
from dtengine.errors import DtengineError
from dtengine.files import decode, read_bytes
from dtengine.formats import FORMATS, format_of, load, load_all, loads, path_of, shipped_tables
from dtengine.game.fields import Fields
from dtengine.i18n import _, language
from dtengine.model import Table
from dtengine.position import Position


class Source(NamedTuple):
    file: str  # only a name: it gives the format, and nothing is ever read from it
    text: str
    choice: int = 0  # which of its tables is meant, from 0

    @classmethod
    def sent(cls, fields: Fields) -> "Source":
        return cls(fields.of("file", str), fields.of("text", str), fields.of("choice", int, 0))

    @property
    def tables(self) -> list[Table]:
        return _tables(self.file, self.text, language())

    @property
    def place(self) -> int:
        """The choice, or the last table if that one has been typed away."""
        return max(0, min(self.choice, len(self.tables) - 1))

    @property
    def table(self) -> Table:
        return self.tables[self.place]


def named(name: str) -> Source:
    """What the command line names. A file with mistakes opens too, so that they can be mended."""
    path = path_of(name)
    if path is None:  # a rule string, or stdin
        return _as_dojo_text("table", load_all(name))
    source = _opened(path.name, read_bytes(path))
    if "::" not in name:
        return source
    places = [table.position for table in load_all(path)]
    return source._replace(choice=places.index(load(name).position))


def example(fields: Fields) -> dict[str, object]:
    if not (path := shipped_tables().get(name := fields.of("name", str))):
        raise DtengineError(_("no table named `{name}` ships", name=name))
    return _opened(path.name, read_bytes(path))._asdict()


def upload(fields: Fields) -> dict[str, object]:
    try:
        content = b64decode(fields.of("content", str), validate=True)
    except ValueError:
        raise DtengineError(_("the file did not arrive whole")) from None
    source = _opened(file := fields.of("file", str), content)
    message = _("{file} is shown as dojo text.", file=file) if source.file != file else ""
    return source._asdict() | {"message": message}


def _opened(file: str, content: bytes) -> Source:
    if format_of(file, content).name == "xlsx":
        return _as_dojo_text(PurePath(file).stem, loads(content, file))
    return _editable(Source(file, decode(content, file)))


def _as_dojo_text(stem: str, tables: list[Table]) -> Source:
    return _editable(Source(f"{stem}.dt", str(FORMATS["dojo"].write(tables))))


def _editable(source: Source) -> Source:
    limits.WORKBENCH_TEXT.enforce(len(source.text), Position(source.file))
    limits.WORKBENCH_LINES.enforce(source.text.count("\n"), Position(source.file))
    return source


@lru_cache(maxsize=8)
def _tables(file: str, text: str, _language: str) -> list[Table]:
    """The language is part of the key, since a table holds remarks made while it was read."""
    return loads(_editable(Source(file, text)).text, file)
