import click

from dtengine.cli.common.options import output_option, reading_options, subcommand, warn_about
from dtengine.cli.common.writing import target, to_option, write_tables
from dtengine.formats import load_all


@subcommand("convert", "life --to dojo", "examples/leap.dt -o leap.yaml", "life --to python")
@click.argument("source", metavar="TABLE")
@to_option
@output_option
@reading_options
def command(source: str, to: str | None, output: str | None, otherwise: str | None) -> None:
    """Write tables in another format."""
    if not target(to, output):
        raise click.UsageError("Choose a format with --to, or name a file with -o.")
    tables = load_all(source, otherwise=otherwise)
    warn_about(*tables)
    write_tables(tables, to, output)
