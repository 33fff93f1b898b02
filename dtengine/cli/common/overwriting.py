"""The guard that keeps a command's output from replacing one of its inputs."""

import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from dtengine.errors import DtengineError
from dtengine.files import STDIN, display_name, require_writable
from dtengine.formats import by_suffix, load_model, path_of, shipped_tables
from dtengine.i18n import _
from dtengine.position import Position

File = str | Path | None


def protect(inputs: Iterable[File], *outputs: File) -> None:
    """Refuses an output that is one of the inputs, or is read-only. Call it before the work."""
    files = [output for output in outputs if output and output != STDIN]
    existing = {identity: file for file in files if (identity := _identity(file))}
    for source in with_feeder_files(inputs) if existing else ():
        if (identity := _identity(source)) in existing:
            message = _(
                "this would replace `{input}`, which the command reads; name another file",
                input=display_name(source or ""),
            )
            raise DtengineError(message, Position(str(existing[identity])))
    for file in files:
        require_writable(file)


def with_feeder_files(inputs: Iterable[File]) -> Iterator[File]:
    """The files that a table names are inputs too."""
    for file in dict.fromkeys(inputs):
        yield file
        if file and by_suffix(str(file)) and _identity(file):
            with suppress(DtengineError):  # the command reports it
                yield from load_model(str(file)).other_files


def table_file(source: str | None) -> File:
    """The file that a TABLE argument stands for, if any."""
    return source and (STDIN if source.partition("::")[0] == STDIN else path_of(source))


def is_shipped(source: str) -> bool:
    return path_of(source) == shipped_tables().get(source.partition("::")[0].lower(), "")


def _identity(file: File) -> tuple[int, int] | None:
    """Equal for all the names of one file, links and `< FILE` included. Devices have none."""
    try:
        is_stdin = file in (STDIN, display_name(STDIN))
        status = os.fstat(sys.stdin.fileno()) if is_stdin else Path(file or "").resolve().stat()
    except (OSError, ValueError, RuntimeError):
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None
