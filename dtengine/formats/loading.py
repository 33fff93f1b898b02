"""Finding tables: by path, shipped name or rule string, or as `FILE::NAME` and `FILE::2`."""

import os
from collections.abc import Iterator
from pathlib import Path, PurePath

from dtengine.errors import DtengineError, TableError, located
from dtengine.files import STDIN, display_name, read_bytes, shipped
from dtengine.formats import rulestring
from dtengine.formats.common import NoTableError, RawTable, Text, bind_table
from dtengine.formats.registry import by_suffix, format_of
from dtengine.i18n import _
from dtengine.model import Table
from dtengine.position import Position
from dtengine.text import normalize, with_suggestion

Source = str | os.PathLike[str]


def load(source: Source, *, otherwise: str | None = None) -> Table:
    """The one table that `source` names. `otherwise` overrides the table's own."""
    raw_tables = _raw_tables(os.fspath(source))
    if len(raw_tables) > 1:
        message = _(
            "this holds {count} tables ({names}); choose one, as in `{source}::1`",
            count=len(raw_tables),
            names=", ".join(map(_name, raw_tables)),
            source=source,
        )
        raise TableError(message, Position(os.fspath(source)))
    return _built(raw_tables, otherwise)[0]


def load_all(source: Source, *, otherwise: str | None = None) -> list[Table]:
    """Every table that `source` names."""
    return _built(_raw_tables(os.fspath(source)), otherwise)


def load_found(file: str, *, otherwise: str | None = None) -> Iterator[Table | DtengineError]:
    """The tables in a file that nobody named, but that a search through a folder met."""
    with located(Position(file)):
        data = read_bytes(file)
        if not format_of(file, data).holds_tables(data, file):
            raise NoTableError(_("this file shows no sign of rules"), Position(file))
    return _each_built(_read(data, file), otherwise)


def load_each(source: Source, *, otherwise: str | None = None) -> Iterator[Table | DtengineError]:
    """As `load_all`, but a table that cannot be read does not hide the file's others."""
    return _each_built(_raw_tables(os.fspath(source)), otherwise)


def loads(content: str | bytes, file: str = "", *, otherwise: str | None = None) -> list[Table]:
    """The tables in a file's content. The file's name gives the format, and the positions."""
    data = content.encode(errors="replace") if isinstance(content, str) else content
    return _built(_read(data, file), otherwise)


def shipped_tables() -> dict[str, Path]:
    """Where one name has several formats, they hold the same tables."""
    paths = sorted(
        shipped("tables").glob("*.*"), key=lambda p: (p.stem, p.suffix == ".dt", p.suffix)
    )
    return {path.stem: path for path in paths if by_suffix(path.name)}


def path_of(source: str) -> Path | None:
    """The file that a source stands for, if any. A file here comes before a shipped name."""
    for name in (source, source.rpartition("::")[0]):
        if name and os.path.exists(name) and not os.path.isdir(name):  # noqa: PTH110, PTH112
            return Path(name)
    return shipped_tables().get(source.partition("::")[0].lower())


def _raw_tables(source: str) -> list[RawTable]:
    path = STDIN if source.partition("::")[0] == STDIN else path_of(source)
    if path is None:
        if raw := rulestring.read(source):
            return [raw]
        message = _("there is no such file, shipped table or rule string")
        raise TableError(with_suggestion(message, source, shipped_tables()), Position(source))
    file = display_name(path)
    with located(Position(file)):
        raw_tables = _read(read_bytes(path), file)
    chooses = "::" in source and Path(source) != path
    return [_chosen(raw_tables, source.rpartition("::")[2], file)] if chooses else raw_tables


def _read(data: bytes, file: str) -> list[RawTable]:
    with located(Position(file)):
        raw_tables = format_of(file, data).read(data, file)
    stem = PurePath(file).stem.strip("<>") or "table"
    for number, raw in enumerate(raw_tables, 1):
        name = f"{stem}-{number}" if len(raw_tables) > 1 else stem
        raw.settings.setdefault("name", Text(name, raw.position))
    return raw_tables


def _name(raw: RawTable) -> str:
    return raw.settings["name"].text


def _chosen(raw_tables: list[RawTable], choice: str, file: str) -> RawTable:
    numbered = {str(number): raw for number, raw in enumerate(raw_tables, 1)}
    named = [raw for raw in raw_tables if normalize(_name(raw)) == normalize(choice)]
    if choice in numbered or len(named) == 1:
        return numbered.get(choice) or named[0]
    choices = ", ".join(f"{number} ({_name(raw)})" for number, raw in numbered.items())
    message = _(
        "`{choice}` does not name one table; there are {choices}", choice=choice, choices=choices
    )
    raise TableError(message, Position(file))


def _each_built(
    raw_tables: list[RawTable], otherwise: str | None
) -> Iterator[Table | DtengineError]:
    for raw in raw_tables:
        try:
            yield from _built([raw], otherwise)
        except DtengineError as error:
            yield error


def _built(raw_tables: list[RawTable], otherwise: str | None) -> list[Table]:
    if otherwise is not None:
        for raw in raw_tables:
            raw.settings["otherwise"] = Text(otherwise, Position("--otherwise"))
    return [bind_table(raw) for raw in raw_tables]
