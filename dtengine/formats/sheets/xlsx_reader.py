"""Reading a workbook. Its parts are measured before any is parsed."""

import io
import re
import unicodedata
import warnings
from collections.abc import Iterator
from datetime import datetime, time
from decimal import Decimal
from typing import Any
from zipfile import ZipFile

from openpyxl import load_workbook
from openpyxl.cell.rich_text import CellRichText
from openpyxl.utils.cell import range_boundaries

from dtengine import limits
from dtengine.errors import DtengineError, TableError
from dtengine.feel import literal
from dtengine.formats.common import Document
from dtengine.formats.sheets import reader
from dtengine.formats.sheets.sheet import Row, Sheet
from dtengine.formats.sheets.xlsx_doubts import cell_doubt, record_unseen
from dtengine.i18n import _
from dtengine.position import Position

# openpyxl's streaming reader shows neither merged cells nor formulas that lack a result, and its
# other reader makes an object for every cell of a merge, however large.
_MERGE = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)""")
_UNCALCULATED = re.compile(
    rb"""<(?:\w+:)?c\s(?![^<>]*t=["']str)[^<>]*?\br=["']([A-Z]+\d+)[^<>]*+>\s*+"""
    rb"<(?:\w+:)?f\b[^<>]*+>(?:[^<]*+</(?:\w+:)?f>)?+\s*+(?!<(?:\w+:)?v>[^<])"
)
_LAST_ROW = 2**20


def read(data: bytes, file: str) -> Document:
    return Document(file, data, reader.read(_sheets(data, file), file))


def holds_tables(data: bytes, file: str) -> bool:
    return reader.holds_rules(_sheets(data, file))


def _sheets(data: bytes, file: str) -> list[Sheet]:
    try:
        with warnings.catch_warnings(action="ignore"), ZipFile(io.BytesIO(data)) as archive:
            _measure(archive)
            book = load_workbook(
                io.BytesIO(data), read_only=True, data_only=True, keep_links=False, rich_text=True
            )
            return list(_pages(book.worksheets, archive, file))
    except DtengineError:
        raise
    except Exception as error:  # a damaged workbook makes openpyxl raise errors of any class
        message = _(
            "this is not an xlsx workbook, or it is damaged or has a password ({cause})",
            cause=error,
        )
        raise TableError(message, Position(file)) from None


def _measure(archive: ZipFile) -> None:
    """A part never unpacks past its stated size: zipfile sees to that."""
    limits.UNPACKED_BYTES.enforce(sum(part.file_size for part in archive.infolist()))
    tags = 0
    for part in archive.infolist():
        with archive.open(part) as stream:
            content = stream.read(part.file_size).replace(b"\0", b"")  # UTF-16 hides nothing
        if not content.lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").startswith(b"<"):
            continue
        if b"<!DOCTYPE" in content:
            raise TableError(_("this workbook has a DOCTYPE, which no spreadsheet writes"))
        tags += content.count(b"<") - content.count(b"</")
        limits.WORKBOOK_ELEMENTS.enforce(tags)


def _pages(pages: list[Any], archive: ZipFile, file: str) -> Iterator[Sheet]:
    covered = 0
    workbook = b"".join(archive.read(n) for n in archive.namelist() if n.endswith("/workbook.xml"))
    for page in pages:
        xml = archive.read(page._worksheet_path)
        sheet = Sheet(file, page.title, page.title if len(pages) > 1 else "")
        sheet.part = page._worksheet_path
        sheet.fill(_rows(page, sheet))
        if formula := _UNCALCULATED.search(xml):
            column, number, *_end = _bounds(formula[1])
            sheet.is_nearly_whole = not sheet.error and len(_UNCALCULATED.findall(xml)) < 4
            message = _("this formula has no saved result; open the workbook and save it again")
            sheet.error = TableError(message, sheet.position(Row(number, number, []), column - 1))
        record_unseen(sheet, xml, workbook)
        numbered = {row.number: row for row in sheet.rows}
        for left, top, right, bottom in map(_bounds, _MERGE.findall(xml)):
            covered += right * max(bottom - top + 1, 1)
            limits.SHEET_CELLS.enforce(covered)
            _spread(numbered, range(top, bottom + 1), range(left - 1, right))
        covered += sum(len(row.cells) for row in sheet.rows)
        limits.SHEET_CELLS.enforce(covered)
        yield sheet


def _bounds(reference: bytes) -> list[int]:
    return [bound or 0 for bound in range_boundaries(reference.decode())]


def _spread(numbered: dict[int, Row], rows: range, columns: range) -> None:
    """A merged cell's text stands for every cell that it covers, in rows that hold anything."""
    text = numbered[rows.start].at(columns.start) if rows.start in numbered else ""
    for cells in (numbered[number].cells for number in rows if text and number in numbered):
        cells += [""] * (columns.stop - len(cells))
        cells[columns.start : columns.stop] = [text] * len(columns)


def _rows(page: Any, sheet: Sheet) -> Iterator[Row]:
    page.reset_dimensions()  # the size that a sheet states may be wrong, either way
    for number, cells in enumerate(page.iter_rows(), 1):
        if number > _LAST_ROW:
            raise ValueError(number)
        if cells:
            row = Row(number, number, [])
            for column, cell in enumerate(cells):
                if cell.data_type == "e" and not sheet.error:
                    message = _("this cell holds the error `{error}`", error=cell.value)
                    sheet.error = TableError(message, sheet.position(row, column))
                row.cells.append("" if cell.value is None else _text(cell.value))
                if row.cells[-1] and (guess := cell_doubt(cell, row.cells[-1])):
                    sheet.doubts.setdefault(number, {})[column] = guess
            yield row


def _text(value: object) -> str:
    if isinstance(value, str | CellRichText):
        return unicodedata.normalize("NFC", str(value).replace("_x000D_", ""))
    if isinstance(value, float):  # a spreadsheet keeps 15 digits; the rest is binary noise
        return format(Decimal(f"{value:.15g}"), "f")
    if isinstance(value, datetime) and value.time() == time.min:
        return value.date().isoformat()
    return literal(value)
