import sys

import click

from dtengine.bdd.junit import junit_xml
from dtengine.bdd.printing import coverage_text, failures_text, summary_text
from dtengine.bdd.results import EDGES, Run, Settings
from dtengine.bdd.runner import run_features
from dtengine.cli.options import otherwise_option, subcommand
from dtengine.cli.output import Status, progress, say, styled
from dtengine.files import write_atomically
from dtengine.i18n import _
from dtengine.judge.solution import Shape, Solution


@subcommand("test", "features", "life.feature --solution life.py:next_generation")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option(
    "--table", default=Settings.table, metavar="TABLE", help="For features that name none."
)
@click.option("--solution", metavar="S", help="Test this code: FILE.py:FUNCTION, or a command.")
@click.option(
    "--shape", type=click.Choice([*map(str, Shape)]), help="How the function takes input."
)
@click.option("--edges", type=click.Choice(EDGES), default="dead", help="Unless a scenario says.")
@click.option("--junit", metavar="FILE", help="Also write the results here, as JUnit XML.")
@otherwise_option
def command(
    paths: tuple[str, ...],
    table: str,
    solution: str | None,
    shape: str | None,
    edges: str,
    junit: str | None,
    otherwise: str | None,
) -> Status:
    """Run Gherkin features against their tables, with no glue code."""
    settings = Settings(
        table, otherwise, edges, Solution.parse(solution, shape) if solution else None
    )
    with progress(_("scenarios")) as advance:
        run = run_features(paths, settings, advance)
    colour = styled(sys.stdout)
    for text in failures_text(run.failures, colour):
        say(text + "\n", styled=True)
    for coverage in run.coverage:
        say(coverage_text(coverage))
    say(summary_text(run, colour), styled=True)
    if junit:
        write_atomically(junit, junit_xml(run))
    return _status(run)


def _status(run: Run) -> Status:
    if any(outcome.blame == "file" for outcome in run.outcomes):
        return Status.UNUSABLE
    return Status.WELL if run.passed else Status.AT_FAULT
