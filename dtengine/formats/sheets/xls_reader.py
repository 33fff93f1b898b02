"""Reading a workbook of Excel 97 to 2003."""

import io
import re
from collections.abc import Iterator
from datetime import timedelta
from typing import Any

import xlrd
from xlrd import compdoc

from dtengine.formats.common import Document
from dtengine.formats.sheets import reader, workbook
from dtengine.formats.sheets.doubts import struck_through
from dtengine.formats.sheets.sheet import Row, Sheet
from dtengine.formats.sheets.workbook import Area
from dtengine.i18n import _
from dtengine.model import Guess

_STREAMS = ("workbook", "book")  # those that xlrd reads
_DOUBLE = 6  # a style of line
_DURATION = re.compile(r"(?i)[^;]*\[(?:hh?|mm?|ss?)\]")  # a format such as `[h]:mm`


def read(data: bytes, file: str) -> Document:
    tables = reader.read(_sheets(data, file), file)
    message = _("any formula was read as its saved result, which may never have been calculated")
    for table in tables:
        table.guesses.append(Guess(message))  # xlrd does not tell a formula from a value
    return Document(file, data, tables)


def holds_tables(data: bytes, file: str) -> bool:
    return reader.holds_rules(_sheets(data, file))


def _sheets(data: bytes, file: str) -> list[Sheet]:
    with workbook.refusing_damage("xls", file):
        _refuse_circular_streams(data)
        book = xlrd.open_workbook(
            file_contents=data,
            formatting_info=True,
            ragged_rows=True,
            on_demand=True,
            logfile=io.StringIO(),
        )
        return workbook.with_merges(_pages(book, file))


def _refuse_circular_streams(data: bytes) -> None:
    """A short stream is a chain of sectors. xlrd never stops if the chain is a circle."""
    if data.startswith(compdoc.SIGNATURE):
        document, seen = compdoc.CompDoc(data, io.StringIO()), set()
        for entry in document.dirlist:
            is_short = entry.tot_size < document.min_size_std_stream
            sector = entry.first_SID if is_short and entry.name.lower() in _STREAMS else -1
            while sector >= 0:
                if sector in seen:
                    raise ValueError(f"sector {sector}")
                seen.add(sector)
                sector = document.SSAT[sector]


def _pages(book: Any, file: str) -> Iterator[tuple[Sheet, list[Area]]]:
    for page in book:
        sheet = Sheet(file, page.name, page.name if book.nsheets > 1 else "")
        merges = [Area(range(a + 1, b + 1), range(c, d)) for a, b, c, d in page.merged_cells]
        yield sheet.fill(_rows(page, sheet)), merges
        book.unload_sheet(page.number)


def _rows(page: Any, sheet: Sheet) -> Iterator[Row]:
    for at in range(page.nrows):
        row = Row(at + 1, at + 1, [])
        for column, cell in enumerate(page.row(at)):
            value = _value(cell, page.book)
            text, border = workbook.value_text(value), page.book.xf_list[cell.xf_index].border
            doubt = _doubt(page, at, column, value) if text else None
            sides = [s for s in workbook.SIDES if getattr(border, f"{s}_line_style") == _DOUBLE]
            workbook.add_cell(sheet, row, text, cell.ctype == xlrd.XL_CELL_ERROR, doubt, sides)
        yield row


def _value(cell: Any, book: Any) -> object:
    match cell.ctype:
        case xlrd.XL_CELL_BOOLEAN:
            return bool(cell.value)
        case xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code.get(cell.value, "#")
        case xlrd.XL_CELL_DATE | xlrd.XL_CELL_NUMBER if _DURATION.match(_format(cell, book)):
            return timedelta(milliseconds=round(cell.value * 86_400_000))
        case xlrd.XL_CELL_DATE:
            moment = xlrd.xldate_as_datetime(cell.value, book.datemode)
            return moment.time() if 0 <= cell.value < 1 else moment
    return cell.value


def _format(cell: Any, book: Any) -> str:
    number_format = book.format_map.get(book.xf_list[cell.xf_index].format_key)
    return (number_format and number_format.format_str) or "General"


def _doubt(page: Any, row: int, column: int, value: object) -> Guess | None:
    book, lines = page.book, (page.rowinfo_map.get(row), page.colinfo_map.get(column))
    if any(line and line.hidden for line in lines):
        return workbook.hidden()
    style = book.xf_list[page.cell_xf_index(row, column)]
    runs = page.rich_text_runlist_map.get((row, column), ())
    fonts = [style.font_index, *(font for _start, font in runs)]
    if any(book.font_list[font].struck_out for font in fonts if font < len(book.font_list)):
        return struck_through()
    return workbook.format_doubt(value, _format(page.cell(row, column), book))
