"""Builds the `Problem` for a mistake in the group's table."""

from collections.abc import Iterable

from dtengine.dojo.problem import Problem
from dtengine.dojo.submission import Submission
from dtengine.i18n import _
from dtengine.judge import Values
from dtengine.judge.cases import Case
from dtengine.model import Section, Table
from dtengine.report import Line, beside, draw, example_text, picture, rule_line


def wrong_case(submission: Submission, case: Case) -> Problem:
    """The table does not decide the case, or decides it wrongly."""
    table = submission.table
    decision = submission.decision(case, submission.rows_with_actions)
    shown, answer = drawn_case(table, case.inputs), tuple(submission.row_for(case))
    if decision is None:
        return Problem(_("no rule decides this case yet"), table.position, shown, answer)
    if not decision.rules:
        where = table.otherwise.position if table.otherwise else table.position
        message = _("no rule matches this case, and the default is wrong for it")
        return Problem(message, where, shown, answer)
    row = table.rows[decision.rules[0] - 1]
    message = _("row {n} decides this case, but not as the statement does", n=row.number)
    label, cells, tail = rule_line(row)
    details = (f"{label}  {' '.join(cells)} {tail}", "", *shown)
    return Problem(message, row.position, details, answer)


def first_error(
    submission: Submission, *codes: str, within: Section | None = None
) -> Problem | None:
    """The first error with one of these codes. With `within`, only that section's rows count."""
    table = submission.table
    others = {row.number for row in table.rows if within and row.section is not within}
    for error in submission.errors:
        if error.code in codes and others.isdisjoint(error.rules):
            example = drawn_case(table, error.example) if error.example else ()
            details = drawn_rows(table, error.rules) + example
            answer, is_undecided = (error.help,) if error.help else (), error.code == "undecided"
            return Problem(error.message, error.position, details, answer, is_undecided)
    return None


def impossible_answer(table: Table, cells: Iterable[str]) -> tuple[str, ...]:
    return _("Add this to the impossible rules:"), *draw(table, [Line("", [*cells])])


def drawn_rows(table: Table, numbers: Iterable[int]) -> tuple[str, ...]:
    lines = [rule_line(row) for row in table.rows if row.number in numbers]
    return tuple(draw(table, lines)) if lines else ()


def drawn_case(table: Table, inputs: Values) -> tuple[str, ...]:
    if not table.grid:
        return (example_text(table, inputs),)
    return tuple(beside(picture(table.grid, inputs), ["", example_text(table, inputs)]))
