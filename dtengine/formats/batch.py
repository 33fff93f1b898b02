"""Inputs for `decide --batch`, from CSV or JSON lines, one chunk of the file at a time."""

import codecs
import io
import json
import os
import re
import sys
import unicodedata
from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import nullcontext, suppress
from decimal import Decimal
from functools import lru_cache, partial
from itertools import chain, islice, repeat
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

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
from dtengine.model import CELL, Table, may_be_read, model_inputs, read_typed
from dtengine.position import Position
from dtengine.text import excerpt, normalize, with_suggestion

Warn = Callable[[str], None]

MOST_TITLE_LINES = 20
MOST_WARNINGS = 20
CHUNK_BYTES = 2**18
CHUNK_ROWS = 2**14

ABSENT = object()  # in a column, for a record that has no such input

_UNREADABLE = re.compile("[\udc80-\udcff]")  # what bytes that are not UTF-8 are read as
_TOO_LONG = "\ud801"  # stands for a line past the limit; decoded text never holds it
_PLAIN_NUMBER = re.compile(r"-?[0-9]{1,30}(\.[0-9]{1,30})?")
_COMMA_AS_POINT = str.maketrans(",.", ".,")

Columns = dict[str, list[object]]
Wanted = Callable[[str], bool]  # whether an input of this name is of any use


class Record(NamedTuple):
    position: Position
    given: dict[str, object] | DtengineError


class Chunk(NamedTuple):
    """Records that came in together. They can be read one at a time, or all at once as columns."""

    lines: Sequence[int]
    record: Callable[[int], Record]  # by its place in the chunk. A bad one has its error
    # It also gives the places of the records that must be read one at a time, such as bad ones.
    columns: Callable[[Wanted], tuple[Columns, set[int]]]


def chunks(
    path: str,
    table: Table,
    warn: Warn,
    progress: Callable[[int, int], None],
    inferred: Mapping[str, Kind],
) -> Iterator[Chunk]:
    """`warn` is told of unused names, and `progress` of the bytes read, if the size is known.

    `inferred` has the likely types of the untyped inputs.
    """
    file = display_name(path)
    try:
        opened = nullcontext(sys.stdin.buffer) if path == STDIN else Path(path).open("rb")  # noqa: SIM115
    except OSError as error:
        raise unreadable(error, file) from None
    with opened as stream:
        source = _Source(stream, progress)
        lines = enumerate(source, 1)
        first = next(((number, line) for number, line in lines if line.strip()), None)
        if first:
            is_json = first[1].lstrip().startswith("{") or file.endswith((".jsonl", ".ndjson"))
            reader = _Reader(file, table, warn, source, inferred)
            yield from (reader.json_lines if is_json else reader.csv_rows)(chain([first], lines))


class _Source:
    """Lines, with `\\n` for every line end. It takes what has come, and never waits for more."""

    def __init__(self, stream: Any, progress: Callable[[int, int], None]) -> None:
        self.stream, self.progress, self.size, self.bytes_read = stream, progress, 0, 0
        self.waiting: deque[str] = deque()
        with suppress(OSError):
            self.size = os.fstat(stream.fileno()).st_size

    def __iter__(self) -> Iterator[str]:
        utf8 = codecs.getincrementaldecoder("utf-8")("surrogateescape")
        decoder, rest, data = io.IncrementalNewlineDecoder(utf8, translate=True), "", True
        while data:
            data = self.stream.read1(CHUNK_BYTES)
            self.bytes_read += len(data)
            if self.size:
                self.progress(self.bytes_read, self.size)
            text = rest + decoder.decode(data, final=not data)
            lines = io.StringIO(text, newline="\n").readlines()
            rest = lines.pop() if data and lines and not text.endswith("\n") else ""
            rest = rest[: limits.BATCH_LINE.most + 1]
            # Only a line that began in an earlier chunk can be too long.
            if lines and len(lines[0].encode(errors="surrogateescape")) > limits.BATCH_LINE.most:
                lines[0] = f"{_TOO_LONG}\n"
            self.waiting += lines if text.isascii() else map(_normalized, lines)
            while self.waiting:
                yield self.waiting.popleft()

    def grouped(self, rows: Iterator[Any]) -> Iterator[list[Any]]:
        """Rows made from these lines. A group ends where more would have to be read."""
        for first in rows:
            group, start = [first], self.bytes_read
            while self.waiting and self.bytes_read == start and len(group) < CHUNK_ROWS:
                group.append(next(rows))
            yield group


