"""Finds the table that a feature names, and names files for the user."""

import os
from pathlib import Path

from dtengine.errors import TableError
from dtengine.formats import by_suffix, rulestring, shipped_tables
from dtengine.i18n import _
from dtengine.position import Position
from dtengine.text import excerpt, with_suggestion


def find_table(source: str, folder: Path) -> str:
    """A file in the folder, or else a shipped table, or else a rule string."""
    name, colons, choice = source.rpartition("::") if "::" in source else (source, "", "")
    if os.path.isfile(folder / name):  # noqa: PTH113 (`Path.is_file` raises on a very long name)
        return display_path(folder / name) + colons + choice
    if shipped := shipped_tables().get(name.lower()):
        return display_path(shipped) + colons + choice
    if rulestring.read(source):
        return source
    message = _("there is no such file, shipped table or rule string")
    known = [*(path.name for path in folder.iterdir() if by_suffix(path.name)), *shipped_tables()]
    raise TableError(with_suggestion(message, name, known), Position(excerpt(source)))


def display_path(path: Path) -> str:
    """The one name of a file. It is relative if the file is under the working folder."""
    path = path.resolve()
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
