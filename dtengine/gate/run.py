"""One run of `check`: each table is checked with its own settings and baseline."""

import os
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING

from dtengine.analysis import Progress, Report
from dtengine.analysis.checks import check, claims_by_table
from dtengine.errors import DtengineError
from dtengine.formats import Found, find_tables
from dtengine.gate.ignoring import with_ignored
from dtengine.gate.paths import real
from dtengine.gate.settings import Settings, SettingsFinder
from dtengine.model import Model, Table, with_feeders
from dtengine.position import Position

if TYPE_CHECKING:
    from dtengine.gate.baseline import AppliedBaseline

ShowProgress = Callable[[str], AbstractContextManager[Progress]]


@dataclass(frozen=True)
class Flags:
    """The command's options. They override the settings, except where they are None."""

    literal: bool = False
    isolated: bool = False
    notes: bool = False
    otherwise: str | None = None
    claims: Sequence[str] = ()
    strict: bool | None = None
    baseline: str | None = None  # empty for none
    writes_baseline: bool = False


@dataclass
class Result:
    found: Found
    reports: list[Report] = field(default_factory=list)
    strict: set[Table] = field(default_factory=set)  # their warnings fail the check too
    mended: int = 0  # the baseline's entries that are no longer needed, in whole or in part
    changed: dict[Table, list[str]] = field(default_factory=dict)  # see `Match.changed`


def file_of(source: str) -> str:
    """The source without its `::NAME`."""
    return source if os.path.exists(source) else source.rpartition("::")[0] or source


class Run:
    def __init__(self, sources: Sequence[str], flags: Flags, finder: SettingsFinder) -> None:
        self.sources, self.flags, self.finder = sources, flags, finder
        self.found = find_tables(sources, flags.otherwise, self._is_excluded)
        self.found.errors += finder.unused_claims(self.found.passed_over)
        self.settings = {table: finder.of(m.file) for table, m in self.found.models.items()}
        paths = {flags.baseline, *map(self._baseline_path, self.settings.values())}
        self.baselines = {path: self._open(path) for path in sorted(filter(None, paths))}
        self.claims = self._claims()
        self._places = set(map(_place, self.found.tables))  # of the tables that this run checks

    def _claims(self) -> dict[Table, list[str]]:
        """A flag's claim must fit a table of the run, and a setting's a table of each file."""
        asked = [(claim, self.found.tables, Position("--claim")) for claim in self.flags.claims]
        for model in {id(model): model for model in self.found.models.values()}.values():
            settings = self.finder.of(model.file)
            for claim in settings.claims_about(model.file):
                asked.append((claim, _tables(model), settings.place("claims", claim)))
        claims: dict[Table, list[str]] = {}
        for claim, tables, position in asked:
            try:
                for table in claims_by_table(tables, [claim]):
                    claims.setdefault(table, []).append(claim)
            except DtengineError as error:
                message = str(error) if position.line else error.message
                self.found.errors.append(DtengineError(message, position))
        return claims

    def _is_excluded(self, source: str) -> bool:
        return os.path.exists(file := file_of(source)) and self.finder.excludes(file)

    def _baseline_path(self, settings: Settings) -> str:
        return settings.baseline_file if self.flags.baseline is None else self.flags.baseline

    def _open(self, path: str) -> "AppliedBaseline":
        from dtengine.gate.baseline import AppliedBaseline, Baseline, Reading

        reading = Reading(self.flags.literal, self.flags.isolated)
        file = Baseline(path, may_be_new=self.flags.writes_baseline)
        return AppliedBaseline(file, reading, self.found, self.sources)

    def result(self, progress: ShowProgress) -> Result:
        result = Result(self.found)
        for table, settings in self.settings.items():
            try:
                with progress(table.name) as advance:
                    result.reports.append(self._report(table, advance, result))
            except DtengineError as error:
                self.found.errors.append(error)
            if settings.strict if self.flags.strict is None else self.flags.strict:
                result.strict.add(table)
        for baseline in self.baselines.values():
            if self.flags.writes_baseline:
                baseline.file.write()
            else:
                result.mended += baseline.gone
        return result

    def _report(self, table: Table, advance: Progress, result: Result) -> Report:
        flags, settings = self.flags, self.settings[table]
        baseline = self.baselines.get(self._baseline_path(settings))
        # A feeder in another file is read again for each file that names it.
        feeders = with_feeders(table)[1:]
        checked = [
            f for f in feeders if _place(f) in self._places or (baseline and baseline.knows(f))
        ]
        report = check(
            table,
            literal=flags.literal,
            notes=flags.notes,
            progress=advance,
            claims=self.claims.get(table, ()),
            isolated=flags.isolated,
            checked=checked,
        )
        report = with_ignored(report, settings.ignored_codes(self.found.models[table].file))
        if baseline and flags.writes_baseline:
            baseline.record(report)
        if not baseline or not (match := baseline.match(report)):
            return report
        if match.changed:
            result.changed[table] = [*dict.fromkeys(match.changed)]
        return match.report


def _tables(model: Model) -> list[Table]:
    return [table for _name, table in model.decisions if isinstance(table, Table)]


@lru_cache(maxsize=10_000)
def _place(table: Table) -> tuple[object, ...]:
    return real(table.position.file), table.position.line, table.position.cell, table.name
