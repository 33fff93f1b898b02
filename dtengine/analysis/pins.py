"""Pins: inputs on which a test holds a table to its decision, and the slips that they catch."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from dtengine.analysis.boxes import below, members
from dtengine.analysis.diff import Verdict
from dtengine.analysis.slips import RowSlip, Slip
from dtengine.errors import DecisionError, DtengineError
from dtengine.expr.evaluate import Inputs, passes
from dtengine.expr.tree import ANYTHING, Test
from dtengine.expr.values import Value, same
from dtengine.model.interpreter import column_value, decide_among
from dtengine.model.table import Rule, Table


class Pin(NamedTuple):
    inputs: Mapping[str, Value]
    outputs: frozenset[str]  # those that the test looks at


def verdict(table: Table, rows: Sequence[Rule], inputs: Inputs) -> Verdict:
    try:
        return Verdict(*decide_among(table, rows, inputs))
    except DecisionError as error:
        return Verdict({}, error.rules, error.kind)


@dataclass(eq=False)
class Placed:
    """A pin, with the rows that it matches and what they decide."""

    pin: Pin
    matching: int
    verdict: Verdict

    def catches(self, table: Table, slip: Slip) -> bool:
        if isinstance(slip, RowSlip):
            places = members(self.matching | 1 << slip.at)
            rows = [slip.row if at == slip.at else table.rows[at] for at in places]
            slipped = verdict(table, [row for row in rows if row], self.pin.inputs)
        else:
            slipped = verdict(slip, slip.rows, self.pin.inputs)
        return slipped.fault != self.verdict.fault or not all(
            same(slipped.outputs.get(name), self.verdict.outputs.get(name))
            for name in self.pin.outputs
        )


class Pins:
    """A row's slip can show only on a pin that the row matches, or misses by the slipped cell."""

    def __init__(self, table: Table, pins: Iterable[Pin] = ()) -> None:
        self.table = table
        self.placed: list[Placed] = []
        self._near: dict[tuple[int, int | None], list[Placed]] = defaultdict(list)
        self._rows_by_test: list[dict[Test, int]] = [defaultdict(int) for _c in table.conditions]
        for at, row in enumerate(table.rows):
            for rows, cell in zip(self._rows_by_test, row.cells, strict=True):
                rows[cell.test] |= 1 << at
        for pin in pins:
            self.add(pin)

    def add(self, pin: Pin) -> Placed:
        misses = [self._missing(column, pin.inputs) for column in range(len(self._rows_by_test))]
        once = twice = 0
        for missing in misses:
            twice |= once & missing
            once |= missing
        placed = self.place(pin, below(len(self.table.rows)) & ~once)
        self.placed.append(placed)
        for column, rows in [(None, placed.matching), *enumerate(m & ~twice for m in misses)]:
            for at in members(rows):
                self._near[at, column].append(placed)
        return placed

    def place(self, pin: Pin, rows: int) -> Placed:
        """`rows` must hold all that have a say on the pin."""
        candidates = [self.table.rows[at] for at in members(rows)]
        return Placed(pin, rows, verdict(self.table, candidates, pin.inputs))

    def catching(self, slip: Slip, without: Container[Placed] = ()) -> Placed | None:
        near = self.placed
        if isinstance(slip, RowSlip):
            near = [
                p
                for column in dict.fromkeys((None, slip.column))
                for p in self._near[slip.at, column]
            ]
        return next((p for p in near if p not in without and p.catches(self.table, slip)), None)

    def _missing(self, column: int, inputs: Inputs) -> int:
        tests = self._rows_by_test[column].items()
        return sum(rows for test, rows in tests if self._fails(column, test, inputs))

    def _fails(self, column: int, test: Test, inputs: Inputs) -> bool:
        try:
            return test is not ANYTHING and not passes(
                column_value(self.table, column, inputs), test, inputs
            )
        except DtengineError:  # a cell in another language: the interpreter says if it matters
            return False
