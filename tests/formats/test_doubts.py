"""A doubtful reading warns once. Each spelling in its advice is silent, and so are near misses."""

import csv
import io
import re
from decimal import Decimal
from xml.sax.saxutils import quoteattr

import pytest

from dtengine import TableError, check
from dtengine.formats import FORMATS, find_tables, loads
from dtengine.model import decide
from tests.formats.dmn import models
from tests.tables import dojo


def doubts(table):
    return [guess for guess in table.guesses if guess.warning == "doubtful"]


def advised(table):
    """The spellings in the advice of the table's one warning."""
    (guess,) = doubts(table)
    return re.findall(r"`([^`]+)`", guess.advice)


def decided(table, **inputs):
    """The outputs of a table that draws no warning."""
    assert doubts(table) == []
    return decide(table, inputs).outputs


def csv_table(*rows):
    csv.writer(text := io.StringIO()).writerows(rows)
    return loads(text.getvalue(), "t.csv")[0]


def markdown(header, *rows, above="", below=""):
    lines = "".join(f"| {' | '.join(row)} |\n" for row in (header, ["---"] * len(header), *rows))
    return loads(f"{above}\n\n{lines}\n{below}\n", "t.md")[0]


def in_dojo(*actions):
    return dojo("weight: 0..9\nweight\n" + "".join(f"{n} * {a}\n" for n, a in enumerate(actions)))


def in_yaml(*actions):
    rows = "".join(f"  {n} * {action}\n" for n, action in enumerate(actions))
    return loads(f"inputs:\n  weight: 0..9\nrules: |\n{rows}", "t.yaml")[0]


def in_xml(*actions):
    rows = "".join(f'<rule when="{n}" then={quoteattr(a)}/>' for n, a in enumerate(actions))
    inputs = '<inputs><input name="weight">0..9</input></inputs>'
    return loads(f"<table>{inputs}<rules>{rows}</rules></table>", "t.xml")[0]


def in_dmn(action):
    return models.one([models.column("weight", "number")], ["0", action.removeprefix("y = ")])


sheets = pytest.mark.parametrize("sheet", [csv_table, markdown])
row_formats = pytest.mark.parametrize("write", [in_dojo, in_yaml, in_xml])
unclear_numbers = pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("555-123-4567", [-4135]),
        ("1-800-555-0199", [-1553]),
        ("555 - 123 - 4567", [-4135]),
        ("9 // 2", [9, Decimal("4.5")]),
        ("01067", [1067]),
        ("007", [7]),
        ("(50)", [50, -50]),
        ("1e5", [100000]),
        ("12E3", [12000]),
        ("1.500", [Decimal("1.5"), 1500]),
    ],
)


@sheets
@unclear_numbers
def test_an_outcome_in_a_sheet_that_loses_digits(sheet, text, numbers):
    def table(heading, cell):
        return sheet(["n", heading], ["1", "10115"], ["2", cell])

    *spellings, ending = advised(doubtful := table("* y", text))
    assert doubts(doubtful)[0].position.cell.startswith("B")
    assert decide(doubtful, {"n": 2}).outputs == {"y": numbers[0]}
    assert [decided(table("* y", each), n=2)["y"] for each in spellings] == numbers
    assert [decided(table(f"* y{ending}", text), n=n)["y"] for n in (1, 2)] == ["10115", text]


@sheets
@unclear_numbers
def test_a_condition_that_loses_digits(sheet, text, numbers):
    def table(heading, cell):
        return sheet([heading, "* y"], ["10115", "1"], [cell, "2"])

    *spellings, ending = advised(table("n", text))
    for spelling, number in zip(spellings, numbers, strict=True):
        assert decided(table("n", spelling), n=number) == {"y": 2}
    assert decided(table(f"n{ending}", text), n=text) == {"y": 2}


