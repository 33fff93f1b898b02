from dataclasses import replace
from pathlib import Path

import click

from dtengine.analysis import UndecidedError
from dtengine.analysis.checks import check
from dtengine.analysis.testgen import generate_cases
from dtengine.bdd.gherkin.writer import feature_text
from dtengine.cli.common.options import load_table, reading_options, subcommand
from dtengine.cli.common.output import Status, echo_err, progress, write_output
from dtengine.cli.common.overwriting import protect, table_file
from dtengine.errors import DtengineError
from dtengine.files import STDIN, relative_path
from dtengine.formats import path_of
from dtengine.i18n import _, language
from dtengine.model import WHOLE
from dtengine.position import Position


@subcommand("scenarios", "life", "examples/leap.dt --lang pt -o bissexto.feature")
@click.argument("source", metavar="TABLE")
@click.option("-o", "--output", metavar="FILE", help="Write the feature here.")
@click.option("--portable", is_flag=True, help="For behave or Cucumber: no step names the table.")
@reading_options
def command(source: str, output: str | None, portable: bool, otherwise: str | None) -> Status:
    """Write a feature that covers every rule and boundary of a table."""
    protect([table_file(source)], output)
    table = load_table(source, otherwise)
    if table.name == WHOLE and table.dialect.takes_request:
        message = _("a whole graph has no rules of its own; choose a table, as in `FILE::1`")
        raise DtengineError(message, Position(table.position.file))
    with progress(table.name) as advance:
        suite = generate_cases(table, advance)
    if portable:  # code has no gaps or conflicts to show, and is not given an impossible input
        suite = replace(suite, cases=[case for case in suite.cases if not case.verdict.fault])
    if not suite.cases:
        raise UndecidedError(_("no input was found that this table decides"), table.position)
    report = check(table)
    about, name = (None, None) if portable else (report, _relative_source(output, source))
    write_output(feature_text(suite, about, language(), name, otherwise), output)
    has_errors = report.complete is False or report.consistent is False
    if has_errors and portable:
        echo_err(
            _("warning: inputs that the table does not decide are left out; see `dtengine check`")
        )
    elif has_errors:
        echo_err(_("warning: the feature expects the table's errors too; see `dtengine check`"))
    if not suite.are_all:
        echo_err(_("undecided: the table may have more cases than could be found"))
    return Status.OK if suite.are_all else Status.UNDECIDED


def _relative_source(output: str | None, source: str) -> str | None:
    """A feature finds a table's file from its own folder. A table on stdin has no name."""
    name, colons, choice = source.rpartition("::") if "::" in source else (source, "", "")
    if name == STDIN:
        return None
    if not output or output == STDIN or path_of(source) != Path(name):
        return source
    path = relative_path(Path(name).resolve(), Path(output).resolve().parent)
    return Path(path).as_posix() + colons + choice
