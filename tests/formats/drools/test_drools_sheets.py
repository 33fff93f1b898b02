import csv
import io
import random
from datetime import date, datetime
from itertools import combinations, product

import pytest
from openpyxl import Workbook

import dtengine
from dtengine.errors import DecisionError, TableError
from dtengine.formats import read_model
from tests.seeds import seeds

PERSON, SET = "$p: Person", "$p.setPrice($param);"


def sheet(columns, *rules, settings=()):
    """A column is its kind, its pattern and its template. The first rule is in row 7."""
    kinds, patterns, templates = zip(*((*column, "", "")[:3] for column in columns), strict=True)
    labels = [f"label {number}" for number in range(len(columns))]
    return [
        ["RuleSet", "shop"],
        ["RuleTable fares"],
        kinds,
        patterns,
        templates,
        labels,
        *rules,
        [],
        *settings,
    ]


def as_csv(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue()


def load(rows):
    (decision,) = read_model(as_csv(rows).encode(), "rules.csv").decisions
    return decision.require_table()


def asks(template, pattern=PERSON):
    return "CONDITION", pattern, template


def does(template, target=""):
    return "ACTION", target, template


def decide(table, **inputs):
    """None where no rule matches."""
    try:
        return dtengine.compile(table)(inputs)
    except DecisionError as error:
        assert error.kind == "gap", error
        return None


def found(table, code):
    return [finding for finding in dtengine.check(table).findings if finding.code == code]


def assumed(table):
    return "\n".join(dtengine.check(table).assumptions)


@pytest.mark.parametrize(
    ("template", "cell", "inside", "outside"),
    [
        ("age", "18", [18], [17]),
        ("age >=", "18", [18], [17]),
        ("age $param", "< 18", [17], [18]),
        ("$param", "age > 3 && < 9", [4, 8], [3, 9]),
        ("Age >= $1 && Age < $2", "0,18", [0, 17], [-1, 18]),
        ("age >= $1, age <= $2", "18, 24", [18, 24], [17, 25]),
        ("$param <= age", "-2", [-2], [-3]),
        ("$a: age > $param", "3L", [4], [3]),
        ("$p.getAge() * 2 > $param", "7", [4], [3]),
        ("age in ($param)", "1, 3", [1, 3], [2]),
        ("age not in ($param)", "1, 3", [2], [1, 3]),
        ("age < $1 || age > $2", "1, 3", [0, 4], [1, 3]),
        ("!(age < $param)", "3", [3], [2]),
        ("forall(||){age == $}", "1, 3", [1, 3], [2]),
        ("forall(,){age != $}", "1, 3", [2], [1, 3]),
        ("age > 64", "X", [65], [64]),
        ("age > 64", "false", [64], [65]),
        ("age > new BigDecimal($param)", '"0.5"', [1], [0]),
        ("age", "007", ["007"], ["7"]),
        ("age", 'a "b", c', ['a "b", c'], ["a"]),
        ("age in ($param)", '"a,b", "c"', ["a,b", "c"], ["a"]),
        ("age in ($param)", "“a”, “b”", ["a"], ["c"]),
        ("age == Age.$param", "OLD", ["OLD"], ["NEW"]),
        ("age matches", "a|b.", ["a", "bc"], ["ab", "xbc"]),
        ("age str[startsWith]", "a", ["ab"], ["ba"]),
        ('age.equalsIgnoreCase("$param")', "Old", ["OLD"], ["new"]),
        ("age contains", "a", [["a", "b"]], [["b"]]),
        ("age", "TRUE", [True], [False]),
        ("!age", "X", [False], [True]),
        ("age != $param", "null", ["a"], [None]),
        ("age >", "31-Dec-2020", [date(2021, 1, 1)], [date(2020, 12, 31)]),
    ],
)
def test_a_template_and_its_cell_make_a_test(template, cell, inside, outside):
    table = load(sheet([asks(template), does(SET)], [cell, 5]))
    assert [decide(table, age=value) for value in inside] == [{"price": 5}] * len(inside)
    assert [decide(table, age=value) for value in outside] == [None] * len(outside)


def test_null_differs_from_any_value_as_in_java():
    table = load(sheet([asks("tier $param"), does(SET)], ['!= "a"', 5], ["== null", 6]))
    assert found(table, "conflict")[0].example == {"tier": None}


@pytest.mark.parametrize(
    "action",
    [
        does(SET),
        does("setPrice($param)", "$p"),
        does("$p.price = $param"),
        does("modify($p) { setPrice($param) }"),
        does("$p.setPrice($param); update($p);"),
        does('results.put("price", $param);'),
    ],
)
def test_two_rules_that_set_one_field_differently_conflict(action):
    table = load(sheet([asks("age >"), action], [10, 1], [20, 2], [30, 2]))
    first = found(table, "conflict")[0]
    assert (first.rules, first.position.cell) == ((1, 2), "A7")
    assert decide(table, age=15) == {"price": 1}


@pytest.mark.parametrize(
    "action",
    [
        "list.add($param);",
        "insert(new Fee($param));",
        "$p.setPrice($p.getPrice() + $param);",
        "Fee fee = new Fee(); fee.setPrice($param); insert(fee);",
    ],
)
def test_other_actions_all_happen_and_do_not_conflict(action):
    table = load(sheet([asks("age >"), does(action)], [10, 1], [20, 2]))
    assert dtengine.check(table).consistent
    assert {len(values) for values in decide(table, age=30, price=0).values()} == {2}
    assert "listed and not run" in assumed(table)


def test_rules_that_set_different_fields_both_fire():
    columns = [asks("age >"), asks("member"), does(SET), does('$p.setGift("$param");')]
    table = load(sheet(columns, [0, "", 5, ""], ["", "true", "", "pen"]))
    assert dtengine.check(table).consistent
    assert decide(table, age=1, member=True) == {"price": 5, "gift": "pen"}
    assert decide(table, age=1, member=False) == {"price": 5, "gift": None}
    assert dtengine.check(load(sheet(columns, ["", "", 5, ""], ["", "true", "", "pen"]))).clean
    faulty = load(sheet(columns, [0, "", 5, ""], [1, "", 9, ""], ["", "true", "", "pen"]))
    assert [finding.rules for finding in found(faulty, "conflict")] == [(1, 2)]


def test_patterns_and_bindings_name_the_fields_of_several_facts():
    columns = [
        asks("$most: limit, id > $param", "$c: Customer"),
        asks("id > $param, total < $most", "Order"),
        does("$c.setLeft($most * $param);"),
    ]
    table = load(sheet(columns, [1, 2, 3]))
    inputs = {"Customer.id": 2, "Order.id": 3, "limit": 10}
    assert decide(table, **inputs, total=9) == {"left": 30}
    assert decide(table, **inputs, total=10) is None


def test_two_names_for_one_type_are_two_facts():
    columns = [asks("age", "$a: Person"), asks("age", "$b: Person"), does("$a.setPrice($param)")]
    table = load(sheet(columns, [1, 5, 7]))
    assert decide(table, **{"Person.age": 1, "b.age": 5}) == {"price": 7}
    assert "`$a`, `$b` are different facts" in assumed(table)


@pytest.mark.parametrize(
    ("column", "cell"),
    [
        (asks("eval(isOld($p))"), "X"),
        (asks("age > $param", "not Person"), "3"),
        (asks("Person(age > $param) from $family.members", ""), "3"),
        (asks("age / 2 > $param"), "3"),
        (asks("age < $param"), "Integer.MAX_VALUE"),
        (asks("age > $param"), "1,500"),
        (asks("age >= $1, age < $2"), "3"),
        (asks("colour == $param"), "red"),
        (asks("$param"), "(" * 500 + "age" + ")" * 500),
        (asks("$param"), "age" + " + 1" * 500 + " > 3"),
    ],
)
def test_code_that_is_not_translated_is_undecided_at_its_cell(column, cell):
    table = load(sheet([asks("size >"), column, does(SET)], ["", cell, 5]))
    assert "B7" in [finding.position.cell for finding in found(table, "undecided")]
    assert not dtengine.check(table).complete


def test_a_value_in_java_is_undecided_at_its_cell():
    table = load(sheet([asks("age >"), does(SET)], ["", "tariff.of($p)"]))
    assert [finding.position.cell for finding in found(table, "undecided")] == ["B7"]


def test_a_word_among_bounds_does_not_make_them_text():
    table = load(sheet([asks("age <"), does(SET)], [9, 1], ["1O", 1]))
    assert [finding.position.cell for finding in found(table, "undecided")] == ["A8"]


def test_bands_that_need_whole_numbers_warn_unless_the_type_is_declared():
    rows = [asks("age $param"), does(SET)], ["<= 17", 1], [">= 18", 2]
    guessed = load(sheet(*rows))
    assert dtengine.check(guessed).complete
    assert "between 17 and 18" in found(guessed, "doubtful")[0].message
    whole, double = (
        load(sheet(*rows, settings=[["Declare", f"declare Person\n age : {type}\nend"]]))
        for type in ("int", "double")
    )
    assert dtengine.check(whole).clean
    assert 17 < found(double, "gap")[0].example["age"] < 18


def test_groups_and_dates_are_inputs():
    columns = [asks("age >"), ("AGENDA-GROUP",), ("DATE-EFFECTIVE",), ("DATE-EXPIRES",), does(SET)]
    rules = [0, "a", "", "1-Jan-2020", 1], [0, "a", "1-Jan-2020", "", 2], [0, "b", "", "", 3]
    table = load(sheet(columns, *rules))
    assert dtengine.check(table).consistent
    cases = product("ab", (date(2019, 12, 31), date(2020, 1, 1)))
    prices = [decide(table, age=1, today=day, **{"agenda-group": g})["price"] for g, day in cases]
    assert prices == [1, 2, 3, 3]


def test_what_is_left_out_is_stated():
    columns = [asks("age >"), ("NO-LOOP",), ("ENABLED",), ("PRIORITY",), does(SET)]
    rules = [0, "true", "", "($p.age)", 1], [0, "", "false", "", 2]
    table = load(sheet(columns, *rules, settings=[["DATE-EXPIRES", "1-Jan-2020"]]))
    assert "left out: `NO-LOOP`, `DATE-EXPIRES`, `PRIORITY`" in assumed(table)
    assert "not ENABLED, and were left out: `A8`" in assumed(table)
    assert decide(table, age=1) == {"price": 1}


@pytest.mark.parametrize(
    ("action", "feeds"),
    [
        ("modify($p) { setAge($param) }", True),
        ("$p.setAge($param); update($p)", True),
        ("insert(new Person($param))", True),
        ("$p.setAge($param)", False),
        ("modify($p) { setPrice($param) }", False),
    ],
)
def test_rules_that_feed_each_other_are_never_clean(action, feeds):
    table = load(sheet([asks("age $param"), does(action)], ["< 5", 7], [">= 5", 9]))
    assert [finding.position.cell for finding in found(table, "doubtful")] == ["B7"] * feeds


def test_rows_after_an_empty_row_are_no_rules_and_warn():
    table = load(sheet([asks("age >"), does(SET)], [0, 1], [], [5, 2]))
    assert decide(table, age=9) == {"price": 1}
    assert found(table, "doubtful")[0].position.cell == "A9"


@pytest.mark.parametrize(
    ("rows", "cell", "cause"),
    [
        (sheet([asks(""), does(SET)], [1, 2]), "A7", "no template"),
        (sheet([asks("age"), does(SET)], [1, 2, 3]), "C7", "no CONDITION"),
        (sheet([asks("age"), ("WHEN",), does(SET)], [1, 2, 3]), "B3", "`WHEN` is not"),
        (sheet([asks("age", "P(a == $param)"), does(SET)], [1, 2]), "A4", "types of facts"),
        (sheet([asks("age"), does(SET)]), "A2", "no rule"),
    ],
)
def test_a_sheet_that_drools_refuses_is_refused_at_the_cell(rows, cell, cause):
    with pytest.raises(TableError, match=cause) as raised:
        load(rows)
    assert raised.value.position.cell == cell


def test_a_workbook_with_merges_dates_and_several_tables(tmp_path):
    book = Workbook()
    columns = [asks("age >"), asks("born <", ""), does(SET)]
    first = sheet(columns, [0.5, datetime(2020, 1, 2), 1], [None, datetime(2010, 1, 2), 1])
    for row in [*first, *sheet([asks(""), does(SET)], [1, 2])[1:]]:
        book.active.append([None, *row])
    book.active.merge_cells("B4:C4")
    book.active.merge_cells("B7:B8")
    other = book.create_sheet("old")
    for row in sheet([asks("age"), does(SET)], [1, 2]):
        other.append(row)
    book.save(tmp_path / "fares.xlsx")
    good, broken, second = read_model((tmp_path / "fares.xlsx").read_bytes(), "f.xlsx").decisions
    assert decide(good.table, age=1, born=date(2020, 1, 1)) == {"price": 1}
    assert decide(good.table, age=0, born=date(2000, 1, 1)) is None
    assert [condition.heading for condition in good.table.conditions] == ["label 0", "label 1"]
    assert broken.table.position.cell == "Sheet!B15"
    assert "only the first sheet" in assumed(second.table)
    assert "only the first sheet" not in assumed(good.table)


@pytest.mark.parametrize("patterns", [("Person...", "Person..."), ("Person", "")])
def test_csv_has_no_merges_and_may_have_decimal_commas(patterns):
    columns = [asks("age >", patterns[0]), asks("size in ($param)", patterns[1]), does(SET)]
    text = as_csv(sheet(columns, ["0,5", "1,2", "2,5"]), ";")
    (decision,) = read_model(text.encode(), "rules.csv").decisions
    assert decide(decision.table, age=1, size=2) == {"price": 2.5}


def test_editing_is_refused_and_another_file_can_be_written(cli, tmp_path):
    text = as_csv(sheet([asks("age >"), does(SET)], [0, 1]))
    (path := tmp_path / "fares.csv").write_text(text)
    refused = cli("complete", path, "--write")
    assert (refused.exit_code, path.read_text()) == (2, text)
    assert "Drools" in refused.stderr
    assert cli("complete", path, "--otherwise", 0, "-o", tmp_path / "new.yaml").exit_code == 0
    assert cli("check", tmp_path / "new.yaml").exit_code == 0
    assert cli("check", tmp_path).exit_code == 1


def test_converting_java_warns(cli, tmp_path):
    (path := tmp_path / "fares.csv").write_text(
        as_csv(sheet([asks("eval(f())"), does(SET)], ["X", 1]))
    )
    assert "is not understood" in cli("convert", path, "--to", "yaml").stderr


FIELDS = "price", "gift"
SIGNS = {"<": int.__lt__, ">=": int.__ge__, "==": int.__eq__, "!=": int.__ne__}


def random_rule(chance, style):
    def maybe(often, *values):
        return chance.choice(values) if chance.random() < often else ""

    tests = {name: maybe(0.6, *product(SIGNS, range(4))) for name in "ab"}
    sets = {name: maybe(style["sets"], 1, 2) for name in FIELDS}
    marks = {"add": maybe(style["add"], 7, 8), "halt": maybe(style["halt"], "X")}
    order = {
        "priority": maybe(style["priority"], 1, 2, 3),
        "group": maybe(style["group"], *style["groups"]),
    }
    return tests | sets | marks | order


def fired(rules, inputs, is_sequential):
    """The rules that Drools fires, in order, each with its priority."""
    ranked = [
        (-at if is_sequential else rule["priority"] or 0, rule) for at, rule in enumerate(rules)
    ]
    spent = set()
    for priority, rule in sorted(ranked, key=lambda pair: -pair[0]):
        tests = [(inputs[name], *rule[name]) for name in "ab" if rule[name]]
        if all(SIGNS[sign](x, y) for x, sign, y in tests) and rule["group"] not in spent:
            yield priority, rule
            spent |= {rule["group"]} - {""}
            if rule["halt"]:
                return


@pytest.mark.parametrize("seed", seeds(40))
def test_a_table_decides_and_conflicts_as_a_simulated_agenda_does(seed):
    chance = random.Random(seed)
    style = {key: chance.choice([0, 0, 0.5, 1]) for key in ("add", "priority", "group")}
    style |= {"sets": chance.choice([0.5, 1]), "halt": chance.choice([0, 0, 0.3])}
    style["groups"], is_sequential = chance.choice(["g", "gh"]), chance.random() < 0.3
    rules = [random_rule(chance, style) for _ in range(chance.randint(2, 5))]
    rules[0]["price"] = 1
    columns = [("NAME",), asks("a $param"), asks("b $param"), does(SET), does("$p.setGift($param)")]
    columns += [
        does("list.add($param)"),
        does("drools.halt()"),
        ("PRIORITY",),
        ("ACTIVATION-GROUP",),
    ]
    rows = [
        [
            "rule",
            *(" ".join(map(str, cell)) if type(cell) is tuple else cell for cell in rule.values()),
        ]
        for rule in rules
    ]
    settings = [["Sequential", is_sequential], ["Declare", "declare Person a: int b: int end"]]
    table, faults = load(sheet(columns, *rows, settings=settings)), set()
    decider = dtengine.compile(table)
    for a, b in product(range(-1, 5), repeat=2):
        firing = [*fired(rules, {"a": a, "b": b}, is_sequential)]
        expected = {"list.add": [rule["add"] for _priority, rule in firing if rule["add"]]}
        fault = None if firing else "gap"
        for name in FIELDS:
            values = [(priority, rule[name]) for priority, rule in firing if rule[name]]
            last = [value for priority, value in values if priority == values[-1][0]]
            expected[name] = last[-1] if last else None
            fault = "conflict" if any(x != y for x, y in combinations(last, 2)) else fault
        try:
            outputs = decider({"a": a, "b": b})
            assert not fault
            assert {name: outputs.get(name) or None for name in expected} == {
                name: value or None for name, value in expected.items()
            }
        except DecisionError as error:
            assert error.kind == fault
        faults.add(fault)
    report = dtengine.check(table)
    assert (report.complete, report.consistent) == ("gap" not in faults, "conflict" not in faults)


@pytest.fixture(scope="module")
def corpus(shared):
    return shared / "corpus/sheets/drools"


def test_nine_in_ten_real_sheets_get_a_report_and_the_rest_a_cell(corpus):
    files, reported = sorted(corpus.iterdir()), 0
    for file in files:
        tables = [each.table for each in read_model(file.read_bytes(), file.name).decisions]
        errors = [table for table in tables if isinstance(table, TableError)]
        assert all(error.position.cell for error in errors)
        reports = [dtengine.check(table) for table in tables if table not in errors]
        assert all(finding.position.cell for report in reports for finding in report.findings)
        reported += not errors
    assert reported >= 0.9 * len(files) > 0


def test_a_real_sheet_decides_and_converts(cli, corpus, tmp_path):
    source = f"{corpus / 'ExamplePolicyPricing.xls'}::Pricing bracket"
    table = dtengine.load(source)
    inputs = {"age": 20, "locationRiskProfile": "MED", "priorClaims": 4, "type": "FIRE_THEFT"}
    assert decide(table, **inputs)["basePrice"] == 200
    assert decide(table, **inputs | {"type": "COMPREHENSIVE"}) is None
    for name in ("new.yaml", "new.dt", "new.csv", "new.xlsx", "new.dmn"):
        assert cli("convert", source, "-o", tmp_path / name).exit_code == 0
        assert cli("diff", source, tmp_path / name).exit_code == 0


@pytest.mark.parametrize(("count", "is_decided"), [(40, True), (260, False)])
def test_many_rules_beside_a_default_are_merged_up_to_a_limit(count, is_decided):
    gifts = [[f"k{number}", "", number] for number in range(count)]
    table = load(sheet([asks("code"), does(SET), does("$p.setGift($param)")], ["", 5], *gifts))
    if is_decided:
        assert dtengine.check(table).consistent
        assert decide(table, code="k7") == {"price": 5, "gift": 7}
        assert decide(table, code="other") == {"price": 5, "gift": None}
    else:
        assert "past the limit" in found(table, "undecided")[0].help
