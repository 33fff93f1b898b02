"""`--watch`: running a command again each time that a file is saved."""

from collections.abc import Callable, Sequence
from pathlib import Path

import click

from dtengine.cli.common.output import Status, echo_err, print_error
from dtengine.errors import DtengineError
from dtengine.i18n import _
from dtengine.watching import saves


def run_on_each_save(
    run: Callable[[], object], paths: Sequence[Path], matters: Callable[[Path], bool]
) -> Status:
    for _save in saves(paths, matters):
        click.clear()
        try:
            run()
        except DtengineError as error:
            print_error(error)
        echo_err(_("watching for changes; Ctrl-C stops"))
    return Status.OK
