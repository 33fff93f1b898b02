"""The lines under a failure that say why the table decided as it did."""

from collections.abc import Sequence

from dtengine.analysis import Finding
from dtengine.i18n import _, ngettext
from dtengine.model import Table
from dtengine.report import draw, finding_text, rule_line

MOST_SHOWN = 3


def rule_lines(table: Table, rules: Sequence[int]) -> list[str]:
    if not rules and table.otherwise:
        return [
            _(
                "no row of {table} matches, so `otherwise` decides: {action}",
                table=table.name,
                action=table.otherwise.text,
            )
        ]
    if not rules:
        return [_("no row of {table} matches", table=table.name)]
    rows = [table.rows[number - 1] for number in rules[:MOST_SHOWN]]
    title = ngettext(
        "the rule, at {position}:",
        "the rules, from {position}:",
        len(rules),
        position=rows[0].position,
    )
    return [title, *indented(draw(table, [*map(rule_line, rows)]))]


def findings_lines(table: Table, findings: Sequence[Finding]) -> list[str]:
    lines = [line for f in findings[:1] for line in finding_text(table, f).split("\n")]
    if findings[1:]:
        lines.append(_("... and {n} more, which `dtengine check` shows", n=len(findings) - 1))
    return lines


def indented(lines: Sequence[str]) -> list[str]:
    return [f"  {line}".rstrip() for line in lines]
