"""What a stage can ask of a table. Each goal gives the next problem, or None once it is met."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from dtengine.analysis.checks import check
from dtengine.analysis.diff import diff
from dtengine.analysis.rewrite import complete, size, with_rows
from dtengine.dojo.attempt import Attempt
from dtengine.dojo.packs import Stage
from dtengine.dojo.problem import Problem
from dtengine.dojo.symptoms import (
    drawn_case,
    drawn_rows,
    first_error,
    impossible_answer,
    wrong_case,
)
from dtengine.feel import hash_key, yes_or_no
from dtengine.i18n import _, ngettext
from dtengine.judge.trials import Case
from dtengine.model import Rule, Section, Table, decide, validate_inputs
from dtengine.report import Line, draw, values_text


def questions(attempt: Attempt, _stage: Stage) -> Problem | None:
    """The questions tell apart all the cases that need different actions."""
    if all(map(attempt.is_right, attempt.cases)):
        return None
    alike: dict[object, list[Case]] = {}
    for case in attempt.cases:
        alike.setdefault(hash_key([*attempt.answers(case.inputs)]), []).append(case)
    for cases in alike.values():
        if not any(all(attempt.fits(attempt.action(c), case) for case in cases) for c in cases):
            other = next(case for case in cases if not attempt.fits(attempt.action(cases[0]), case))
            shown = (
                *drawn_case(attempt.table, cases[0].inputs),
                "",
                *drawn_case(attempt.table, other.inputs),
            )
            message = _("these two end differently, but no question tells them apart")
            return Problem(message, attempt.table.position, shown)
    return None


def rules(attempt: Attempt, _stage: Stage) -> Problem | None:
    """What the reference's `rules` decide is decided alike. Other sections may still be wrong."""
    table, stated = attempt.table, len(attempt.reference.rules)
    for case in attempt.cases:
        decision = attempt.decision(case, table.rules)
        if decision and decision.rules and not attempt.is_right(case, table.rules):
            return wrong_case(attempt, case)
    if problem := first_error(attempt, "conflict", "overlap", "bad-outcome", within=Section.RULES):
        return problem
    acting = [row for row in table.rows if row.action]
    due = (c for c in attempt.cases if c.decision.rules and c.decision.rules[0] <= stated)
    return next(
        (wrong_case(attempt, case) for case in due if not attempt.is_right(case, acting)), None
    )


def whiteboard(attempt: Attempt, _stage: Stage) -> Problem | None:
    """No two rules conflict, even for a reader who takes the questions to be independent."""
    table = _only(attempt.table, Section.RULES, Section.IMPOSSIBLE)
    conflict = next((f for f in check(table, literal=True).findings if f.code == "conflict"), None)
    if conflict is None:
        return None
    covering = [row for row in _unlisted(table) if _covers(row, conflict.row or ())]
    cells = [cell.text for cell in covering[0].cells] if covering else conflict.row or ()
    a, b = conflict.rules
    return first_error(attempt, "not-impossible") or Problem(
        _("on a whiteboard, rows {a} and {b} can match together, and disagree", a=a, b=b),
        conflict.position,
        drawn_rows(table, conflict.rules),
        impossible_answer(table, cells),
    )


def impossible(attempt: Attempt, _stage: Stage) -> Problem | None:
    """The impossible rows are true, and list all the answers that cannot go together."""
    table = _only(attempt.table, Section.IMPOSSIBLE)
    if problem := first_error(attempt, "not-impossible"):
        return problem
    if not (unlisted := _unlisted(table)):
        return None
    message = ngettext(
        "some answers cannot go together, and are not listed yet: {n} more row will do",
        "some answers cannot go together, and are not listed yet: {n} more rows will do",
        len(unlisted),
    )
    staircase = tuple(draw(table, [Line("", ["?"] * len(table.conditions))]))
    return Problem(
        message,
        table.position,
        staircase,
        impossible_answer(table, (c.text for c in unlisted[0].cells)),
    )


def equal(attempt: Attempt, _stage: Stage) -> Problem | None:
    """The table has no error, and is proved to decide every input as the reference does."""
    table, reference = attempt.table, attempt.reference
    if problem := first_error(attempt, "not-impossible", "conflict", "overlap", "bad-outcome"):
        return problem
    if case := next((case for case in attempt.cases if not attempt.is_right(case)), None):
        return wrong_case(attempt, case)
    comparison = diff(reference, table)
    for example, ours, theirs in comparison.differences:
        if "domain" in (ours.fault, theirs.fault):
            message = _(
                "the inputs are not declared as they were at the start; see {example}",
                example=values_text(table, example),
            )
            return Problem(message, table.position)
        return wrong_case(
            attempt, Case(validate_inputs(reference, example), decide(reference, example))
        )
    if not comparison.equal:
        message = _("the table could not be proved right; try plainer expressions")
        return Problem(message, table.position, is_undecided=True)
    return first_error(attempt, "gap", "undecided")


def small(attempt: Attempt, stage: Stage) -> Problem | None:
    """Few enough rows have an action."""
    rows, _cells = size(attempt.table)
    if rows <= stage.most_rows:
        return None
    message = _(
        "the table is right, with {n} rules; bring it down to {most}", n=rows, most=stage.most_rows
    )
    return Problem(message, attempt.table.position)


TABLE_GOALS: dict[str, Callable[[Attempt, Stage], Problem | None]] = {
    goal.__name__: goal for goal in (questions, rules, whiteboard, impossible, equal, small)
}


def _only(table: Table, *sections: Section) -> Table:
    return replace(
        with_rows(table, (r for r in table.rows if r.section in sections)), otherwise=None
    )


def _unlisted(table: Table) -> list[Rule]:
    listed = {row.cells for row in table.impossible}
    return [row for row in complete(table).table.impossible if row.cells not in listed]


def _covers(row: Rule, cells: Iterable[str]) -> bool:
    pairs = zip(row.cells, cells, strict=True)
    return all(own.text == "-" or yes_or_no(own.text) is yes_or_no(other) for own, other in pairs)
