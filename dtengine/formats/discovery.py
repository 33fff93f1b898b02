"""Gathering the tables in files and folders, and what could not be read on the way."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from dtengine.errors import DtengineError
from dtengine.files import walk
from dtengine.formats.common import NoTableError
from dtengine.formats.loading import load_each, load_found
from dtengine.formats.registry import by_suffix
from dtengine.i18n import _
from dtengine.model import Table
from dtengine.position import Position

_ONLY_FOR_TABLES = (".dt", ".dmn")


@dataclass
class Found:
    tables: list[Table] = field(default_factory=list)
    errors: list[DtengineError] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)  # files in a folder that hold no table

    def add(self, each: Table | DtengineError) -> None:
        if isinstance(each, Table):
            self.tables.append(each)
        else:
            self.errors.append(each)


def gather(sources: Iterable[str], otherwise: str | None = None) -> Found:
    found = Found()
    for source in sources:
        in_folder, before = os.path.isdir(source), len(found.tables) + len(found.errors)  # noqa: PTH112
        for file in _files(source, found.errors) if in_folder else [source]:
            try:
                for each in (load_found if in_folder else load_each)(file, otherwise=otherwise):
                    found.add(each)
            except DtengineError as error:
                is_about_else = isinstance(error, NoTableError) and not file.lower().endswith(
                    _ONLY_FOR_TABLES
                )
                if in_folder and is_about_else:
                    found.passed_over.append(file)
                else:
                    found.errors.append(error)
        if len(found.tables) + len(found.errors) == before:
            found.errors.append(
                NoTableError(_("there is no table in this folder"), Position(source))
            )
    return found


def _files(folder: str, errors: list[DtengineError]) -> Iterator[str]:
    for path in walk(folder, errors.append):
        if by_suffix(path.name) and not path.name.startswith("~$"):  # a spreadsheet's lock file
            yield str(path)
