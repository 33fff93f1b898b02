"""The goals that a stage can set for a table. Each returns a problem, or None if it is met."""

from collections.abc import Callable
from dataclasses import replace

from dtengine.analysis.checks import check
from dtengine.analysis.diff import diff
from dtengine.analysis.rewrite import complete, size, with_rows
from dtengine.dojo.packs import Stage
from dtengine.dojo.problem import Problem
from dtengine.dojo.submission import Submission, reference_case
from dtengine.dojo.table_problems import (
    drawn_case,
    drawn_rows,
    first_error,
    impossible_answer,
    wrong_case,
)
from dtengine.feel import evaluate, hash_key, same, yes_or_no
from dtengine.formats.dojo.writer import staircase
from dtengine.i18n import N_, _, ngettext
from dtengine.judge.cases import Case
from dtengine.model import Action, Rule, Section, Table, matching
from dtengine.report import Line, draw, values_text

_RULE_ERRORS = ("conflict", "overlap", "bad-outcome")


def questions(submission: Submission, stage: Stage) -> Problem | None:
    """The questions tell apart all the cases that need different actions."""
    if all(map(submission.is_right, submission.cases)):
        return None
    alike: dict[object, list[Case]] = {}
    for case in submission.cases:
        alike.setdefault(hash_key([*submission.answers(case.inputs)]), []).append(case)
    for cases in alike.values():
        actions = [submission.expected_action(case) for case in cases]
        if not any(all(_gives(action, case) for case in cases) for action in actions):
            other = next(case for case in cases if not _gives(actions[0], case))
            first, second = (drawn_case(submission.table, c.inputs) for c in (cases[0], other))
            message = _("these two cases have different results, but no question tells them apart")
            steps = () if stage.text("answer") else tuple(staircase(submission.reference))
            return Problem(message, submission.table.position, (*first, "", *second), steps)
    return None


def rules(submission: Submission, _stage: Stage) -> Problem | None:
    """The table decides the cases of the reference's `rules` section as the reference does."""
    table, stated = submission.table, len(submission.reference.rules)
    for case in submission.cases:
        decision = submission.decision(case, table.rules)
        if decision and decision.rules and not submission.is_right(case, table.rules):
            return wrong_case(submission, case)
    if problem := first_error(submission, *_RULE_ERRORS, within=Section.RULES):
        return problem
    for case in submission.cases:
        is_stated = case.decision.rules and case.decision.rules[0] <= stated
        if is_stated and not submission.is_right(case, submission.rows_with_actions):
            return wrong_case(submission, case)
    return None


def whiteboard(submission: Submission, _stage: Stage) -> Problem | None:
    """No two rules conflict, even if the questions are read as independent."""
    table = _only(submission.table, Section.RULES, Section.IMPOSSIBLE)
    conflict = next((f for f in check(table, literal=True).findings if f.code == "conflict"), None)
    if conflict is None:
        return None
    # Suggest an impossible row that matches the conflict's answers, or else those answers.
    cells = conflict.row or ()
    answers = dict(zip(table.column_names, map(yes_or_no, cells), strict=False))
    inputs = dict.fromkeys(table.inputs) | answers
    if row := next(matching(table, _missing_impossible_rows(table), inputs), None):
        cells = tuple(cell.text for cell in row.cells)
    a, b = conflict.rules
    message = N_("by their 1s and 0s alone, rows {a} and {b} can match together, and disagree")
    return first_error(submission, "not-impossible") or Problem(
        _(message, a=a, b=b),
        conflict.position,
        drawn_rows(table, conflict.rules),
        impossible_answer(table, cells),
    )


def impossible(submission: Submission, _stage: Stage) -> Problem | None:
    """The impossible rows are true, and list all the answers that cannot go together."""
    table = _only(submission.table, Section.IMPOSSIBLE)
    if problem := first_error(submission, "not-impossible"):
        return problem
    if not (unlisted := _missing_impossible_rows(table)):
        return None
    message = ngettext(
        "some answers cannot go together, and are not listed yet: {n} more row will do",
        "some answers cannot go together, and are not listed yet: {n} more rows will do",
        len(unlisted),
    )
    questions = tuple(draw(table, [Line("", ["?"] * len(table.conditions))]))
    answer = impossible_answer(table, (cell.text for cell in unlisted[0].cells))
    return Problem(message, table.position, questions, answer)


def equal(submission: Submission, _stage: Stage) -> Problem | None:
    """The table has no error, and is proved to decide every input as the reference does."""
    table, reference = submission.table, submission.reference
    if problem := first_error(submission, "not-impossible", *_RULE_ERRORS):
        return problem
    if case := next((case for case in submission.cases if not submission.is_right(case)), None):
        return wrong_case(submission, case)
    comparison = diff(reference, table)
    for example, expected, actual, *_region in comparison.differences:
        if "domain" in (expected.fault, actual.fault):
            message = N_("the inputs are not declared as they were at the start; see {example}")
            return Problem(_(message, example=values_text(table, example)), table.position)
        if expected.fault:
            message = N_(
                "the statement says that this cannot happen; list it as impossible: {example}"
            )
            return Problem(_(message, example=values_text(table, example)), table.position)
        return wrong_case(submission, reference_case(reference, example))
    if not comparison.equal:
        message = _("the table could not be proved right; try plainer expressions")
        return Problem(message, table.position, is_undecided=True)
    return first_error(submission, "gap", "undecided")


def small(submission: Submission, stage: Stage) -> Problem | None:
    """Few enough rows have an action."""
    (rows, _cells), most = size(submission.table), stage.most_rows
    message = _("the table is right, with {n} rules; bring it down to {most}", n=rows, most=most)
    return Problem(message, submission.table.position) if rows > most else None


TABLE_GOALS: dict[str, Callable[[Submission, Stage], Problem | None]] = {
    goal.__name__: goal for goal in (questions, rules, whiteboard, impossible, equal, small)
}


def _only(table: Table, *sections: Section) -> Table:
    rows = [row for row in table.rows if row.section in sections]
    return replace(with_rows(table, rows), otherwise=None)


def _missing_impossible_rows(table: Table) -> list[Rule]:
    listed = {row.cells for row in table.impossible}
    return [row for row in complete(table).table.impossible if row.cells not in listed]


def _gives(action: Action | None, case: Case) -> bool:
    outputs = case.decision.outputs.items()
    return action is not None and all(
        same(evaluate(action.expr(name), case.inputs), value) for name, value in outputs
    )