@pytest.mark.parametrize("write", [in_dojo, in_yaml, in_xml, in_dmn])
@unclear_numbers
def test_an_assignment_that_loses_digits(write, text, numbers):
    (guess,) = doubts(table := write(f"y = {text}"))
    assert guess.position.text[slice(*guess.position.span)] == text
    assert [decided(write(f"y = {each}"), weight=0)["y"] for each in advised(table)] == numbers
    assert decided(write(f'y = "{text}"'), weight=0) == {"y": text}


@pytest.mark.parametrize(
    "text",
    ["0", "0.05", "2.50", "1.10", "1.125", "-50", "1e-6", "10 - 5", "(10-5)", "1/3", "2024-01-31"],
)
def test_plain_numbers_are_not_in_doubt(text):
    assert doubts(in_dojo(f"y = {text}")) == []


@pytest.mark.parametrize("cell", ["(0..100)", "[-9..-5]", "-9..-5", "< 0.500", "1.5..2.25", "1, 2"])
def test_plain_tests_are_not_in_doubt(cell):
    assert doubts(dojo(f"n: number\nn\n{cell} * a")) == []


def test_thousands_in_a_test():
    assert advised(dojo("n: number\nn\n[1.000..2.500] * a")) == ["[1..2.5]", "[1000..2500]"]


@pytest.mark.parametrize(
    ("heading", "other", "count"),
    [("version", "2.3", 1), ("y", "1.1", 1), ("y", "1.9", 1), ("price", "1.25", 0)],
)
def test_a_version(heading, other, count):
    assert len(doubts(csv_table(["n", f"* {heading}"], [1, other], [2, "1.10"]))) == count
    assert len(doubts(csv_table([heading, "* n"], [other, 1], ["1.10", 2]))) == count


@sheets
@pytest.mark.parametrize(
    ("text", "meant"),
    [("5%", Decimal("0.05")), ("weight x 2", 6), ("weight^2", 9), ("approve – loyal", "approve")],
)
def test_text_in_a_sheet_that_may_be_more(sheet, text, meant):
    spelling, *_note, ending = advised(sheet(["weight", "* y"], ["3", text]))
    assert decided(sheet(["weight", "* y"], ["3", spelling]), weight=3) == {"y": meant}
    assert decided(sheet(["weight", f"* y{ending}"], ["3", text]), weight=3) == {"y": text}


@sheets
@pytest.mark.parametrize("heading", ["unit", "unit: text"])
def test_units_differ_by_case(sheet, heading):
    table = sheet([heading, "* next"], ["mW", "W"], ["W", "MW"], ["MW", "mW"])
    assert [decided(table, unit=unit)["next"] for unit in ("mW", "W", "MW")] == ["W", "MW", "mW"]


def test_an_undeclared_unit_is_not_silently_a_declared_one():
    assert advised(dojo("unit: [mW, W]\nunit\nMW * 1")) == ["mW"]
    assert decided(dojo("unit: [mW, MW]\nunit\nmW * 1\nMW * 2"), unit="MW") == {"outcome": 2}
    assert decided(dojo("zone: [local, far]\nzone\nLocal * 1"), zone="local") == {"outcome": 1}


@sheets
def test_a_capitalised_word_is_the_same_word_unless_rules_differ_only_in_that(sheet):
    table = sheet(["zone", "n", "* y"], ["Local", "1", "1"], ["LOCAL", "2", "2"])
    assert decided(table, zone="Local", n=2) == {"y": 2}
    table = sheet(["word", "n", "* y"], ["Polish", "1", "1"], ["polish", "1", "2"])
    assert advised(table) == ["name: [Polish, polish]"]


