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
GROUPS = {
    "Run a dojo": ("list", "new", "dojo", "run", "play", "serve"),
    "Check tables": ("check", "complete", "simplify", "diff", "convert", "decide"),
    "Test an application": ("test", "scenarios", "judge"),
    "The lab": ("classify", "evolve", "survey"),
    "Set up": ("completion",),
}
COMMANDS = [name for names in GROUPS.values() for name in names]

_CLOSED_PIPE = (errno.EPIPE, errno.EINVAL) if os.name == "nt" else (errno.EPIPE,)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _command(cmd_name) if cmd_name in COMMANDS else None

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in COMMANDS and not ctx.resilient_parsing:
            raise click.NoSuchCommand(args[0], possibilities=COMMANDS, ctx=ctx)
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in GROUPS.items():
            with formatter.section(title):
                formatter.write_dl([(f"{n:10}", _command(n).get_short_help_str(99)) for n in names])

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


def _command(name: str) -> click.Command:
    command: click.Command = import_module(f"dtengine.cli.{name}").command
    return command


def _output_failed(error: OSError) -> Status:
    # Python flushes both streams once more on its way out, and would fail again.
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, sys.stdout.fileno())
    is_closed = error.errno in _CLOSED_PIPE and not error.filename
    if not is_closed:
        with suppress(OSError):
            echo_err(_("error: {message}", message=error))
    os.dup2(nowhere, sys.stderr.fileno())
    return Status.PIPE_CLOSED if is_closed else Status.BAD_INPUT


_EPILOG = """\b
A TABLE is a file, a built-in table (life), a rule string (B36/S23),
or one of several tables in a file (FILE::NAME, FILE::2).

\b
Exit status:
  0  all is well
  1  the table, scenario or solution has a fault
  2  the command is wrong, or its input cannot be read
  3  no fault was found, but something is undecided
"""


@click.group(
    cls=_Commands, epilog=_EPILOG, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(__version__, message="dtengine %(version)s")
def dtengine() -> None:
    """Prove a decision table complete and free of conflicts, then run it.

    `dtengine COMMAND --help` shows a command's options, with examples.
    """


def _prepare_streams() -> None:
    """Every system gets the same bytes: UTF-8, our own line ends, and ANSI codes on a terminal."""
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:  # closed by the shell, as with `>&-`
            setattr(sys, name, Path(os.devnull).open("r+", encoding="utf-8"))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    if sys.platform == "win32":
        from colorama import just_fix_windows_console

        just_fix_windows_console()


def main() -> None:
    gc.freeze()  # the imported code is never garbage, so Python need not scan it
    atexit.register(gc.freeze)  # nor anything else, on its way out
    gc.set_threshold(100_000)  # a large table is many small objects, and none is garbage
    _prepare_streams()
    try:
        dtengine(prog_name="dtengine")
    except OSError as error:  # while printing the help, or another error
        sys.exit(_output_failed(error))
