"""Finding the tables in files and folders, and what could not be read on the way."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from dtengine.errors import DtengineError, located
from dtengine.files import read_bytes, walk
from dtengine.formats.common import NoTableError
from dtengine.formats.loading import load_with_choice, read_model
from dtengine.formats.registry import by_suffix, format_of
from dtengine.i18n import _
from dtengine.model import Decision, Model, Table
from dtengine.position import Position


@dataclass
class Found:
    tables: list[Table] = field(default_factory=list)
    errors: list[DtengineError] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)  # files in a folder that hold no table
    excluded: list[str] = field(default_factory=list)
    models: dict[Table, Model] = field(default_factory=dict)  # each table's whole file


def find_tables(
    sources: Iterable[str],
    otherwise: str | None = None,
    is_excluded: Callable[[str], bool] = lambda _file: False,
) -> Found:
    found = Found()

    def size() -> int:
        return len(found.tables) + len(found.errors) + len(found.excluded)

    for source in sources:
        in_folder, before = os.path.isdir(source), size()
        for file in _files(source, found.errors) if in_folder else [source]:
            if is_excluded(file):
                found.excluded.append(file)
                continue
            try:
                model, chosen = (_load_if_table if in_folder else load_with_choice)(file, otherwise)
            except DtengineError as error:
                found.errors.append(error)
                continue
            decisions = [chosen] if chosen else model.decisions
            tables = [each.table for each in decisions if isinstance(each.table, Table)]
            found.tables += tables
            found.models |= dict.fromkeys(tables, model)
            found.errors += [each.table for each in decisions if not isinstance(each.table, Table)]
            found.passed_over += [] if decisions else [file]
        if size() == before:
            message = _("there is no table in this folder")
            found.errors.append(NoTableError(message, Position(source)))
    return found


def _files(folder: str, errors: list[DtengineError]) -> Iterator[str]:
    for path in walk(folder, errors.append):
        if by_suffix(path.name) and not path.name.startswith("~$"):  # a spreadsheet's lock file
            yield str(path)


def _load_if_table(file: str, otherwise: str | None) -> tuple[Model, Decision | None]:
    """A file that looks like a table is always read. If it cannot be, that is an error.

    Any other file gives a model with no decisions, even if it is broken or too large.
    """
    with located(Position(file)):
        start = read_bytes(file, or_its_start=True)
        if not format_of(file, start).holds_tables(start, file):
            return Model(file, ()), None
        return read_model(read_bytes(file), file, otherwise), None
