"""Recorded rows and today's rows in one space, where their inputs can be compared.

The recorded rows join today's table as `?` rows, which decide nothing.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from dtengine import feel
from dtengine.analysis import Box, below, intersection, members, minus, overlap, set_of
from dtengine.analysis.checks import gaps
from dtengine.analysis.space import Regions
from dtengine.errors import DtengineError
from dtengine.feel import Expr, Scope, Test
from dtengine.gate.baseline import canonical
from dtengine.gate.baseline.canonical import Row
from dtengine.gate.baseline.entries import Entry
from dtengine.model import DASH, Cell, Condition, Rule, Section, Table


class Part(NamedTuple):
    """The inputs in a box that match none of some rows."""

    box: Box
    excluded: int


class JointSpace:
    """`domain` has the values that inputs had when the entries were recorded, if they differ."""

    def __init__(
        self,
        table: Table,
        regions_of: Callable[[Table], Regions],
        entries: Iterable[Entry],
        domain: Row = (),
    ) -> None:
        columns = canonical.column_texts(table)
        self.places = {canonical.row_text(columns, r.cells): at for at, r in enumerate(table.rows)}
        rows = {(), domain, *(row for entry in entries for row in (*entry.rows, *entry.unless))}
        added = sorted(rows - self.places.keys())
        self.places |= {row: at for at, row in enumerate(added, len(table.rows))}
        joint, unread = _with_rows(table, added)
        self.regions, self.domain = regions_of(joint), domain
        self.inexact = unread | self.regions.opaque  # their boxes may be too wide
        if table.requires or self.regions.opaque:  # the added rows may make today's inexact
            own, todays = regions_of(table), self.regions.opaque & below(len(table.rows))
            if type(own.space) is not type(self.regions.space) or own.opaque != todays:
                self.inexact = below(len(joint.rows))

    def part(self, entry: Entry, is_recorded: bool) -> Part | None:
        """All of the entry's inputs, or fewer. None if its rows cannot be read any more."""
        matching = self._set([*entry.rows, self.domain if is_recorded else ()])
        if matching & self.inexact:
            return None
        return Part(self.regions.common(matching), self._set(entry.unless))

    def _set(self, rows: Iterable[Row]) -> int:
        return set_of(self.places[row] for row in rows)

    def outside(self, whole: Part, others: Sequence[Part]) -> Iterator[Box]:
        """Disjoint boxes with the inputs of one part that are in none of the others."""
        # An entry that is one row is taken out as that row, which is quicker and cuts less.
        rows = {box: at for at, box in enumerate(self.regions.boxes) if not self.inexact >> at & 1}
        plain = [other for other in others if not other.excluded and other.box in rows]
        parts = [Part(whole.box, whole.excluded | set_of(rows[other.box] for other in plain))]
        for other in (other for other in others if other.excluded or other.box not in rows):
            self.regions.budget.spend(len(parts))
            parts = [rest for part in parts for rest in self._without(part, other)]
        for box, excluded in parts:
            is_all = box == self.regions.space.full
            yield from gaps(self.regions, excluded) if is_all else self.holes(Part(box, excluded))

    def _without(self, part: Part, other: Part) -> Iterator[Part]:
        if not overlap(part.box, other.box):
            yield part
            return
        pieces = [Part(box, part.excluded) for box in minus(part.box, other.box)]
        both, excluded = intersection(part.box, other.box), part.excluded
        for at in members(self.regions.search.index.touching(both, other.excluded & ~excluded)):
            pieces.append(Part(intersection(both, self.regions.boxes[at]), excluded))
            excluded |= 1 << at
        yield from (piece for piece in pieces if next(self.holes(piece), None) is not None)

    def holes(self, part: Part) -> Iterator[Box]:
        return self.regions.search.holes(*part)


def _with_rows(table: Table, rows: Sequence[Row]) -> tuple[Table, int]:
    """The table with these rows and their columns, and the set of those that were read in part."""
    scope = Scope({name: d.kind for name, d in table.inputs.items()}, dialect=table.dialect)
    columns = dict(zip(canonical.column_texts(table), table.conditions, strict=True))
    known = {
        (column, canonical.cell_text(cell.test)): cell
        for number, column in enumerate(columns)
        for cell in {row.cells[number].text: row.cells[number] for row in table.rows}.values()
    }

    def is_exact(node: Expr | Test, text: str) -> bool:
        again = feel.unparse(node) if isinstance(node, Expr) else canonical.cell_text(node)
        return again == text and table.inputs.keys() >= set(feel.names(node))

    @cache
    def read(column: str, text: str) -> Cell | None:
        with suppress(DtengineError):
            if column not in columns:
                expr = feel.read_expression(column, scope)
                if not is_exact(expr, column):
                    return None
                columns[column] = Condition("", column, expr, expr.kind)
            test = feel.read_test(text, scope, columns[column].kind)
            return Cell(text, test) if is_exact(test, text) else None
        return None

    cells = [{c: known.get((c, text)) or read(c, text) for c, text in row} for row in rows]
    padding = (DASH,) * (len(columns) - len(table.conditions))
    joint = [replace(row, cells=row.cells + padding) for row in table.rows]
    joint += (
        Rule(number, Section.MISSING, tuple(row.get(column) or DASH for column in columns), None)
        for number, row in enumerate(cells, len(table.rows) + 1)
    )
    unread = set_of(at for at, row in enumerate(cells, len(table.rows)) if None in row.values())
    return replace(table, conditions=tuple(columns.values()), rows=tuple(joint)), unread
