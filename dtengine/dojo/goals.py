"""What a stage can ask of a table. Each goal gives the next problem, or None once it is met."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from dtengine.analysis.check import check
from dtengine.analysis.complete import complete
from dtengine.analysis.diff import diff
from dtengine.analysis.editing import size, with_rows
from dtengine.dojo.attempt import Attempt
from dtengine.dojo.packs import Stage
from dtengine.dojo.problem import Problem
from dtengine.expr.values import identity, yes_or_no
from dtengine.i18n import _, ngettext
from dtengine.judge.on_inputs import Case
from dtengine.judge.solution import Values
from dtengine.model.inputs import admit
from dtengine.model.interpreter import decide
from dtengine.model.table import Rule, Section, Table
from dtengine.report.examples import example_text, picture, values_text
from dtengine.report.rows import Line, beside, draw, rule_line


def questions(attempt: Attempt, _stage: Stage) -> Problem | None:
    """The questions tell apart all the cases that need different actions."""
    if all(map(attempt.is_right, attempt.cases)):
        return None
    alike: dict[object, list[Case]] = {}
    for case in attempt.cases:
        alike.setdefault(identity([*attempt.answers(case.inputs)]), []).append(case)
    for cases in alike.values():
        if not any(all(attempt.fits(attempt.action(c), case) for case in cases) for c in cases):
            other = next(case for case in cases if not attempt.fits(attempt.action(cases[0]), case))
            shown = (
                *_example(attempt.table, cases[0].inputs),
                "",
                *_example(attempt.table, other.inputs),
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
            return _wrong(attempt, case)
    if problem := _error(attempt, "conflict", "overlap", "bad-outcome", within=Section.RULES):
        return problem
    acting = [row for row in table.rows if row.action]
    due = (c for c in attempt.cases if c.decision.rules and c.decision.rules[0] <= stated)
    return next((_wrong(attempt, case) for case in due if not attempt.is_right(case, acting)), None)


def whiteboard(attempt: Attempt, _stage: Stage) -> Problem | None:
    """No two rules conflict, even for a reader who takes the questions to be independent."""
    table = _only(attempt.table, Section.RULES, Section.IMPOSSIBLE)
    conflict = next((f for f in check(table, literal=True).findings if f.code == "conflict"), None)
    if conflict is None:
        return None
    covering = [row for row in _unlisted(table) if _covers(row, conflict.row or ())]
    cells = [cell.text for cell in covering[0].cells] if covering else conflict.row or ()
    a, b = conflict.rules
    return _error(attempt, "not-impossible") or Problem(
        _("on a whiteboard, rows {a} and {b} can match together, and disagree", a=a, b=b),
        conflict.position,
        _rows(table, conflict.rules),
        _impossible_row(table, cells),
    )


def impossible(attempt: Attempt, _stage: Stage) -> Problem | None:
    """The impossible rows are true, and list all the answers that cannot go together."""
    table = _only(attempt.table, Section.IMPOSSIBLE)
    if problem := _error(attempt, "not-impossible"):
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
        _impossible_row(table, (c.text for c in unlisted[0].cells)),
    )


def equal(attempt: Attempt, _stage: Stage) -> Problem | None:
    """The table has no error, and is proved to decide every input as the reference does."""
    table, reference = attempt.table, attempt.reference
    if problem := _error(attempt, "not-impossible", "conflict", "overlap", "bad-outcome"):
        return problem
    if case := next((case for case in attempt.cases if not attempt.is_right(case)), None):
        return _wrong(attempt, case)
    comparison = diff(reference, table)
    for example, ours, theirs in comparison.differences:
        if "domain" in (ours.fault, theirs.fault):
            message = _(
                "the inputs are not declared as they were at the start; see {example}",
                example=values_text(table, example),
            )
            return Problem(message, table.position)
        return _wrong(attempt, Case(admit(reference, example), decide(reference, example)))
    if not comparison.equal:
        message = _("the table could not be proved right; try plainer expressions")
        return Problem(message, table.position, is_undecided=True)
    return _error(attempt, "gap", "undecided")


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


def _wrong(attempt: Attempt, case: Case) -> Problem:
    table = attempt.table
    decision = attempt.decision(case, [row for row in table.rows if row.action])
    shown, answer = _example(table, case.inputs), tuple(attempt.row_for(case))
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


def _error(attempt: Attempt, *codes: str, within: Section | None = None) -> Problem | None:
    table = attempt.table
    others = {row.number for row in table.rows if within and row.section is not within}
    finding = next(
        (f for f in attempt.errors if f.code in codes and others.isdisjoint(f.rules)), None
    )
    if finding is None:
        return None
    details = [
        *_rows(table, finding.rules),
        *(_example(table, finding.example) if finding.example else ()),
    ]
    answer = (finding.help,) if finding.help else ()
    return Problem(
        finding.message, finding.position, tuple(details), answer, finding.code == "undecided"
    )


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


def _impossible_row(table: Table, cells: Iterable[str]) -> tuple[str, ...]:
    return _("Add this to the impossible rules:"), *draw(table, [Line("", [*cells])])


def _rows(table: Table, numbers: Iterable[int]) -> tuple[str, ...]:
    lines = [rule_line(row) for row in table.rows if row.number in numbers]
    return tuple(draw(table, lines)) if lines else ()


def _example(table: Table, inputs: Values) -> tuple[str, ...]:
    if not table.world:
        return (example_text(table, inputs),)
    return tuple(beside(picture(table.world, inputs), ["", example_text(table, inputs)]))
