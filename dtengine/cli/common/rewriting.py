"""What `complete` and `simplify` share: print the new table, write it, or edit its own file."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from dtengine.analysis import Progress
from dtengine.cli.common.options import load_table, output_option, reading_options, warn_about
from dtengine.cli.common.output import echo_err, progress, write_output
from dtengine.cli.common.overwriting import is_shipped
from dtengine.cli.common.writing import to_option, write_tables
from dtengine.editing import edit
from dtengine.errors import DtengineError
from dtengine.files import read_bytes
from dtengine.formats import choice_in, format_of, path_of, read_model
from dtengine.i18n import _
from dtengine.model import Table
from dtengine.position import Position
from dtengine.report.rewriting import Rewritten, diff_text

Rewrite = Callable[[Table, Progress], Rewritten]


def rewrite_options(function: Callable[..., Any]) -> Callable[..., Any]:
    write = click.option("--write", is_flag=True, help="Change the table in its own file.")
    diff = click.option(
        "--diff", is_flag=True, help="Show what --write would change; write nothing."
    )
    source = click.argument("source", metavar="TABLE")
    for decorate in (reading_options, output_option, to_option, diff, write, source):
        function = decorate(function)
    return function


def run(
    rewrite: Rewrite,
    source: str,
    write: bool,
    diff: bool,
    to: str | None,
    output: str | None,
    otherwise: str | None,
) -> None:
    path = path_of(source)
    onto_source = bool(path and output and Path(output).exists() and path.samefile(output))
    if write or diff or onto_source:
        if path is None or (is_shipped(source) and not diff):
            message = _("only a file of your own can be edited; name a new file with -o")
            raise DtengineError(message, Position(source))
        if output and not onto_source:
            raise click.UsageError(
                "--write and --diff are about the table's own file, so -o cannot name another."
            )
        _edit_file(rewrite, source, path, otherwise, to, show_only=diff)
        return
    table = load_table(source, otherwise)
    with progress(table.name) as advance:
        new, describe = rewrite(table, advance)
    write_tables([new], to, output)
    for line in describe(new):
        echo_err(line)
    if path and not (output or to or is_shipped(source)) and sys.stdout.isatty():
        echo_err(_("nothing was saved; add --write to change the file"))


def _edit_file(
    rewrite: Rewrite,
    source: str,
    path: Path,
    otherwise: str | None,
    to: str | None,
    show_only: bool,
) -> None:
    """If no table is chosen, all are edited. The file is written once, or not at all."""
    content = original = read_bytes(path)
    format = format_of(file := str(path), content)
    if to and to != format.name:
        message = _(
            "this would replace the file with one in another format; name a new file with -o"
        )
        raise DtengineError(message, Position(file))
    choice = choice_in(source, path)
    model = read_model(content, file, otherwise, choice=choice)
    chosen = model.decisions if choice is None else [model.find(choice)]
    remarks = []
    for number, decision in enumerate(model.decisions):
        if decision not in chosen or (chosen[1:] and not decision.require_table().conditions):
            continue
        warn_about(decision.require_table())
        with progress(decision.name) as advance:
            new, describe = rewrite(decision.require_table(), advance)
            content, table, losses = edit(content, file, number, new, advance)
        *warnings, summary = describe(table)
        remarks += [*warnings, *losses, f"{decision.name}: {summary}" if chosen[1:] else summary]
    if show_only:
        write_output(
            diff_text(file, format.as_text(original, file), format.as_text(content, file)), None
        )
    elif read_bytes(path) != original:
        raise DtengineError(
            _("the file was changed meanwhile, so it is left alone"), Position(file)
        )
    elif content != original:
        write_output(content, file)
    for line in remarks:
        echo_err(line)