@sheets
@pytest.mark.parametrize(("a", "b"), [("US", "us"), ("avó", "avô"), ("año", "ano")])
def test_words_that_differ_in_case_or_accents(sheet, a, b):
    table = sheet(["name", "n", "* y"], [a, "1", "1"], [b, "2", "2"])
    assert table.inputs["name"].listed == (a,)
    table = sheet([*advised(table), "* y"], [a, "1"], [b, "2"])
    assert [decided(table, name=word)["y"] for word in (a, b)] == [1, 2]
    (heading,) = advised(sheet(["n", "* name"], ["1", a], ["2", b]))
    assert decided(sheet(["n", f"* {heading}"], ["1", a], ["2", b]), n=2) == {"name": b}


@pytest.mark.parametrize(
    ("words", "test"),
    [
        ("Under 18", "< 18"),
        ("under 18 years old", "< 18"),
        ("16 to 64", "[16..64]"),
        ("1-5 kg", "[1..5]"),
        ("between 1.5 and 3", "[1.5..3]"),
        ("65 and over", ">= 65"),
        ("65+ years", ">= 65"),
        ("at least 3", ">= 3"),
        ("up to 2 kg", "<= 2"),
        ("more than $1000", "> 1000"),
        ("até 2,5 kg", "<= 2.5"),
        ("greater than or equal to 5", ">= 5"),
        ("menor ou igual a 5", "<= 5"),
        ("at least 5 but under 10", "[5..10)"),
        ("5 to under 10", "[5..10)"),
        ("under-18", "< 18"),
        ("3 or fewer", "<= 3"),
        ("até 10", "<= 10"),
        ("de 18 a 64 anos", "[18..64]"),
        ("65 ou mais", ">= 65"),
        ("acima de R$ 1.000", "> 1000"),
        ("menos de 18", "< 18"),
        ("más de 65 años", "> 65"),
        ("entre 1 y 5", "[1..5]"),
        ("al menos 3", ">= 3"),
    ],
)
def test_a_bound_in_words(words, test):
    spelling, heading = advised(csv_table(["age", "* y"], [words, 1]))
    assert spelling == test
    end = Decimal(re.findall(r"[\d.]*\d", test)[0].split("..")[0])
    value = end + {"< ": -1, "> ": 1}.get(test[:2], 0)
    assert decided(csv_table(["age", "* y"], [spelling, 1]), age=value) == {"y": 1}
    assert decided(csv_table([heading, "* y"], [words, 1]), age=words) == {"y": 1}


def test_a_date_in_words():
    assert advised(csv_table(["day", "* y"], ["before 2024-01-31", 1]))[0] == "< 2024-01-31"


def test_one_warning_spells_the_whole_column():
    table = markdown(["age", "* y"], ["Under 18", "1"], ["16 to 64", "2"], ["65 and over", "3"])
    assert advised(table)[:3] == ["< 18", "[16..64]", ">= 65"]
    assert not check(table).clean


@sheets
@pytest.mark.parametrize(
    "words",
    [
        *("not north", "não north", "no north", "anything but north", "exceto north"),
        *("other", "Others", "outros", "los demás", "anything else", "rest of world"),
        *("east or south", "east ou south", "east o south", "all", "any zone", "x"),
        *("neither north nor east", "north/south"),
    ],
)
def test_a_test_on_words_in_words(sheet, words):
    def table(heading, cell):
        return sheet([heading, "* y"], ["north", "1"], [cell, "2"])

    spelling, *open_heading, heading = advised(table("zone", words))
    open_heading = open_heading or ["zone: [north, south, east]"]
    assert decided(table(*open_heading, spelling), zone="south") == {"y": 2}
    assert decided(table(heading, words), zone=words) == {"y": 2}
    assert doubts(table("zone: text", words))
    assert decided(table("zone: text", f'"{words}"'), zone=words) == {"y": 2}


@pytest.mark.parametrize(
    "words",
    [
        ["not started", "done"],
        ["member", "non-member"],
        ["Trinidad and Tobago", "Peru"],
        ["x", "y", "z"],
        ["Route 66", "A4", "3 stars", "Overseas", "todo o país"],
    ],
)
def test_plain_words_are_not_in_doubt(words):
    assert doubts(csv_table(["a", "* y"], *([word, word] for word in words))) == []


