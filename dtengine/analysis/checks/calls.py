"""Tables that a decision calls. Each is checked apart, but not on what this decision gives it."""

from collections.abc import Iterator

from dtengine.analysis import Finding
from dtengine.analysis.symbolic import real_input
from dtengine.errors import DecisionError, DtengineError, TableError
from dtengine.feel import Invoke, Literal, has_part, literal
from dtengine.i18n import _
from dtengine.model import Table, decide, decide_among, resolve_inputs, tracing
from dtengine.text import excerpt


def refused_arguments(table: Table) -> Iterator[Finding]:
    example = real_input(table, lambda run: run.failing_calls("domain")) if _calls(table) else None
    try:
        if example is not None:
            decide(table, example)
    except TableError:  # past a limit
        return
    except DecisionError as error:
        message = _(
            "a table that this decision calls fails on this input: {reason}", reason=error.message
        )
        advice = _("widen the values that the table takes, or narrow those that it is given")
        yield Finding(
            "failing-feeder", "error", message, table.position, example=example, help=advice
        )


def unmatched_nulls(table: Table) -> Iterator[Finding]:
    example = real_input(table, lambda run: run.failing_calls("gap")) if _calls(table) else None
    if example is None:
        return
    try:
        inputs = resolve_inputs(table, example)
        with tracing() as steps:
            decide_among(table, table.rows, inputs)
    except DtengineError:
        return
    for called, given, answer in steps:
        has_fallback = called.otherwise or called.hit.returns_many
        is_gap = answer and not answer.rules and not has_fallback
        if is_gap and any(value is None for value in given.values()):
            message = _(
                "this decision calls `{table}` with {values}, and no rule decides that",
                table=excerpt(called.name),
                values=", ".join(f"{name} = {excerpt(literal(x))}" for name, x in given.items()),
            )
            advice = _("add a rule for the fed value, or mend the decision that gives it")
            yield Finding("gap", "error", message, table.position, example=example, help=advice)
            return


def _calls(table: Table) -> bool:
    return any(type(x) is not Literal and has_part(x, Invoke) for x in table.action_exprs())
