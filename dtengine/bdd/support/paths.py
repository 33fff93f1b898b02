"""Finds the table that a feature names, and names files for the user."""

import os
from pathlib import Path

from dtengine.errors import TableError
from dtengine.formats import by_suffix, rulestring, shipped_tables
from dtengine.i18n import _
from dtengine.position import Position
from dtengine.text import excerpt, with_guess, with_suggestion


def find_table(source: str, folder: Path) -> str:
    """A file in the folder, or else a shipped table, or else a rule string."""
    name, colons, choice = source.rpartition("::") if "::" in source else (source, "", "")
    if os.path.isfile(folder / name):
        return display_path(folder / name) + colons + choice
    if shipped := shipped_tables().get(name.lower()):
        return display_path(shipped) + colons + choice
    if rulestring.read(source):
        return source
    raise TableError(_not_found(name, folder), Position(excerpt(source)))


def _not_found(name: str, folder: Path) -> str:
    message = _("there is no such file, and no built-in table has this name")
    if by_suffix(name) and (start := display_path(folder)) != ".":
        message = _("there is no such file; the path starts at the folder `{folder}`", folder=start)
    for guess in ("../" * levels + name for levels in (1, 2, 3)):
        if os.path.isfile(folder / guess):
            return with_guess(message, guess)
    known = [*(path.name for path in folder.iterdir() if by_suffix(path.name)), *shipped_tables()]
    return with_suggestion(message, name, known)


def display_path(path: Path) -> str:
    """The one name of a file. It is relative if the file is under the working folder."""
    path = path.resolve()
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
