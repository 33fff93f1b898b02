import json
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from dtengine import limits
from dtengine.cli.common.options import (
    SIZE,
    format_option,
    load_table,
    reading_options,
    subcommand,
)
from dtengine.cli.common.output import Status, echo, echo_err, progress
from dtengine.cli.common.overwriting import table_file
from dtengine.errors import DtengineError
from dtengine.files import STDIN
from dtengine.i18n import _

if TYPE_CHECKING:
    from dtengine.grid.classify import Classification


@subcommand("classify", "life r-pentomino", "life glider --edges wrap --size 8x8 --format json")
@click.argument("source", metavar="TABLE")
@click.argument("grid", metavar="GRID")
@click.option(
    "-n",
    "--limit",
    "--generations",
    "limit",
    type=click.IntRange(1, limits.LAB_GENERATIONS.most),
    default=10_000,
    metavar="N",
    help="Give up after this many generations; 10,000 by default.",
)
@click.option(
    "--edges",
    type=click.Choice(["dead", "wrap", "grow"], case_sensitive=False),
    help="What lies beyond the grid; by default it grows.",
)
@click.option("--size", type=SIZE, help="Put the pattern in the middle of a grid of this size.")
@click.option("--seed", type=int, default=0, help="Makes coin tosses repeatable.")
@reading_options
@format_option("text", "json")
def command(
    source: str,
    grid: str,
    limit: int,
    edges: str | None,
    size: tuple[int, int] | None,
    seed: int,
    otherwise: str | None,
    format: str,
) -> Status:
    """Find out how a pattern ends.

    It dies out, is a still life, an oscillator or a spaceship, or settles into those.
    If none of that is proved within the limit, it is not settled, and the exit status is 3.
    """
    from dtengine.cli.common.grid_start import starting_pattern, warn_of_another_rule
    from dtengine.grid.automaton import Automaton
    from dtengine.grid.classify import PatternKind, classify
    from dtengine.runtime.transitions import grid_spec_of

    if table_file(source) == grid == STDIN:
        raise DtengineError(_("the table and the grid cannot both come from stdin"))
    table = load_table(source, otherwise)
    pattern = starting_pattern(grid_spec_of(table), grid, size, None, seed)
    automaton = Automaton(table, edges or pattern.edges or "grow", seed)
    warn_of_another_rule(pattern, automaton)
    if size and automaton.edges == "grow":
        echo_err(_("warning: --size sets no bounds without --edges dead or --edges wrap"))
    with progress(_("Classifying")) as advance:
        result = classify(automaton, pattern.cells, limit, advance)
    echo(json.dumps(asdict(result)) if format == "json" else _text(result))
    if result.by_chance:
        echo_err(_("note: the coin had a say, so another --seed may end otherwise"))
    if result.kind is PatternKind.NOT_SETTLED and result.generations < limit:
        echo_err(_("note: stopped before the limit, since the pattern grew too large to follow"))
    return Status.UNDECIDED if result.kind is PatternKind.NOT_SETTLED else Status.OK


def _text(result: "Classification") -> str:
    unsettled = _("not settled by generation {generation}", generation=result.generations)
    down, right = result.displacement or (0, 0)
    moved = _("{down} down, {right} right", down=down, right=right) if down or right else None
    figures = {
        _("period"): result.period,
        _("displacement"): moved,
        _("heat"): f"{result.heat:.2f}",
        _("lifespan"): result.lifespan,
        _("population"): result.population,
        _("spaceships"): result.spaceships or None,
    }
    width = max(map(len, figures))
    lines = [f"  {name:{width}}  {value}" for name, value in figures.items() if value is not None]
    return "\n".join([unsettled if result.lifespan is None else _(result.kind.value), *lines])
