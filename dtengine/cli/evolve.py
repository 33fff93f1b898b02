import json
from pathlib import Path

import click

from dtengine import limits
from dtengine.cli.common.lab_options import (
    can_plot,
    experiment_options,
    output_path,
    running,
    shown_option,
)
from dtengine.cli.common.options import SIZE, load_table, subcommand
from dtengine.cli.common.output import Status, echo, echo_err, progress
from dtengine.files import write_atomically
from dtengine.i18n import _

_GENERATIONS = {"heat": 100, "lifespan": 5000, "entropy": 100}


@subcommand("evolve", "life", "two-strains --objective entropy -n 200 --seed 7 -o lab/mixed.rle")
@click.argument("source", metavar="TABLE")
@shown_option(
    "--objective",
    type=click.Choice(list(_GENERATIONS), case_sensitive=False),
    default="heat",
    help="What to make as large as possible.",
)
@click.option(
    "-n",
    "--generations",
    type=click.IntRange(1, limits.LAB_GENERATIONS.most),
    metavar="N",
    help="When a pattern is measured: 100 by default, and 5,000 for lifespan.",
)
@shown_option(
    "--budget",
    type=click.IntRange(1, limits.BUDGET.most),
    default=3000,
    help="Patterns that each search may try.",
)
@shown_option(
    "--population", type=click.IntRange(2, 2**16), default=64, help="Patterns tried in a round."
)
@click.option("--box", type=SIZE, help="The size of the pattern; by default, the whole grid.")
@experiment_options(edges="dead", output="best.rle")
def command(
    source: str,
    objective: str,
    generations: int | None,
    budget: int,
    population: int,
    box: tuple[int, int] | None,
    size: tuple[int, int],
    edges: str,
    seed: int,
    output: str,
    jobs: int | None,
    scheduler: str | None,
    otherwise: str | None,
    format: str,
) -> Status:
    """Search for the pattern that moves most after N generations.

    Random search gets the same budget, and is reported too. Writes the best pattern, a GIF of it,
    a plot of the progress, and a checkpoint from which the same command resumes.
    """
    from dtengine.cli.common.grid_start import rule_name
    from dtengine.grid.patterns import PATTERN_FORMS, Pattern, centred, write_pattern
    from dtengine.grid.render import cell_pixels, gif
    from dtengine.lab.evolve import SearchComparison
    from dtengine.lab.simulation import Simulation, table_text_of
    from dtengine.lab.text import evolve_data, evolve_text

    path = output_path(output, list(PATTERN_FORMS), [".gif", ".png"], [source])
    rules = table_text_of(load_table(source, otherwise))
    simulation = Simulation(rules, size, edges, generations or _GENERATIONS[objective], seed)
    plan = SearchComparison(simulation, objective, box or size, budget, population)
    plots, automaton = can_plot(), simulation.automaton
    cell_pixels(size, 1)  # refuses a grid that is too large for a GIF, before the long search
    with running(path, jobs, scheduler) as runner, progress(_("Evolving")) as advance:
        searches = plan.run(runner, advance)
    best = max((search.best for search in searches), key=lambda scored: scored.score)
    grid, form = centred(best.pattern, *size), PATTERN_FORMS[path.suffix.lower()]
    pattern = Pattern(grid, form, rule=rule_name(automaton), edges=edges)
    files: dict[Path, str | bytes] = {
        path: write_pattern(pattern, automaton.spec),
        path.with_suffix(".gif"): gif(simulation.animation_frames(grid), automaton.spec),
    }
    if plots:
        from dtengine.lab.plots import progress_plot

        files[path.with_suffix(".png")] = progress_plot(*searches, objective)
    for file, content in files.items():
        write_atomically(file, content)
    data = evolve_data(plan, *searches) | {"files": list(map(str, files))}
    echo(json.dumps(data) if format == "json" else evolve_text(plan, *searches))
    if objective == "lifespan" and best.score == simulation.generations:
        echo_err(_("note: the best pattern was not seen to settle; a larger -n may tell more"))
    echo_err(_("wrote {files}", files=", ".join(map(str, files))))
    return Status.OK
