"""Pins: inputs on which a test holds a table to its decision, and the slips that they catch."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from dtengine.analysis import below, members
from dtengine.analysis.diff import Verdict
from dtengine.analysis.testgen.mutants import Mutant, RowMutant
from dtengine.errors import DecisionError, DtengineError
from dtengine.feel import Inputs, Test, Unsupported, Value, same
from dtengine.model import DASH, Rule, Table, cell_matches, decide_among


class Assertion(NamedTuple):
    inputs: Mapping[str, Value]
    outputs: frozenset[str]  # those that the test looks at


def verdict(table: Table, rows: Sequence[Rule], inputs: Inputs) -> Verdict:
    try:
        return Verdict(*decide_among(table, rows, inputs))
    except DecisionError as error:
        return Verdict({}, error.rules, error.kind)


def differ(one: Verdict, other: Verdict, outputs: Iterable[str]) -> bool:
    """As far as a test that looks at these outputs can tell."""
    pairs = ((one.outputs.get(name), other.outputs.get(name)) for name in outputs)
    return one.fault != other.fault or not all(same(*pair) for pair in pairs)


@dataclass(eq=False)
class Placed:
    """A pin, with the rows that it matches and what they decide."""

    pin: Assertion
    matching: int
    verdict: Verdict


class MutationCoverage:
    """A row's slip can show only on a pin that the row matches, or misses by the slipped cell."""

    def __init__(self, table: Table, pins: Iterable[Assertion] = ()) -> None:
        self.table = table
        self.placed: list[Placed] = []
        self._near: dict[tuple[int, int | None], list[Placed]] = defaultdict(list)
        self._matched = [*map(_as_matched, table.rows)]
        self._rows_by_test: list[dict[Test, int]] = [defaultdict(int) for _c in table.conditions]
        for at, row in enumerate(table.rows):
            for rows, cell in zip(self._rows_by_test, row.cells, strict=True):
                rows[cell.test] |= 1 << at
        for pin in pins:
            self.add(pin)

    def add(self, pin: Assertion) -> Placed:
        misses = [self._missing(column, pin.inputs) for column in range(len(self._rows_by_test))]
        once = twice = 0
        for missing in misses:
            twice |= once & missing
            once |= missing
        placed = self._placed(pin, below(len(self.table.rows)) & ~once)
        self.placed.append(placed)
        for column, rows in [(None, placed.matching), *enumerate(m & ~twice for m in misses)]:
            for at in members(rows):
                self._near[at, column].append(placed)
        return placed

    def catching(self, slip: Mutant, without: Container[Placed] = ()) -> Placed | None:
        near = self.placed
        if isinstance(slip, RowMutant):
            columns = dict.fromkeys((None, slip.column))
            near = [placed for column in columns for placed in self._near[slip.at, column]]
        return next((p for p in near if p not in without and self._catches(p, slip)), None)

    def _catches(self, placed: Placed, slip: Mutant) -> bool:
        inputs, outputs = placed.pin
        if not isinstance(slip, RowMutant):
            return differ(placed.verdict, verdict(slip, slip.rows, inputs), outputs)
        if slip.row and slip.column is not None:
            fails = self._fails(slip.column, slip.row.cells[slip.column].test, inputs)
            if fails != placed.matching >> slip.at & 1:
                return False  # it matches as before, or misses as before
        places = members(placed.matching | 1 << slip.at)
        rows = [slip.row if at == slip.at else self._matched[at] for at in places]
        return differ(placed.verdict, verdict(self.table, [*filter(None, rows)], inputs), outputs)

    def _placed(self, pin: Assertion, matching: int) -> Placed:
        rows = [self._matched[at] for at in members(matching)]
        return Placed(pin, matching, verdict(self.table, rows, pin.inputs))

    def _missing(self, column: int, inputs: Inputs) -> int:
        tests = self._rows_by_test[column].items()
        return sum(rows for test, rows in tests if self._fails(column, test, inputs))

    def _fails(self, column: int, test: Test, inputs: Inputs) -> bool:
        try:
            return not cell_matches(self.table, column, test, inputs)
        except DtengineError:  # a cell in another language: the interpreter says if it matters
            return False


def _as_matched(row: Rule) -> Rule:
    """A row that is known to match, with only the cells that the interpreter must still see."""
    return replace(
        row, cells=tuple(c if isinstance(c.test, Unsupported) else DASH for c in row.cells)
    )
