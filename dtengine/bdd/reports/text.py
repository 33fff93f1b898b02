"""Shows a run as text."""

from collections.abc import Iterator, Sequence

from dtengine.bdd.results import Coverage, Run, ScenarioResult, TableUnderTest
from dtengine.i18n import N_, _
from dtengine.position import Position
from dtengine.report import paint
from dtengine.text import excerpt, printable

MOST_UNCOVERED = 5
_LABELS = {
    "": N_("failed"),
    "test": N_("wrong test"),
    "code": N_("wrong code"),
    "file": N_("error"),
}


def run_text(run: Run, verbose: bool = False, colour: bool = False) -> str:
    """The failures, then the coverage and the code that was tested, then the summary."""
    passes = [_passed_text(result, colour) for result in run.results if result.passed]
    blocks = ["\n".join(passes)] if verbose and passes else []
    blocks += _failure_texts(run.failures, colour)
    most = None if verbose else 0 if run.failures else MOST_UNCOVERED  # failures come first
    ending = [coverage_text(coverage, most) for coverage in run.coverage]
    ending += map(table_text, run.tables)
    if not run.is_covered:
        ending.append(paint(shortfall_text(run), "error", colour))
    return "\n\n".join([*blocks, "\n".join([*ending, _summary(run, colour)])])


def table_text(table: TableUnderTest) -> str:
    if table.is_tested:
        message = N_("code for {table}: {solution} was tested")
    elif table.solution:
        message = N_("code for {table}: {solution} was NOT tested, because no scenario called it")
    else:
        message = N_("code for {table}: none, so only the table was tested")
    return printable(_(message, table=table.name, solution=table.solution))


def shortfall_text(run: Run) -> str:
    least = f"{run.least_coverage:g}"
    if run.is_covered is False:
        return _("coverage is under {least}%", least=least)
    return _("undecided: coverage is not proved to reach {least}%", least=least)


def _where(result: ScenarioResult) -> str:
    return printable(str(Position(result.file, result.line)))


def _passed_text(result: ScenarioResult, colour: bool) -> str:
    return f"{_where(result)}: {paint(_('passed'), 'good', colour)}: {printable(result.name)}"


def failure_text(result: ScenarioResult, colour: bool = False, in_full: bool = True) -> str:
    label = paint(_(_LABELS[result.blame]), "error", colour)
    if result.blame == "file":
        title, lines = result.message, list(result.details)
    else:
        title = excerpt(result.name, 100) or _("a scenario with no name")
        lines = [*filter(None, [excerpt(result.step, 200)]), result.message]
        lines += result.details if in_full else []
    body = (printable(f"  {line}".rstrip()) for line in lines)
    return "\n".join([f"{_where(result)}: {label}: {paint(title, 'strong', colour)}", *body])


def _failure_texts(failures: Sequence[ScenarioResult], colour: bool = False) -> Iterator[str]:
    """A broken table fails many scenarios in the same way, so the details show only once."""
    seen = set()
    for result in failures:
        cause = result.message, result.details
        yield failure_text(result, colour, in_full=cause not in seen)
        seen.add(cause)


def coverage_text(coverage: Coverage, most: int | None = MOST_UNCOVERED) -> str:
    """`most` limits the list of uncovered rules, and that of uncovered cases."""
    lines = [_coverage_title(coverage)]
    if coverage.doubt:
        lines.append(_("undecided: {reason}", reason=coverage.doubt))
    for uncovered in (coverage.uncovered_rules, coverage.uncovered_cases) if most != 0 else ():
        lines += [_("no scenario covers {what}", what=each) for each in uncovered[:most]]
        if more := len(uncovered) - len(uncovered[:most]):
            lines.append(_("... and {n} more, which -v lists", n=more))
    return printable("\n  ".join(lines))


def _coverage_title(coverage: Coverage) -> str:
    if not coverage.cases:
        return _("coverage of {table}: not known", table=coverage.table)
    return _(
        "coverage of {table}: {covered_rules} of {rules} rules,"
        " {covered_cases} of {cases} cases ({percent}%)",
        table=coverage.table,
        covered_rules=coverage.rules - len(coverage.uncovered_rules),
        rules=coverage.rules,
        covered_cases=coverage.cases - len(coverage.uncovered_cases),
        cases=coverage.cases,
        percent=int(coverage.percent),
    )


def _summary(run: Run, colour: bool = False) -> str:
    failed = len(run.failures)
    text = f"{len(run.results) - failed} passed, {failed} failed"  # programs read this line
    text += f", {len(run.left_out)} left out" if run.left_out else ""
    return paint(text, "good" if run.passed else "error", colour)
