"""A report as text: each finding with its rows, an example and advice; then the verdict."""

from collections import Counter
from collections.abc import Iterator

from dtengine.analysis import Finding, Report, reading_warnings
from dtengine.feel import Mistake
from dtengine.i18n import N_, _, ngettext
from dtengine.model import Table, with_feeders
from dtengine.position import NOWHERE, Position
from dtengine.report.examples import cell_text, example_text, fed_text, picture, values_text
from dtengine.report.rows import Line, beside, draw, rule_line
from dtengine.report.source import underlined
from dtengine.report.style import paint
from dtengine.text import printable

MOST_SHOWN = 10  # findings of each code
_PICTURE_MARGIN = 30
_SEVERITIES = {"error": N_("error"), "warning": N_("warning"), "note": N_("note")}
_COMPLETE = {True: N_("complete"), False: N_("not complete"), None: N_("completeness undecided")}
_CONSISTENT = {
    True: N_("consistent"),
    False: N_("not consistent"),
    None: N_("consistency undecided"),
}


def report_text(report: Report, colour: bool = False) -> str:
    return "\n\n".join(filter(None, (findings_text(report, colour), summary_text(report, colour))))


def findings_text(report: Report, colour: bool = False) -> str:
    shown: Counter[str] = Counter()
    blocks = []
    for finding in report.findings:
        if shown[finding.code] < MOST_SHOWN:
            shown[finding.code] += 1
            blocks.append(finding_text(report.table, finding, colour))
    for code, count in shown.items():
        if more := sum(n for (c, _severity), n in report.counts.items() if c == code) - count:
            message = ngettext(
                "... and {n} more `{code}` finding",
                "... and {n} more `{code}` findings",
                more,
                code=code,
            )
            blocks.append(message)
        if code in report.cut_short:
            blocks.append(
                _("... and the search for more `{code}` findings was cut short", code=code)
            )
    return "\n\n".join(blocks)


def finding_text(table: Table, finding: Finding, colour: bool = False) -> str:
    label = paint(f"{_(_SEVERITIES[finding.severity])}[{finding.code}]", finding.severity, colour)
    title = (
        f"{printable(str(finding.position))}: {label}: {paint(finding.message, 'strong', colour)}"
    )
    return "\n".join(
        [title, *underlined(finding.position), *map(printable, details(table, finding))]
    )


def warning_texts(*tables: Table) -> list[str]:
    """What `check` says of how these tables, and those that feed them, were read. Each is once."""
    texts = (
        finding_text(table, finding)
        for table in with_feeders(*tables)
        for finding in (*reading_warnings(table), *_mistakes(table))
    )
    return [*dict.fromkeys(texts)]


def _mistakes(table: Table) -> Iterator[Finding]:
    """`check` has these as errors. Other commands run them, and must not do so in silence."""
    for node in table.nodes():
        if isinstance(node, Mistake):
            yield Finding("bad-expression", "warning", node.reason, table.position)


def warning_text(message: str, position: Position = NOWHERE) -> str:
    """For a warning that has no code."""
    return f"{position}: " * bool(str(position)) + _("warning: {message}", message=message)


def details(table: Table, finding: Finding) -> Iterator[str]:
    """The rows in question, the example, and what to do."""
    lines = [rule_line(table.rows[number - 1]) for number in finding.rules]
    if finding.row is not None and len(lines) != 1:
        lines.append(Line(_("both") if lines else "", finding.row))
    drawing = draw(table, lines) if lines and table.conditions else []
    example = finding.example
    if example and table.grid:
        top, middle, bottom = picture(table.grid, example)
        sketch = [top, f"{middle}    {cell_text(table.grid, example)}", bottom]
        if drawing and len(drawing[-1]) < _PICTURE_MARGIN:
            drawing[-1:] = beside(drawing[-1:], sketch, _PICTURE_MARGIN)
        else:
            drawing += ["", *sketch]
    yield from (f"    {line}".rstrip() for line in drawing)
    if example and not table.grid:
        yield "  " + _("example: {values}", values=values_text(table, example))
    yield from ("    " + fed_text(table, each) for each in finding.feeds)
    if finding.other:
        yield "  " + _("other: {values}", values=example_text(table, finding.other))
    yield from ("    " + fed_text(table, each) for each in finding.other_feeds)
    if finding.perhaps_unreachable:
        yield "  " + _("perhaps unreachable: no input was found that gives these fed values")
    if finding.help:
        yield "  " + _("help: {advice}", advice=finding.help)


def summary_text(report: Report, colour: bool = False) -> str:
    errors, warnings, notes = report.count("error"), report.count("warning"), report.count("note")
    proved = len(report.proved_impossible)
    ignored, baselined = report.ignored.count, report.baselined.count
    counts = [
        (errors, ngettext("{n} error", "{n} errors", errors)),
        (warnings, ngettext("{n} warning", "{n} warnings", warnings)),
        (report.clean, _("clean")),
        (notes, ngettext("{n} note", "{n} notes", notes)),
        (baselined, ngettext("{n} finding baselined", "{n} findings baselined", baselined)),
        (ignored, ngettext("{n} finding ignored", "{n} findings ignored", ignored)),
    ]
    style = "error" if errors else "good" if report.clean else "warning"
    verdict = paint(", ".join(text for count, text in counts if count), style, colour)
    facts = [_(_COMPLETE[report.complete]), _(_CONSISTENT[report.consistent])]
    if proved:
        facts.append(ngettext("{n} impossible row proved", "{n} impossible rows proved", proved))
    assumed = ("  " + _("assumed: {assumption}", assumption=each) for each in report.assumptions)
    title = f"{printable(report.table.name)}: {verdict} ({', '.join(facts)})"
    claims = ("  " + _("proved: {claim}", claim=each) for each in report.proved_claims)
    return "\n".join([title, *map(printable, (*claims, *assumed))])
