import click

from dtengine.analysis.rewrite import simplify
from dtengine.cli.common.options import load_table, otherwise_option, output_option, subcommand
from dtengine.cli.common.output import echo_err, progress
from dtengine.cli.common.writing import to_option, write_tables
from dtengine.report.rewriting import simplified_text


@subcommand("simplify", "dojo28::1 --otherwise 0 --to dojo", "examples/leap.dt -o short.dt")
@click.argument("source", metavar="TABLE")
@to_option
@output_option
@otherwise_option
def command(source: str, to: str | None, output: str | None, otherwise: str | None) -> None:
    """Write a smaller table, proved to decide the same."""
    table = load_table(source, otherwise)
    with progress(table.name) as advance:
        result = simplify(table, advance)
    write_tables([result.table], to, output)
    echo_err(simplified_text(table, result))
