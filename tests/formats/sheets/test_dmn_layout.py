"""Each table is written with `|` between cells, and `^` or `<<` for a cell merged with another."""

import csv
import io
from decimal import Decimal

import pytest
from openpyxl.styles import Border, Side

import dtengine
from dtengine.errors import TableError
from dtengine.formats import find_tables, loads

ROWS = """
    Discount
    U | Customer         | Size      | Discount
    ^ | Business,Private | <10, >=10 | 0.05, 0.10, 0.15
    1 | Business         | <10       | 0.10
    2 | ^                | >=10      | 0.15
    3 | Private          | -         | 0.05
"""
COLUMNS = """
    Discount
    Customer | "Business","Private" | "Business" | <<   | "Private"
    Size     |                      | <10        | >=10 | -
    Discount |                      | 0.10       | 0.15 | 0.05
    U        | <<                   | 1          | 2    | 3
"""
CROSSTAB = """
    Discount | <<   | Customer | <<
    ^        | ^    | Business | Private
    Size     | <10  | 0.10     | 0.05
    ^        | >=10 | 0.15     | 0.05
"""
COMPOUND = """
    Order options
    F | Customer | Size | Options  | <<          | Why   | Reference
    ^ | ^        | ^    | Discount | Priority    | ^     | ^
    ^ |          | >= 0 |          | High, Low   |       |
    1 | Business | <10  | 0.10     | High        | small | a
    2 | -        | -    | 0.05     | Low         |       | b
"""
SAME = {
    "rows": ROWS,
    "columns": COLUMNS,
    "crosstab": CROSSTAB,
    "no output label": "Discount / U|Customer|Size / 1|Business|<10|0.10 / 2|Business|>=10|0.15"
    " / 3|Private|-|0.05",
    "types, words and gaps in the numbers": "Unique|Customer|Size|Discount|Annotation"
    " / ||number|number / 1|Business|<10|0.10|a / 2|Business|>=10|0.15 / 5|Private|-|0.05",
    "the first rule deleted": "u|Customer|Size|Discount / ||>0 / 2|Business|<10|0.10"
    " / 3|Business|>=10|0.15 / 4|Private|-|0.05",
    "a band": "|Inputs||Outputs / U|Customer|Size|Discount / |Business,Private"
    " / 1|Business|<10|0.10 / 2|Business|>=10|0.15 / 3|Private|-|0.05",
    "columns with no values": "Customer|Business|Business|Private / Size|<10|>=10|-"
    " / Discount|0.10|0.15|0.05 / U|1|2|3",
    "columns numbered at the top": "U|1|2|3 / Customer|Business|Business|Private"
    " / Size|<10|>=10|- / Discount|0.10|0.15|0.05",
    "a crosstab with values": "Discount / |||Customer|<< / |||Business,Private|<<"
    " / 0.05, 0.1, 0.15|<<|<<|Business|Private / Size|<10, >=10|<10|0.10|0.05 / ^|^|>=10|0.15|0.05",
}


def grid(text):
    lines = text.strip("\n").replace(" / ", "\n").splitlines()
    return [[cell.strip() for cell in line.split("|")] for line in lines]


def as_csv(text):
    """A spreadsheet saves the covered cells as empty ones."""
    rows = [["" if cell in ("^", "<<") else cell for cell in row] for row in grid(text)]
    csv.writer(out := io.StringIO()).writerows(rows)
    return out.getvalue()


@pytest.fixture
def xlsx(workbook):
    def make(text, edit=None):
        rows = grid(text)

        def merge(page):
            for y, row in enumerate(rows):
                for x in (x for x, cell in enumerate(row) if cell not in ("^", "<<")):
                    right, bottom = x + 1, y + 1
                    while row[right : right + 1] == ["<<"]:
                        right += 1
                    while bottom < len(rows) and rows[bottom][x : x + 1] == ["^"]:
                        bottom += 1
                    if (right, bottom) != (x + 1, y + 1):
                        page.merge_cells(None, y + 1, x + 1, bottom, right)
            if edit:
                edit(page)

        return workbook(merge, t=rows)

    return make


def one(text, **options):
    (table,) = loads(as_csv(text), "t.csv", **options)
    return table


def warnings(table):
    return [guess.message for guess in table.guesses if guess.warning]


