"""Tables in CSV."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice

from dtengine import limits
from dtengine.errors import TableError
from dtengine.files import as_utf8, decode
from dtengine.formats.common import Document
from dtengine.formats.common.csv_dialect import (
    SEPARATORS,
    Lines,
    escape_formula,
    find_separator,
    has_decimal_commas,
    read_rows,
    unescape_formula,
)
from dtengine.formats.sheets import reader, writer
from dtengine.formats.sheets.sheet import Row, Sheet
from dtengine.i18n import _
from dtengine.model import Table
from dtengine.position import Position

_ENOUGH_FOR_DETECTION = 100_000  # characters
_SAMPLE = 50  # lines


def read(data: bytes, file: str) -> Document:
    return Document(file, data, reader.read(_sheets(data, file), file))


def holds_tables(data: bytes, file: str) -> bool:
    return reader.holds_rules(_sheets(as_utf8(data), file))


def _sheets(data: bytes, file: str) -> list[Sheet]:
    text = decode(data, file).rstrip(",;\t\n")  # a spreadsheet may save a million empty rows
    sheet = Sheet(file)
    try:
        limits.LINES.enforce(text.count("\n"), Position(file))
        limits.SHEET_CELLS.enforce(max(map(text.count, SEPARATORS)), Position(file))
    except TableError as error:
        sheet.error, text = error, text[:_ENOUGH_FOR_DETECTION]
    sample = list(islice(io.StringIO(text), _SAMPLE))
    stated = re.fullmatch(r"sep=([^\w\s\"]|\t)\W*", "".join(sample[:1]))
    separator = stated[1] if stated else find_separator(sample)
    sheet.separator, sheet.decimal_commas = separator, has_decimal_commas(separator)
    lines = islice(enumerate(io.StringIO(text), 1), bool(stated), None)
    return [sheet.fill(_rows(lines, separator, file))]


def _rows(lines: Lines, separator: str, file: str) -> Iterator[Row]:
    for number, (line, cells, error) in enumerate(read_rows(lines, separator), 1):
        # A quote that is left open takes in the rules after it, perhaps as part of a note.
        for cell in (cell.strip() for cell in cells if "\n" in cell.strip() and cells[1:]):
            if all(later.count(separator) >= len(cells) - 1 for later in cell.split("\n")[1:]):
                error = _("a cell in this row takes in the rows below it; is a quote left open?")
        if error:
            raise TableError(error, Position(file, line))
        yield Row(number, line, [unescape_formula(cell.strip()) for cell in cells])


def write(tables: Sequence[Table]) -> str:
    text = io.StringIO()
    out = csv.writer(text, lineterminator="\n")
    for table in tables:
        rows = writer.rows(table)
        padding = [""] * len(rows[0])
        for row in [*([line, *padding[1:]] for line in writer.preamble(table)), *rows]:
            out.writerow(map(escape_formula, row))
    return text.getvalue()


def losses(tables: Sequence[Table]) -> list[str]:
    return writer.losses(tables, lambda table: read(write([table]).encode(), ""))
