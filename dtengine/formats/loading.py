"""Finding tables: by path, shipped name or rule string, or as `FILE::NAME` and `FILE::2`."""

import os
from collections.abc import Iterator
from pathlib import Path, PurePath

from dtengine.errors import DtengineError, Position, TableError, located
from dtengine.files import STDIN, display_name, read_bytes, shipped
from dtengine.formats import rulestring
from dtengine.formats.common import Draft, NoTableError, Text, build
from dtengine.formats.registry import by_suffix, format_of
from dtengine.i18n import _
from dtengine.model import Table
from dtengine.text import fold, suggesting

Source = str | os.PathLike[str]


def load(source: Source, *, otherwise: str | None = None) -> Table:
    """The one table that `source` names. `otherwise` overrides the table's own."""
    drafts = _drafts(os.fspath(source))
    if len(drafts) > 1:
        message = _(
            "this holds {count} tables ({names}); choose one, as in `{source}::1`",
            count=len(drafts),
            names=", ".join(map(_name, drafts)),
            source=source,
        )
        raise TableError(message, Position(os.fspath(source)))
    return _built(drafts, otherwise)[0]


def load_all(source: Source, *, otherwise: str | None = None) -> list[Table]:
    """Every table that `source` names."""
    return _built(_drafts(os.fspath(source)), otherwise)


def load_found(file: str, *, otherwise: str | None = None) -> Iterator[Table | DtengineError]:
    """The tables in a file that nobody named, but that a search through a folder met."""
    with located(Position(file)):
        data = read_bytes(file)
        if not format_of(file, data).holds_tables(data, file):
            raise NoTableError(_("this file shows no sign of rules"), Position(file))
    return _each_built(_read(data, file), otherwise)


def load_each(source: Source, *, otherwise: str | None = None) -> Iterator[Table | DtengineError]:
    """As `load_all`, but a table that cannot be read does not hide the file's others."""
    return _each_built(_drafts(os.fspath(source)), otherwise)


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


def _drafts(source: str) -> list[Draft]:
    path = STDIN if source.partition("::")[0] == STDIN else path_of(source)
    if path is None:
        if draft := rulestring.read(source):
            return [draft]
        message = _("there is no such file, shipped table or rule string")
        raise TableError(suggesting(message, source, shipped_tables()), Position(source))
    file = display_name(path)
    with located(Position(file)):
        drafts = _read(read_bytes(path), file)
    chooses = "::" in source and Path(source) != path
    return [_chosen(drafts, source.rpartition("::")[2], file)] if chooses else drafts


def _read(data: bytes, file: str) -> list[Draft]:
    with located(Position(file)):
        drafts = format_of(file, data).read(data, file)
    stem = PurePath(file).stem.strip("<>") or "table"
    for number, draft in enumerate(drafts, 1):
        name = f"{stem}-{number}" if len(drafts) > 1 else stem
        draft.settings.setdefault("name", Text(name, draft.position))
    return drafts


def _name(draft: Draft) -> str:
    return draft.settings["name"].text


def _chosen(drafts: list[Draft], choice: str, file: str) -> Draft:
    numbered = {str(number): draft for number, draft in enumerate(drafts, 1)}
    named = [draft for draft in drafts if fold(_name(draft)) == fold(choice)]
    if choice in numbered or len(named) == 1:
        return numbered.get(choice) or named[0]
    choices = ", ".join(f"{number} ({_name(draft)})" for number, draft in numbered.items())
    message = _(
        "`{choice}` does not name one table; there are {choices}", choice=choice, choices=choices
    )
    raise TableError(message, Position(file))


def _each_built(drafts: list[Draft], otherwise: str | None) -> Iterator[Table | DtengineError]:
    for draft in drafts:
        try:
            yield from _built([draft], otherwise)
        except DtengineError as error:
            yield error


def _built(drafts: list[Draft], otherwise: str | None) -> list[Table]:
    if otherwise is not None:
        for draft in drafts:
            draft.settings["otherwise"] = Text(otherwise, Position("--otherwise"))
    return [build(draft) for draft in drafts]
