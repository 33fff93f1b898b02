"""What is wrong with a room's table, shown so that the room can find the cure."""

from collections.abc import Iterable

from dtengine.dojo.attempt import Attempt
from dtengine.dojo.problem import Problem
from dtengine.i18n import _
from dtengine.judge import Values
from dtengine.judge.trials import Case
from dtengine.model import Section, Table
from dtengine.report import Line, beside, draw, example_text, picture, rule_line


def wrong_case(attempt: Attempt, case: Case) -> Problem:
    """A case that the room's table leaves open, or decides wrongly."""
    table = attempt.table
    decision = attempt.decision(case, [row for row in table.rows if row.action])
    shown, answer = drawn_case(table, case.inputs), tuple(attempt.row_for(case))
    if decision is None:
        return Problem(_("no rule decides this case yet"), table.position, shown, answer)
    if not decision.rules:
        where = table.otherwise.position if table.otherwise else table.position
        return Problem(
            _("no rule matches this case, and the default is wrong for it"), where, shown, answer
        )
    row = table.rows[decision.rules[0] - 1]
    message = _("row {n} decides this case, but not as the statement does", n=row.number)
    label, cells, tail = rule_line(row)
    return Problem(
        message, row.position, (f"{label}  {' '.join(cells)} {tail}", "", *shown), answer
    )


def first_error(attempt: Attempt, *codes: str, within: Section | None = None) -> Problem | None:
    """The first that `check` finds with one of these codes, and perhaps within one section."""
    table = attempt.table
    others = {row.number for row in table.rows if within and row.section is not within}
    finding = next(
        (f for f in attempt.errors if f.code in codes and others.isdisjoint(f.rules)), None
    )
    if finding is None:
        return None
    details = [
        *drawn_rows(table, finding.rules),
        *(drawn_case(table, finding.example) if finding.example else ()),
    ]
    answer = (finding.help,) if finding.help else ()
    return Problem(
        finding.message, finding.position, tuple(details), answer, finding.code == "undecided"
    )


def impossible_answer(table: Table, cells: Iterable[str]) -> tuple[str, ...]:
    return _("Add this to the impossible rules:"), *draw(table, [Line("", [*cells])])


def drawn_rows(table: Table, numbers: Iterable[int]) -> tuple[str, ...]:
    lines = [rule_line(row) for row in table.rows if row.number in numbers]
    return tuple(draw(table, lines)) if lines else ()


def drawn_case(table: Table, inputs: Values) -> tuple[str, ...]:
    if not table.grid:
        return (example_text(table, inputs),)
    return tuple(beside(picture(table.grid, inputs), ["", example_text(table, inputs)]))
