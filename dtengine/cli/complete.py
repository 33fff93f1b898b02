import click

from dtengine.analysis.complete import complete
from dtengine.cli.options import load_table, otherwise_option, output_option, subcommand
from dtengine.cli.output import progress, remark
from dtengine.cli.writing import to_option, write_tables
from dtengine.i18n import _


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
        completed, refuted = complete(table, advance)
    write_tables([completed], to, output)
    for row in refuted:
        message = _("row {n} was called impossible, but it can happen, so it is gone", n=row.number)
        remark(f"{row.position}: {_('warning: {message}', message=message)}")
    before, after = len(table.impossible) - len(refuted), len(completed.impossible)
    added = len(completed.missing) - len(table.missing)
    remark(
        _(
            "rows added: {impossible} impossible, {missing} missing",
            impossible=after - before,
            missing=added,
        )
    )
