"""The baseline's file: JSON with one finding a line, sorted, so that a diff of it is short."""

import json
import os
from collections.abc import Iterator
from typing import Any

from dtengine import limits
from dtengine.errors import DtengineError
from dtengine.files import read_text, write_atomically
from dtengine.formats import by_suffix, is_mostly_data
from dtengine.gate.baseline.canonical import Row
from dtengine.gate.baseline.entries import Entry, Record
from dtengine.gate.paths import absolute, relative_name
from dtengine.i18n import _
from dtengine.position import Position

MARK, FORMAT = "dtengine-baseline", 1


class Baseline:
    """`files` has each table's record, by the name of its file from the baseline's folder."""

    def __init__(self, path: str, may_be_new: bool = False) -> None:
        self.path, self.folder = path, absolute(path).parent
        self.files: dict[str, dict[str, Record]] = {}
        if not os.path.isfile(path):
            if not may_be_new:
                message = _(
                    "there is no such baseline; make it with --write-baseline, or correct its path"
                )
                raise DtengineError(message, Position(path))
        elif (
            (text := read_text(path))
            or (by_suffix(path) and not is_mostly_data(path))
            or not may_be_new
        ):
            self.files = _parsed(text, path)

    def name_of(self, file: str) -> str:
        """A rule string or stdin goes by its own name."""
        return relative_name(file, self.folder) if os.path.exists(file) else file

    def write(self) -> None:
        files = {
            file: {name: _record_data(records[name]) for name in sorted(records)}
            for file, records in sorted(self.files.items())
            if records
        }
        text = "\n".join(_lines({MARK: FORMAT, "files": files})) + "\n"
        data = text.encode(errors="backslashreplace")
        limits.FILE_BYTES.enforce(len(data), Position(self.path), DtengineError)
        write_atomically(self.path, data)


def _record_data(record: Record) -> dict[str, object]:
    inputs = {name: [*declaration] for name, declaration in record.declarations.items()}
    return (
        {"reading": record.reading, "digest": record.digest}
        | ({"inputs": inputs} if inputs else {})
        | {"findings": [*map(_entry_data, record.entries)]}
    )


def _entry_data(entry: Entry) -> dict[str, object]:
    rows = {"rows": [*map(dict, entry.rows)], "unless": [*map(dict, entry.unless)]}
    return {
        key: part
        for key, part in ({"code": entry.code, "about": entry.about} | rows).items()
        if part
    }


def _lines(value: Any, key: str | None = None, depth: int = 0) -> Iterator[str]:
    """A finding takes one line, unless it has rows under `unless`, which take one each."""
    indent, label = "  " * depth, "" if key is None else json.dumps(key, ensure_ascii=False) + ": "
    is_split = depth < 5 or (depth == 5 and "unless" in value) or (depth, key) == (6, "unless")
    if not is_split or not value or not isinstance(value, dict | list):
        yield indent + label + json.dumps(value, ensure_ascii=False)
        return
    opening, closing = "{}" if isinstance(value, dict) else "[]"
    items = [*value.items()] if isinstance(value, dict) else [(None, item) for item in value]
    yield indent + label + opening
    for number, (name, item) in enumerate(items, 1):
        *lines, last = _lines(item, name, depth + 1)
        yield from (*lines, last + "," * (number < len(items)))
    yield indent + closing


def _parsed(text: str, path: str) -> dict[str, dict[str, Record]]:
    if f'"{MARK}"' not in text:
        raise DtengineError(_("this is not a baseline, so it is left alone"), Position(path))
    try:
        data = json.loads(text)
        if data[MARK] > FORMAT:
            message = _("this baseline is from a later dtengine; upgrade to read it")
            raise DtengineError(message, Position(path))
        if data[MARK] != FORMAT:
            raise ValueError
        return {
            file: {name: _record(record) for name, record in records.items()}
            for file, records in data["files"].items()
        }
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        message = _("this baseline is damaged; restore it, or delete it and write it again")
        raise DtengineError(message, Position(path, getattr(error, "lineno", None))) from None


def _record(data: Any) -> Record:
    inputs = data.get("inputs", {}).items()
    declarations = {name: (_text(kind), _text(values)) for name, (kind, values) in inputs}
    entries = [_entry(**entry) for entry in data["findings"]]
    return Record(_text(data["reading"]), _text(data["digest"]), declarations, entries)


def _entry(code: Any, about: Any = "", rows: Any = (), unless: Any = ()) -> Entry:
    return Entry(_text(code), _text(about), tuple(map(_row, rows)), tuple(map(_row, unless)))


def _row(data: Any) -> Row:
    return tuple(sorted((column, _text(cell)) for column, cell in data.items()))


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError
    return value