@pytest.mark.parametrize("saved", ["xlsx", "csv"])
@pytest.mark.parametrize("text", SAME.values(), ids=SAME)
def test_each_layout_gives_the_same_table(xlsx, text, saved):
    (table,) = loads(xlsx(text), "t.xlsx") if saved == "xlsx" else [one(text, blank="above")]
    assert (table.hit, [*table.inputs], [*table.outputs]) in [
        ("unique", ["Customer", "Size"], ["Discount"]),
        ("unique", ["Size", "Customer"], ["Discount"]),
    ]
    decide = dtengine.compile(table)
    answers = [
        decide({"Customer": customer, "Size": size})["Discount"]
        for customer in ("Business", "Private")
        for size in (9, 10)
    ]
    assert answers == [*map(Decimal, ["0.10", "0.15", "0.05", "0.05"])]
    assert dtengine.check(table).complete
    assert not warnings(table)


@pytest.mark.parametrize(
    ("corner", "hit"),
    [
        *[("U", "unique"), ("A", "any"), ("F", "first"), ("P", "priority"), ("C", "collect")],
        *[("C+", "collect sum"), ("C<", "collect min"), ("C>", "collect max")],
        *[("C#", "collect count"), ("R", "rule order"), ("O", "output order")],
        *[("c +", "collect sum"), ("RULE_ORDER", "rule order")],
    ],
)
def test_hit_policies(corner, hit):
    assert one(f"{corner}|n|y / ||2, 1 / 1|>0|1 / 2|>5|2").hit == hit
    assert one(f"n||>0|>5 / y|2, 1|1|2 / {corner}||1|2").hit == hit


def test_allowed_values_give_the_order_of_priority():
    table = one("P|n|risk / ||high, low / 1|-|low / 2|>5|high")
    assert dtengine.compile(table)({"n": 6}) == {"risk": "high"}


def test_an_allowed_value_that_no_rule_names_is_a_gap():
    text = ROWS.replace("Business,Private", "Business,Private,State")
    (gap,) = dtengine.check(one(text, blank="above")).findings
    assert (gap.code, gap.example["Customer"]) == ("gap", "State")


@pytest.mark.parametrize("saved", ["xlsx", "csv"])
def test_a_name_compound_outputs_and_annotations(xlsx, saved):
    (table,) = loads(xlsx(COMPOUND), "t.xlsx") if saved == "xlsx" else [one(COMPOUND)]
    assert (table.name, [*table.outputs]) == ("Order options", ["Discount", "Priority"])
    assert [(rule.position.cell, rule.note) for rule in table.rows] == [
        ("B5", "small; a"),
        ("B6", "b"),
    ]


def test_compound_outputs_where_rules_are_columns(xlsx):
    text = "Age|<<|<25|>=25 / Offer|Risk|Low|High / ^|Fee|1|2 / Reference|<<|a|b / U|<<|1|2"
    (table,) = loads(xlsx(text), "t.xlsx")
    assert ([*table.inputs], [*table.outputs]) == (["Age"], ["Risk", "Fee"])
    assert [rule.position.cell for rule in table.rows] == ["C5", "D5"]


def double_lines(side, *addresses):
    def edit(page):
        for address in addresses:
            page[address].border = Border(**{side: Side("double")})

    return edit


@pytest.mark.parametrize(
    ("text", "edit"),
    [
        ("U|n|x|y|Why / |>0 / 1|-|1|2|a", double_lines("right", "A3", "B3", "D3")),
        ("U|n|x|y|Why / |>0 / 1|-|1|2|a", double_lines("left", "C1", "E1")),
        ("n|<1|>=1 / x|1|1 / y|2|2 / Why|a|b / U|1|2", double_lines("bottom", "A1", "A3")),
    ],
)
def test_double_lines_part_inputs_outputs_and_annotations(xlsx, text, edit):
    (table,) = loads(xlsx(text, edit), "t.xlsx")
    assert ([*table.inputs], [*table.outputs], table.rows[0].note) == (["n"], ["x", "y"], "a")


def test_tables_under_each_other():
    text = f"{COMPOUND}\nname: second\n{SAME['columns with no values']}\n{ROWS}\nDraft, not final"
    tables = loads(as_csv(text), "t.csv", blank="above")
    assert [(table.name, len(table.rows)) for table in tables] == [
        ("Order options", 2),
        ("second", 3),
        ("Discount", 3),
    ]
    assert "`Draft, not final` was read as a title" in [g.message for g in tables[2].guesses]


def test_a_crosstab_with_three_inputs_and_two_outputs(xlsx):
    text = """
        Discount, Speed | <<   | Customer, Delivery | <<        | <<
        ^               | ^    | Business           | Private   | <<
        ^               | ^    | -                  | same day  | slow
        Size            | <10  | 0.1, high          | 0, high   | 0.05, low
        ^               | >=10 | 0.15, high         |           | 0.05, low
    """.rstrip()
    (table,) = loads(xlsx(text), "t.xlsx")
    given = {"Customer": "Private", "Delivery": "slow", "Size": 3}
    assert dtengine.compile(table)(given) == {"Discount": Decimal("0.05"), "Speed": "low"}
    (gap,) = dtengine.check(table).findings
    assert gap.example == {"Size": 10, "Customer": "Private", "Delivery": "same day"}


