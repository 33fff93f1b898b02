import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import click

from dtengine.analysis import Report
from dtengine.cli.common.options import format_option, reading_options, subcommand
from dtengine.cli.common.output import (
    Status,
    echo,
    echo_err,
    print_error,
    progress,
    status_of,
    styled,
    worst,
)
from dtengine.errors import DtengineError
from dtengine.files import STDIN
from dtengine.formats import WORKBOOKS, by_suffix, is_mostly_data, path_of
from dtengine.gate import SettingsFinder
from dtengine.gate.run import Flags, Result, Run, file_of
from dtengine.i18n import _, language, ngettext, speak
from dtengine.position import Position
from dtengine.report import annotations, report_text, reports_json, summary_text

_MOST_NAMED = 10  # excluded files


@subcommand(
    "check",
    "life",
    "tables/dojo28.dt::1 --literal",
    'shipping.yaml --claim "price rises with weight"',
    "rules/ --strict --format github",
    "rules/ --write-baseline baseline.json",
)
@click.argument("sources", metavar="TABLE...", nargs=-1, required=True)
@click.option("--literal", is_flag=True, help="Treat the columns as independent of each other.")
@click.option("--isolated", is_flag=True, help="Let an input from another decision take any value.")
@click.option(
    "--claim", "claims", metavar="CLAIM", multiple=True, help="Prove this too; can be repeated."
)
@click.option("--strict/--no-strict", default=None, help="Fail on warnings too.")
@click.option("--notes", is_flag=True, help="Also show notes, such as harmless overlaps.")
@click.option("--baseline", metavar="FILE", help="Fail only on findings that are not in this file.")
@click.option("--no-baseline", is_flag=True, help="Leave out the baseline that the settings name.")
@click.option("--write-baseline", metavar="FILE", help="Record today's findings in this file.")
@click.option("--watch", is_flag=True, help="Check again on every save.")
@reading_options
@format_option("text", "json", "github", "sarif")
def command(
    sources: tuple[str, ...],
    literal: bool,
    isolated: bool,
    claims: tuple[str, ...],
    strict: bool | None,
    notes: bool,
    baseline: str | None,
    no_baseline: bool,
    write_baseline: str | None,
    watch: bool,
    otherwise: str | None,
    format: str,
) -> Status:
    """Prove tables complete and free of conflicts.

    A TABLE can also be a folder. Then every table in it is checked.
    """
    chosen = [
        each for each in (baseline, write_baseline, "" if no_baseline else None) if each is not None
    ]
    if len(chosen) > 1:
        raise click.UsageError("Give only one of --baseline, --no-baseline and --write-baseline.")
    if write_baseline is not None and (watch or write_baseline in ("", STDIN)):
        raise click.UsageError("--write-baseline takes a file, and does not go with --watch.")
    flags = Flags(
        literal=literal,
        isolated=isolated,
        claims=claims,
        notes=notes,
        otherwise=otherwise,
        strict=strict,
        baseline=chosen[0] if chosen else None,
        writes_baseline=write_baseline is not None,
    )

    def check_all() -> Status:
        finder = SettingsFinder()
        asked = click.get_current_context().meta["lang"]
        speak(asked or finder.of(file_of(sources[0])).language or language())
        run = Run(sources, flags, finder)
        result = run.result(progress)
        _print(result, format, has_baseline=bool(run.baselines))
        for remark in _remarks(result, flags):
            echo_err(remark)
        statuses = (status_of([report], report.table in result.strict) for report in result.reports)
        return Status.BAD_INPUT if result.found.errors else worst(statuses)

    return _watch(sources, flags, check_all) if watch else check_all()


def _print(result: Result, format: str, has_baseline: bool) -> None:
    reports, errors = result.reports, result.found.errors
    if format == "json":
        echo(reports_json(reports, errors, result.found.excluded, result.mended))
    elif format == "sarif":
        from dtengine.report.sarif import reports_sarif

        echo(reports_sarif(reports, errors, has_baseline))
    elif format == "github":
        summaries = ("- " + " ".join(summary_text(report).split()) for report in reports)
        echo("\n".join([*annotations(reports, errors), *summaries]))
    else:
        _print_text(reports)
    for error in errors:
        print_error(error)


def _print_text(reports: Sequence[Report]) -> None:
    for number, report in enumerate(reports):
        if number and (report.findings or reports[number - 1].findings):
            echo()
        echo(report_text(report, styled(sys.stdout)), styled=True)


def _remarks(result: Result, flags: Flags) -> Iterator[str]:
    if files := [file for file in result.found.passed_over if not is_mostly_data(file)]:
        yield ngettext(
            "skipped {n} file that does not look like a decision table: {files}",
            "skipped {n} files that do not look like decision tables: {files}",
            len(files),
            files=", ".join(files),
        )
        if any(each and each.name in ("csv", *WORKBOOKS) for each in map(by_suffix, files)):
            yield _("to have a sheet checked, put a `*` before the heading of its output")
    if files := result.found.excluded:
        yield ngettext(
            "the settings exclude {n} file: {files}",
            "the settings exclude {n} files: {files}",
            len(files),
            files=", ".join(files[:_MOST_NAMED] + ["..."] * (len(files) > _MOST_NAMED)),
        )
    for table, names in result.changed.items():
        yield _(
            "old findings of `{table}` count as new, since they may have grown with a change to"
            " {names}",
            table=table.name,
            names=", ".join(f"`{name}`" for name in names),
        )
    if result.mended:
        yield ngettext(
            "{n} finding in the baseline is mended, in whole or in part; write the baseline again"
            " to keep it so",
            "{n} findings in the baseline are mended, in whole or in part; write the baseline"
            " again to keep them so",
            result.mended,
        )
    if flags.writes_baseline:
        yield ngettext(
            "recorded {n} finding in `{file}`",
            "recorded {n} findings in `{file}`",
            sum(report.baselined.count for report in result.reports),
            file=flags.baseline,
        )
    if flags.writes_baseline and result.found.errors:
        yield _("a baseline cannot hold what was not read; mend it, or name it under `exclude`")


def _watch(sources: Sequence[str], flags: Flags, check_all: Callable[[], Status]) -> Status:
    from dtengine.cli.common.overwriting import with_feeder_files
    from dtengine.cli.common.watching import run_on_each_save

    settings = [SettingsFinder().of(file_of(source)) for source in sources]
    others = [flags.baseline, *(f for s in settings for f in (s.source.file, s.baseline_file))]
    tables = [*map(_watched, sources)]
    watched = [
        *tables,
        *(Path(f) for f in (*others, *with_feeder_files(tables)) if f and Path(f).exists()),
    ]
    return run_on_each_save(check_all, watched, lambda path: bool(by_suffix(path.name)))


def _watched(source: str) -> Path:
    path = Path(source) if Path(source).is_dir() else path_of(source)
    if path is None:
        raise DtengineError(_("there is no such file or folder to watch"), Position(source))
    return path
