"""Sheets made for camunda-dmn-xlsx are read. Those for OpenL Tablets and OpenRules are refused."""

import pytest

import dtengine
from dtengine.errors import TableError
from dtengine.formats import find_tables, loads

ADVANCED = [
    [None, "Input", "Input", "Input", "Output"],
    [None, "Town", "From", "To", "Fee"],
    [None, "Expression", "Expression", "Expression", "Expression"],
    [None, "town", "age", "age", "fee"],
    ["RULE_ORDER", "string", "integer", "integer", "double"],
    [1, "Paris, Texas", ">= 18", "< 65", 2.5, "adults"],
    [2, None, "< 18", None, 0],
    [3, "any", None, None, None],
]


def test_the_advanced_layout(workbook):
    (table,) = loads(workbook(t=ADVANCED), "t.xlsx")
    decide = dtengine.compile(table)
    assert (table.hit, table.rows[0].note) == ("rule order", "adults")
    assert [rule.position.cell for rule in table.rows] == ["B6", "B7", "B8"]
    assert decide({"town": "Paris, Texas", "age": 64}) == {"fee": [2.5]}
    assert decide({"town": "Paris, Texas", "age": 65}) == {"fee": []}
    assert decide({"town": "Paris", "age": 30}) == {"fee": []}
    assert decide({"town": "any", "age": 17}) == {"fee": [0, None]}


def test_with_no_policy_no_labels_and_no_numbers():
    (table,) = loads("Input,Output\n,\n,\norder.size,y\ninteger,string\n<5,a\n>4,b\n", "t.csv")
    assert table.hit == "unique"
    assert dtengine.check(table).complete
    assert dtengine.compile(table)({"order": {"size": 5}}) == {"y": "b"}


def test_empty_rows_a_headed_note_and_a_footnote():
    rows = ",Input,Output,Note / ,N,Y /  / ,feel,feel / ,n,y / FIRST,long,long / 1,>0,1,a / Draft"
    (table,) = loads(rows.replace(" / ", "\n"), "t.csv")
    assert [rule.note for rule in table.rows] == ["a"]
    assert not dtengine.check(table).complete


def test_code_is_not_run_and_the_report_says_so():
    text = "Input,Output\nParity,Y\njavascript,\nn % 2,y\ninteger,integer\n0,1\n1,2\n"
    (table,) = loads(text, "t.csv")
    assert [*table.inputs] == ["Parity"]
    assert not dtengine.check(table).complete
    assert any("`n % 2` is not run" in guess.message for guess in table.guesses)


def test_a_wrong_policy_is_refused_at_its_cell():
    with pytest.raises(TableError, match=r"A5.*`FRIST`.*first"):
        loads(",Input,Output\n,a,b\n,,\n,a,b\nFRIST,string,string\n1,x,y\n", "t.csv")


def test_each_public_workbook_gets_a_report(shared, cli):
    paths = sorted((shared / "corpus/sheets/camunda").glob("*.xlsx"))
    refused = {path: result for path in paths if (result := cli("check", path)).exit_code == 2}
    assert len(paths) >= 6
    assert [path.name for path in refused] == ["test3.xlsx"]
    for path, result in refused.items():
        assert "C3: error: the cell under `input3` is empty" in result.stderr
        assert cli("check", path, "--blank", "any").exit_code == 1


@pytest.mark.parametrize(
    ("tool", "text"),
    [
        ("OpenL Tablets", '"SimpleRules Money fee(Zone z, Age a)"\nZone,Age,Fee\nnorth,<18,1'),
        ("OpenL Tablets", "SmartLookup Rate rate (Car car)\nBrand,2020,2021\nX,1,2"),
        ("OpenL Tablets", "Rules Money fee(Driver d)\nC1,RET1\nd.age < n,\nint n,\n18,1"),
        ("OpenL Tablets", "Rules String greet(Integer hour)\nHour,Greeting\n1,night"),
        ("OpenL Tablets", "Spreadsheet SpreadsheetResult total(Cart c)\nStep,Formula\nSum,=1"),
        ("OpenRules", "Rules void greet(int hour)\nIF hour from,THEN say\n0,hello"),
        ("OpenRules", "DecisionTable Greet\nCondition,,Conclusion\nHour,,Greeting\n<,12,Is,Hi"),
        ("OpenRules", "DecisionTableMultiHit Days\nIf,Then\nAge,Days\n<18,5"),
        ("OpenRules", "Decision CalculateDays\nCondition,Action\nAge,Days\n<18,5"),
    ],
)
def test_refused_by_name_also_in_a_folder(tmp_path, tool, text):
    (tmp_path / "t.csv").write_text("n,* y\n1,2\n\n" + "".join(f",{r}\n" for r in text.split("\n")))
    for source in (tmp_path, tmp_path / "t.csv"):
        (error,) = find_tables([str(source)]).errors
        assert (error.position.cell, tool in error.message) == ("B4", True)


@pytest.mark.parametrize(
    "title",
    [
        "Decision table",
        "Decision Shipping",
        "Rules for shipping (2024)",
        "Rules Shipping rates (New York)",
        "Method of payment (draft)",
    ],
)
def test_a_title_is_no_keyword(title):
    (table,) = loads(f"{title}\nCondition,Action\nred,stop\n", "t.csv")
    assert [*table.outputs] == ["Action"]
