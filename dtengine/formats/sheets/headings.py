"""What a heading says: `age`, `age: 0..120`, `Member?`, `Adult?  age >= 18` or `age >= 18`."""

from typing import NamedTuple

from dtengine.errors import TableError, located
from dtengine.feel import Name, Scope, name_text, names, read_expression
from dtengine.formats.common import RawColumn, masked, questions
from dtengine.formats.sheets.layout import SheetColumn
from dtengine.formats.sheets.preamble import cut_at_colon


class Heading(NamedTuple):
    name: str  # of its input; none if the column is an expression
    domain: str
    column: RawColumn


def read_heading(field: SheetColumn) -> Heading:
    with located(field.position):
        text, domain = cut_at_colon(field.heading)
        if "?" in masked(text):
            column = questions.read_column(text, field.position)
            name = "" if column.expression else questions.input_name(column.question)
            if not name:  # a colon may be part of the expression
                column, domain = questions.read_column(field.heading, field.position), ""
            return Heading(name, domain, column)
    name = without_backticks(text)
    return Heading(name, domain, RawColumn("", name_text(name), field.position))


def as_expression(heading: Heading, field: SheetColumn, scope: Scope) -> Heading:
    """A heading is an expression if it computes from known inputs. `Weight (kg)` is a name."""
    if heading.domain or heading.column.question:
        return heading
    try:
        expr = read_expression(field.heading, scope)
    except TableError:
        return heading
    if isinstance(expr, Name) or not names(expr):
        return heading
    return Heading("", "", RawColumn("", field.heading, field.position))


def without_backticks(name: str) -> str:
    return name[1:-1] if name.count("`") == 2 and name[0] == name[-1] == "`" else name
