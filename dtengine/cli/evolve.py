import json
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from dtengine import limits
from dtengine.cli.common.lab_options import (
    SIZE,
    can_plot,
    experiment_options,
    output_path,
    running,
    shown_option,
)
from dtengine.cli.common.options import format_option, load_table, otherwise_option, subcommand
from dtengine.cli.common.output import Status, echo, echo_err, progress
from dtengine.files import write_atomically
from dtengine.i18n import _

if TYPE_CHECKING:
    from dtengine.grid.frame import Cells
    from dtengine.lab.evolve import RandomSearch, SearchComparison

_GENERATIONS = {"heat": 100, "lifespan": 5000, "entropy": 100}
_FORMS: dict[str, Literal["text", "cells", "rle"]] = {
    ".rle": "rle",
    ".cells": "cells",
    ".txt": "text",
}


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
    help="When a pattern is judged: 100 by default, and 5,000 for lifespan.",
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
@click.option("--box", type=SIZE, help="Of the starting pattern; by default, the whole grid.")
@experiment_options(edges="dead", output="best.rle")
@otherwise_option
@format_option("text", "json")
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
    """Evolve the starting pattern with the most movement after N generations.

    Random search gets the same budget, and is reported too. Writes the best pattern, a GIF of it,
    a plot of the progress, and a checkpoint from which the same command resumes.
    """
    from dtengine.grid.patterns import centred
    from dtengine.grid.render import cell_pixels
    from dtengine.lab.evolve import SearchComparison
    from dtengine.lab.simulation import Simulation, table_text_of

    path, rules = output_path(output, list(_FORMS)), table_text_of(load_table(source, otherwise))
    simulation = Simulation(rules, size, edges, generations or _GENERATIONS[objective], seed)
    comparison, plots = (
        SearchComparison(simulation, objective, box or size, budget, population),
        can_plot(),
    )
    cell_pixels(size, 1)  # a grid that makes no GIF is refused before the search, not after it
    with running(path, jobs, scheduler) as runner, progress(_("Evolving")) as advance:
        evolution, baseline = comparison.run(runner, advance)
    # What the user wants is the best pattern, whichever search found it.
    winner = max(evolution, baseline, key=lambda search: search.best.score)
    files = _pattern_files(comparison, centred(winner.best.pattern, *size), path)
    if plots:
        from dtengine.lab.plots import progress_plot

        files[path.with_suffix(".png")] = progress_plot(evolution, baseline, objective)
    for file, content in files.items():
        write_atomically(file, content)
    if format == "json":
        echo(json.dumps({**_data(comparison, evolution, baseline), "files": list(map(str, files))}))
    else:
        echo(_text(comparison, evolution, baseline))
    if objective == "lifespan" and winner.best.score == simulation.generations:
        echo_err(_("note: the best pattern was not seen to settle; a larger -n may tell more"))
    echo_err(_("wrote {files}", files=", ".join(map(str, files))))
    return Status.OK


def _pattern_files(
    comparison: "SearchComparison", grid: "Cells", path: Path
) -> dict[Path, str | bytes]:
    from dtengine.cli.common.grid_start import rule_name
    from dtengine.grid.patterns import Pattern, write_pattern
    from dtengine.grid.render import gif

    simulation, automaton = comparison.simulation, comparison.simulation.automaton
    form = _FORMS[path.suffix.lower()]
    pattern = Pattern(grid, form, rule=rule_name(automaton), edges=simulation.edges)
    return {
        path: write_pattern(pattern, automaton.spec),
        path.with_suffix(".gif"): gif(simulation.film(grid), automaton.spec),
    }


def _data(
    comparison: "SearchComparison", evolution: "RandomSearch", baseline: "RandomSearch"
) -> dict[str, object]:
    from dtengine.grid.patterns import grid_rows

    simulation = comparison.simulation

    def outcome(search: "RandomSearch") -> dict[str, object]:
        rows = grid_rows(search.best.pattern, simulation.automaton.spec)
        return {"score": search.best.score, "evaluations": search.tried, "rows": rows}

    return {
        "objective": comparison.objective,
        "generations": simulation.generations,
        "size": simulation.size,
        "edges": simulation.edges,
        "seed": simulation.seed,
        "budget": comparison.budget,
        "evolution": outcome(evolution),
        "random": outcome(baseline),
    }


def _text(
    comparison: "SearchComparison", evolution: "RandomSearch", baseline: "RandomSearch"
) -> str:
    from dtengine.lab.text import LABELS

    title = _(
        "best {objective} of {budget} patterns each, by generation {generations}",
        objective=_(LABELS[comparison.objective]),
        budget=comparison.budget,
        generations=comparison.simulation.generations,
    )
    scores = {_("evolution"): evolution.best.score, _("random search"): baseline.best.score}
    width = max(map(len, scores))
    lines = [title, *(f"  {name:{width}}  {round(score, 4)}" for name, score in scores.items())]
    if evolution.best.score <= baseline.best.score:
        lines.append(_("evolution did no better than random search"))
    return "\n".join(lines)
