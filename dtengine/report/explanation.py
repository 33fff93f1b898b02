"""Why each row of a table did or did not match one input."""

from collections.abc import Iterator
from typing import NamedTuple

from dtengine.errors import DecisionError
from dtengine.feel import Inputs, Value
from dtengine.i18n import _
from dtengine.model import Rule, Section, Table, column_value, failing_column
from dtengine.report.examples import value_text
from dtengine.text import excerpt


class RowMatch(NamedTuple):
    """One row, tried on one input."""

    row: Rule
    column: int | None = None  # whose cell stopped it
    value: Value = None  # of that column
    error: str = ""  # why it could not be tried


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
