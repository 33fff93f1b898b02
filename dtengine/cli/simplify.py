import click

from dtengine.analysis.simplify import simplify
from dtengine.cli.options import load_table, otherwise_option, output_option, subcommand
from dtengine.cli.output import progress, remark
from dtengine.cli.writing import to_option, write_tables
from dtengine.i18n import _


@subcommand("simplify", "dojo28::1 --otherwise 0 --to dojo", "examples/leap.dt -o short.dt")
@click.argument("source", metavar="TABLE")
@to_option
@output_option
@otherwise_option
def command(source: str, to: str | None, output: str | None, otherwise: str | None) -> None:
    """Write a smaller table, proved to decide the same."""
    table = load_table(source, otherwise)
    with progress(table.name) as advance:
        smaller, is_minimum = simplify(table, advance)
    write_tables([smaller], to, output)
    sizes = _(
        "rows: {rows} -> {new_rows}; columns: {columns} -> {new_columns}",
        rows=len(table.rows),
        new_rows=len(smaller.rows),
        columns=len(table.conditions),
        new_columns=len(smaller.conditions),
    )
    if is_minimum:
        remark(_("{sizes}; proved equal, and the minimum", sizes=sizes))
    else:
        remark(_("{sizes}; proved equal, though a smaller one may exist", sizes=sizes))
