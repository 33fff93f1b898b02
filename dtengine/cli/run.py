from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from dtengine.cli.common.options import (
    SIZE,
    Pair,
    format_option,
    load_table,
    output_option,
    reading_options,
    subcommand,
)
from dtengine.cli.common.output import Status, write_output
from dtengine.cli.common.overwriting import protect, table_file
from dtengine.errors import DtengineError
from dtengine.files import STDIN
from dtengine.i18n import _

if TYPE_CHECKING:
    from dtengine.grid.automaton import Automaton
    from dtengine.grid.patterns import Pattern


@subcommand(
    "run",
    "life glider -n 4",
    "life examples/kata-grid.txt --marks --why 2,4",
    "two-strains --random 0.3 --size 24x40 --edges wrap -n 200 --animate",
    "life gosper-gun -n 60 -o gun.gif",
)
@click.argument("source", metavar="TABLE")
@click.argument("grid", metavar="[GRID]", required=False)
@click.option(
    "-n",
    "--generations",
    type=click.IntRange(0, 10**18),
    default=1,
    metavar="N",
    help="How many generations to run; 1 by default.",
)
@click.option(
    "--edges",
    type=click.Choice(["dead", "wrap", "grow"], case_sensitive=False),
    help="What lies beyond the grid; dead by default.",
)
@click.option(
    "--size",
    type=SIZE,
    metavar="ROWSxCOLS",
    help="Put the pattern in the middle of a grid of this size.",
)
@click.option(
    "--random",
    "density",
    type=click.FloatRange(0, 1),
    metavar="DENSITY",
    help="Start from a random grid, with this share of cells alive.",
)
@click.option(
    "--seed", type=int, default=0, help="Makes the random grid and coin tosses repeatable."
)
@click.option("--marks", is_flag=True, help="Mark the last generation's births and deaths.")
@click.option("--why", type=Pair("ROW,COL", "2,3"), help="Name the rule that decided this cell.")
@click.option("--animate", is_flag=True, help="Play the generations in the terminal.")
@click.option(
    "--fps",
    type=click.IntRange(1, 50),
    default=10,
    help="Generations a second, for --animate and GIF.",
)
@output_option
@reading_options
@format_option("text", "json")
def command(
    source: str,
    grid: str | None,
    generations: int,
    edges: str | None,
    size: tuple[int, int] | None,
    density: float | None,
    seed: int,
    otherwise: str | None,
    **view: Any,
) -> Status:
    """Run a table such as Life on a grid.

    GRID is a file (kata text, .cells or RLE), a built-in pattern, or stdin. The result has the same
    format. -o also writes .png, .gif, .rle, .cells, .txt and .json.
    """
    # Imported here, so that `dtengine --help` does not wait for numpy.
    from dtengine.cli.common.grid_start import is_kept_whole, starting_pattern, warn_of_another_rule
    from dtengine.cli.common.grid_view import View
    from dtengine.grid.automaton import Automaton
    from dtengine.grid.patterns import pattern_file

    shown = View(**view)
    shown.validate(generations)
    if table_file(source) == STDIN and grid in (None, STDIN) and density is None:
        raise DtengineError(_("the table and the grid cannot both come from stdin"))
    protect([table_file(source)], shown.output)
    table = load_table(source, otherwise)
    automaton = Automaton(table, edges or "dead", seed)
    pattern = starting_pattern(automaton.spec, grid, size, density, seed)
    if not edges and pattern.edges:
        automaton = Automaton(table, pattern.edges, seed)
    # A grid file may be stepped in place, if it stays the same kind of file and loses nothing.
    if density is None and not (shown.keeps_form(pattern) and is_kept_whole(pattern, automaton)):
        protect([pattern_file(grid or STDIN)], shown.output)
    warn_of_another_rule(pattern, automaton)
    is_rle = shown.suffix == ".rle" or (not shown.suffix and pattern.form == "rle")
    if automaton.edges == "grow" and is_rle and not (shown.explains or shown.animate):
        write_output(_grown_rle(automaton, pattern, generations), shown.output)
    else:
        shown.show(automaton, pattern, generations)
    return Status.OK


def _grown_rle(automaton: "Automaton", pattern: "Pattern", generations: int) -> str:
    """RLE skips empty space, so it can hold a pattern whose box is too large for a grid."""
    from dtengine.cli.common.grid_start import rule_name
    from dtengine.cli.common.grid_view import run_progress
    from dtengine.grid.patterns import rle

    first = automaton.frame(pattern.cells, pattern.generation)
    with run_progress(automaton) as report:
        last = automaton.advance_tiled(first, generations, report)
    header = replace(pattern, generation=last.generation, rule=rule_name(automaton), edges="")
    bounds = first.bounds.union(last.bounds)
    return rle.write_bands(header, len(automaton.spec.states), last.bands(), bounds)
