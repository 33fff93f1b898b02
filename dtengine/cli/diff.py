import click

from dtengine.analysis.diff import diff
from dtengine.cli.common.options import format_option, load_table, otherwise_option, subcommand
from dtengine.cli.common.output import Status, echo, progress
from dtengine.feel import as_json
from dtengine.i18n import _
from dtengine.report.differences import comparison_data, comparison_lines

_STATUS = {True: Status.OK, False: Status.FAULT, None: Status.UNDECIDED}


@subcommand("diff", "life B36/S23", "dojo28::2 life --otherwise 0")
@click.argument("first", metavar="A")
@click.argument("second", metavar="B")
@otherwise_option
@format_option("text", "json")
def command(first: str, second: str, otherwise: str | None, format: str) -> Status:
    """Prove two tables equal, or show inputs on which they differ."""
    a, b = load_table(first, otherwise), load_table(second, otherwise)
    with progress(_("comparing")) as advance:
        comparison = diff(a, b, advance)
    if format == "json":
        echo(as_json(comparison_data(comparison)))
    else:
        echo("\n".join(comparison_lines(comparison, a, (first, second))))
    return _STATUS[comparison.equal]
