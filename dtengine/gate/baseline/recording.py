"""Making a table's record from its report."""

from contextlib import suppress
from dataclasses import replace
from itertools import islice

from dtengine.analysis import MOST_KEPT, Finding, Report, Undecided
from dtengine.analysis.checks import gaps
from dtengine.analysis.space import cells_of
from dtengine.gate.baseline import canonical
from dtengine.gate.baseline.entries import Entry, Reading, Record, by_entry
from dtengine.gate.baseline.growth import Growth
from dtengine.model import UNDECLARED, Table

_ANY_VALUE = canonical.declaration(UNDECLARED)  # it cannot grow


def record_of(report: Report, reading: Reading) -> Record | None:
    """None if the report has no error and no warning."""
    table, entries = report.table, []
    for entry, findings in by_entry(report, reading).items():
        if entry.is_all_gaps:
            entries += _listed_gaps(table, reading, entry, findings[0]) or [entry]
        else:
            entries += [entry] * (1 if entry.is_of_inputs else len(findings))
    if not entries:
        return None
    has_inputs = any(entry.is_of_inputs for entry in entries)
    declared = canonical.declarations(table).items() if has_inputs else ()
    declarations = {name: each for name, each in declared if each != _ANY_VALUE}
    return Record(reading.text(table), canonical.digest(table), declarations, sorted(entries))


def _listed_gaps(table: Table, reading: Reading, whole: Entry, model: Finding) -> list[Entry]:
    """An entry for each gap, if they are few, and are proved to be the same inputs as `whole`."""
    columns = canonical.column_texts(table)
    rows = sorted(table.rows, key=lambda row: canonical.row_text(columns, row.cells))
    in_order = replace(table, rows=tuple(rows))  # so that moving rows does not change the gaps
    with suppress(Undecided):
        regions = reading.regions(in_order)
        covering = regions.rules | regions.missing | regions.unfilled
        boxes = [*islice(gaps(regions, covering), MOST_KEPT + 1)]
        cells = (cells_of(regions.space, regions.table, box) for box in boxes)
        listed = [Entry("gap", rows=(canonical.row_text(columns, each),)) for each in cells]
        if len(listed) <= MOST_KEPT:
            growth = Growth(table, reading, listed, [whole])
            if growth.new_cases(whole, model) == [] and not any(map(growth.has_shrunk, listed)):
                return listed
    return []
