"""The two ways in which a step fails, and lines that explain a failure."""

from collections.abc import Sequence

from dtengine.analysis import Finding
from dtengine.errors import DtengineError
from dtengine.i18n import N_, _, ngettext
from dtengine.model import Table
from dtengine.report import draw, finding_text, rule_line

NO_INPUT = N_("the table has no input `{name}`")
NO_OUTPUT = N_("the table has no output `{name}`")
_RULES_SHOWN = 3


class StepFailure(DtengineError):
    """What a step says is not true. `details` are lines to show under the message."""

    def __init__(self, message: str, *details: str) -> None:
        first, *rest = message.split("\n")
        super().__init__(first)
        self.details = (*rest, *details)


class NotUnderstood(DtengineError):
    """The step matches a phrase, but makes no sense that way. The message may be empty."""


def rule_lines(table: Table, rules: Sequence[int]) -> list[str]:
    if not rules and table.otherwise:
        message = _(
            "no row of {table} matches, so `otherwise` decides: {action}",
            table=table.name,
            action=table.otherwise.text,
        )
        return [message]
    if not rules:
        return [_("no row of {table} matches", table=table.name)]
    rows = [table.rows[number - 1] for number in rules[:_RULES_SHOWN]]
    at = rows[0].position
    title = ngettext(
        "the rule, at {position}:", "the rules, from {position}:", len(rules), position=at
    )
    return [title, *indented(draw(table, [*map(rule_line, rows)]))]


def findings_lines(table: Table, findings: Sequence[Finding]) -> list[str]:
    lines = finding_text(table, findings[0]).split("\n") if findings else []
    if findings[1:]:
        lines.append(_("... and {n} more, which `dtengine check` shows", n=len(findings) - 1))
    return lines


def indented(lines: Sequence[str]) -> list[str]:
    return [f"  {line}".rstrip() for line in lines]
