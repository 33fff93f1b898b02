"""Tables in CSV."""

import csv
import io
from collections.abc import Iterator, Sequence

from dtengine import limits
from dtengine.errors import TableError
from dtengine.files import decode
from dtengine.formats.common import RawTable
from dtengine.formats.common.csv_dialect import SEPARATORS, CsvRows, guarded
from dtengine.formats.sheets import reader, writer
from dtengine.formats.sheets.sheet import Row, Sheet
from dtengine.i18n import _
from dtengine.model import Table
from dtengine.position import Position

_ENOUGH_FOR_SIGNS = 100_000  # characters


def read(data: bytes, file: str) -> list[RawTable]:
    return reader.read(_sheets(data, file), file)


def holds_tables(data: bytes, file: str) -> bool:
    return reader.holds_rules(_sheets(data, file))


def _sheets(data: bytes, file: str) -> list[Sheet]:
    text = decode(data, file).rstrip(",;\t\n")  # a spreadsheet may save a million empty rows
    sheet = Sheet(file)
    try:
        limits.LINES.enforce(text.count("\n"), Position(file))
        limits.SHEET_CELLS.enforce(max(map(text.count, SEPARATORS)), Position(file))
    except TableError as error:
        sheet.fault, text = error, text[:_ENOUGH_FOR_SIGNS]
    rows = CsvRows(io.StringIO(text), file)
    sheet.decimal_commas = rows.decimal_commas
    return [sheet.fill(_whole(rows))]


def _whole(rows: CsvRows) -> Iterator[Row]:
    """A quote left open swallows the rules after it, perhaps into a note."""
    for row in rows:
        separators = len(row.cells) - 1
        for cell in (cell for cell in row.cells if "\n" in cell):
            later = cell.split("\n")[1:]
            if separators and all(t.count(rows.separator) >= separators for t in later):
                message = _("a cell in this row takes in the rows below it; is a quote left open?")
                raise TableError(message, Position(rows.file, row.line))
        yield row


def write(tables: Sequence[Table]) -> str:
    text = io.StringIO()
    out = csv.writer(text, lineterminator="\n")
    for table in tables:
        rows = writer.rows(table)
        padding = [""] * len(rows[0])
        for row in [*([line, *padding[1:]] for line in writer.preamble(table)), *rows]:
            out.writerow(map(guarded, row))
    return text.getvalue()


def losses(tables: Sequence[Table]) -> list[str]:
    return writer.losses(tables, lambda table: read(write([table]).encode(), ""))
