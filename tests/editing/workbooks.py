"""Workbooks to edit, and what they hold afterwards."""

import io
from zipfile import ZipFile

from openpyxl import Workbook, load_workbook
from openpyxl.chart import BarChart, Reference
from openpyxl.styles import Font

RULES_PART = "xl/worksheets/sheet1.xml"


def workbook(rows, change=None):
    """The rows in italics on the sheet `Rules`, and a second sheet with a chart."""
    book = Workbook()
    page, sales = book.active, book.create_sheet("Sales")
    page.title = "Rules"
    for number, row in enumerate(rows, 1):
        for column, text in enumerate(row, 1):
            cell = page.cell(number, column, int(text) if text.isdigit() else text or None)
            cell.font = Font(italic=True)
    for value in (3, 4, "=A1+A2"):
        sales.append([value])
    chart = BarChart()
    chart.add_data(Reference(sales, 1, 1, 1, 2))
    sales.add_chart(chart)
    if change:
        change(page)
    book.save(saved := io.BytesIO())
    return with_results(saved.getvalue())


def with_results(data):
    """Every formula gets the saved result 7, since openpyxl calculates none."""
    with ZipFile(result := io.BytesIO(), "w") as archive:
        for name, part in parts(data):
            for empty in (b"<v></v>", b"<v/>", b"<v />"):
                part = part.replace(empty, b"<v>7</v>")
            archive.writestr(name, part)
    return result.getvalue()


def parts(data):
    with ZipFile(io.BytesIO(data)) as archive:
        return [(name, archive.read(name)) for name in archive.namelist()]


def other_parts(data):
    return [(name, name == RULES_PART or part) for name, part in parts(data)]


def rules_page(data):
    return load_workbook(io.BytesIO(data))["Rules"]


def rows_of(data):
    rows = rules_page(data).iter_rows(values_only=True)
    return [",".join("" if v is None else str(v) for v in row).rstrip(",") for row in rows]
