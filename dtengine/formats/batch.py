"""Inputs for `decide --batch`, from CSV or JSON lines, one record at a time."""

import json
import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from decimal import Decimal
from functools import lru_cache
from io import TextIOWrapper
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO, NamedTuple, TextIO

from dtengine import limits
from dtengine.errors import DtengineError
from dtengine.feel import Kind
from dtengine.files import STDIN, display_name, unreadable
from dtengine.formats.common.csv_dialect import (
    CsvRow,
    Lines,
    find_separator,
    has_decimal_commas,
    read_rows,
    with_decimal_points,
)
from dtengine.i18n import _
from dtengine.model import CELL, Table, model_inputs, read_typed
from dtengine.position import Position
from dtengine.text import excerpt, normalize, with_suggestion

Warn = Callable[[str], None]

MOST_TITLE_LINES = 20
MOST_WARNINGS = 20

_UNREADABLE = re.compile("[\udc80-\udcff]")  # what bytes that are not UTF-8 are read as
_TOO_LONG = "\ud801"  # stands for such a line, since decoded text never holds it


class Record(NamedTuple):
    position: Position
    given: dict[str, object] | DtengineError


def records(path: str, table: Table, warn: Warn) -> Iterator[Record]:
    """A bad record is yielded as its error, and the rest go on. `warn` is told of unused names."""
    file = display_name(path)
    try:
        source = nullcontext(sys.stdin.buffer) if path == STDIN else Path(path).open("rb")  # noqa: SIM115
    except OSError as error:
        raise unreadable(error, file) from None
    with source as stream, _as_text(stream) as text:
        lines = enumerate(_lines(text), 1)
        first = next(((number, line) for number, line in lines if line.strip()), None)
        if first:
            is_json = first[1].lstrip().startswith("{") or file.endswith((".jsonl", ".ndjson"))
            reader = _Reader(file, table, warn)
            yield from (reader.json_lines if is_json else reader.csv_rows)(chain([first], lines))


@contextmanager
def _as_text(stream: BinaryIO) -> Iterator[TextIO]:
    """With `\\n` for every line end. The stream is left open, since it may be stdin."""
    text = TextIOWrapper(stream, "utf-8", "surrogateescape")
    try:
        yield text
    finally:
        text.detach()


def _lines(text: TextIO) -> Iterator[str]:
    most = limits.BATCH_LINE.most
    while line := text.readline(most + 1):
        if len(line.encode(errors="surrogateescape")) > most:
            while line and not line.endswith("\n"):
                line = text.readline(most)
            line = f"{_TOO_LONG}\n"
        yield unicodedata.normalize("NFC", line.removeprefix("\ufeff"))


def _refuse_unreadable(text: str) -> None:
    if _TOO_LONG in text:
        limits.BATCH_LINE.enforce(limits.BATCH_LINE.most + 1, family=DtengineError)
    if not text.isascii() and _UNREADABLE.search(text):
        raise DtengineError(_("this is not UTF-8 text; save the file as UTF-8"))


def _each_once(pairs: list[tuple[str, object]]) -> dict[str, object]:
    found = dict(pairs)
    if len(found) < len(pairs):
        ((name, _times),) = Counter(name for name, _value in pairs).most_common(1)
        raise DtengineError(_("`{name}` is given twice", name=excerpt(name)))
    return found


_JSON = json.JSONDecoder(parse_float=Decimal, object_pairs_hook=_each_once)


class _Reader:
    def __init__(self, file: str, table: Table, warn: Warn) -> None:
        self.file, self.table, self.warn = file, table, warn
        self.domains = model_inputs(table)
        self._spellings = {normalize(name): name for name in self.domains}
        self._unused: set[str] = set()
        self._typed = lru_cache(maxsize=1024)(self._value)

    def json_lines(self, lines: Lines) -> Iterator[Record]:
        return (self._record(number, self._object, line) for number, line in lines if line.strip())

    def csv_rows(self, lines: Lines) -> Iterator[Record]:
        start, separator, headings = self._header(lines)
        names = [self._name(heading) if heading.strip() else None for heading in headings]
        if twice := [name for name in names if name and names.count(name) > 1]:
            message = _("`{name}` is given twice", name=twice[0])
            raise DtengineError(message, Position(self.file, start))
        for row in read_rows(lines, separator, strict=True):
            if row.error or any(map(str.strip, row.cells)):
                yield self._record(row.line, lambda row: self._row(names, row, separator), row)

    def _record(self, number: int, read: Callable[..., dict[str, object]], raw: object) -> Record:
        where = Position(self.file, number)
        try:
            return Record(where, read(raw))
        except DtengineError as error:
            return Record(where, DtengineError(error.message, where))

    def _header(self, lines: Lines) -> tuple[int, str, list[str]]:
        """The first line that names an input. Any above it are a title."""
        for number, line in islice(lines, MOST_TITLE_LINES):
            separator = find_separator([line], self._is_input)
            headings = next(read_rows(enumerate([line]), separator)).cells
            if any(map(self._is_input, headings)):
                return number, separator, headings
        message = _(
            "a batch is JSON lines, or CSV in UTF-8 with a header that names inputs: {names}",
            names=excerpt(", ".join(self.domains), 200),
        )
        raise DtengineError(message, Position(self.file, 1))

    def _is_input(self, heading: str) -> bool:
        return normalize(heading) in self._spellings

    def _name(self, word: str) -> str | None:
        name = word if word in self.domains else self._spellings.get(normalize(word))
        if name is None and word not in self._unused and len(self._unused) < MOST_WARNINGS:
            self._unused.add(word)
            message = _("`{name}` is not an input, and is passed over", name=excerpt(word))
            self.warn(with_suggestion(message, word, self.domains))
        return name

    def _object(self, line: str) -> dict[str, object]:
        _refuse_unreadable(line)
        try:
            found = _JSON.decode(line)
        except (ValueError, ArithmeticError, RecursionError):
            found = None
        if not isinstance(found, dict):
            raise DtengineError(_("this line is not a JSON object"))
        return _each_once([(self._name(key) or key, value) for key, value in found.items()])

    def _row(self, names: list[str | None], row: CsvRow, separator: str) -> dict[str, object]:
        """An empty cell is an absent input."""
        _line, cells, error = row
        if error:
            raise DtengineError(error)
        _refuse_unreadable("".join(cells))
        if len(cells) < len(names) or any(map(str.strip, cells[len(names) :])):
            message = _(
                "the cells in this row number {n}, but the header has {width}",
                n=len(cells),
                width=len(names),
            )
            raise DtengineError(message)
        filled = ((name, cell.strip()) for name, cell in zip(names, cells, strict=False))
        read = self._typed if sum(map(len, cells)) < 1000 else self._value
        return {name: read(name, text, separator) for name, text in filled if name and text}

    def _value(self, name: str, text: str, separator: str) -> object:
        domain, spec = self.domains[name], self.table.grid
        if has_decimal_commas(separator) and domain.kind is Kind.NUMBER:
            text = with_decimal_points(text)
        return read_typed(text, domain, spec.numbers if spec and name == CELL else {})
