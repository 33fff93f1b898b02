"""A table as a function that an expression can call."""

from collections.abc import Sequence
from dataclasses import field

from dtengine.feel import Function, Literal, Value
from dtengine.model.interpreter import decide_and_trace, resolve_inputs
from dtengine.model.requirements import whole_value
from dtengine.model.table import Table, with_feeders
from dtengine.records import record


def as_function(table: Table, parameters: Sequence[str]) -> Literal:
    """Each argument is given to the table under its parameter's name."""
    call = TableCall(table, tuple(parameters), [*map(_meaning, with_feeders(table))])
    return Literal(Function(table.name, call.parameters, call))


def _meaning(table: Table) -> object:
    """All that affects the table's answers, in a form that can be compared."""
    columns = [condition.expr for condition in table.conditions]
    rows = [(row.section, row.cells, row.action) for row in table.rows]
    feeders = {name: (each.source.name, each.path) for name, each in table.requires.items()}
    settings = table.name, table.hit, table.dialect, table.value_kind, table.otherwise
    return settings, table.inputs, table.outputs, columns, rows, feeders


@record
class TableCall:
    table: Table = field(compare=False)
    parameters: tuple[str, ...]
    meaning: object = field(hash=False)  # so that `diff` knows the same table in another file

    def __call__(self, arguments: Sequence[Value]) -> Value:
        inputs = resolve_inputs(self.table, dict(zip(self.parameters, arguments, strict=True)))
        return whole_value(self.table, decide_and_trace(self.table, inputs).outputs)
