"""What all the scenarios of a run share: each table is loaded once, each solution started once."""

import os
from contextlib import ExitStack
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from dtengine.analysis import Report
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

if TYPE_CHECKING:
    from dtengine.grid.automaton import Automaton


class LoadedTable:
    """A table under test, with all that is worked out from it."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.report, self.automaton = cache(self._report), cache(self._automaton)

    @cached_property
    def decider(self) -> Decider:
        return Decider(self.table)

    def _report(self, literal: bool) -> Report:
        return check(self.table, literal=literal)

    def _automaton(self, edges: str, seed: int) -> "Automaton":
        from dtengine.grid.automaton import Automaton

        return Automaton(self.table, edges=edges, seed=seed)


class Resources(ExitStack):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.settings = settings
        self.programs: dict[tuple[LoadedTable, str], Adapter] = {}
        # Why the solution is asked no more: it could not start, or it hung.
        self.solution_error: DtengineError | None = None
        self._written: dict[tuple[Position, str], LoadedTable] = {}
        self._load = cache(self._subject)

    def default(self) -> LoadedTable:
        return self._load(_beside(self.settings.table, Path.cwd()), self.settings.otherwise)

    def named(self, source: str, feature: Path, otherwise: str | None = None) -> LoadedTable:
        return self._load(_beside(source, feature.parent), otherwise or self.settings.otherwise)

    def written(self, table: Table, text: str) -> LoadedTable:
        """A table in a background is one table, however many scenarios read it."""
        return self._written.setdefault((table.position, text), LoadedTable(table))

    def _subject(self, source: str, otherwise: str | None) -> LoadedTable:
        return LoadedTable(load(source, otherwise=otherwise))

    def program(self, subject: LoadedTable, edges: str) -> Adapter:
        from dtengine.judge.adapters import open_adapter

        assert self.settings.solution
        if self.solution_error:
            cause = str(self.solution_error).partition("\n")[0]
            raise SolutionError(_("not tried, after this: {cause}", cause=cause))
        if (subject, edges) not in self.programs:
            try:
                program = self.enter_context(
                    open_adapter(self.settings.solution, subject.table, edges)
                )
            except DtengineError as error:
                self.solution_error = error
                raise
            self.programs[subject, edges] = program
        return self.programs[subject, edges]


def _beside(source: str, folder: Path) -> str:
    """A file in the folder, or else a shipped table, or else a rule string."""
    name, colons, choice = source.rpartition("::") if "::" in source else (source, "", "")
    if os.path.isfile(folder / name):  # noqa: PTH113 (`Path.is_file` raises on a very long name)
        return shown(folder / name) + colons + choice
    if shipped := shipped_tables().get(name.lower()):
        return shown(shipped) + colons + choice
    if rulestring.read(source):
        return source
    message = _("there is no such file, shipped table or rule string")
    here = [path.name for path in folder.iterdir() if by_suffix(path.name)]
    raise TableError(
        with_suggestion(message, name, [*here, *shipped_tables()]), Position(excerpt(source))
    )


def shown(path: Path) -> str:
    """One name for a file, however it was reached: relative if it is under the working folder."""
    path = path.resolve()
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
