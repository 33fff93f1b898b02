"""What `complete` and `simplify` write into a workbook, and what they refuse."""

import re
from zipfile import ZipFile

import pytest
from openpyxl import Workbook, load_workbook
from openpyxl.comments import Comment
from openpyxl.formatting.rule import CellIsRule
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.table import Table

from tests.editing.workbooks import RULES_PART, other_parts, parts, rows_of, rules_page, workbook

TOP = ["Our rates", "", "Rule,zone,n,* fee"]
RULES = [*TOP, "R1,near,<2,1", "R2,near,>=2,1", "R3,far,<2,3"]
MERGED_RULE = "R1,near,-,1"


@pytest.fixture
def edit(cli, tmp_path):
    def run(command, rows=RULES, change=None, option="--write"):
        before = workbook([row.split(",") for row in rows], change)
        (file := tmp_path / "rates.xlsx").write_bytes(before)
        return cli(command, f"{file}::1", option), before, file.read_bytes()

    return run


def test_new_rows_take_the_style_and_all_else_stays(edit):
    _result, before, after = edit("complete", change=lambda page: page.merge_cells("A1:D1"))
    assert rows_of(after) == [*RULES, "missing rules", "R4,far,>=2,?"]
    assert other_parts(after) == other_parts(before)
    page = rules_page(after)
    assert all(cell.font.italic for cell in page[8])
    assert str(page.merged_cells) == "A1:D1"
    assert b'<dimension ref="A1:D8"' in dict(parts(after))[RULES_PART]


def test_a_workbook_with_nothing_to_change_is_not_written(edit):
    result, before, after = edit("complete", [*RULES, "R4,far,>=2,4"])
    assert (result.exit_code, after) == (0, before)


def test_diff_shows_rows(edit):
    result, before, after = edit("complete", option="--diff")
    assert result.stdout.endswith("+Rules: missing rules\n+Rules: R4 | far | >=2 | ?\n")
    assert after == before


def test_rows_close_up_with_their_heights(edit):
    def change(page):
        page.row_dimensions[6].height = 40
        page.merge_cells("A1:D1")
        page.parent["Sales"]["B1"] = "=Rules!A1 & A6"

    _result, _before, after = edit("simplify", change=change)
    assert rows_of(after) == [*TOP, MERGED_RULE, "R3,far,<2,3"]
    assert [rules_page(after).row_dimensions[n].height for n in (5, 6)] == [40, None]


def test_a_merged_row_can_be_removed(edit):
    after = edit(
        "simplify",
        change=lambda page: page.merge_cells("E5:F5"),
        rows=[*TOP[:2], f"{TOP[2]},note", *RULES[3:]],
    )[2]
    assert rows_of(after)[3:] == [MERGED_RULE, "", "R3,far,<2,3"]


def test_cells_with_a_prefix_and_no_address(cli, tmp_path):
    with ZipFile(file := tmp_path / "rates.xlsx", "w") as archive:
        for name, part in parts(workbook([row.split(",") for row in RULES[2:]])):
            if name == RULES_PART:
                part = re.sub(rb' r="\w+"', b"", part).replace(b"xmlns=", b"xmlns:x=")
                part = re.sub(rb"<(/?)(?=\w)", rb"<\1x:", part)
            archive.writestr(name, part)
    assert cli("complete", f"{file}::1", "--write").exit_code == 0
    assert rows_of(file.read_bytes()) == [*RULES[2:], "missing rules", "R4,far,>=2,?"]


def test_a_formula_with_no_result_on_another_sheet_stops_nothing(cli, tmp_path):
    book = Workbook()
    for row in RULES:
        book.active.append(row.split(","))
    book.create_sheet("Summary").append(["rules", "=COUNTA(Sheet!A:A)"])
    book.save(file := tmp_path / "t.xlsx")
    assert cli("complete", file, "--write").exit_code == 0
    assert load_workbook(file)["Summary"]["B1"].value == "=COUNTA(Sheet!A:A)"


def test_columns_close_up(edit):
    rows = ["Conditions,R1,R2,R3", "A?,Y,Y,N", "B?,Y,N,-", "* fee,1,1,2"]
    assert rows_of(edit("simplify", rows)[2]) == ["Conditions,R1,R3", "A?,Y,N", "* fee,1,2"]


def put(sheet, cell, value):
    return lambda page: page.parent[sheet].__setitem__(cell, value)


REFERENCES = {
    "formula": put("Sales", "B1", "=SUM('Rules'!$D:$D)"),
    "indirect": put("Sales", "B1", '=INDIRECT("Ru" & "les!D6")'),
    "own formula": put("Rules", "A1", "=D6"),
    "name": lambda page: page.parent.defined_names.add(DefinedName("fee", attr_text="Rules!$D$6")),
    "validation": lambda page: page.add_data_validation(DataValidation("whole", sqref="F1 D6")),
    "format": lambda page: page.conditional_formatting.add("D6", CellIsRule("equal", ["3"])),
    "comment": lambda page: setattr(page["D6"], "comment", Comment("agreed", "Ann")),
}


@pytest.mark.parametrize("name", REFERENCES)
def test_a_cell_that_is_referred_to_does_not_move(edit, name):
    _result, before, after = edit("simplify", change=REFERENCES[name])
    assert rows_of(after)[3:] == [MERGED_RULE, "", "R3,far,<2,3"]
    assert other_parts(after) == other_parts(before)


@pytest.mark.parametrize(("command", "area"), [("complete", "A3:D8"), ("simplify", "A3:D5")])
def test_an_excel_table_and_a_filter_follow_the_rows(edit, command, area):
    after = edit(command, change=lambda page: page.add_table(Table(1, "T", "A3:D6")))[2]
    table = rules_page(after).tables["T"]
    assert table.ref == table.autoFilter.ref == area
    after = edit(command, change=lambda page: setattr(page.auto_filter, "ref", "A3:D6"))[2]
    assert rules_page(after).auto_filter.ref == area


def test_an_excel_table_follows_a_heading(edit):
    rows = [*TOP, "R1,near,<2,1", "R2,far,<2,1", "R3,far,>=2,3"]
    after = edit("simplify", rows, lambda page: page.add_table(Table(1, "T", "A3:D6")))[2]
    page = rules_page(after)
    assert page["B3"].value == page.tables["T"].tableColumns[1].name == "zone: [near, far]"


REFUSALS = {
    "Rules!D5 holds a formula": ("simplify", [*TOP, "R1,a,<2,7", "R2,a,>=2,=3+4"], None),
    "Rules!B5 is a merged cell": ("simplify", RULES, lambda page: page.merge_cells("B4:B5")),
    "Rules!A8 is a merged cell": ("complete", RULES, lambda page: page.merge_cells("A8:B9")),
    "no room for new rows above Rules!A8": (
        "complete",
        [*RULES, "", "format: 1", "n,* y", "1,1"],
        None,
    ),
    "Rules!D5 would change": ("simplify", [*RULES[:-1], "R3,far,<2,=D5+6"], None),
    "Rules!D5 would be emptied": ("simplify", RULES, put("Sales", "B1", "=Rules!D5")),
    "Rules!D8 would have to move": (
        "complete",
        [*TOP, "missing rules", "R1,a,<2,?", "rules", "R2,a,>5,1"],
        put("Sales", "B1", "=Rules!D8"),
    ),
}


@pytest.mark.parametrize("reason", REFUSALS)
def test_an_unsafe_edit_is_refused(edit, reason):
    result, before, after = edit(*REFUSALS[reason])
    assert (result.exit_code, after) == (2, before)
    assert reason in result.stderr
