"""A table as the page draws it: headings, and sections of rows."""

from collections.abc import Mapping, Sequence

from dtengine import limits
from dtengine.analysis import Finding
from dtengine.editing import OTHERWISE, outcome_texts
from dtengine.i18n import N_, _
from dtengine.model import Action, Rule, Section, Table

_TITLES = {Section.IMPOSSIBLE: N_("Impossible"), Section.MISSING: N_("Missing")}
_NO_ACTION = {Section.IMPOSSIBLE: "?!", Section.MISSING: "?"}


def table_view(table: Table, findings: Sequence[Finding] = (), impossible: bool = True) -> object:
    """Each gap is drawn as a row too."""
    limits.WORKBENCH_CELLS.enforce(len(table.rows) * len(table.conditions), table.position)
    tones = {number: f.severity for f in reversed(findings) for number in _marked_rows(f)}
    sections = {
        _(_TITLES[section]) if section in _TITLES else "": [
            _rule(table, rule, tones) for rule in table.section(section)
        ]
        for section in Section
        if impossible or section is not Section.IMPOSSIBLE
    }
    if table.otherwise:
        dashes = ["-"] * len(table.conditions)
        sections[_("Otherwise")] = [_row(table, dashes, table.otherwise, number=OTHERWISE)]
    gaps = [f.row for f in findings if f.code == "gap" and f.row and not f.rules]
    sections[_("No rule decides these")] = [
        _row(table, cells, "?", tone="error", isGap=True) for cells in gaps
    ]
    return {
        "headings": [condition.heading for condition in table.conditions],
        "output": ", ".join(table.outputs),
        "hit": _("hit: {policy}", policy=table.hit),
        "outputs": [*table.outputs] or [""],
        "sections": [{"title": title, "rows": rows} for title, rows in sections.items() if rows],
    }


def _marked_rows(finding: Finding) -> tuple[int, ...]:
    """An error is about all of its rows. A warning is about the first only."""
    return finding.rules if finding.severity == "error" else finding.rules[:1]


def _rule(table: Table, rule: Rule, tones: Mapping[int, str]) -> dict[str, object]:
    return _row(
        table,
        [cell.text for cell in rule.cells],
        rule.action or _NO_ACTION[rule.section],
        number=rule.number,
        section=rule.section,
        line=rule.position.line,
        note=rule.note,
        tone=tones.get(rule.number, ""),
    )


def _row(
    table: Table, cells: Sequence[str], action: Action | str, **more: object
) -> dict[str, object]:
    """In place of an action, a row may have a mark, such as `?`."""
    if isinstance(action, str):
        outcomes = [action] * max(1, len(table.outputs))
    else:
        texts = outcome_texts(action)
        outcomes, action = [texts.get(name, "") for name in table.outputs], _action(table, action)
    return {"cells": cells, "action": action, "outcomes": outcomes, "tone": "", **more}


def _action(table: Table, action: Action) -> str:
    """Leaves out the name of a single output, because the heading shows it."""
    name, equals, value = action.text.partition("=")
    return value.strip() if equals and [name.strip()] == [*table.outputs] else action.text