@pytest.mark.parametrize("cell", ["~~north~~", "<del>north</del>", "n\u0336o\u0336"])
def test_a_struck_rule_in_markdown(cell):
    header = ["zone: text", "* y", "note"]
    table = markdown(header, ["south", "a", ""], ["north", cell, ""])
    (guess,) = doubts(table)
    assert ("struck" in guess.message, guess.position.line) == (True, 6)
    assert doubts(markdown(header, ["south", f'"{cell}"', cell])) == []


TABLE = "light: [red, green]\nlight\nred * wait = 9\n"


@pytest.mark.parametrize(
    ("line", "directive"),
    [
        ("hit: unique", "@hit unique"),
        ("Hit policy = FIRST", "@hit first"),
        ("hit: frist", "@hit first"),
        ("hti: first", "@hit first"),
        ("Hit Policy: Unique (U)", "@hit unique"),
        ("otherwise: 1 + 2", "@otherwise 1 + 2"),
        ("output: wait", "@output wait"),
        ("hit collect sum", "@hit collect sum"),
        ("hit: U", "@hit unique"),
        ("otherwise: 0", "@otherwise 0"),
        ("senão wait = 0", "@otherwise wait = 0"),
        ("name: lights", "@name lights"),
        ("language: pt", "@language pt"),
        ("format: 1", "@format 1"),
        ("output wait: number", "@output wait: number"),
        ("wait: 0..9", "@output wait: 0..9"),
        ("input day: 1..7", "@input day: 1..7"),
    ],
)
def test_a_setting_without_its_mark(line, directive):
    assert advised(dojo(f"{line}\n{TABLE}")) == [directive, "#"]
    assert advised(dojo(f"{TABLE}\n{line}"))[0] == directive
    assert doubts(dojo(f"{directive}\n{TABLE}")) == doubts(dojo(f"# {line}\n{TABLE}")) == []


def test_states_without_their_mark():
    table = "Is it alive?\n- * 0"
    for line in ("states: off ., on #", "neighbourhood: von neumann"):
        directive = advised(dojo(f"{line}\n{table}"))[0]
        assert dojo(f"{directive}\n{table}").grid != dojo(table).grid


@pytest.mark.parametrize("line", ["hit = first", "@hit first", "hit,first", "hitpolicy: F"])
def test_a_setting_that_a_sheet_takes_for_a_title(line):
    (setting,) = advised(loads(f"{line}\na,* y\n1,2\n", "t.csv")[0])
    assert loads(f"{setting}\na,* y\n1,2\n", "t.csv")[0].hit == "first"


def test_a_setting_that_markdown_takes_for_prose():
    rows = ["a", "* y"], ["1", "2"]
    assert advised(markdown(*rows, above="hit: first\n# Rates")) == ["hit: first"]
    assert doubts(markdown(*rows, below="Default: 30")) == []
    (setting,) = advised(markdown(*rows, below="**Otherwise:** 0"))
    assert decided(markdown(*rows, above=setting), a=5) == {"y": 0}


@pytest.mark.parametrize(
    "line", ["green: 7", "\ngreen=7", "green* 7", "\ngreen: 7", "green: wait = 7"]
)
def test_a_row_that_is_read_as_prose(line):
    table = TABLE.replace("wait = 9", "9" if "wait" not in line else "wait = 9")
    row, _comment = advised(dojo(table + line))
    assert [*decided(dojo(table + row), light="green").values()] == [7]


@pytest.mark.parametrize("line", ["gren: 7", "not(red): stop"])
def test_other_lines_that_touch_the_rows(line):
    (guess,) = doubts(dojo(TABLE + line))
    assert guess.position.line == 4


def test_an_action_that_runs_on():
    assert advised(dojo("A?\n| B?\n- - * fee = 1;\n      tax = high")) == [";", "#"]


