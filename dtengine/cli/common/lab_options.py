"""What the lab's commands share: their options, their files and their workers."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import click

from dtengine.cli.common.options import SIZE, Function, format_option, reading_options
from dtengine.cli.common.output import echo_err
from dtengine.cli.common.overwriting import protect, table_file
from dtengine.errors import DtengineError
from dtengine.i18n import _, ngettext
from dtengine.position import Position

if TYPE_CHECKING:
    from dtengine.lab.tasks import Runner

MOST_JOBS = 1024
_CHECKPOINT = ".checkpoint.jsonl"

shown_option = partial(click.option, show_default=True)


def experiment_options(edges: str, output: str) -> Callable[[Function], Function]:
    bounded = click.Choice(["dead", "wrap"], case_sensitive=False)
    options = [
        shown_option("--size", type=SIZE, default="64x64", help="The size of the grid."),
        shown_option("--edges", type=bounded, default=edges, help="What lies beyond the grid."),
        shown_option("--seed", type=click.IntRange(0), default=0, help="Makes the run repeatable."),
        shown_option(
            "-o",
            "--output",
            metavar="FILE",
            default=output,
            help="The main file. Others go beside it.",
        ),
        click.option(
            "-j",
            "--jobs",
            type=click.IntRange(1, MOST_JOBS),
            help="The number of processes; by default, one for each core.",
        ),
        click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster instead."),
        reading_options,
        format_option("text", "json"),
    ]

    def decorate(function: Function) -> Function:
        for option in reversed(options):
            function = option(function)
        return function

    return decorate


def output_path(
    output: str, suffixes: Sequence[str], beside: Sequence[str], tables: Sequence[str]
) -> Path:
    """`beside` has the suffixes of the other files that the command writes."""
    path = Path(output)
    if path.suffix.lower() not in suffixes or path.is_dir():
        message = _("name a file that ends in {suffixes}", suffixes=", ".join(suffixes))
        raise DtengineError(message, Position(output))
    protect(map(table_file, tables), path, *map(path.with_suffix, (*beside, _CHECKPOINT)))
    return path


def can_plot() -> bool:
    found, command = bool(find_spec("matplotlib")), 'pip install ".[lab]"'
    if not found:
        echo_err(_("warning: no plot will be drawn without matplotlib: {command}", command=command))
    return found


@contextmanager
def running(output: Path, jobs: int | None, scheduler: str | None) -> Iterator["Runner"]:
    from dtengine.lab.checkpoint import Checkpoint
    from dtengine.lab.tasks import Runner
    from dtengine.lab.workers import workers

    if jobs and scheduler:
        raise DtengineError(_("give --jobs or --scheduler, but not both"))
    path = output.with_suffix(_CHECKPOINT)
    with workers(jobs, scheduler) as executor:
        runner = Runner(executor, Checkpoint(path))
        try:
            yield runner
        except KeyboardInterrupt:
            echo_err(_("interrupted; the same command will carry on from {file}", file=path))
            raise
    if runner.reused:
        message = ngettext(
            "took {n} result from {file}", "took {n} results from {file}", runner.reused, file=path
        )
        echo_err(message)