def test_an_empty_line_of_a_crosstab_is_not_left_out():
    report = dtengine.check(
        one("D||Customer / ||Business|Private / Size|<10||1 / |>=10||1 / Draft")
    )
    assert report.complete is False
    assert [finding.position.cell for finding in report.findings] == ["C3", "C4"]


def test_a_finding_in_a_crosstab_is_at_its_cell():
    report = dtengine.check(one(CROSSTAB.replace("<10 ", "<=10")))
    assert {finding.position.cell for finding in report.findings} == {"C3", "D3"}


@pytest.mark.parametrize(
    ("text", "error"),
    [
        (ROWS, "B5.*--blank above"),
        ("U|n|y / |>0 / 1|1|1 / |2|2 / 3|3|3", "B4.*no rule number"),
        ("U|n|y / |>0 / 1|1|1 / ||2", "C4.*no rule number"),
        ("U|n|y / |1, a / 1|1|1", "B2.*one type"),
        ("U|n|y / ||1, a / 1|1|1", "C2.*one type"),
        ("U|n|y / |1|5 / |2|6 / 1|3|7", "B2.*no rule number"),
        ("U|n|y / |<5|7 / 1|>=5|8", "B2.*no rule number"),
        ("U|k|y / |a|yes / 1|b|no", "B2.*no rule number"),
        ("U|n|y||U|m|z / |>0 / 1|1|1||1|2|2", "E1.*another table"),
        (CROSSTAB.replace("Discount", "a, b"), "C3.*one value for each of `a, b`"),
    ],
)
def test_refusals(text, error):
    with pytest.raises(TableError, match=error):
        one(text)


@pytest.mark.parametrize(
    ("text", "inputs", "hit", "warning"),
    [
        ("Rates / F|n|x|y / 1|<5|1|1 / 2|-|2|2", ["n", "x"], "first", None),
        ("A|B|y / 1|2|3 / 3|4|5", ["A", "B"], "any", None),
        ("U|I|P / 2|1|2 / 4|2|8", ["U", "I"], "any", None),
        ("P|kind|y / 1|a|1 / 3|b|2", ["P", "kind"], "any", "not read as a hit policy"),
        ("P|n|y / 1|<5|P * 2 / 3|>=5|2", ["P", "n"], "any", "not read as a hit policy"),
        ("R|* x|* y / 1|1|1 / 3|2|2", ["R"], "any", "not read as a hit policy"),
        ("U|kind|y / 110|a|1 / 230|b|2", ["U", "kind"], "any", "not read as a hit policy"),
        ("U|kind|y / 1|a|1 / 1|b|2", ["U", "kind"], "any", "not read as a hit policy"),
        ("hit: first / U|n|y / 1|<5|1 / 3|-|2", ["U", "n"], "first", "not read as a hit policy"),
        ("food|low|high / iron|3|4 / C|1|2", ["food", "low"], "any", "not read as a hit policy"),
        ("grade|low|high / B|3|4 / A|1|2", ["grade", "low"], "any", "not read as a hit policy"),
        ("F|1|2 / m|1|2 / n|<5|- / * y|1|2", ["m", "n"], "any", "not read as a hit policy"),
        ("x / U|n|x|why / 1|1|1|a", ["n", "x"], "unique", "drawn as if it gave `x`"),
    ],
)
def test_a_sheet_that_has_a_plain_reading_keeps_it(text, inputs, hit, warning):
    table = one(text)
    assert (table.name, [*table.inputs], table.hit) == ("t", inputs, hit)
    assert [warning in message for message in warnings(table)] == [True] * bool(warning)


def test_in_a_folder(tmp_path):
    for name, text in {"columns": COLUMNS, "compound": COMPOUND, "crosstab": CROSSTAB}.items():
        (tmp_path / f"{name}.csv").write_text("blank: above\n" * (name == "columns") + as_csv(text))
    (tmp_path / "colours.csv").write_text("R,G,name\n1,0,red\n0,1,green\n")
    found = find_tables([str(tmp_path)])
    assert (len(found.tables), found.errors) == (3, [])
    assert found.passed_over == [str(tmp_path / "colours.csv")]


