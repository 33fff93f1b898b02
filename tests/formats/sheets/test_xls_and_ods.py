"""The files in `workbooks/` hold the same sheets, as LibreOffice saves them in each format."""

import io
import random
import struct
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cache
from pathlib import Path
from zipfile import ZipFile

import pytest

import dtengine
from dtengine.errors import TableError
from dtengine.formats import find_tables, loads
from tests.seeds import seeds

FOLDER = Path(__file__).with_name("workbooks")
each_kind = pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])


@cache
def tables(kind):
    return {table.name: table for table in dtengine.load_all(FOLDER / f"rules.{kind}")}


def warnings(table):
    return [(g.position.cell, g.message) for g in table.guesses if g.warning]


def ods(rows):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    data = io.BytesIO()
    with ZipFile(data, "w") as archive:
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet><table:table>"
            f"{row(cell('n') + cell('* y'))}{rows}"
            "</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    return data.getvalue()


def row(cells, times=1):
    return f'<table:table-row table:number-rows-repeated="{times}">{cells}</table:table-row>'


def cell(text, attributes=""):
    return (
        f"<table:table-cell {attributes}>{text and f'<text:p>{text}</text:p>'}</table:table-cell>"
    )


@each_kind
def test_values_merges_and_positions(kind):
    table = dtengine.load(f"{FOLDER}/rules.{kind}::clean")
    assert not warnings(table)
    assert [rule.position.cell for rule in table.rows] == ["clean!B4", "clean!B5", "clean!B6"]
    decide = dtengine.compile(table)
    assert decide({"zone": "São Paulo", "day": date(2024, 2, 29), "member": False}) == {
        "at": time(9, 30),
        "until": datetime(2024, 2, 1, 8, 15),
        "fee": Decimal("0.3"),
        "label": "same",
    }
    assert (
        decide({"zone": "abroad", "day": date(2020, 1, 1), "member": True})["label"] == "two lines"
    )


@each_kind
@pytest.mark.parametrize(
    ("sheet", "address", "words"),
    [
        ("struck", "A3", "struck through"),
        ("part", "B2", "struck through"),
        ("row", "A3", "hidden"),
        ("column", "B1", "hidden"),
        ("padded", "B2", "read as 1067"),
        ("percent", "B2", "read as 0.05"),
        ("rounded", "B2", "read as 2.5"),
        ("day", "B2", "read as 2024-01-05"),
    ],
)
def test_a_cell_that_misleads_the_eye(kind, sheet, address, words):
    ((where, message),) = warnings(tables(kind)[sheet])
    assert where == f"{sheet}!{address}"
    assert words in message


@each_kind
@pytest.mark.parametrize("sheet", ["across", "down"])
def test_double_lines(kind, sheet):
    table = tables(kind)[sheet]
    assert ([*table.inputs], [*table.outputs], table.rows[0].note) == (["n"], ["x", "y"], "a")


@pytest.mark.parametrize(("kind", "words"), [("xls", "format `00000`"), ("ods", "shows `01067`")])
def test_the_warning_tells_a_format_from_what_is_shown(kind, words):
    ((_where, message),) = warnings(tables(kind)["padded"])
    assert words in message


@each_kind
def test_a_format_of_elapsed_time_makes_a_duration(kind):
    """The formats are `[hh]:mm:ss`, `[h]:mm:ss;@`, `[mm]:ss`, `[h]` and the like."""
    decide = dtengine.compile(dtengine.load(FOLDER / f"durations.{kind}"))
    assert [decide({"n": n})["length"] for n in range(1, 9)] == [
        timedelta(hours=hours) for hours in (30, 6, 6, 0.25, 6, 0, -6, 6)
    ]


@each_kind
def test_an_error_is_not_an_empty_cell(kind):
    with pytest.raises(TableError, match=r"B3.*#DIV/0!"):
        dtengine.load(FOLDER / f"error.{kind}")


@each_kind
@pytest.mark.parametrize("name", ["t.xls", "t.ods", "t"])
def test_the_content_tells_the_kind(kind, name):
    assert len(loads((FOLDER / f"rules.{kind}").read_bytes(), name)) == 11


def test_a_folder_is_searched_for_them():
    found = find_tables([str(FOLDER)])
    assert (len(found.tables), len(found.errors), found.passed_over) == (36, 3, [])


def test_an_xls_says_that_formulas_were_not_seen():
    table = dtengine.load(f"{FOLDER}/rules.xls::clean")
    assert any("never have been calculated" in guess.message for guess in table.guesses)


def test_an_ods_formula_with_no_result():
    with pytest.raises(TableError, match=r"B2.*no saved result"):
        loads(ods(row(cell("1") + cell("", 'table:formula="of:=1+1"'))), "t.ods")


def test_repeats_count_in_positions():
    wide = cell("", 'table:number-columns-repeated="16384"')
    twice = cell("7", 'table:number-columns-repeated="2"')
    (table,) = loads(ods(row(wide, 900_000) + row(twice, 2) + row(wide, 100_000)), "t.ods")
    assert [rule.position.cell for rule in table.rows] == ["A900002", "A900003"]


@pytest.mark.parametrize(
    "rows",
    [
        row(cell("1", 'table:number-columns-repeated="999999999999"')),
        row(cell("1", 'table:number-rows-spanned="999999999999"') + cell("2")),
        row(cell("", 'table:number-columns-repeated="16000"') + cell("1"), 999999999999),
    ],
)
def test_a_small_file_that_stands_for_a_huge_sheet(rows):
    with pytest.raises(TableError, match=r"past the limit|damaged"):
        loads(ods(rows), "t.ods")


@pytest.mark.parametrize("kind", ["xls", "ods"])
def test_damage_gives_no_traceback(kind):
    data, chance = (FOLDER / f"rules.{kind}").read_bytes(), random.Random(1)
    with pytest.raises(TableError, match=f"not an {kind} workbook"):
        loads(data[:900], f"t.{kind}")
    for _ in seeds(15):
        at = chance.randrange(len(data))
        with suppress(TableError):
            loads(data[:at] + chance.randbytes(4) + data[at + 4 :], f"t.{kind}")


def test_an_xls_whose_sectors_lead_in_a_circle_is_refused():
    data, chain = (FOLDER / "error.xls").read_bytes(), struct.pack("<3i", 1, 2, 3)
    assert data.count(chain) == 1
    with pytest.raises(TableError, match="damaged"):
        loads(data.replace(chain, struct.pack("<3i", 1, 2, 0)), "t.xls")


@pytest.mark.parametrize("kind", ["xls", "ods"])
def test_they_are_not_written(kind, cli, tmp_path):
    path = tmp_path / f"t.{kind}"
    path.write_bytes(data := (FOLDER / f"rules.{kind}").read_bytes())
    for arguments in (
        ["complete", f"{path}::padded", "--write"],
        ["complete", f"{path}::padded", "--diff"],
        ["convert", "life", "-o", str(tmp_path / f"new.{kind}")],
    ):
        result = cli(*arguments)
        assert result.exit_code == 2
        assert f"{kind} files can be read, but not written" in result.stderr
    assert [*tmp_path.iterdir()] == [path]
    assert path.read_bytes() == data
    assert "missing rules" in cli("complete", f"{path}::padded").stdout
