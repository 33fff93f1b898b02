"""`failing-feeder`: a decision that feeds this one fails, or a table that it calls does."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from dtengine.analysis import Finding
from dtengine.analysis.checks.common import failure_before
from dtengine.analysis.space import Regions
from dtengine.analysis.symbolic import ModelSpace, SymbolicTable, real_input
from dtengine.errors import DecisionError
from dtengine.feel import Invoke, Literal, walk
from dtengine.i18n import _
from dtengine.model import Table, decide
from dtengine.text import excerpt


def find(regions: Regions, table: Table, checked: Collection[Table]) -> Iterator[Finding]:
    """A feeder that is `checked` has findings of its own."""
    yield from _refused_arguments(table)
    space = regions.space
    for feeder, fails in [*space.execution.failures()] if isinstance(space, ModelSpace) else ():
        if feeder not in checked and (found := failure_before(regions, fails, "failing-feeder")):
            message = _(
                "`{table}`, which feeds this decision, fails on this input: {reason}",
                table=excerpt(feeder.name),
                reason=found.message,
            )
            advice = _("mend that decision, at {position}", position=feeder.position)
            yield replace(found, message=message, help=advice)


def _refused_arguments(table: Table) -> Iterator[Finding]:
    """A table that is called is checked apart, but only for the values that it takes."""
    outcomes = (expr for action in table.actions() for expr in action.assignments.values())
    calls = any(
        isinstance(x, Invoke) for expr in outcomes if type(expr) is not Literal for x in walk(expr)
    )
    if calls and (example := real_input(table, SymbolicTable.failing_calls)) is not None:
        try:
            decide(table, example)
        except DecisionError as error:
            message = _(
                "a table that this decision calls fails on this input: {reason}",
                reason=error.message,
            )
            advice = _("widen the values that the table takes, or narrow those that it is given")
            yield Finding(
                "failing-feeder", "error", message, table.position, example=example, help=advice
            )