def _normalized(line: str) -> str:
    return unicodedata.normalize("NFC", line.removeprefix("\ufeff"))


def _unreadable(text: str) -> str:
    """Why the text cannot be used, if it cannot."""
    if _TOO_LONG in text:
        return limits.BATCH_LINE.message
    if not text.isascii() and _UNREADABLE.search(text):
        return _("this is not UTF-8 text; save the file as UTF-8")
    return ""


def _problem(row: CsvRow, width: int) -> str:
    if problem := row.error or _unreadable("".join(row.cells)):
        return problem
    if len(row.cells) < width or any(map(str.strip, row.cells[width:])):
        return _(
            "the cells in this row number {n}, but the header has {width}",
            n=len(row.cells),
            width=width,
        )
    return ""


def _each_once(pairs: list[tuple[str, object]]) -> dict[str, object]:
    found = dict(pairs)
    if len(found) < len(pairs):
        ((name, _times),) = Counter(name for name, _value in pairs).most_common(1)
        raise DtengineError(_("`{name}` is given twice", name=excerpt(name)))
    return found


_JSON = json.JSONDecoder(parse_float=Decimal, object_pairs_hook=_each_once)


def _json_object(line: str) -> dict[str, object]:
    if not line.isascii() and (problem := _unreadable(line)):
        raise DtengineError(problem)
    try:
        found, end = _JSON.raw_decode(text := line.strip(" \t\r\n"))
        if type(found) is dict and end == len(text):
            return found
    except (ValueError, ArithmeticError, RecursionError):
        pass
    raise DtengineError(_("this line is not a JSON object"))


def _object_or_empty(line: str) -> dict[str, object]:
    try:
        return _json_object(line)
    except DtengineError:
        return {}


