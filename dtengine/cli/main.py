"""The `dtengine` command, and the one place where errors become messages and exit statuses."""

import atexit
import errno
import gc
import io
import os
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import click

from dtengine import __version__
from dtengine.analysis import FaultyTableError, UndecidedError
from dtengine.cli.common.output import Status, echo_err, print_error, status_of, styled
from dtengine.errors import DtengineError
from dtengine.i18n import _, locale_language, speak
from dtengine.report import findings_text

# Each is the `command` of the module with its name, imported only when it is called.
COMMANDS = (
    "check",
    "complete",
    "simplify",
    "diff",
    "convert",
    "decide",
    "run",
    "judge",
    "test",
    "scenarios",
    "list",
    "new",
    "dojo",
    "play",
    "serve",
    "classify",
    "evolve",
    "survey",
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"dtengine.cli.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> None:
        speak(locale_language())
        try:
            status = super().invoke(ctx) or Status.OK
            sys.stdout.flush()
        except FaultyTableError as error:
            echo_err(findings_text(error.report, styled(sys.stderr)), styled=True)
            print_error(error)
            status = status_of([error.report])
        except DtengineError as error:
            print_error(error)
            status = Status.UNDECIDED if isinstance(error, UndecidedError) else Status.BAD_INPUT
        except KeyboardInterrupt:
            status = Status.INTERRUPTED
        except OSError as error:
            status = _output_failed(error)
        ctx.exit(status)


def _output_failed(error: OSError) -> Status:
    # Python flushes both streams once more on its way out, and would fail again.
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, sys.stdout.fileno())
    if error.errno != errno.EPIPE:
        with suppress(OSError):
            echo_err(_("error: {message}", message=error))
    os.dup2(nowhere, sys.stderr.fileno())
    return Status.PIPE_CLOSED if error.errno == errno.EPIPE else Status.BAD_INPUT


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="dtengine %(version)s")
def dtengine() -> None:
    """Prove a decision table complete and free of conflicts, then run it.

    \b
    A TABLE is a file, a shipped name (life), a rule string (B36/S23),
    or one of several in a file (FILE::NAME, FILE::2).

    \b
    Exit status: 0 all is well; 1 the table, scenario or solution is at fault;
    2 bad usage or unreadable input; 3 no fault found, but something is undecided.

    `dtengine COMMAND --help` shows examples.
    """


def main() -> None:
    gc.freeze()  # the imported code is never garbage, so Python need not scan it
    atexit.register(gc.freeze)  # nor anything else, on its way out
    gc.set_threshold(100_000)  # a large table is many small objects, and none is garbage
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:  # closed by the shell, as with `>&-`
            setattr(sys, name, Path(os.devnull).open("r+"))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        dtengine(prog_name="dtengine")
    except OSError as error:  # while printing the help, or another error
        sys.exit(_output_failed(error))
