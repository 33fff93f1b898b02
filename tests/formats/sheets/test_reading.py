from decimal import Decimal

import pytest

from dtengine.analysis.checks import check
from dtengine.analysis.diff import diff
from dtengine.errors import TableError
from dtengine.formats import load, loads
from dtengine.model import decide

CLEAN = "weight,zone,price\n<= 2.5,local,4.5\n> 2.5,local,9\n-,abroad,15\n"
MARKDOWN = "| weight | zone | price |\n|-|-|-|\n| <= 2.5 | local | 4.5 |\n| > 2.5 | local | 9 |\n"
LAST = "| - | abroad | 15 |\n"


def one(text, file="t.csv"):
    (table,) = loads(text, file)
    return table


def test_rules_as_rows(root):
    table = load(root / "examples/shipping.csv")
    (gap,) = check(table).findings
    assert (gap.code, gap.example["zone"], gap.example["member"]) == ("gap", "abroad", False)
    assert decide(table, {"weight": 3, "zone": "national", "member": True}).outputs == {"price": 9}
    assert (
        "`zone: [local, national, abroad]` was inferred from its cells" in check(table).assumptions
    )


def test_rules_as_columns(root):
    table = load(root / "examples/login.md")
    (gap,) = check(table).findings
    assert gap.example == {"Known user": True, "Right password": True, "Locked": True}
    outputs = decide(table, gap.example | {"Right password": False}).outputs
    assert outputs == {"Show an error": True, "Count the try": True, "Let in": False}
    assert [row.position.cell for row in table.rows] == ["B3", "C3", "D3"]


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace("\n", ",,\n,,,,\n\n"),
        "Shipping; rates,,\nExported,2024-01-31,\n\n" + CLEAN,
        "".join(f",{line}\n" for line in CLEAN.splitlines()),
        CLEAN.replace("5,local,9", "5,LOCAL,9").replace("-,", "–,"),
        CLEAN.replace("-,", "weight,zone,price\n-,"),
        "Conditions,,Actions\n" + CLEAN,
        "* price,weight,zone\n4.5,<= 2.5,local\n9,> 2.5,local\n15,-,abroad\n",
        "#,weight,zone,price,Notes\n1,<= 2.5,local,4.5,a\n2,> 2.5,local,9\n3,-,abroad,15\n",
        ",R1,R2,R3\nweight,<= 2.5,> 2.5,-\nzone,local,local,abroad\nprice,4.5,9,15\n",
    ],
)
def test_csv_as_people_save_it(text):
    assert diff(one(CLEAN), one(text)).equal


@pytest.mark.parametrize(
    "text",
    [
        MARKDOWN + LAST,
        MARKDOWN + "\n" + LAST,
        MARKDOWN.replace("|-|-|-|\n", "") + LAST,
        MARKDOWN.replace("|-|-|-|", "|:--|--:|") + LAST,
        MARKDOWN.replace("<= 2.5", "`<= 2.5`").replace(">", "&gt;").replace("zone", "**zone**")
        + LAST,
        (MARKDOWN + LAST).replace("\n| ", "\n").replace(" |\n", "\n"),
        f"```\n{MARKDOWN}```\n<!--\n{MARKDOWN}-->\n{MARKDOWN}{LAST}\nSome | prose.\n",
    ],
)
def test_markdown_as_people_type_it(text):
    assert diff(one(CLEAN), one(text, "t.md")).equal


@pytest.mark.parametrize(
    ("text", "cell", "cause"),
    [
        (CLEAN.replace("-,", ","), "A4", "is empty"),
        (CLEAN.replace(",9", ",9,more"), "D3", "no heading"),
        (CLEAN.replace(",9", ","), "C3", "needs an action"),
        (CLEAN.replace("zone", '"zone: [local, far]"'), "B4", "not an input or a declared value"),
        (CLEAN.replace("zone", "zone: txet"), "B1", "not a domain"),
        (CLEAN.replace("zone", "weight"), "B1", "two columns"),
        ('a,b\n"x",1\n"""y""",2\n', "A2", "in quotes"),
        ("a,* b,* c: number\n1,2,three\n", "C2", "`three` is not"),
        ("a;b\n< 1.000;2\n", "A2", "thousands or decimals"),
        ("format: 2\n" + CLEAN, "A1", "upgrade"),
        ("hit: priority\n" + CLEAN, "A1", "order of outcomes"),
        ('a,b,note\n1,2,"two\nlines"\n,3,\n', "A3", "is empty"),
        ('a,b,note\n1,2,"open\n2,3,x\n', "", "quote left open"),
    ],
)
def test_errors_name_the_cell(text, cell, cause):
    with pytest.raises(TableError, match=cause) as caught:
        one(text)
    assert caught.value.position.cell == cell


def test_findings_name_the_cell():
    table = one("hit: unique\na: 0..9,* b: 0..5\n< 5,1\n>= 4,7\n")
    cells = {finding.code: finding.position.cell for finding in check(table).findings}
    assert cells["conflict"] in ("A3", "A4")
    assert cells["bad-outcome"][1:] == "4"


def test_headings_declare_and_compute():
    table = one(
        "input year: integer\nBy 4? year % 4 = 0,year > 2000,Weight (kg),Member?,* fee\n"
        "1,Y,< 2,1,`Weight (kg)` * 2\notherwise,,,,0\n"
    )
    given = {"year": 2024, "Weight (kg)": 1.25, "Member": True}
    assert decide(table, given).outputs == {"fee": Decimal("2.5")}
    assert decide(table, given | {"year": 1996}).outputs == {"fee": 0}


def test_the_corner_may_hold_the_hit_policy():
    table = one("F,age,band\n1,< 18,child\n2,-,adult\n")
    assert (table.hit, [*table.inputs]) == ("first", ["age"])


def test_marks_need_no_divider():
    table = one("Paid,Ship,Remind\nY,x,\nN,,X\n")
    assert decide(table, {"Paid": False}).outputs == {"Ship": False, "Remind": True}


def test_the_katas_questions_make_a_grid_table():
    table = one("Está vivo?,Tem 3 vizinhos?,célula\n-,1,1\n-,0,0\n")
    assert table.grid
    assert check(table).complete


def test_several_tables_take_their_headings():
    tables = loads(f"# Old\n{MARKDOWN}\n## New\n\n- hit: first\n\n{MARKDOWN}", "t.md")
    assert [(t.name, t.hit) for t in tables] == [("Old", "any"), ("New", "first")]


def test_a_broken_line_does_not_end_a_markdown_table():
    with pytest.raises(TableError, match="is empty") as caught:
        one(f"{MARKDOWN}3 local 4\n{LAST}", "t.md")
    assert caught.value.line == 5


def test_a_rule_headed_else_is_the_default():
    table = one("Conditions,R1,Else\nPaid,Y,\nActions\nShip,X,\nRemind,,X\n")
    assert decide(table, {"Paid": False}).outputs == {"Ship": False, "Remind": True}


@pytest.mark.parametrize(
    ("file", "piece", "times"),
    [("t.csv", ",", 2_000_001), ("t.csv", "\n", 500_001), ("t.md", "|a|b|\n|-|-|\n\n", 1001)],
)
def test_limits(file, piece, times):
    with pytest.raises(TableError, match="past the limit"):
        loads(f"a,* b\n{piece * times}1,2\n", file)