class _Reader:
    def __init__(
        self, file: str, table: Table, warn: Warn, source: _Source, inferred: Mapping[str, Kind]
    ) -> None:
        self.file, self.table, self.warn, self.source = file, table, warn, source
        self.domains = model_inputs(table)
        self.kinds = {**inferred} | {
            name: d.kind for name, d in self.domains.items() if d.kind is not Kind.ANY
        }
        self._spellings = {normalize(name): name for name in self.domains}
        self._unused: set[str] = set()
        self._typed = lru_cache(maxsize=1024)(self._value)

    def json_lines(self, lines: Lines) -> Iterator[Chunk]:
        for group in self.source.grouped(lines):
            if filled := [each for each in group if each[1].strip()]:
                numbers, texts = zip(*filled, strict=True)
                record = partial(self._record, self._object, numbers, texts)
                yield Chunk(numbers, record, partial(self._json_columns, texts))

    def csv_rows(self, lines: Lines) -> Iterator[Chunk]:
        start, separator, headings = self._header(lines)
        names = [self._name(heading) if heading.strip() else None for heading in headings]
        if twice := [name for name in names if name and names.count(name) > 1]:
            message = _("`{name}` is given twice", name=twice[0])
            raise DtengineError(message, Position(self.file, start))
        for group in self.source.grouped(read_rows(lines, separator, strict=True)):
            if rows := [row for row in group if row.error or "".join(row.cells).strip()]:
                numbers = [row.line for row in rows]
                record = partial(self._record, partial(self._row, names, separator), numbers, rows)
                yield Chunk(numbers, record, partial(self._csv_columns, names, separator, rows))

    def _record(
        self, read: Callable[[Any], Any], numbers: Sequence[int], raw: Sequence[object], at: int
    ) -> Record:
        where = Position(self.file, numbers[at])
        try:
            return Record(where, read(raw[at]))
        except DtengineError as error:
            return Record(where, DtengineError(error.message, where))

    def _json_columns(self, lines: Sequence[str], wanted: Wanted) -> tuple[Columns, set[int]]:
        objects = [*map(_object_or_empty, lines)]
        singly = {at for at, found in enumerate(objects) if not found}
        keys, columns = dict.fromkeys(chain.from_iterable(objects)), {}
        if len(keys) > limits.COLUMNS.most:
            return {}, {*range(len(lines))}
        for key in keys:
            name = self._input(key) or key
            if name in columns or self._needs_warning(key):
                holders = [at for at, found in enumerate(objects) if key in found]
                singly.update(holders if name in columns else holders[:1])
            if name not in columns and wanted(name):
                columns[name] = [*map(dict.get, objects, repeat(key), repeat(ABSENT))]
        return columns, singly

    def _csv_columns(
        self, names: list[str | None], separator: str, rows: list[CsvRow], _wanted: Wanted
    ) -> tuple[Columns, set[int]]:
        cells, singly = [row.cells for row in rows], set()
        if {*map(len, cells)} != {len(names)} or _unreadable("".join(chain(*cells))):
            singly = {at for at, row in enumerate(rows) if _problem(row, len(names))}
            cells = [[""] * len(names) if at in singly else row for at, row in enumerate(cells)]
        columns = {}
        for place, name in enumerate(names):
            if name:
                texts = [*map(itemgetter(place), cells)]
                values = {text: self._cell(name, text.strip(), separator) for text in {*texts}}
                columns[name] = [*map(values.__getitem__, texts)]
                if bad := {text for text, x in values.items() if isinstance(x, DtengineError)}:
                    singly |= {at for at, text in enumerate(texts) if text in bad}
        return columns, singly

    def _cell(self, name: str, text: str, separator: str) -> object:
        """Most cells of a long batch are plain numbers, and those are read the quick way."""
        if self.kinds.get(name) is Kind.NUMBER and not self.table.grid:
            plain = text.translate(_COMMA_AS_POINT) if has_decimal_commas(separator) else text
            if _PLAIN_NUMBER.fullmatch(plain):
                return Decimal(plain) if "." in plain else int(plain)
        try:
            return self._value(name, text, separator) if text else ABSENT
        except DtengineError as error:
            return error

    def _header(self, lines: Lines) -> tuple[int, str, list[str]]:
        """The first line that names an input. Any above it are a title."""
        for number, line in islice(lines, MOST_TITLE_LINES):
            separator = find_separator([line], self._is_input)
            headings = next(read_rows(enumerate([line]), separator)).cells
            if any(map(self._is_input, headings)) or may_be_read("", self.table):
                return number, separator, headings
        message = _(
            "a batch is JSON lines, or CSV in UTF-8 with a header that names inputs: {names}",
            names=excerpt(", ".join(self.domains), 200),
        )
        raise DtengineError(message, Position(self.file, 1))

    def _is_input(self, heading: str) -> bool:
        return normalize(heading) in self._spellings

    def _input(self, word: str) -> str | None:
        return word if word in self.domains else self._spellings.get(normalize(word))

    def _needs_warning(self, word: str) -> bool:
        """Whether it is not an input, and no warning has said so yet."""
        return not (self._input(word) or word in self._unused or len(self._unused) >= MOST_WARNINGS)

    def _name(self, word: str) -> str | None:
        if self._needs_warning(word):
            self._unused.add(word)
            message = _("`{name}` is not an input, and is passed over", name=excerpt(word))
            if not may_be_read(word, self.table):
                self.warn(with_suggestion(message, word, self.domains))
        return self._input(word)

    def _object(self, line: str) -> dict[str, object]:
        found = _json_object(line)
        return _each_once([(self._name(key) or key, value) for key, value in found.items()])

    def _row(self, names: list[str | None], separator: str, row: CsvRow) -> dict[str, object]:
        """An empty cell is an absent input."""
        if problem := _problem(row, len(names)):
            raise DtengineError(problem)
        cells = row.cells
        filled = ((name, cell.strip()) for name, cell in zip(names, cells, strict=False))
        read = self._typed if sum(map(len, cells)) < 1000 else self._value
        return {name: read(name, text, separator) for name, text in filled if name and text}

    def _value(self, name: str, text: str, separator: str) -> object:
        kind, spec = self.kinds.get(name, Kind.ANY), self.table.grid
        if has_decimal_commas(separator) and kind is Kind.NUMBER:
            text = with_decimal_points(text)
        states = spec.numbers if spec and name == CELL else {}
        return read_typed(text, self.domains[name], states, kind)
