"""Printing. Results go to stdout, and all else to stderr."""

import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from enum import IntEnum
from typing import TextIO

from dtengine.analysis import Report
from dtengine.errors import DtengineError
from dtengine.files import STDIN, write_atomically
from dtengine.i18n import _
from dtengine.report import error_text
from dtengine.text import printable

QUIET_SECONDS = 0.7  # work that ends sooner shows no progress bar


class Status(IntEnum):
    OK = 0
    FAULT = 1
    BAD_INPUT = 2
    UNDECIDED = 3
    INTERRUPTED = 130
    PIPE_CLOSED = 141


def worst(statuses: Iterable[Status]) -> Status:
    order = (Status.OK, Status.UNDECIDED, Status.FAULT, Status.BAD_INPUT)
    return max(statuses, key=order.index, default=Status.OK)


def status_of(reports: Iterable[Report], strict: bool = False) -> Status:
    failing = ("error", "warning") if strict else ("error",)
    codes = {code for r in reports for code, severity in r.counts if severity in failing}
    if codes - {"undecided"}:
        return Status.FAULT
    return Status.UNDECIDED if codes else Status.OK


def styled(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def echo(text: str = "", styled: bool = False) -> None:
    """Escape codes are spelled out, unless `styled` says that they are all ours."""
    print(text if styled else printable(text))


def echo_err(text: str, styled: bool = False) -> None:
    sys.stdout.flush()  # keeps the order where both go to one place
    print(text if styled else printable(text), file=sys.stderr, flush=True)


def print_error(error: DtengineError) -> None:
    for each in (error, *error.others):
        echo_err(error_text(each))


def write_output(content: str | bytes, file: str | None) -> None:
    """A file's content: to that file, whole or not at all, or else to stdout."""
    if file and file != STDIN:
        write_atomically(file, content)
    elif isinstance(content, str):
        sys.stdout.write(printable(content) if sys.stdout.isatty() else content)
    elif sys.stdout.isatty():
        raise DtengineError(_("this format is not text; name a file with -o"))
    else:
        sys.stdout.buffer.write(content)


@contextmanager
def progress(label: str) -> Iterator[Callable[[int, int], None]]:
    """Gives a function to call with (done, total). Long work then shows a bar on a terminal."""
    shows_at = time.monotonic() + QUIET_SECONDS if sys.stderr.isatty() else float("inf")
    with ExitStack() as stack:
        bar = None

        def advance(done: int, total: int) -> None:
            nonlocal bar
            if bar is None and time.monotonic() > shows_at:
                from rich.console import Console
                from rich.markup import escape
                from rich.progress import Progress

                bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
                stack.enter_context(bar).add_task(escape(printable(label)))
            if bar:
                bar.update(bar.task_ids[0], completed=done, total=total)

        yield advance
