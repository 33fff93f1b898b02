"""Finds the solution for a scenario's table, and says at the end which ones were tested."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from dtengine.bdd.bindings import Binding, settings_bindings
from dtengine.bdd.results import Settings, TableUnderTest
from dtengine.bdd.support.paths import find_table
from dtengine.errors import DtengineError
from dtengine.files import walk
from dtengine.formats import by_suffix, load, load_model, shipped_tables
from dtengine.gate import SettingsFinder
from dtengine.i18n import _
from dtengine.model import Table
from dtengine.text import normalize, with_suggestion


class Use(NamedTuple):
    """A scenario used a table. It holds plain values, so that pytest-xdist can send it."""

    feature: str
    table: str
    bindings: list[str]  # the keys of those that name the table; the first one counts
    asked_code: bool


class Solutions:
    def __init__(self, settings: Settings) -> None:
        self.settings, self._finder = settings, SettingsFinder()
        plain = [Binding("", settings.solution)] if settings.solution else []
        self.flags = [*settings.bindings, *plain]
        self.plain = [flag for flag in self.flags if not flag.table]  # for all the other tables
        self.from_settings = cache(self._read_settings)
        self.of = cache(self._bindings_of)
        self._load = cache(load)

    def _read_settings(self, feature: Path) -> list[Binding]:
        """Flags win, and a plain solution is for every table."""
        if not self.settings.reads_solutions or self.plain:
            return []
        return settings_bindings(self._finder.of(feature), self.settings.timeout)

    def _bindings_of(self, feature: Path, table: Table) -> list[Binding]:
        found = []
        for bindings in (self.flags, self.from_settings(feature)):
            named = [each for each in bindings if each.table and self._names(each, table)]
            if named[1:]:
                message = _("`{table}` has two solutions; give it one", table=table.name)
                raise DtengineError(message, named[1].position)
            found += named
        return found + self.plain

    def _names(self, binding: Binding, table: Table) -> bool:
        if normalize(binding.table) == normalize(table.name):
            return True
        named = self._table_in_file(binding)
        return named is not None and _identity(named) == _identity(table)

    def _table_in_file(self, binding: Binding) -> Table | None:
        if "::" not in binding.table and not by_suffix(binding.table):
            return None
        try:
            return self._load(find_table(binding.table, binding.solution.folder))
        except DtengineError as error:
            raise DtengineError(str(error), binding.position) from None

    def summary(self, uses: Sequence[Use], has_failures: bool) -> list[TableUnderTest]:
        """Empty if there is no solution. Raises for one that would be lost in silence."""
        features = dict.fromkeys(Path(use.feature) for use in uses)
        every = [*self.flags, *(each for file in features for each in self.from_settings(file))]
        bindings = {binding.key: binding for binding in every}
        tested = {use.bindings[0] for use in uses if use.asked_code}
        for flag in self.flags if not has_failures else ():  # a wrong test never reaches the code
            if flag.key not in tested:
                raise _untested(flag, [use.table for use in uses])
        asked: dict[tuple[str, str], bool] = {}
        for use in uses:
            pair = use.table, str(bindings[use.bindings[0]].solution) if use.bindings else ""
            asked[pair] = asked.get(pair, False) or use.asked_code
        for key, binding in bindings.items():
            if binding.table and not any(key in use.bindings for use in uses):
                self._require_table(binding)
                asked.setdefault((binding.table, str(binding.solution)), False)
        return [TableUnderTest(*pair, asked[pair]) for pair in sorted(asked)] if bindings else []

    def _require_table(self, binding: Binding) -> None:
        """The settings serve every run, so their table may be in a feature that did not run."""
        if binding in self.flags or self._table_in_file(binding):
            return
        seen = []
        for name in _table_names(binding.solution.folder, binding.table):
            if normalize(name) == normalize(binding.table):
                return
            seen.append(name)
        message = _("`{table}` names no table, so its solution is lost", table=binding.table)
        raise DtengineError(with_suggestion(message, binding.table, seen), binding.position)


def _identity(table: Table) -> object:
    return Path(table.position.file).resolve(), table.position.line, table.name


def _untested(flag: Binding, tables: Sequence[str]) -> DtengineError:
    if not flag.table:
        return DtengineError(_("no scenario asks anything of the solution, so it is not tested"))
    message = _(
        "no scenario asks anything of the solution for `{table}`, so it is not tested",
        table=flag.table,
    )
    is_known = normalize(flag.table) in map(normalize, tables)
    return DtengineError(message if is_known else with_suggestion(message, flag.table, tables))


def _table_names(folder: Path, likely: str) -> Iterator[str]:
    """Those that ship, and those in the folder. Files with a likely name are read first."""
    yield from shipped_tables()
    files = (file for file in walk(folder, lambda error: None) if by_suffix(file.name))
    for file in sorted(files, key=lambda file: file.stem != likely):
        with suppress(DtengineError):  # it need not be a table
            yield from (decision.name for decision in load_model(str(file)).decisions)