@pytest.mark.parametrize(
    ("text", "hit", "codes"),
    [
        ("Rate / U|k|n|y / 1|a|<10|1 / 2|a|>=10|2 / 4|b|-|2", "unique", []),
        ("F|k|y / 1|a|1 / 3|b|2 / 4|-|3", "first", None),
        ("Rate / A|k|y / 2|a|1 / 3|b|2", "any", []),
        ("U|k|y / 1|a|1 / 3|a|2", "unique", ["conflict"]),
        ("U|k|y / 2|a|1 / 1|a|2", "unique", ["conflict"]),
        ("U|k|y / R1|a|1 / R2|a|2", "unique", ["conflict"]),
        ("A|k|y / Rule 10|a|1 / Rule 20|a|2", "any", ["conflict"]),
        ("k|a|a / y|1|2 / U|1|2", "unique", ["conflict"]),
        ("k|a|a / y|1|2 / A|3|2", "any", ["conflict"]),
        ("k|a|b / y|1|2 / U|R1|R2", "unique", []),
        ("k|a|b|c / y|1|2|3 / F|1|2|3", "first", []),
    ],
)
def test_rule_numbers_are_not_an_input(tmp_path, text, hit, codes):
    (tmp_path / "t.csv").write_text(as_csv(text))
    (table,) = find_tables([str(tmp_path)]).tables
    assert (table.hit, next(iter(table.inputs)), [*table.outputs]) == (hit, "k", ["y"])
    assert not warnings(table)
    report = dtengine.check(table)
    assert report.complete
    assert codes is None or [finding.code for finding in report.findings] == codes


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Rate||Customer / ||Business|Private / Region|North|1|2 / |South|3", "gap"),
        ("P|kind|y / 1|a|1 / 3|a|2", "doubtful"),
        ("kind|a|b / y|1|2 / F|1|2", "doubtful"),
    ],
)
def test_a_folder_does_not_pass_over_what_may_be_dmn(cli, tmp_path, text, code):
    (tmp_path / "t.csv").write_text(as_csv(text))
    (tmp_path / "good.csv").write_text("a,* b\n-,1\n")
    result = cli("check", tmp_path)
    assert result.exit_code == 1
    assert f"[{code}" in result.stdout


def test_a_column_with_no_rule_number_is_an_error_in_a_folder(tmp_path):
    (tmp_path / "t.csv").write_text(as_csv("k|a|a|b / n|<1|>=1|- / y|1|2|3 / U|1|2"))
    found = find_tables([str(tmp_path)])
    assert (len(found.errors), found.passed_over) == (1, [])


def test_a_crosstab_beside_other_rules_needs_a_star(workbook):
    def tables(corner):
        crosstab = grid(f"{corner}||Year / ||2023|2024 / Shop|north|5|6 / |south|7|8")
        return loads(workbook(rules=grid("a|* b / -|1"), sales=crosstab), "t.xlsx")

    (table,) = tables("Sales")
    assert ["passed over" in message for message in warnings(table)] == [True]
    assert [[*table.outputs] for table in tables("* Sales")] == [["b"], ["Sales"]]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("1,<5,1,tiny,Ann / 2,>=5,1,small,Bob", "1,-,1,tiny; small,Ann; Bob"),
        ("1,<5,1,,Ann / 2,>=5,1,small; new,Ann", "1,-,1,small; new,Ann"),
        ("1,<5,1,, / 3,>=5,1,,Bob", "1,-,1,,Bob"),
    ],
)
def test_merged_notes_stay_in_their_columns(cli, tmp_path, before, after):
    head = "U,n,* y,Description,Owner\n,>=0,,,\n"
    (path := tmp_path / "t.csv").write_text(head + before.replace(" / ", "\n") + "\n")
    assert cli("simplify", path, "--write").exit_code == 0
    assert path.read_text() == f"{head}{after}\n"


def test_editing_rules_as_rows(cli, tmp_path):
    (path := tmp_path / "t.csv").write_text(
        before := 'Fee\nU,k,n,y\n,"a, b, c"\n1,a,-,1\n2,b,-,1\n'
    )
    assert cli("complete", path, "--write").exit_code == 0
    assert path.read_text() == before + "3,c,-,?\n"
    assert cli("simplify", path, "--write").exit_code == 0
    assert path.read_text() == 'Fee\nU,k,n,y\n,"a, b, c"\n1,"a, b",-,1\n'


@pytest.mark.parametrize("text", [COLUMNS, CROSSTAB])
def test_other_layouts_are_not_edited(cli, xlsx, tmp_path, text):
    (path := tmp_path / "t.xlsx").write_bytes(data := xlsx(text.replace(">=10", ">10")))
    result = cli("complete", path, "--write")
    assert "can be read, but not edited" in result.stderr
    assert (result.exit_code, path.read_bytes()) == (2, data)
    assert cli("complete", path, "-o", tmp_path / "t.yaml").exit_code == 0
