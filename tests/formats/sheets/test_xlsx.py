import io
from datetime import date, datetime
from decimal import Decimal
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from dtengine.errors import TableError
from dtengine.formats import loads
from dtengine.model import decide

RULES = [["zone", "weight", "* price"], ["local", "< 2", 4], ["local", ">= 2", 0.1 + 0.2]]


def patched(data, old, new):
    out = io.BytesIO()
    with ZipFile(io.BytesIO(data)) as source, ZipFile(out, "w", ZIP_DEFLATED) as target:
        for name in source.namelist():
            part = source.read(name)
            target.writestr(name, part.replace(old, new, 1) if "sheet1" in name else part)
    return out.getvalue()


def test_merged_cells_stand_for_all_that_they_cover(workbook):
    def merge(page):
        page.merge_cells("A1:C1")
        page.merge_cells("A3:A4")

    (table,) = loads(workbook(merge, Rates=[["Our rates"], *RULES]), "t.xlsx")
    assert decide(table, {"zone": "local", "weight": 2}).outputs == {"price": Decimal("0.3")}


def test_typed_cells(workbook):
    rows = [["day", "open", "* fee"], [datetime(2024, 1, 31), True, 2.0]]
    (table,) = loads(workbook(Rates=rows), "t.xlsx")
    assert decide(table, {"day": date(2024, 1, 31), "open": True}).outputs == {"fee": 2}


def test_each_sheet_is_a_table(workbook):
    tables = loads(workbook(Old=RULES, Cover=[["Read me"]], New=RULES), "t.xlsx")
    assert [(t.name, t.rows[1].position.cell) for t in tables] == [
        ("Old", "Old!A3"),
        ("New", "New!A3"),
    ]


@pytest.mark.parametrize(("value", "cause"), [("=1+1", "no saved result"), ("#REF!", "#REF!")])
def test_a_cell_with_no_value_is_refused(workbook, value, cause):
    with pytest.raises(TableError, match=cause) as caught:
        loads(workbook(Rates=[*RULES, ["far", "-", value]]), "t.xlsx")
    assert caught.value.position.cell == "C4"


def test_a_formula_counts_as_its_saved_result(workbook):
    data = patched(workbook(Rates=RULES), b"<v>4</v>", b"<f>2*3</f><v>6</v>")
    assert decide(loads(data, "t.xlsx")[0], {"zone": "local", "weight": 1}).outputs == {"price": 6}


def test_a_far_cell_is_named(workbook):
    data = workbook(lambda page: page.cell(2**20, 2**14, "stray"), Rates=RULES)
    with pytest.raises(TableError, match="no heading") as caught:
        loads(data, "t.xlsx")
    assert caught.value.position.cell == "XFD1048576"


@pytest.mark.parametrize(
    ("old", "new", "times", "cause"),
    [
        (b"<sheetData>", b" ", 65 * 2**20, "once unpacked"),
        (b"</sheetData>", b"<row/>", 1_000_001, "XML elements"),
        (b"</sheetData>", b'<row r="9999999999"><c><v>1</v></c></row>', 1, "damaged"),
        (b"</worksheet>", b'<mergeCells><mergeCell ref="A2:XFD1048576"/></mergeCells>', 1, "cells"),
        (b"<worksheet", b'<!DOCTYPE a [<!ENTITY b "c">]>', 1, "DOCTYPE"),
        (b"</sheetData>", b"<", 1, "damaged"),
    ],
)
def test_outsize_and_damaged_workbooks_are_refused(workbook, old, new, times, cause):
    with pytest.raises(TableError, match=cause):
        loads(patched(workbook(Rates=RULES), old, new * times + old), "t.xlsx")


def test_a_file_that_is_no_workbook():
    with pytest.raises(TableError, match="not an xlsx workbook"):
        loads("a,b\n1,2\n", "t.xlsx")
