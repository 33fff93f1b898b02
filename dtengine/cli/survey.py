import json
from collections.abc import Sequence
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
from dtengine.cli.common.options import load_table, subcommand
from dtengine.cli.common.output import Status, echo, echo_err, progress
from dtengine.errors import DtengineError
from dtengine.files import write_atomically
from dtengine.i18n import _

_DEFAULT_SAMPLE, _LIFE_LIKE_RULES, _FEWEST_GENERATIONS = 200, 2**18, 32


@subcommand(
    "survey",
    "--sample 1000 -o rules.csv",
    "life highlife two-strains B2/S/C3 --edges dead",
    "--all --scheduler ADDRESS",
)
@click.argument("sources", metavar="[TABLE]...", nargs=-1)
@click.option(
    "--sample",
    "count",
    type=click.IntRange(1, _LIFE_LIKE_RULES),
    metavar="N",
    help="Take N Life-like rules at random; 200 if no table is given.",
)
@click.option("--all", "everything", is_flag=True, help="All 262,144 Life-like rules.")
@shown_option(
    "-n",
    "--generations",
    type=click.IntRange(_FEWEST_GENERATIONS, limits.LAB_GENERATIONS.most),
    default=256,
    metavar="N",
    help="How long each rule runs.",
)
@shown_option(
    "--density", type=click.FloatRange(0, 1), default=0.5, help="Live cells at the start."
)
@experiment_options(edges="wrap", output="survey.csv")
def command(
    sources: Sequence[str],
    count: int | None,
    everything: bool,
    generations: int,
    density: float,
    size: tuple[int, int],
    edges: str,
    seed: int,
    output: str,
    jobs: int | None,
    scheduler: str | None,
    otherwise: str | None,
    format: str,
) -> Status:
    """Measure and compare heat, entropy and complexity of many rules.

    Writes a CSV of the measures, one of their rank correlations, scatter plots, and a checkpoint
    from which the same command resumes.
    """
    from dtengine.lab import survey, text
    from dtengine.lab.simulation import Simulation, table_text_of

    path = output_path(output, [".csv"], [".correlations.csv", ".png"], sources)
    tables = [(source, table_text_of(load_table(source, otherwise))) for source in sources]
    tables += [(rule, rule) for rule in survey.sample(_count(sources, count, everything), seed)]
    names = [name for name, _rules in tables]
    simulations = (Simulation(rules, size, edges, generations, seed) for _name, rules in tables)
    tasks = [survey.SurveyTask(simulation, density) for simulation in simulations]
    plots = can_plot()
    with running(path, jobs, scheduler) as runner, progress(_("Surveying")) as advance:
        rows = runner.results(tasks, advance)
    correlations = survey.correlations(rows, seed)
    files: dict[Path, str | bytes] = {
        path: text.measures_csv(names, rows),
        path.with_suffix(".correlations.csv"): text.correlations_csv(correlations),
    }
    if plots:
        from dtengine.lab.plots import scatter_plots

        files[path.with_suffix(".png")] = scatter_plots(rows, correlations)
    for file, content in files.items():
        write_atomically(file, content)
    if format == "json":
        data = {
            "rules": [{"rule": name, **row} for name, row in zip(names, rows, strict=True)],
            "correlations": list(map(text.correlation_data, correlations)),
            "files": list(map(str, files)),
        }
        echo(json.dumps(data))
    else:
        echo(text.survey_text(names, rows, correlations))
    echo_err(_("wrote {files}", files=", ".join(map(str, files))))
    return Status.OK


def _count(sources: Sequence[str], count: int | None, everything: bool) -> int:
    if everything and count:
        raise DtengineError(_("give --sample or --all, but not both"))
    return _LIFE_LIKE_RULES if everything else count or (0 if sources else _DEFAULT_SAMPLE)
