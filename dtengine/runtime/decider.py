"""A table as a function. An index narrows the rows, and the interpreter decides among the rest."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache

from dtengine.analysis import below, members
from dtengine.feel import ANYTHING, Inputs, to_python
from dtengine.model import (
    DASH,
    Answer,
    Domain,
    Rule,
    Table,
    accepted_inputs,
    decide_among,
    validate_inputs,
    with_fed_inputs,
)
from dtengine.runtime.column_index import ColumnIndex, fixed_tests
from dtengine.runtime.generated import compile_expression


class Decider:
    """A set of rows is an integer, with one bit for each row."""

    def __init__(self, table: Table) -> None:
        self.table, self.accepted_inputs = table, accepted_inputs(table)
        self.fixed = [fixed_tests(table, column) for column in range(len(table.conditions))]
        self._columns = [
            (
                name,
                compile_expression(condition.expr),
                ColumnIndex(Domain(condition.kind, nullable=True), tests),
            )
            for name, condition, tests in zip(
                table.column_names, table.conditions, self.fixed, strict=True
            )
            if any(test is not ANYTHING for test in tests)
        ]
        self._remaining = cache(self._without_fixed_cells)
        self._all_rows = below(len(table.rows))
        self._feeder = cache(Decider)

    def __reduce__(self) -> tuple[type, tuple[Table]]:
        return Decider, (self.table,)

    def decide(self, given: Mapping[str, object]) -> Answer:
        outputs, rules = self.decide_exactly(given)
        return Answer(to_python(outputs), rules)

    def decide_exactly(self, given: Mapping[str, object]) -> Answer:
        fed = with_fed_inputs(self.table, given, lambda t, inputs: self._feeder(t).run(inputs))
        return self.run(validate_inputs(self.table, fed, self.accepted_inputs))

    def run(self, inputs: Inputs) -> Answer:
        """For inputs that have been validated."""
        return self.decide_among_rows(self.candidates(inputs), inputs)

    def candidates(self, inputs: Inputs) -> int:
        """The rows that no fixed cell rules out."""
        rows = self._all_rows
        for name, value_of, index in self._columns:
            rows &= index.rows(inputs[name] if name in inputs else value_of(inputs))
        return rows

    def decide_among_rows(self, rows: int, inputs: Inputs) -> Answer:
        return decide_among(self.table, [*map(self._remaining, members(rows))], inputs)

    def _without_fixed_cells(self, at: int) -> Rule:
        """The row, without the cells that the index has already tested."""
        row = self.table.rows[at]
        cells = zip(row.cells, self.fixed, strict=True)
        return replace(row, cells=tuple(DASH if c.test is fixed[at] else c for c, fixed in cells))
