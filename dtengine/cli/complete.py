import click

from dtengine.analysis.rewrite import complete
from dtengine.cli.common.options import load_table, otherwise_option, output_option, subcommand
from dtengine.cli.common.output import echo_err, progress
from dtengine.cli.common.writing import to_option, write_tables
from dtengine.i18n import _
from dtengine.report.rewriting import completed_text, refuted_text


@subcommand(
    "complete", "dojo28::1 --otherwise unchanged --to dojo", "examples/shipping.yaml -o full.yaml"
)
@click.argument("source", metavar="TABLE")
@to_option
@output_option
@otherwise_option
def command(source: str, to: str | None, output: str | None, otherwise: str | None) -> None:
    """Work out a table's impossible and missing rows."""
    table = load_table(source, otherwise)
    with progress(table.name) as advance:
        result = complete(table, advance)
    write_tables([result.table], to, output)
    for row in result.refuted:
        echo_err(f"{row.position}: " + _("warning: {message}", message=refuted_text(row)))
    echo_err(completed_text(table, result))