@pytest.mark.parametrize(
    "line",
    [
        *("The end.", "Note: red is rare", "Otherwise, the car goes.", "\nName: Ana Lima"),
        *("\nGreen lights are rare: nobody waits.", "\nOutput: the wait", "\nYear: 2009"),
    ],
)
def test_plain_prose_is_not_in_doubt(line):
    assert doubts(dojo(TABLE + line)) == doubts(dojo(f"{line}\n{TABLE}")) == []


def test_an_input_may_have_a_settings_name():
    assert doubts(dojo('name: [ana, bia]\nformat: 1..3\nname\n| format\nana | 1 * "a"')) == []


@row_formats
@pytest.mark.parametrize(("a", "b"), [("discount", "discont"), ("tax", "txa"), ("fee", "fee +")])
def test_a_misspelt_output(write, a, b):
    (guess,) = doubts(write(f"{a} = 5", f"{b}= 0"))
    assert f"`{b}`" in guess.message and f"`{a}`" in guess.message


def test_outputs_that_are_meant_to_be_two():
    assert doubts(in_dojo("fee1 = 1", "fee2 = 2", "price = 1; prize = 2", "tax = 3")) == []
    declared = "@output price: number\n@output prize: number\nA?\n1 * price = 1\n0 * prize = 2"
    assert doubts(dojo(declared)) == []


@row_formats
@pytest.mark.parametrize(
    ("first", "action", "meant", "taken"),
    [
        ("leap = true", "leap false", {"leap": False}, "leap false"),
        ("leap = true", "leap: false", {"leap": False}, "leap: false"),
        ("leap = true", "leap == false", {"leap": False}, "leap == false"),
        ("leap = true", "laep false", {"leap": False}, "laep false"),
        ("leap = true", "set leap to false", {"leap": False}, "set leap to false"),
        ("leap = true", "false", {"leap": False}, False),
        ("free", "fee: 3", {"fee": 3}, "fee: 3"),
        ("0", "weight * 2", {"outcome": 2}, "weight * 2"),
        ("0", "weight", {"outcome": 1}, "weight"),
        ("0", "max(weight, 5)", {"outcome": 5}, "max(weight, 5)"),
        ("0", "2 + 3", {"outcome": 5}, "2 + 3"),
        ("0", "5%", {"outcome": Decimal("0.05")}, "5%"),
    ],
)
def test_an_action_with_no_equals_sign(write, first, action, meant, taken):
    other, same = advised(write(first, action))
    assert decided(write(first, other), weight=1).items() >= meant.items()
    assert decided(write(first, same), weight=1)["outcome"] == taken


@pytest.mark.parametrize("write", [in_dojo, in_yaml])
@pytest.mark.parametrize(
    "action", ["approve – loyal one", "approve—loyal one", "approve // loyal one"]
)
def test_a_note_after_a_long_dash(write, action):
    value, mark, whole = advised(write(action))
    assert decided(write(f"{value} {mark} loyal one"), weight=0) == {"outcome": "approve"}
    assert decided(write(whole), weight=0) == {"outcome": action}


def test_a_note_in_an_attribute():
    noted, *_rest = advised(in_xml("approve -- loyal"))
    assert decided(in_xml(noted), weight=0) == {"outcome": "approve"}


@pytest.mark.parametrize(
    "action", ["follow-up", "check the weight", "Error: too heavy", '5" pipe', "9 – 17", "A+"]
)
def test_plain_actions_are_not_in_doubt(action):
    assert decided(in_dojo(action), weight=0) == {"outcome": action}


