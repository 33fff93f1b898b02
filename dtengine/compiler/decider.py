"""A table as a function. An index narrows the rows, and the interpreter concludes."""

from collections.abc import Callable, Mapping

from dtengine.analysis.axes import SCALARS, is_mask
from dtengine.analysis.boxes import below, members
from dtengine.compiler.lookup import Lookup
from dtengine.expr.tree import ANYTHING, Foreign
from dtengine.expr.values import Value, exported
from dtengine.model import interpreter
from dtengine.model.domain import Domain
from dtengine.model.inputs import admit
from dtengine.model.interpreter import Decision
from dtengine.model.table import Table


class Decider:
    def __init__(self, table: Table) -> None:
        self.table = table
        self.lookups: dict[int, Lookup] = {}
        for column, condition in enumerate(table.conditions):
            if condition.kind in SCALARS and not isinstance(condition.expr, Foreign):
                cells = [row.cells[column] for row in table.rows]
                # A cell such as `> limit` lets its row through, for the interpreter to try.
                fixed = {text: is_mask(test, condition.kind) for text, test in dict(cells).items()}
                tests = [test if fixed[text] else ANYTHING for text, test in cells]
                self.lookups[column] = Lookup(Domain(condition.kind, nullable=True), tests)

    def decide(self, given: Mapping[str, object]) -> Decision:
        table, inputs = self.table, admit(self.table, given)
        rows = below(len(table.rows))
        for column, lookup in self.lookups.items():
            rows &= lookup.rows(interpreter.column_value(table, column, inputs))
        outputs, rules = interpreter.decide_among(
            table, [table.rows[at] for at in members(rows)], inputs
        )
        return Decision(exported(outputs), rules)


def compile(table: Table) -> Callable[[Mapping[str, object]], dict[str, Value]]:
    """A function from inputs to outputs. It raises DecisionError on an input that meets a fault."""
    decider = Decider(table)
    return lambda inputs: decider.decide(inputs).outputs
