"""Why each row of a table did or did not match one input."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from dtengine.errors import DecisionError, DtengineError
from dtengine.feel import Expr, Inputs, Name, Value, to_python, unparse
from dtengine.i18n import _
from dtengine.model import (
    Rule,
    Section,
    Step,
    Table,
    column_value,
    decide_among,
    failing_column,
    resolve_inputs,
    tracing,
)
from dtengine.report.examples import value_text, values_text
from dtengine.text import excerpt

MOST_CALLS = 10  # of one table, which a loop may call many times


class RowMatch(NamedTuple):
    """One row, tried on one input."""

    row: Rule
    column: int | None = None  # whose cell stopped it
    value: Value = None  # of that column
    error: str = ""  # why it could not be tried


def explain(table: Table, given: Mapping[str, object]) -> tuple[list[Step], list[RowMatch]]:
    """The other tables in the order in which they ran, and then the table's own rows."""
    inputs = None
    with tracing() as steps, suppress(DtengineError):  # inputs that are refused reach no row
        inputs = resolve_inputs(table, given)
        decide_among(table, table.rows, inputs)
    runs: Counter[Table] = Counter()
    shown = []
    for step in steps:
        runs[step.table] += 1
        if runs[step.table] <= MOST_CALLS and not _only_renames(step.table):
            shown.append(step)
    return shown, [] if inputs is None else [*row_matches(table, inputs)]


def _only_renames(table: Table) -> bool:
    return not table.conditions and [type(part) for part in table.parts()] == [Name]


def step_data(step: Step) -> dict[str, Value]:
    table, inputs, answer = step
    data = {"name": table.name, "inputs": inputs, **(answer._asdict() if answer else {})}
    rows = [match_data(table, tried) for tried in row_matches(table, inputs)]
    return {**to_python(data), "explanation": rows}


def step_lines(step: Step) -> Iterator[str]:
    """A decision that is one expression takes one line."""
    table, inputs, answer = step
    outputs = excerpt(values_text(table, answer.outputs), 200) if answer else table.name
    if not table.conditions and len(parts := [*table.parts()]) == 1 and isinstance(parts[0], Expr):
        yield _("{outputs}, from `{text}`", outputs=outputs, text=_one_line(unparse(parts[0])))
        return
    given = ", ".join(_one_line(values_text(table, {name: inputs[name]})) for name in table.inputs)
    yield _("{name}, with {inputs}:", name=table.name, inputs=given)
    for tried in row_matches(table, inputs):
        yield f"  {match_text(table, tried, answer.rules if answer else ())}"
    if answer:
        yield f"  {outputs}"


def row_matches(table: Table, inputs: Inputs) -> Iterator[RowMatch]:
    for row in table.rows:
        try:
            column = failing_column(table, row, inputs)
            yield RowMatch(
                row, column, None if column is None else column_value(table, column, inputs)
            )
        except DecisionError as error:
            yield RowMatch(row, error=error.message)


def match_data(table: Table, tried: RowMatch) -> dict[str, Value]:
    row, column, value, error = tried
    data = {"rule": row.number, "line": row.position.line, "matches": column is None}
    if error:
        return {**data, "matches": None, "error": error}
    if column is None:
        return data
    heading = table.conditions[column].heading
    return {**data, "column": heading, "cell": row.cells[column].text, "value": value}


def match_text(table: Table, tried: RowMatch, deciding: tuple[int, ...]) -> str:
    row, column, value, error = tried
    if error:
        return _("row {n}: cannot be tried: {cause}", n=row.number, cause=error)
    if column is not None:
        return _(
            "row {n}: stopped by `{cell}`, since `{column}` is {value}",
            n=row.number,
            cell=_one_line(row.cells[column].text),
            column=_one_line(table.conditions[column].heading),
            value=_one_line(value_text(table, table.column_names[column], value)),
        )
    if row.section is Section.IMPOSSIBLE:
        return _("row {n}: matches, and says that this is impossible", n=row.number)
    action = _one_line(row.action.text) if row.action else "?"
    if row.number in deciding:
        return _("row {n}: matches, and decides: {action}", n=row.number, action=action)
    return _("row {n}: matches, but does not decide: {action}", n=row.number, action=action)


def _one_line(text: str) -> str:
    return excerpt(" ".join(text.split()))
