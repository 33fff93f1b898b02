"""Writing tables that feed each other, so that each `from` still finds its table."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from dtengine.feel import NATIVE
from dtengine.model import Table
from dtengine.text import normalize


def with_copies(tables: Sequence[Table], output: str | None = None) -> list[Table]:
    """The tables, and then the feeders that go with them. A new file can name other files."""
    found = list(tables)
    copied = set[Table]()
    for table in found:
        for required in (
            table.requires.values() if table.dialect == NATIVE or table in copied else ()
        ):
            is_apart = output and required.source.position.file != table.position.file
            if not is_apart and required.source not in found:
                found.append(required.source)
                copied.add(required.source)
    return found


def linked(tables: Sequence[Table], output: str | None = None) -> list[Table]:
    """For a native writer: a fed input's domain is spelled `from NAME`, where that can be said."""
    names = _distinct_names(with_copies(tables, output))
    found = []
    for table, own_name in names.items():
        inputs = table.declared_inputs
        for name in table.requires:
            if source := _source(table, name, names, output):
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


def _source(table: Table, name: str, names: dict[Table, str], output: str | None) -> str:
    feeder, path, hides, prefix = table.requires[name]
    if table.dialect != NATIVE:
        can_be_said = path == (name,) * (len(feeder.outputs) > 1) and not (hides or prefix)
        return names.get(feeder, "") if can_be_said else ""
    if feeder in names:
        return names[feeder]
    file, colons, choice = table.sources[name].partition("::")
    path_now = Path(table.position.file).parent / file
    if output and path_now.is_file():  # or else it is a shipped name, or a rule string
        real = path_now.parent.resolve() / path_now.name
        file = Path(os.path.relpath(real, Path(output).parent.resolve())).as_posix()
    return file + colons + choice