@pytest.mark.parametrize("mark", [".", "*", "x", "_"])
def test_other_marks_for_any_value(mark):
    for text, file in [
        (f"A?\n| B?\n1 {mark} * x = 1", "t.dt"),
        (f"a: 0..9\nb: 0..9\na\n| b\n1 | {mark} * y = 1", "t.dt"),
        (f"inputs:\n  a: 0..9\nrules:\n  - {{when: ['{mark}'], then: y = 1}}", "t.yaml"),
        (f"a,b,* y\n1,2,1\n2,{mark},2\n", "t.csv"),
        (f"a,b: 0..9,* y\n1,2,1\n2,{mark},2\n", "t.csv"),
        (f"a,b?,* y\n1,Y,1\n2,{mark},2\n", "t.csv"),
    ]:
        with pytest.raises(TableError, match="write `-` for any value"):
            loads(text, file)


def test_a_question_mark_for_any_value():
    anything, yes = advised(dojo("A?\n| B?\n1 ? * a"))
    assert decided(dojo(f"A?\n| B?\n1 {anything} * a"), A=True, B=False) == {"outcome": "a"}
    assert decided(dojo(f"A?\n| B?\n1 {yes} * a"), A=True, B=True) == {"outcome": "a"}


@pytest.mark.parametrize(
    ("text", "file"),
    [
        ('A?\n1 * "approve\n0 * no', "t.dt"),
        ('A?\n1 * approve" -- note\n0 * no', "t.dt"),
        ('a: [x, "y]\na\n- * 1', "t.dt"),
        ("inputs:\n  a: boolean\nrules: |\n  - * “approve\n", "t.yaml"),
        ('a,* y\n1,a\n2,b\n3,"approve', "t.csv"),
        ('a,* y\n1,a\n2,b\n3,"approve\n', "t.csv"),
        ('a,* y,note\n1,a,\n2,b,"why\n3,c\n', "t.csv"),
    ],
)
def test_an_unclosed_quote_is_an_error(text, file):
    with pytest.raises(TableError, match="quote"):
        loads(text, file)


@pytest.mark.parametrize(
    ("right", "wrong"),
    [("hitPolicy", "hitpolicy"), ("rule>", "Rule>"), ("<text>5</text>", "5")],
)
def test_dmn_that_is_not_read(right, wrong):
    table = models.table([models.column("n", "number")], ["5", "1"], hit="FIRST")
    text = models.model(models.decision("d", table))
    (meant,) = advised(loads(text.replace(right, wrong), "t.dmn")[0])
    assert right in meant
    assert doubts(loads(text, "t.dmn")[0]) == []


SILENCED = """
zone: [other, not north, under 18, Local, local]
weight: number
zone
| weight
other     | 1.5   * a = "weight * 2"; discount = 100000; discont = "01067"
not north | 1 / 3 * a = "go – now"; discount = 1 / 3
under 18  | -     * a = "5%"; discount = 0.001 * 1500; b = 10 ** 50; c = "~~a~~"
Local     | -     * a = "leap false"
"""


@pytest.fixture(scope="module")
def examples(root):
    return find_tables([str(root / "examples")]).tables


@pytest.mark.parametrize("name", FORMATS)
def test_what_we_write_draws_no_warning(name, examples):
    format = FORMATS[name]
    for table in [dojo(SILENCED), *examples]:
        assert doubts(table) == []
        if not (table.grid and name == "dmn"):
            assert doubts(loads(format.write([table]), f"t{format.suffixes[0]}")[0]) == []


def test_no_table_of_ours_is_in_doubt(root):
    folders = ("tables", "examples", "features", "dtengine/dojo/katas")
    tables = find_tables([str(root / folder) for folder in folders]).tables
    assert len(tables) > 20 and [doubts(table) for table in tables if doubts(table)] == []


def test_percentages_in_a_sheet_get_one_warning_for_the_column():
    table = csv_table(["n", "* rate"], ["1", "0%"], ["2", "5%"], ["3", "12.5%"])
    (guess,) = doubts(table)
    assert (guess.position.cell, "this column" in guess.message) == ("B2", True)
    assert advised(table) == ["0.05", ": text"]
