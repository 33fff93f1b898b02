"""What the scenarios of a run share, so that a table loads once and a solution starts once."""

from collections.abc import Iterator
from contextlib import ExitStack, chdir, contextmanager
from functools import cache, cached_property, partial
from pathlib import Path

from dtengine.analysis.checks import check
from dtengine.bdd.phrases import Phrasebook, phrase_files, read_phrases
from dtengine.bdd.results import Settings
from dtengine.bdd.support.paths import display_path, find_table
from dtengine.bdd.support.solutions import Solutions
from dtengine.errors import DtengineError
from dtengine.formats import load
from dtengine.formats.common.blanks import chooser, reading_blanks
from dtengine.gate import blank_for
from dtengine.i18n import _
from dtengine.judge import Adapter, Solution, SolutionError, TooSlowError
from dtengine.model import Table
from dtengine.position import Position
from dtengine.runtime import Decider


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
        self.settings, self.solutions = settings, Solutions(settings)
        self._folder = Path.cwd()
        self.usage_errors: list[DtengineError] = []  # why a solution could not be called
        self._adapters: dict[tuple[Solution, LoadedTable, str], Adapter] = {}
        self._given_up: dict[tuple[Solution, LoadedTable], DtengineError] = {}
        self._phrases, self.phrasebook = cache(read_phrases), cache(self._phrasebook)
        self.keep = cache(self._keep)
        self._inline: dict[tuple[Position, str], LoadedTable] = {}
        self._load = cache(lambda source, otherwise: self._keep(load(source, otherwise=otherwise)))
        self.tables: list[Table] = []  # all that were read, for the warnings about them

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Files are read as they were named at the start, though a suite may change the folder."""
        blank = chooser.get() or partial(blank_for, None)  # `--blank` comes before the settings
        with chdir(self._folder), reading_blanks(blank):
            yield

    def _keep(self, table: Table) -> LoadedTable:
        self.tables.append(table)
        return LoadedTable(table)

    def default_table(self) -> LoadedTable:
        return self.named_table(self.settings.table, Path.cwd())

    def named_table(self, source: str, folder: Path, otherwise: str | None = None) -> LoadedTable:
        return self._load(find_table(source, folder), otherwise or self.settings.otherwise)

    def inline_table(self, table: Table, text: str) -> LoadedTable:
        """Every scenario reads the background again, and all must get the same table."""
        if (table.position, text) not in self._inline:
            self._inline[table.position, text] = self._keep(table)
        return self._inline[table.position, text]

    def _phrasebook(self, folder: Path) -> Phrasebook:
        return Phrasebook([self._phrases(display_path(file)) for file in phrase_files(folder)])

    @contextmanager
    def calling(self, solution: Solution, loaded: LoadedTable, edges: str) -> Iterator[Adapter]:
        """A solution that does not start, or that hangs, is not asked again."""
        from dtengine.judge.adapters import open_adapter

        if earlier := self._given_up.get((solution, loaded)):
            cause = str(earlier).partition("\n")[0]
            family = SolutionError if isinstance(earlier, SolutionError) else DtengineError
            raise family(_("not tried, after this: {cause}", cause=cause))
        key = solution, loaded, edges
        try:
            if key not in self._adapters:
                self._adapters[key] = self.enter_context(
                    open_adapter(solution, loaded.table, edges)
                )
            yield self._adapters[key]
        except DtengineError as error:
            if key not in self._adapters or isinstance(error, TooSlowError):
                self._given_up[solution, loaded] = error
            if not isinstance(error, SolutionError):
                self.usage_errors.append(error)
            raise
