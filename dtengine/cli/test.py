import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import click

from dtengine.bdd import EDGES, Run, ScenarioResult, Settings
from dtengine.bdd.reports import junit_xml, run_text
from dtengine.bdd.runner import files_to_run, find_path, is_feature, run_features
from dtengine.cli.common.options import reading_options, subcommand
from dtengine.cli.common.output import Status, echo, echo_err, print_error, progress, styled
from dtengine.cli.common.overwriting import File, protect, table_file
from dtengine.errors import DtengineError
from dtengine.files import STDIN, read_bytes, write_atomically
from dtengine.formats import by_suffix, path_of, shipped_tables
from dtengine.gate import SettingsFinder
from dtengine.grid import shipped_patterns
from dtengine.i18n import _
from dtengine.judge import DEFAULT_TIMEOUT, Shape, Solution
from dtengine.position import Position
from dtengine.report import warning_text

# Text between quotes, bars or tags, and each bare word.
_WORDS = re.compile(r"""(?<=["'“|>])[^"'“”|<>\n]+(?=["'”|<])|[^\s"'“”|<>]+""")


@subcommand(
    "test",
    "features",
    "specs/ --table rules.dt --fail-under 100 --junit report.xml",
    "life.feature --solution life.py:next_generation",
    'life.feature --solution "node life.js"',
)
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option(
    "--table",
    default=Settings.table,
    metavar="TABLE",
    help="For features that name none; else life.",
)
@click.option("--solution", metavar="S", help="Test this code: FILE.py:FUNCTION, or a command.")
@click.option(
    "--shape", type=click.Choice([*map(str, Shape)]), help="How the function takes its input."
)
@click.option(
    "--timeout",
    type=click.FloatRange(0, 3600, min_open=True),
    default=DEFAULT_TIMEOUT,
    metavar="SECONDS",
    help="For each answer of the solution.",
)
@click.option("--edges", type=click.Choice(EDGES), default="dead", help="Unless a scenario says.")
@click.option(
    "--fail-under",
    type=click.FloatRange(0, 100),
    metavar="PERCENT",
    help="Fail if fewer of a table's cases are pinned.",
)
@click.option(
    "--coverage/--no-coverage",
    default=None,
    help="Show what no scenario pins; by default, unless the table is large.",
)
@click.option("--junit", metavar="FILE", help="Also write the results here, as JUnit XML.")
@click.option("--watch", is_flag=True, help="Run again on every save.")
@click.option("-v", "--verbose", is_flag=True, help="List what passed, and all that is unpinned.")
@reading_options
def command(
    paths: tuple[str, ...],
    table: str,
    solution: str | None,
    shape: str | None,
    timeout: float,
    edges: str,
    fail_under: float | None,
    coverage: bool | None,
    junit: str | None,
    watch: bool,
    verbose: bool,
    otherwise: str | None,
) -> Status:
    """Run Gherkin features, and DMN test files, with no glue code. Takes files and folders."""
    if watch and STDIN in paths:
        raise DtengineError(_("there is no such file or folder to watch"), Position(STDIN))
    if shape and solution is None:
        raise DtengineError(_("--shape describes a --solution, and there is none"))
    if solution is None and (team := SettingsFinder().here()).solutions:
        message = _("`solutions` is not used, so only the tables are tested; give --solution")
        echo_err(warning_text(message, team.place("solutions")))
    code = None if solution is None else Solution.parse(solution, shape, timeout)
    settings = Settings(table, otherwise, edges, code, coverage if fail_under is None else True)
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


def _inputs(paths: tuple[str, ...], settings: Settings) -> Iterator[File]:
    """All that a run may read. Any word in a feature may name a table, a pattern or a model."""
    shipped = shipped_tables() | shipped_patterns()
    yield from (*paths, table_file(settings.table))
    for code in _code_files(settings):  # and the modules that it may import
        yield from (code, *(code.parent.glob(f"*{code.suffix}") if code.suffix else ()))
    for path in paths:
        with suppress(DtengineError):  # the run reports it
            for file in files_to_run([path]):
                yield file
                for word in set(_WORDS.findall(read_bytes(file).decode(errors="replace"))):
                    name = word.partition("::")[0].strip()
                    yield from (file.parent / name, shipped.get(name.lower()))


def _code_files(settings: Settings) -> list[Path]:
    solution = settings.solution
    words = (solution.file, *solution.command) if solution else ()
    return [Path(word) for word in words if os.path.isfile(word)]  # noqa: PTH113


def _status(run: Run) -> Status:
    if any(result.blame == "file" for result in run.results):
        return Status.BAD_INPUT
    if run.failures or run.is_covered is False:
        return Status.FAULT
    return Status.OK if run.is_covered else Status.UNDECIDED


def _watch(
    paths: tuple[str, ...], settings: Settings, junit: str | None, run_all: Callable[[], Status]
) -> Status:
    from dtengine.watching import saves

    code = _code_files(settings)
    # A feature's tables lie beside it.
    folders = [path if path.is_dir() else path.parent for path in map(find_path, paths)]
    watched = [*folders, *code, *filter(None, [path_of(settings.table)])]
    suffixes = {path.suffix for path in code}

    def matters(path: Path) -> bool:
        is_input = is_feature(path) or path.suffix in suffixes or bool(by_suffix(path.name))
        return is_input and not (junit and path == Path(junit).resolve())

    for _save in saves(watched, matters):
        click.clear()
        try:
            run_all()
        except DtengineError as error:
            print_error(error)
        echo_err(_("watching for changes; Ctrl-C stops"))
    return Status.OK
