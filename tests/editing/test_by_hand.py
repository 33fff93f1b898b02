"""One change to a drawn table, in every format that can be written."""

import pytest

from dtengine.editing import OTHERWISE, HandEditor
from dtengine.errors import TableError
from dtengine.formats import FORMATS, loads, read_model
from dtengine.model import decide

FARES = """\
inputs: {age: 0..120, member: boolean}
outputs: {fare: number, card: [red, blue]}
rules: |
  < 18  | - * fare = 5; card = red -- young
  >= 65 | 1 * fare = 7; card = blue
  >= 65 | 0 * fare = 8; card = blue
"""


class File:
    def __init__(self, name, content):
        self.name, self.content = name, content.encode() if isinstance(content, str) else content

    def do(self, method, *arguments):
        editor = HandEditor(self.content, read_model(self.content, self.name), 0)
        self.content, self.table, self.remarks = getattr(editor, method)(*arguments)
        return self

    def decide(self, age, member=True):
        return [*decide(self.table, {"age": age, "member": member}).outputs.values()]


@pytest.fixture(params=FORMATS.values(), ids=FORMATS)
def file(request):
    return File("fares" + request.param.suffixes[0], request.param.write(loads(FARES, "t.yaml")))


def test_a_condition_and_an_outcome_change_and_the_note_stays(file):
    file.do("set_cell", 1, 0, "<= 20").do("set_cell", 1, 2, "age / 2")
    assert (file.decide(20), file.table.rows[0].note) == ([10, "red"], "young")


def test_an_empty_cell_is_any_value_and_yes_has_many_spellings(file):
    file.do("set_cell", 1, 1, "no").do("delete_row", 3).do("set_cell", 2, 1, "")
    assert (file.decide(3, False), file.decide(70, False)) == ([5, "red"], [7, "blue"])


def test_a_gap_gets_its_row_and_then_its_outcomes(file):
    assert len(file.do("add_gap", ["[18..64]", "-"]).table.missing) == 1
    file.do("set_cell", 4, 2, "9").do("set_cell", 4, 3, '"red"')
    assert file.decide(30) == [9, "red"]


def test_otherwise_is_set_changed_and_cleared(file):
    file.do("set_cell", OTHERWISE, 2, "9").do("set_cell", OTHERWISE, 3, '"red"')
    assert file.do("set_cell", OTHERWISE, 2, "10").decide(30) == [10, "red"]
    assert (
        not file.do("set_cell", OTHERWISE, 3, "").do("set_cell", OTHERWISE, 2, "").table.otherwise
    )


def test_a_copy_stands_below_its_row_and_deleting_it_gives_the_file_back(file):
    before = file.content
    file.do("copy_row", 1).do("set_cell", 2, 0, "[18..64]")
    assert decide(file.table, {"age": 30, "member": True}).rules == (2,)
    assert file.do("delete_row", 2).content == before or file.name.endswith(".xlsx")


@pytest.mark.parametrize("cell", [(9, 0), (1, 4), (1, -1), (OTHERWISE, 0)])
def test_a_cell_that_is_not_there_is_refused(cell):
    with pytest.raises(TableError, match="no such cell"):
        File("t.yaml", FARES).do("set_cell", *cell, "1")


@pytest.mark.parametrize(
    ("column", "text"),
    [(0, "< 18 | 1"), (1, "1 * fare = 1 --"), (2, "5\n  20 | 1 * fare = 6"), (2, "(")],
)
def test_text_that_spills_out_of_its_cell_or_cannot_be_read_is_refused(column, text):
    with pytest.raises(TableError):
        File("t.yaml", FARES).do("set_cell", 1, column, text)


def test_a_row_that_shared_the_action_keeps_the_old_one():
    file = File("t.dt", "A?\n| B?\n1 1\n1 0 * go\n0 - * stay\n").do("set_cell", 2, 2, "run")
    assert [rule.action.text for rule in file.table.rules] == ["go", "run", "stay"]


def test_a_rule_keeps_an_outcome():
    with pytest.raises(TableError, match="delete the row"):
        File("t.dt", "A?\n1 * go\n0 * stay\n").do("set_cell", 1, 1, "")


def test_a_sheet_keeps_its_marks_and_decimal_commas():
    file = File("t.csv", "weight;* price;* free\n< 1,5;2,5;X\n>= 1,5;4;\n")
    file.do("set_cell", 2, 1, "4.25").do("set_cell", 2, 2, "yes")
    assert file.content.decode().endswith(">= 1,5;4,25;X\n")
