"""Reading an xlsx workbook. Its parts are measured before any is parsed."""

import io
import re
import warnings
from collections.abc import Iterator
from typing import Any
from zipfile import ZipFile

from openpyxl import load_workbook
from openpyxl.cell.rich_text import CellRichText
from openpyxl.utils.cell import range_boundaries

from dtengine.formats.common import Document
from dtengine.formats.sheets import reader, workbook
from dtengine.formats.sheets.sheet import Row, Sheet
from dtengine.formats.sheets.workbook import Area
from dtengine.formats.sheets.xlsx_doubts import cell_doubt, record_unseen

# openpyxl's streaming reader shows neither merged cells nor formulas that lack a result, and its
# other reader makes an object for every cell of a merge, however large.
_MERGE = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)""")
_UNCALCULATED = re.compile(
    rb"""<(?:\w+:)?c\s(?![^<>]*t=["']str)[^<>]*?\br=["']([A-Z]+\d+)[^<>]*+>\s*+"""
    rb"<(?:\w+:)?f\b[^<>]*+>(?:[^<]*+</(?:\w+:)?f>)?+\s*+(?!<(?:\w+:)?v>[^<])"
)


def read(data: bytes, file: str) -> Document:
    return Document(file, data, reader.read(_sheets(data, file), file))


def holds_tables(data: bytes, file: str) -> bool:
    return reader.holds_rules(_sheets(data, file))


def _sheets(data: bytes, file: str) -> list[Sheet]:
    with (
        workbook.refusing_damage("xlsx", file),
        warnings.catch_warnings(action="ignore"),
        ZipFile(io.BytesIO(data)) as archive,
    ):
        workbook.measure(archive)
        book = load_workbook(
            io.BytesIO(data), read_only=True, data_only=True, keep_links=False, rich_text=True
        )
        return workbook.with_merges(_pages(book.worksheets, archive, file))


def _pages(pages: list[Any], archive: ZipFile, file: str) -> Iterator[tuple[Sheet, list[Area]]]:
    book = b"".join(archive.read(n) for n in archive.namelist() if n.endswith("/workbook.xml"))
    has_lines = any(b"double" in archive.read(n) for n in archive.namelist() if "styles" in n)
    for page in pages:
        xml = archive.read(page._worksheet_path)
        sheet = Sheet(file, page.title, page.title if len(pages) > 1 else "")
        sheet.part = page._worksheet_path
        sheet.fill(_rows(page, sheet, has_lines))
        if formulas := _UNCALCULATED.findall(xml):
            rows, columns = area_of(formulas[0].decode())
            workbook.record_uncalculated(sheet, rows.start, columns.start, len(formulas))
        record_unseen(sheet, xml, book)
        yield sheet, [area_of(reference.decode()) for reference in _MERGE.findall(xml)]


def area_of(reference: str) -> Area:
    """Such as `A1`, `A1:C3`, `A:C` or `1:3`."""
    left, top, right, bottom = range_boundaries(reference)
    rows = range(top or 1, (bottom or workbook.LAST_ROW) + 1)
    return Area(rows, range((left or 1) - 1, right or workbook.LAST_ROW))


def _rows(page: Any, sheet: Sheet, has_lines: bool) -> Iterator[Row]:
    page.reset_dimensions()  # the size that a sheet states may be wrong, either way
    for number, cells in enumerate(page.iter_rows(), 1):
        if number > workbook.LAST_ROW:
            raise ValueError(number)
        if cells:
            row = Row(number, number, [])
            for cell in cells:
                text = "" if cell.value is None else _text(cell.value)
                doubt = cell_doubt(cell) if text else None
                sides = _double_sides(cell) if has_lines else ()
                workbook.add_cell(sheet, row, text, cell.data_type == "e", doubt, sides)
            yield row


def _double_sides(cell: Any) -> list[str]:
    try:
        lines = {side: getattr(cell.border, side, None) for side in workbook.SIDES}
    except IndexError:  # the workbook lacks the style that the cell names
        return []
    return [side for side, line in lines.items() if line and line.style == "double"]


def _text(value: object) -> str:
    is_text = isinstance(value, str | CellRichText)
    return workbook.value_text(str(value).replace("_x000D_", "") if is_text else value)
