"""Making a new table out of an old one's parts."""

from collections.abc import Iterable
from dataclasses import replace

from dtengine.analysis import Box
from dtengine.analysis.space import Regions, cells_of
from dtengine.feel import ANYTHING, Kind, Name, names, names_null
from dtengine.model import Action, Domain, Rule, Section, Table


def new_row(
    regions: Regions, section: Section, box: Box, action: Action | None = None, note: str = ""
) -> Rule:
    cells = cells_of(regions.space, regions.table, box)
    return Rule(0, section, cells, action, note, regions.table.position)


def with_rows(table: Table, rows: Iterable[Rule]) -> Table:
    """Puts the rows in their sections, and numbers them again."""
    ordered = sorted(rows, key=lambda row: [*Section].index(row.section))
    return replace(table, rows=tuple(replace(row, number=n) for n, row in enumerate(ordered, 1)))


def size(table: Table) -> tuple[int, int]:
    """The rows that have an action, and their cells that are not `-`."""
    acting = [row for row in table.rows if row.action]
    return len(acting), sum(cell.test is not ANYTHING for row in acting for cell in row.cells)


def without_unused_columns(table: Table) -> Table:
    """Drops each column that is all `-`, and the inputs that only those columns read."""
    kept = [c for c, cells in enumerate(table.by_column) if any(x.test != ANYTHING for x in cells)]
    rows = tuple(replace(row, cells=tuple(row.cells[c] for c in kept)) for row in table.rows)
    smaller = replace(table, conditions=tuple(table.conditions[c] for c in kept), rows=rows)
    if table.grid:
        return smaller
    read = {name for part in smaller.parts() for name in names(part)}
    inputs = {name: _declaring_null(smaller, name) for name in table.inputs if name in read}
    return replace(smaller, inputs=inputs)


def _declaring_null(table: Table, name: str) -> Domain:
    """If only a cell that is now gone made an input nullable, its declaration has to say so."""
    domain = table.inputs[name]
    columns = zip(table.conditions, table.by_column, strict=True)
    cells = (cell for c, cells in columns if c.expr == Name(name, domain.kind) for cell in cells)
    is_declared = domain.text.endswith("null") or names_null(domain.test) or domain.kind is Kind.ANY
    if not domain.nullable or is_declared or any(names_null(cell.test) for cell in cells):
        return domain
    return replace(domain, text=f"{domain}, null")
