"""Saves each result as it arrives, so that an interrupted experiment can resume.

The file is JSON lines: a header, then one result a line. A result's key is a hash of all its
inputs, so it is never reused for another table, seed or size.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from dtengine.errors import DtengineError
from dtengine.files import write_atomically
from dtengine.i18n import _
from dtengine.position import Position

FORMAT = 1
_KIND = "dtengine lab checkpoint"


class Checkpoint:
    """With no path, results are kept only in memory."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path
        self.results: dict[str, Any] = {}
        if path is None:
            return
        with _write_errors(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            if path.exists():
                self.results = _read(path)
            else:
                write_atomically(path, json.dumps({"format": FORMAT, "kind": _KIND}) + "\n")

    def record(self, key: str, result: object) -> None:
        self.results[key] = result
        if self.path:
            with _write_errors(self.path), self.path.open("ab") as file:
                file.write(json.dumps({"task": key, "result": result}).encode() + b"\n")


@contextmanager
def _write_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = _("cannot be written: {cause}", cause=error.strerror)
        raise DtengineError(message, Position(str(path))) from None


def _read(path: Path) -> dict[str, Any]:
    results = {}
    with path.open("r+b") as file:
        _check_header(file.readline(1000), Position(str(path), 1))
        for number, line in enumerate(file, 2):
            if not line.endswith(b"\n"):  # a kill or a full disk cut it short
                file.truncate(file.tell() - len(line))
                break
            match _parsed(line):
                case {"task": str(key), "result": result}:
                    results[key] = result
                case _:
                    message = _("this line is damaged; delete it, and its work will be done again")
                    raise DtengineError(message, Position(str(path), number))
    return results


def _check_header(line: bytes, where: Position) -> None:
    header = _parsed(line)
    if not isinstance(header, dict) or header.get("kind") != _KIND:
        raise DtengineError(_("this is not a checkpoint; move it, or choose another folder"), where)
    if header.get("format") != FORMAT:
        message = _(
            "this checkpoint has format {found}, and this release reads format {known}",
            found=header.get("format"),
            known=FORMAT,
        )
        raise DtengineError(message, where)


def _parsed(line: bytes) -> object:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None
