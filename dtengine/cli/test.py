import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import click

from dtengine.bdd import (
    EDGES,
    Run,
    ScenarioResult,
    Selection,
    Settings,
    flag_bindings,
    settings_bindings,
)
from dtengine.bdd.phrases import phrase_files
from dtengine.bdd.reports import junit_xml, run_text
from dtengine.bdd.runner import files_to_run, find_path, is_feature, run_features
from dtengine.cli.common.options import reading_options, subcommand
from dtengine.cli.common.output import Status, echo, echo_err, progress, styled
from dtengine.cli.common.overwriting import File, protect, table_file, with_feeder_files
from dtengine.errors import DtengineError
from dtengine.files import STDIN, read_bytes, write_atomically
from dtengine.formats import by_suffix, shipped_tables
from dtengine.gate import SettingsFinder
from dtengine.grid import shipped_patterns
from dtengine.i18n import _
from dtengine.judge import DEFAULT_TIMEOUT, Shape
from dtengine.position import Position

# Text between quotes, bars or tags, and each bare word.
_WORDS = re.compile(r"""(?<=["'“|>])[^"'“”|<>\n]+(?=["'”|<])|[^\s"'“”|<>]+""")


@subcommand(
    "test",
    "features",
    "specs/ --table rules.dt --fail-under 100 --junit report.xml",
    "life.feature --solution life.py:next_generation",
    'life.feature --solution "node life.js"',
    'specs/ --solution shipping=shop.pricing:price --tags "not @slow"',
)
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option(
    "--table",
    default=Settings.table,
    metavar="TABLE",
    help="The table for features that name none; life by default.",
)
@click.option(
    "--solution",
    "solutions",
    metavar="[TABLE=]S",
    multiple=True,
    help="Test this code: FILE:NAME, MODULE:NAME or a command. Repeat it for each table.",
)
@click.option(
    "--shape", type=click.Choice([*map(str, Shape)]), help="How the function takes its input."
)
@click.option(
    "--timeout",
    type=click.FloatRange(0, 3600, min_open=True),
    default=DEFAULT_TIMEOUT,
    metavar="SECONDS",
    help="The time limit for each answer of the solution.",
)
@click.option("--tags", metavar="EXPR", multiple=True, help="Run only scenarios with these tags.")
@click.option(
    "-k", "names", metavar="TEXT", multiple=True, help="Run only scenarios with TEXT in their name."
)
@click.option(
    "--edges",
    type=click.Choice(EDGES),
    default="dead",
    help="The edges of a grid, unless its scenario gives them.",
)
@click.option(
    "--fail-under",
    type=click.FloatRange(0, 100),
    metavar="PERCENT",
    help="Fail if the coverage of a table is lower than this.",
)
@click.option(
    "--coverage/--no-coverage",
    default=None,
    help="Show what no scenario covers. On by default, unless the table is large.",
)
@click.option("--junit", metavar="FILE", help="Also write the results here, as JUnit XML.")
@click.option("--watch", is_flag=True, help="Run again on every save.")
@click.option(
    "-v", "--verbose", is_flag=True, help="List what passed, and all that is not covered."
)
@reading_options
def command(
    paths: tuple[str, ...],
    table: str,
    solutions: tuple[str, ...],
    shape: str | None,
    timeout: float,
    tags: tuple[str, ...],
    names: tuple[str, ...],
    edges: str,
    fail_under: float | None,
    coverage: bool | None,
    junit: str | None,
    watch: bool,
    verbose: bool,
    otherwise: str | None,
) -> Status:
    """Run Gherkin features and DMN test files.

    A PATH is a file or a folder. The steps are built in, so you write no step definitions.
    """
    if watch and STDIN in paths:
        raise DtengineError(_("there is no such file or folder to watch"), Position(STDIN))
    if shape and not solutions:
        raise DtengineError(_("--shape describes a --solution, and there is none"))
    paths = tuple(_own_or_shipped(path, bool(solutions)) for path in paths)
    settings = Settings(
        table,
        otherwise,
        edges,
        coverage=coverage if fail_under is None else True,
        bindings=flag_bindings(solutions, shape, timeout),
        reads_solutions=True,
        timeout=timeout,
        selection=Selection(tags, names),
    )
    if junit and is_feature(Path(junit)):  # as in `--junit *.feature`, with no name for the report
        raise DtengineError(_("the report would replace a file under test"), Position(junit))
    protect(_inputs(paths, settings), junit)

    def run_all() -> Status:
        try:
            with progress(_("scenarios")) as advance:
                run = run_features(paths, settings, advance)
        except DtengineError as error:
            if junit:  # otherwise the report of the last run would stay
                write_atomically(junit, junit_xml(Run((ScenarioResult.refusal(error),))))
            raise
        for warning in run.warnings:
            echo_err(warning)
        if fail_under is not None:
            run = replace(run, least_coverage=fail_under)
        echo(run_text(run, verbose, styled(sys.stdout)), styled=True)
        if junit:
            write_atomically(junit, junit_xml(run))
        return _status(run)

    return _watch(paths, settings, junit, run_all) if watch else run_all()


def _own_or_shipped(name: str, for_solution: bool) -> str:
    with suppress(DtengineError):  # the run reports it
        if name != STDIN and (path := find_path(name, for_solution)) != Path(name):
            echo_err(
                _("note: there is no `{name}` here, so dtengine's own examples ran", name=name)
            )
            return str(path)
    return name


def _inputs(paths: tuple[str, ...], settings: Settings) -> Iterator[File]:
    """All that a run may read. Any word in a feature may name a table, a pattern or a model."""
    shipped = shipped_tables() | shipped_patterns()
    yield from (*paths, table_file(settings.table))
    finder, bindings = SettingsFinder(), [*settings.bindings]
    for path in paths:
        with suppress(DtengineError):  # the run reports it
            for file in files_to_run([path]):
                yield from (file, *phrase_files(file.parent))
                for word in set(_WORDS.findall(read_bytes(file).decode(errors="replace"))):
                    name = word.partition("::")[0].strip()
                    yield from (file.parent / name, shipped.get(name.lower()))
                yield (team := finder.of(file)).source.file
                bindings += settings_bindings(team)
    for solution in dict.fromkeys(binding.solution for binding in bindings):
        for code in solution.sources():  # and the modules that it may import
            yield from (code, *(code.parent.glob(f"*{code.suffix}") if code.suffix else ()))


def _status(run: Run) -> Status:
    if any(result.blame == "file" for result in run.results):
        return Status.BAD_INPUT
    if run.failures or run.is_covered is False:
        return Status.FAULT
    return Status.OK if run.is_covered else Status.UNDECIDED


def _watch(
    paths: tuple[str, ...], settings: Settings, junit: str | None, run_all: Callable[[], Status]
) -> Status:
    from dtengine.cli.common.watching import run_on_each_save

    # Any file that is added beside a feature may be another feature, or its table.
    folders = [path if path.is_dir() else path.parent for path in map(find_path, paths)]
    inputs = filter(None, with_feeder_files(_inputs(paths, settings)))
    files = {Path(file) for file in inputs if os.path.isfile(file)}
    watched, suffixes = [*folders, *files], {file.suffix for file in files}

    def matters(path: Path) -> bool:
        is_input = path.suffix in (*suffixes, ".toml") or bool(by_suffix(path.name))
        return (is_input or is_feature(path)) and not (junit and path == Path(junit).resolve())

    return run_on_each_save(run_all, watched, matters)
