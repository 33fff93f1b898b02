"""Writing a workbook, one sheet a table."""

import io
import re
from collections.abc import Sequence

from openpyxl import Workbook
from openpyxl.styles import Font, PatternFill
from openpyxl.worksheet.worksheet import Worksheet

from dtengine.formats.sheets import writer, xlsx_reader
from dtengine.formats.sheets.sheet import letters
from dtengine.i18n import _
from dtengine.model import Table

_LONGEST_CELL = 32_767
_HEADER_FILL = PatternFill("solid", fgColor="DDE5F0")


def write(tables: Sequence[Table]) -> bytes:
    book = Workbook()
    book.remove(book.worksheets[0])
    for table in tables:
        title = re.sub(r"[^\w -]", "_", table.name)[:28]  # leaves room to number a repeated one
        _fill(book.create_sheet(title or None), table)
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def _fill(page: Worksheet, table: Table) -> None:
    above, rows = [[line] for line in writer.preamble(table)], writer.rows(table)
    for number, row in enumerate(above + rows, 1):
        for column, text in enumerate(row, 1):
            cell = page.cell(number, column, text or None)
            # Text, so that `= 3` is no formula, and `1-5`, when typed later, is no date.
            cell.data_type, cell.number_format = "s", "@"
            if number == len(above) + 1:
                cell.font, cell.fill = Font(bold=True), _HEADER_FILL
    for column, texts in enumerate(zip(*rows, strict=True)):
        page.column_dimensions[letters(column)].width = min(max(map(len, texts)), 50) + 3
    page.freeze_panes = f"A{len(above) + 2}"


def losses(tables: Sequence[Table]) -> list[str]:
    cut = [
        _("`{table}` has a cell too long for a workbook, which is cut short", table=table.name)
        for table in tables
        if any(len(text) > _LONGEST_CELL for row in writer.rows(table) for text in row)
    ]
    return cut + writer.losses(tables, lambda table: xlsx_reader.read(write([table]), ""))
