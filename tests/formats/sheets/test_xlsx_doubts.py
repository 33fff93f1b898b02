import io
import re
from datetime import date
from zipfile import ZipFile

import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font

from dtengine.formats import loads

ROWS = [["n", "* y", "note"], [1, 10, "a"], [2, 20, "b"]]


def warnings(data):
    (table,) = loads(data, "t.xlsx")
    return [(g.position.cell, g.message) for g in table.guesses if g.warning == "doubtful"]


def patched(data, pattern, replacement):
    copy = io.BytesIO()
    with ZipFile(io.BytesIO(data)) as old, ZipFile(copy, "w") as new:
        for name in old.namelist():
            new.writestr(name, re.sub(pattern, replacement, old.read(name).decode()))
    return copy.getvalue()


def formatted(workbook, value, number_format):
    def edit(page):
        page["B2"].number_format = number_format

    return workbook(edit, t=[ROWS[0], [1, value]])


@pytest.mark.parametrize(
    ("value", "number_format"),
    [
        (1067, "00000"),
        (0.05, "0%"),
        (5551234, "000-0000"),
        (12345678, "00000\\-000"),
        (100000, "0.00E+00"),
        (2500, '#,##0,"k"'),
        (2.5, "0"),
        (date(2024, 1, 5), "d-mmm"),
    ],
)
def test_a_format_that_shows_another_value(workbook, value, number_format):
    ((cell, message),) = warnings(formatted(workbook, value, number_format))
    assert (cell, number_format in message) == ("B2", True)


@pytest.mark.parametrize(
    ("value", "number_format"),
    [
        (1067, "General"),
        (10115, "00000"),
        (0.5, "0.00"),
        (1234.5, '"R$" #,##0.00;[Red]-#,##0.00'),
        (1234, '_("$"* #,##0_);_("$"* \\(#,##0\\);_("$"* "-"??_);_(@_)'),
        (5, '0"%"'),
        ('"01067"', "@"),
        (date(2024, 1, 5), "dd/mm/yyyy"),
    ],
)
def test_a_format_that_only_decorates(workbook, value, number_format):
    assert warnings(formatted(workbook, value, number_format)) == []


@pytest.mark.parametrize(("cells", "found"), [("A3 B3 C3", ["A3"]), ("B2 B3", ["B2"]), ("C2", [])])
def test_struck_cells(workbook, cells, found):
    def strike(page):
        for cell in cells.split():
            page[cell].font = Font(strike=True)

    assert [cell for cell, _message in warnings(workbook(strike, t=ROWS))] == found


def test_a_struck_part_of_a_cell(workbook):
    text = CellRichText("north, ", TextBlock(InlineFont(strike=True), "south"))
    data = workbook(t=[ROWS[0], [text, 1]])
    assert warnings(data) == [("A2", "this is struck through, but was read as part of the table")]
    assert loads(data, "t.xlsx")[0].inputs["n"].listed == ("north", "south")


@pytest.mark.parametrize(("hidden", "found"), [(3, ["A3"]), ("A", ["A1"]), ("C", [])])
def test_hidden_cells(workbook, hidden, found):
    def hide(page):
        (page.row_dimensions if hidden == 3 else page.column_dimensions)[hidden].hidden = True

    assert [cell for cell, _message in warnings(workbook(hide, t=ROWS))] == found


@pytest.mark.parametrize(
    ("result", "settings", "found"),
    [(0, 'fullCalcOnLoad="1"', ["B2"]), (0, "", []), (6, 'fullCalcOnLoad="1"', [])],
)
def test_a_formula_that_was_never_calculated(workbook, result, settings, found):
    data = patched(workbook(t=[ROWS[0], [1, "=2*3"]]), r"<v ?/>|<v></v>", f"<v>{result}</v>")
    data = patched(data, 'fullCalcOnLoad="1"', settings)
    assert [cell for cell, _message in warnings(data)] == found


def test_a_style_that_is_missing(workbook):
    assert warnings(patched(workbook(t=ROWS), '<c r="B2"', '<c r="B2" s="99"')) == []
