"""Writing the reports of a run into a baseline, and comparing them with it."""

import os
from collections.abc import Sequence

from dtengine.analysis import Report
from dtengine.formats import Found
from dtengine.gate.baseline import canonical
from dtengine.gate.baseline.entries import Reading, Record
from dtengine.gate.baseline.file import Baseline
from dtengine.gate.baseline.matching import Match
from dtengine.gate.baseline.recording import record_of
from dtengine.gate.paths import absolute, real
from dtengine.model import Model, Table


class AppliedBaseline:
    """The records of deleted tables are dropped at once. All others are kept."""

    def __init__(
        self, baseline: Baseline, reading: Reading, found: Found, sources: Sequence[str]
    ) -> None:
        self.file, self.reading = baseline, reading
        self._places: dict[Table, tuple[str, str]] = {}
        names: dict[str, list[str]] = {baseline.name_of(file): [] for file in found.passed_over}
        for model in {id(model): model for model in found.models.values()}.values():
            file = baseline.name_of(model.file)
            names[file] = _unique_names(model)
            for name, (_name, table) in zip(names[file], _decisions(model), strict=True):
                self._places |= {table: (file, name)} if isinstance(table, Table) else {}
        folders = [real(source) for source in sources if os.path.isdir(source)]
        self._gone: dict[tuple[str, str], int] = {}
        for file, records in baseline.files.items():
            path = absolute(real(baseline.folder) / file)
            is_deleted = not os.path.exists(path) and any(map(path.is_relative_to, folders))
            for name in [n for n in records if is_deleted or n not in names.get(file, [n])]:
                self._gone[file, name] = len(records.pop(name).entries)

    @property
    def gone(self) -> int:
        """The entries that are no longer needed, in whole or in part."""
        return sum(self._gone.values())

    def record(self, report: Report) -> None:
        file, name = self._places[report.table]
        records = self.file.files.setdefault(file, {})
        if record := record_of(report, self.reading):
            records[name] = record
        else:
            records.pop(name, None)

    def match(self, report: Report) -> Match | None:
        if not (record := self._record_of(*self._places[report.table])):
            return None
        match = Match(report, self.reading, record)
        self._gone[self._places[report.table]] = match.gone
        return match

    def knows(self, feeder: Table) -> bool:
        """Whether it has recorded the faults of a table, just as that is today."""
        record = self._record_of(self.file.name_of(feeder.position.file), feeder.name)
        return record is not None and record.digest == canonical.digest(feeder)

    def _record_of(self, file: str, name: str) -> Record | None:
        return self.file.files.get(file, {}).get(name)


def _decisions(model: Model) -> list[tuple[str, object]]:
    return [*model.decisions, *model.services]


def _unique_names(model: Model) -> list[str]:
    return canonical.numbered([name for name, _table in _decisions(model)])
