"""Finding the tables in files and folders, and what could not be read on the way."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from dtengine.errors import DtengineError, located
from dtengine.files import read_bytes, walk
from dtengine.formats.common import NoTableError
from dtengine.formats.loading import load_decisions, read_model
from dtengine.formats.registry import by_suffix, format_of
from dtengine.i18n import _
from dtengine.model import Decision, Table
from dtengine.position import Position


@dataclass
class Found:
    tables: list[Table] = field(default_factory=list)
    errors: list[DtengineError] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)  # files in a folder that hold no table


def find_tables(sources: Iterable[str], otherwise: str | None = None) -> Found:
    found = Found()
    for source in sources:
        in_folder, before = os.path.isdir(source), len(found.tables) + len(found.errors)  # noqa: PTH112
        for file in _files(source, found.errors) if in_folder else [source]:
            try:
                decisions = (_unless_data if in_folder else load_decisions)(file, otherwise)
            except DtengineError as error:
                found.errors.append(error)
                continue
            found.tables += [each.table for each in decisions if isinstance(each.table, Table)]
            found.errors += [each.table for each in decisions if not isinstance(each.table, Table)]
            found.passed_over += [] if decisions else [file]
        if len(found.tables) + len(found.errors) == before:
            message = _("there is no table in this folder")
            found.errors.append(NoTableError(message, Position(source)))
    return found


def _files(folder: str, errors: list[DtengineError]) -> Iterator[str]:
    for path in walk(folder, errors.append):
        if by_suffix(path.name) and not path.name.startswith("~$"):  # a spreadsheet's lock file
            yield str(path)


def _unless_data(file: str, otherwise: str | None) -> Sequence[Decision]:
    """The decisions in a file that nobody named. There are none if it is about something else.

    Signs alone decide that, so a table that is broken is an error, and other broken files are not.
    """
    with located(Position(file)):
        data = read_bytes(file, or_its_start=True)
        if not format_of(file, data).holds_tables(data, file):
            return ()
        return read_model(read_bytes(file), file, otherwise).decisions
