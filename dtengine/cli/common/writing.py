"""Writing tables out, for `convert`, `complete` and `simplify`."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import PurePath

import click

from dtengine.cli.common.output import echo_err, write_output
from dtengine.cli.common.overwriting import protect
from dtengine.errors import DtengineError
from dtengine.files import STDIN
from dtengine.formats import FORMATS, READ_ONLY, by_suffix
from dtengine.i18n import _
from dtengine.model import Table, with_feeders
from dtengine.position import Position
from dtengine.report import warning_text

# Source for other tools: these are compiled from a table, and cannot be read back.
_COMPILERS = {"python": ".py", "golly": ".rule"}

to_option = click.option(
    "--to",
    type=click.Choice([*FORMATS, *_COMPILERS], case_sensitive=False),
    help="The format to write; by default, that of -o's suffix.",
)


def format_for(file: str) -> str | None:
    compilers = {suffix: name for name, suffix in _COMPILERS.items()}
    known = by_suffix(file)
    return known.name if known else compilers.get(PurePath(file).suffix.lower())


def target(to: str | None, output: str | None) -> str | None:
    """The format asked for, if any."""
    implied = format_for(output) if output else None
    if output and output != STDIN and not implied and not to:
        raise DtengineError(_("the suffix names no format; choose one with --to"), Position(output))
    if to and implied and to != implied:
        message = _("the suffix says {implied}, but --to says {to}", implied=implied, to=to)
        raise DtengineError(message, Position(output or ""))
    return to or implied


def write_tables(tables: Sequence[Table], to: str | None, output: str | None) -> None:
    """With no format asked for, a table is written in the one that it came in."""
    protect((table.position.file for table in with_feeders(*tables)), output)
    own = format_for(tables[0].position.file)
    name = target(to, output) or (own if own and own not in READ_ONLY else "dojo")
    if name in _COMPILERS:
        content = import_module(f"dtengine.export.{name}").write(tables)
    else:
        file = None if output == STDIN else output
        content = (FORMATS | READ_ONLY)[name].write(tables, file)
        for loss in FORMATS[name].losses(tables, file):
            echo_err(warning_text(loss))
    write_output(content, output)
