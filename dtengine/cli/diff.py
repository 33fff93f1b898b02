from collections.abc import Sequence

import click

from dtengine.analysis.diff import diff
from dtengine.cli.common.options import format_option, reading_options, subcommand, warn_about
from dtengine.cli.common.output import Status, echo, print_error, progress, worst
from dtengine.comparing import Change, Outcome, Versions, changes_between, sides_of
from dtengine.comparing.since import affected
from dtengine.feel import as_json
from dtengine.formats import load_model
from dtengine.gate import SettingsFinder
from dtengine.i18n import _
from dtengine.model import Table
from dtengine.report.changes import change_lines, changes_data, summary_line
from dtengine.report.differences import comparison_data, comparison_lines

_BY_EQUALITY = {True: Status.OK, False: Status.FAULT, None: Status.UNDECIDED}
_BY_OUTCOME = {
    Outcome.EQUAL: Status.OK,
    Outcome.UNDECIDED: Status.UNDECIDED,
    Outcome.UNREADABLE: Status.BAD_INPUT,
}


@subcommand("diff", "life B36/S23", "dojo28::2 life --otherwise 0")
@click.argument("sources", metavar="A B | --since REV [PATH]...", nargs=-1)
@click.option("--since", metavar="REV", help="Compare the working tree with this git revision.")
@reading_options
@format_option("text", "json")
def command(
    sources: tuple[str, ...], since: str | None, otherwise: str | None, format: str
) -> Status:
    """Prove two tables equal, or show inputs where they differ."""
    if since is not None:
        found = affected(since, sources, otherwise, SettingsFinder().excludes)
        changes = _changes(found.files, is_history=True)
        return _report(changes, (_("before"), _("after")), format, found.passed_over)
    if len(sources) != 2:
        raise click.UsageError("Name two tables or files, or a git revision with --since.")
    first, second = sources
    a, b = load_model(first, otherwise), load_model(second, otherwise)
    if len(a.decisions) == len(b.decisions) == 1 and not (a.response and b.response):
        tables = a.decisions[0].require_table(), b.decisions[0].require_table()
        return _compare_tables(*tables, (first, second), format)
    return _report(_changes([sides_of(a, b)], is_history=False), (first, second), format)


def _compare_tables(a: Table, b: Table, labels: tuple[str, str], format: str) -> Status:
    warn_about(a, b)
    with progress(_("comparing")) as advance:
        comparison = diff(a, b, advance)
    if format == "json":
        echo(as_json(comparison_data(comparison)))
    else:
        echo("\n".join(comparison_lines(comparison, a, labels)))
    return _BY_EQUALITY[comparison.equal]


def _changes(files: Sequence[tuple[Versions, Versions]], is_history: bool) -> list[Change]:
    """An old revision gets no warnings, since nobody can change it."""
    for before, after in files:
        shown = after if is_history else (*before, *after)
        warn_about(*(each.table for each in shown if isinstance(each.table, Table)))
    with progress(_("comparing")) as advance:
        return changes_between(files, advance, is_history)


def _report(
    changes: list[Change], labels: tuple[str, str], format: str, passed_over: Sequence[str] = ()
) -> Status:
    for error in (error for change in changes for error in change.errors):
        print_error(error)
    if format == "json":
        echo(as_json(changes_data(changes, passed_over)))
    else:
        lines = (line for change in changes for line in change_lines(change, labels))
        echo("\n".join([*lines, summary_line(changes, passed_over)]))
    return worst(_BY_OUTCOME.get(change.outcome, Status.FAULT) for change in changes)
