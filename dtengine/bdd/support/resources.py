"""What the scenarios of a run share, so that a table loads once and a solution starts once."""

import os
from contextlib import ExitStack
from functools import cache, cached_property
from pathlib import Path

from dtengine.analysis.checks import check
from dtengine.bdd.results import Settings
from dtengine.errors import DtengineError, TableError
from dtengine.formats import by_suffix, load, rulestring, shipped_tables
from dtengine.i18n import _
from dtengine.judge import Adapter, SolutionError
from dtengine.model import Table
from dtengine.position import Position
from dtengine.runtime import Decider
from dtengine.text import excerpt, with_suggestion


class LoadedTable:
    """A table under test. It keeps what is slow to compute from the table."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.report = cache(lambda literal: check(table, literal=literal))

    @cached_property
    def decider(self) -> Decider:
        return Decider(self.table)


class Resources(ExitStack):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.settings = settings
        self.adapters: dict[tuple[LoadedTable, str], Adapter] = {}
        self.solution_error: DtengineError | None = None  # it did not start, or it hung
        self._inline: dict[tuple[Position, str], LoadedTable] = {}
        self._load = cache(lambda source, otherwise: self._keep(load(source, otherwise=otherwise)))
        self.tables: list[Table] = []  # all that were read, for the warnings about them

    def _keep(self, table: Table) -> LoadedTable:
        self.tables.append(table)
        return LoadedTable(table)

    def default_table(self) -> LoadedTable:
        return self.named_table(self.settings.table, Path.cwd())

    def named_table(self, source: str, folder: Path, otherwise: str | None = None) -> LoadedTable:
        return self._load(_find_table(source, folder), otherwise or self.settings.otherwise)

    def inline_table(self, table: Table, text: str) -> LoadedTable:
        """Every scenario reads the background again, and all must get the same table."""
        if (table.position, text) not in self._inline:
            self._inline[table.position, text] = self._keep(table)
        return self._inline[table.position, text]

    def adapter(self, loaded: LoadedTable, edges: str) -> Adapter:
        from dtengine.judge.adapters import open_adapter

        assert self.settings.solution
        if self.solution_error:
            cause = str(self.solution_error).partition("\n")[0]
            raise SolutionError(_("not tried, after this: {cause}", cause=cause))
        if (loaded, edges) not in self.adapters:
            try:
                opening = open_adapter(self.settings.solution, loaded.table, edges)
                self.adapters[loaded, edges] = self.enter_context(opening)
            except DtengineError as error:
                self.solution_error = error
                raise
        return self.adapters[loaded, edges]


def _find_table(source: str, folder: Path) -> str:
    """A file in the folder, or else a shipped table, or else a rule string."""
    name, colons, choice = source.rpartition("::") if "::" in source else (source, "", "")
    if os.path.isfile(folder / name):  # noqa: PTH113 (`Path.is_file` raises on a very long name)
        return display_path(folder / name) + colons + choice
    if shipped := shipped_tables().get(name.lower()):
        return display_path(shipped) + colons + choice
    if rulestring.read(source):
        return source
    message = _("there is no such file, shipped table or rule string")
    known = [*(path.name for path in folder.iterdir() if by_suffix(path.name)), *shipped_tables()]
    raise TableError(with_suggestion(message, name, known), Position(excerpt(source)))


def display_path(path: Path) -> str:
    """The one name of a file. It is relative if the file is under the working folder."""
    path = path.resolve()
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
