"""Which mutants some assertions catch. An assertion is an input whose result a test checks."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from dtengine.analysis import Verdict, below, members, once_and_twice, verdict_of
from dtengine.analysis.testgen.mutants import Mutant, RowMutant
from dtengine.errors import DtengineError
from dtengine.feel import Inputs, Test, Unsupported, Value
from dtengine.model import DASH, Rule, Table, cell_matches


class Assertion(NamedTuple):
    inputs: Mapping[str, Value]
    outputs: frozenset[str]  # those that the test looks at


@dataclass(eq=False)
class CheckedInput:
    """An assertion, with the rows that it matches and what they decide."""

    assertion: Assertion
    matching: int
    verdict: Verdict


class MutationCoverage:
    """A mutated row matters only for inputs that the row matches, or misses by the mutated cell."""

    def __init__(self, table: Table, assertions: Iterable[Assertion] = ()) -> None:
        self.table = table
        self.runs: list[CheckedInput] = []
        self._near: dict[tuple[int, int | None], list[CheckedInput]] = defaultdict(list)
        self._matched = [*map(_as_matched, table.rows)]
        self._rows_by_test: list[dict[Test, int]] = [defaultdict(int) for _c in table.conditions]
        for at, row in enumerate(table.rows):
            for rows, cell in zip(self._rows_by_test, row.cells, strict=True):
                rows[cell.test] |= 1 << at
        for assertion in assertions:
            self.add(assertion)

    def add(self, assertion: Assertion) -> CheckedInput:
        misses = [
            self._missing(column, assertion.inputs) for column in range(len(self._rows_by_test))
        ]
        once, twice = once_and_twice(misses)
        run = self._run(assertion, below(len(self.table.rows)) & ~once)
        self.runs.append(run)
        for column, rows in [(None, run.matching), *enumerate(m & ~twice for m in misses)]:
            for at in members(rows):
                self._near[at, column].append(run)
        return run

    def catching(
        self, mutant: Mutant, without: Container[CheckedInput] = ()
    ) -> CheckedInput | None:
        near = self.runs
        if isinstance(mutant, RowMutant):
            columns = dict.fromkeys((None, mutant.column))
            near = [run for column in columns for run in self._near[mutant.at, column]]
        return next((p for p in near if p not in without and self._catches(p, mutant)), None)

    def _catches(self, run: CheckedInput, mutant: Mutant) -> bool:
        inputs, outputs = run.assertion
        if not isinstance(mutant, RowMutant):
            return not run.verdict.agrees_with(verdict_of(mutant, mutant.rows, inputs), outputs)
        if mutant.row and mutant.column is not None:
            fails = self._fails(mutant.column, mutant.row.cells[mutant.column].test, inputs)
            if fails != run.matching >> mutant.at & 1:
                return False  # it matches as before, or misses as before
        places = members(run.matching | 1 << mutant.at)
        rows = [mutant.row if at == mutant.at else self._matched[at] for at in places]
        return not run.verdict.agrees_with(
            verdict_of(self.table, [*filter(None, rows)], inputs), outputs
        )

    def _run(self, assertion: Assertion, matching: int) -> CheckedInput:
        rows = [self._matched[at] for at in members(matching)]
        return CheckedInput(assertion, matching, verdict_of(self.table, rows, assertion.inputs))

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
