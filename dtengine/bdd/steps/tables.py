"""Which table a scenario is about, and claims about the table itself."""

from dataclasses import replace

from dtengine.analysis import Finding, Report
from dtengine.analysis.claims import prove
from dtengine.analysis.diff import diff
from dtengine.bdd.support import (
    Context,
    NotUnderstood,
    State,
    StepArgument,
    StepFailure,
    findings_lines,
    indented,
    unquoted,
)
from dtengine.errors import TableError
from dtengine.formats import loads
from dtengine.i18n import _, ngettext
from dtengine.report.differences import comparison_lines

_CONFLICTS = ("conflict", "overlap")  # an overlap is an error only under `unique`


class _CheckOptions(State):
    literal = False

    @property
    def is_empty(self) -> bool:
        return not self.literal


def named_table(context: Context, source: str, otherwise: str | None = None) -> None:
    otherwise = otherwise and unquoted(otherwise)
    context.use(context.resources.named_table(unquoted(source), context.file.parent, otherwise))


def written_table(context: Context, argument: StepArgument) -> None:
    if not isinstance(argument, str):
        raise NotUnderstood(_("write the table in a doc string, as it would be in a file"))
    # With blank lines above it, each row keeps the line number that it has in the feature.
    text = "\n" * (context.step.line + 1) + argument
    table, *others = loads(text, str(context.file), otherwise=context.resources.settings.otherwise)
    if others:
        raise TableError(_("a doc string can hold only one table"), others[0].position)
    context.use(context.resources.inline_table(table, argument))


def check_table(context: Context, reading: str = "") -> None:
    context.get(_CheckOptions).literal = reading == "literal"


def is_clean(context: Context) -> None:
    if not (report := _report(context)).clean:
        raise _failure(_("the table is not clean"), report, list(report.findings))


def is_consistent(context: Context) -> None:
    if not (report := _finished_report(context)).consistent:
        errors = [f for f in report.findings if f.severity == "error" and f.code != "gap"]
        raise _failure(_("the table is not proved consistent"), report, errors)


def has_gaps(context: Context, count: int | str | None = None) -> None:
    found = _count(report := _finished_report(context), "gap")
    if not _has_count(found, count):
        message = ngettext("the table has {n} gap", "the table has {n} gaps", found)
        raise _failure(message, report, _errors(report, "gap"))


def has_conflicts(context: Context, count: int | str | None = None) -> None:
    found = _count(report := _finished_report(context), *_CONFLICTS)
    if not _has_count(found, count):
        message = ngettext("the table has {n} conflict", "the table has {n} conflicts", found)
        raise _failure(message, report, _errors(report, *_CONFLICTS))


def gaps_are(context: Context, argument: StepArgument) -> None:
    """Each line is a gap's row, as `check` spells it. Their order does not matter."""
    lines = argument.split("\n") if isinstance(argument, str) else map(" ".join, argument)
    said = sorted(" ".join(line.replace("|", " ").split()) for line in lines if line.strip())
    report = _finished_report(context)
    found = [" ".join(finding.row or ()) for finding in _errors(report, "gap")]
    if said != sorted(found) or len(found) != _count(report, "gap"):
        message = _("the gaps are these instead:") if found else _("the table has no gaps")
        raise StepFailure(message, *indented(found))


def rows_conflict(context: Context, one: int, other: int) -> None:
    conflicts = _errors(report := _finished_report(context), *_CONFLICTS)
    if not any({one, other} == set(finding.rules) for finding in conflicts):
        message = _("no conflict was found between rows {one} and {other}", one=one, other=other)
        raise _failure(message, report, conflicts)


def impossible_rows_are_proved(context: Context, count: int | None = None) -> None:
    report = _finished_report(context)
    proved, claimed = len(report.proved_impossible), len(context.table.impossible)
    if proved != claimed or not _has_count(proved, count):
        message = _(
            "{proved} of {claimed} impossible rows are proved", proved=proved, claimed=claimed
        )
        raise _failure(message, report, _errors(report, "not-impossible"))


def is_equivalent(context: Context, source: str) -> None:
    other = context.resources.named_table(unquoted(source), context.file.parent).table
    comparison = diff(context.table, other)
    if not comparison.equal:
        first = replace(comparison, differences=comparison.differences[:1])
        lines = comparison_lines(first, context.table, (context.table.name, other.name))
        raise StepFailure(_("the tables are not proved equal"), *lines)


def claim_holds(context: Context, claim: str) -> None:
    proof = prove(context.table, _without_quotes(claim))
    if proof.finding:
        message = _("the claim is not proved")
        raise StepFailure(message, *findings_lines(context.table, [proof.finding]))
    if not proof.covers_all:
        report = context.loaded.report(False)
        errors = [finding for finding in report.findings if finding.severity == "error"]
        raise _failure(_("the claim cannot hold for an input that is not decided"), report, errors)


def _without_quotes(claim: str) -> str:
    """Only those around all of it, unlike in `"a" = x or x = "b"`."""
    return claim if '"' in claim[1:-1] else unquoted(claim)


def _report(context: Context) -> Report:
    return context.loaded.report(context.get(_CheckOptions).literal)


def _finished_report(context: Context) -> Report:
    """The report, if the check finished. No claim can pass on one that did not."""
    if undecided := _errors(report := _report(context), "undecided"):
        message = _("this is undecided: it could be neither proved nor refuted")
        raise _failure(message, report, undecided)
    return report


def _errors(report: Report, *codes: str) -> list[Finding]:
    return [f for f in report.findings if f.code in codes and f.severity == "error"]


def _count(report: Report, *codes: str) -> int:
    return sum(report.counts.get((code, "error"), 0) for code in codes)


def _has_count(found: int, count: int | str | None) -> bool:
    """With no count, the step says that there are some."""
    return found > 0 if count is None else found == int(count)


def _failure(message: str, report: Report, findings: list[Finding]) -> StepFailure:
    return StepFailure(message, *findings_lines(report.table, findings))
