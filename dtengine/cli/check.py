import sys
from pathlib import Path

import click

from dtengine.analysis import Report
from dtengine.analysis.checks import check
from dtengine.cli.common.options import format_option, otherwise_option, subcommand
from dtengine.cli.common.output import (
    Status,
    echo,
    echo_err,
    print_error,
    progress,
    status_of,
    styled,
)
from dtengine.errors import DtengineError
from dtengine.formats import by_suffix, find_tables, path_of
from dtengine.i18n import _, ngettext
from dtengine.position import Position
from dtengine.report import annotations, report_text, reports_json, summary_text


@subcommand("check", "life", "tables/dojo28.dt::1 --literal", "rules/ --strict --format github")
@click.argument("sources", metavar="TABLE...", nargs=-1, required=True)
@click.option("--literal", is_flag=True, help="Read as on a whiteboard: columns are independent.")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--notes", is_flag=True, help="Also show what is no fault, such as overlaps.")
@click.option("--watch", is_flag=True, help="Check again on every save.")
@otherwise_option
@format_option("text", "json", "github")
def command(
    sources: tuple[str, ...],
    literal: bool,
    strict: bool,
    notes: bool,
    watch: bool,
    otherwise: str | None,
    format: str,
) -> Status:
    """Prove tables complete and free of conflicts. Takes files and folders."""

    def check_all() -> Status:
        found, reports = find_tables(sources, otherwise), []
        for table in found.tables:
            try:
                with progress(table.name) as advance:
                    reports.append(check(table, literal=literal, notes=notes, progress=advance))
            except DtengineError as error:
                found.errors.append(error)
        _print(reports, found.errors, format)
        if found.passed_over:
            echo_err(_passed_over(found.passed_over))
        return Status.BAD_INPUT if found.errors else status_of(reports, strict)

    if not watch:
        return check_all()
    from dtengine.watching import saves

    status = Status.OK
    for _save in saves(map(_watched, sources), lambda path: bool(by_suffix(path.name))):
        click.clear()
        status = check_all()
        sys.stdout.flush()
        echo_err(_("watching for changes; Ctrl-C stops"))
    return status


def _print(reports: list[Report], errors: list[DtengineError], format: str) -> None:
    if format == "json":
        echo(reports_json(reports, errors))
    elif format == "github":
        echo(
            "\n".join(
                [
                    *annotations(reports, errors),
                    *("- " + " ".join(summary_text(r).split()) for r in reports),
                ]
            )
        )
    else:
        for number, report in enumerate(reports):
            if number and (report.findings or reports[number - 1].findings):
                echo()
            echo(report_text(report, styled(sys.stdout)), styled=True)
    for error in errors:
        print_error(error)


def _passed_over(files: list[str]) -> str:
    return ngettext(
        "passed over {n} file that holds no table: {files}",
        "passed over {n} files that hold no table: {files}",
        len(files),
        files=", ".join(files),
    )


def _watched(source: str) -> Path:
    path = Path(source) if Path(source).is_dir() else path_of(source)
    if path is None:
        raise DtengineError(_("there is no such file or folder to watch"), Position(source))
    return path
