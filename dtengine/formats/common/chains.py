"""Writing tables that feed each other, so that each `from` still finds its table."""

import re
from collections.abc import Container, Sequence
from dataclasses import replace
from pathlib import Path

from dtengine.errors import TableError
from dtengine.files import relative_path
from dtengine.formats.common.feeders import free_inputs
from dtengine.model import Table, with_feeders
from dtengine.text import normalize


def with_copies(tables: Sequence[Table], output: str | None = None) -> list[Table]:
    """The tables, and then the feeders that go with them. A new file can name other files."""
    found = list(tables)
    for place, table in enumerate(found):
        # A DMN decision that is asked for alone is written alone.
        for required in table.requires.values() if table.sources or place >= len(tables) else ():
            is_apart = output and required.source.position.file != table.position.file
            if not is_apart and required.source not in found:
                found.append(required.source)
    return found


def linked(tables: Sequence[Table], output: str | None = None) -> list[Table]:
    """For a native writer: a fed input's domain is spelled `from NAME`, where that can be said."""
    names = _distinct_names(with_copies(tables, output))
    found = []
    for table, own_name in names.items():
        inputs = table.declared_inputs
        for name in table.requires if table.sources or _can_be_linked(table, names) else ():
            source = names.get(table.requires[name].source) or _path(table, name, output)
            is_plain = re.fullmatch(r"[\w./][\w./:-]*( [\w./:-]+)*", source)
            text = f"from {source}" if is_plain else f'from "{source}"'
            inputs[name] = replace(inputs[name], text=text)
        found.append(replace(table, name=own_name, inputs=inputs))
    return found


def _distinct_names(tables: Sequence[Table]) -> dict[Table, str]:
    """Only a feeder needs a name of its own."""
    feeders = {required.source for table in tables for required in table.requires.values()}
    names = {table: table.name for table in tables}
    for table in reversed([table for table in tables if table in feeders]):
        taken = {normalize(name) for other, name in names.items() if other is not table}
        name, number = (plain := re.sub(r'["“”`\\]', "'", table.name) or "table"), 1
        while normalize(name) in taken:
            name = f"{plain} {(number := number + 1)}"
        names[table] = name
    return names


def _can_be_linked(table: Table, written: Container[Table]) -> bool:
    """For a DMN table: whether `from` can say all that feeds it."""
    for each in with_feeders(table):
        for name, (feeder, path, hides, prefix) in each.requires.items():
            is_output = path == (name,) * (len(feeder.outputs) > 1)
            if hides or prefix or not is_output or feeder not in written:
                return False
    try:
        free_inputs(table)
    except TableError:
        return False
    return True


def _path(table: Table, name: str, output: str | None) -> str:
    """What the table's `from` says, but from the folder of the new file."""
    file, colons, choice = table.sources[name].partition("::")
    path_now = Path(table.position.file).parent / file
    if output and path_now.is_file():  # or else it is a shipped name, or a rule string
        real = path_now.parent.resolve() / path_now.name
        file = Path(relative_path(real, Path(output).parent.resolve())).as_posix()
    return file + colons + choice
