"""A run in words."""

from collections.abc import Iterator, Sequence

from dtengine.bdd.results import Coverage, Outcome, Run
from dtengine.errors import Position
from dtengine.i18n import N_, _
from dtengine.report.style import paint
from dtengine.text import excerpt, printable

MOST_UNPINNED = 5
_LABELS = {
    "": N_("failed"),
    "test": N_("wrong test"),
    "code": N_("wrong code"),
    "file": N_("error"),
}


def failure_text(outcome: Outcome, colour: bool = False, in_full: bool = True) -> str:
    label = paint(_(_LABELS[outcome.blame]), "error", colour)
    where = printable(str(Position(outcome.file, outcome.line)))
    if outcome.blame == "file" or not outcome.name:
        title, lines = outcome.message, list(outcome.details)
    else:
        title, lines = excerpt(outcome.name, 100), [*outcome.details[:1], outcome.message]
        lines += outcome.details[1:] if in_full else []
    body = (printable(f"  {line}".rstrip()) for line in lines)
    return "\n".join([f"{where}: {label}: {paint(title, 'strong', colour)}", *body])


def failures_text(failures: Sequence[Outcome], colour: bool = False) -> Iterator[str]:
    """One broken table fails many scenarios alike: its findings are shown once."""
    seen = set()
    for outcome in failures:
        cause = outcome.message, outcome.details[1:]
        yield failure_text(outcome, colour, in_full=cause not in seen)
        seen.add(cause)


def coverage_text(coverage: Coverage, in_full: bool = False) -> str:
    lines = [_coverage_title(coverage)]
    if coverage.doubt:
        lines.append(_("undecided: {reason}", reason=coverage.doubt))
    for unpinned in (coverage.unpinned_rules, coverage.unpinned_cases):
        listed = unpinned if in_full else unpinned[:MOST_UNPINNED]
        lines += [_("no scenario pins {what}", what=each) for each in listed]
        if more := len(unpinned) - len(listed):
            lines.append(_("... and {n} more, which -v lists", n=more))
    return printable("\n  ".join(lines))


def _coverage_title(coverage: Coverage) -> str:
    if not coverage.cases:
        return _("coverage of {table}: not known", table=coverage.table)
    return _(
        "coverage of {table}: {pinned_rules} of {rules} rules,"
        " {pinned_cases} of {cases} cases ({percent}%)",
        table=coverage.table,
        pinned_rules=coverage.rules - len(coverage.unpinned_rules),
        rules=coverage.rules,
        pinned_cases=coverage.cases - len(coverage.unpinned_cases),
        cases=coverage.cases,
        percent=int(coverage.percent),
    )


def summary_text(run: Run, colour: bool = False) -> str:
    failed = len(run.failures)
    text = _("{passed} passed, {failed} failed", passed=len(run.outcomes) - failed, failed=failed)
    return paint(text, "good" if run.passed else "error", colour)
