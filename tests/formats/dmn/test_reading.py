import json
from datetime import date, datetime
from decimal import Decimal

import pytest

import dtengine
from dtengine import DecisionError, TableError, check
from dtengine.formats import loads
from dtengine.model import decide
from tests.formats.dmn.models import (
    column,
    decision,
    input_data,
    literal,
    load,
    model,
    one,
    table,
    text,
)
from tests.tables import found

NUMBER, TEXT = [column("x", "number")], [column("x", "string")]
SIZE = decision("size", table(NUMBER, ("< 10", '"small"'), (">= 10", '"big"')))


def outputs(table, **given):
    """From the compiled function, which must agree with the interpreter."""
    result = dtengine.compile(table)(given)
    assert result == decide(table, given).outputs
    return result


def y(table, **given):
    (value,) = outputs(table, **given).values()
    return value


@pytest.mark.parametrize(
    "namespace",
    [
        "http://www.omg.org/spec/DMN/20151101/dmn.xsd",
        "http://www.omg.org/spec/DMN/20151101/dmn11.xsd",
        "http://www.omg.org/spec/DMN/20180521/MODEL/",
        "https://www.omg.org/spec/DMN/20211108/MODEL/",
        "https://www.omg.org/spec/DMN/20230324/MODEL/",
        "https://www.omg.org/spec/DMN/20240513/MODEL/",
    ],
)
def test_versions(namespace):
    assert y(load(SIZE, namespace=namespace), x=3) == "small"


@pytest.mark.parametrize("file", ["t.dmn11.xml", ""])
def test_dmn_is_known_by_its_content(file):
    assert y(loads(model(SIZE), file)[0]) is None


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (model(SIZE, namespace="http://www.omg.org/spec/DMN/20130901"), "20130901"),
        (model(), "no decision"),
        ("<html/>", "not DMN's"),
        (model(decision("d", table(NUMBER * 2, ("1",)))), "1 of <inputEntry>, but .* 2"),
        (model(decision("d", table(NUMBER, ("1",)))), "0 of <outputEntry>"),
        (model(decision("d", table(NUMBER, ("1", "2"), hit="PRIORITY"))), "order of outcomes"),
        (model(decision("d", table(NUMBER, ("1", "2"), hit="UNIQE"))), "did you mean `unique`"),
        (model(decision("a", literal("b"), "b"), decision("b", literal("a"), "a")), "itself"),
        (model(input_data("age", "number"), decision("d", literal("aeg + 1"))), "`age`"),
    ],
)
def test_refusals(content, message):
    with pytest.raises(TableError, match=message) as raised:
        loads(content, "t.dmn")
    assert raised.value.line


@pytest.mark.parametrize(
    "cell", ["GOLD", '"a", GOLD', "not(GOLD)", "Gold Card", "high-risk", "[GOLD]"]
)
def test_a_bare_word_is_an_error_that_suggests_quotes(cell):
    with pytest.raises(TableError, match=r"t\.dmn:3: .*quotes"):
        one(TEXT, (cell, "1"))


def test_a_bare_outcome_is_one_too():
    with pytest.raises(TableError, match='"GOLD"'):
        one(TEXT, ("-", "GOLD"))


def test_a_misspelt_function_names_the_cell():
    report = check(one([column("x", "date")], ('dat("2024-01-01")', "1"), ("-", "1"), hit="ANY"))
    (finding,) = report.findings
    assert 'dat("2024-01-01")' in finding.message
    assert "did you mean `date`" in finding.help


def test_a_cell_in_another_language_leaves_the_other_rules_checked():
    script = text("inputEntry", "x < 0", 'expressionLanguage="javascript"')
    rules = ("true", script, "0"), ("false", "<= 5", "1"), ("false", ">= 5", "2")
    foreign = one([column("b", "boolean"), *NUMBER], *rules)
    assert {("undecided", 1), ("conflict", 2, 3)} <= {
        (f[0], *sorted(f[1:])) for f in found(foreign)
    }
    assert y(foreign, b=False, x=1) == 1
    with pytest.raises(DecisionError, match="javascript") as raised:
        y(foreign, b=True, x=1)
    assert raised.value.kind == "undecided"


def test_a_column_beyond_analysis_is_a_free_input_of_its_type():
    dice = column("Math.random()", "integer", 'label="dice"', "[1..6]")
    free = one([dice], ("<= 3", "1"), ("[4..5]", "2"))
    report = check(free)
    assert [finding.example for finding in report.findings] == [{"dice": 6}]
    assert any("dice" in assumption for assumption in report.assumptions)
    assert y(free, dice=4) == 2


@pytest.mark.parametrize(
    ("more", "name"),
    [('camunda:inputVariable="v" label="L"', "v"), ('label="My age"', "My age"), ("", "column 1")],
)
def test_an_input_with_empty_text(more, name):
    assert y(one([column("", "integer", more)], ("> 1", "7")), **{name: 2}) == 7


def test_camundas_names_for_the_cells_value():
    columns = [column("a", "long"), column("b", "string", 'camunda:inputVariable="word"')]
    both = one(columns, ("even(cellInput)", 'starts with(word, "word")', "1"))
    assert [y(both, a=2, b="words"), y(both, a=3, b="words")] == [1, None]


def test_no_match_and_absent_inputs_give_null_or_the_default():
    assert y(one(NUMBER, ("1", "2")), x=3) is None
    assert y(one(NUMBER, ("-", "x + 1"), outputs='<output name="y" typeRef="number"/>')) is None
    assert y(one(TEXT, ('not("a")', "1"))) == 1
    default = f'<output name="y">{text("defaultOutputEntry", "9")}</output>'
    assert y(one(NUMBER, ("1", "2"), outputs=default), x=3) == 9
    assert outputs(loads(model(SIZE), "t.dmn", otherwise='"none"')[0]) == {"y": "none"}


def test_no_inputs_and_one_rule_is_a_constant():
    assert y(one([], ("42",))) == 42
    assert check(one([], ("42",))).clean


def test_types():
    assert check(one([column("x", "integer")], ("<= 1", "1"), (">= 2", "2"))).complete
    assert not check(one([column("x", "double")], ("<= 1", "1"), (">= 2", "2"))).complete
    moment = one([column("x", "date")], ('> date and time("2024-01-01T12:00:00")', "1"))
    assert y(moment, x=datetime(2024, 1, 1, 13)) == 1
    untyped = check(one([column("x", "tLost")], ("< 1", "1"), (">= 1", "2")))
    assert untyped.complete
    assert "tLost" in untyped.assumptions[0]
    assert "number" in untyped.assumptions[1]


def test_item_definitions_give_paths_domains_and_priorities():
    items = (
        f'<itemDefinition name="tRisk"><typeRef>string</typeRef>'
        f"""{text("allowedValues", '"high","low"')}</itemDefinition>"""
        '<itemDefinition name="tClient"><itemComponent name="years of service">'
        f"<typeRef>feel:number</typeRef>{text('allowedValues', '[0..50]')}</itemComponent>"
        '<itemComponent name="born"><typeRef>date</typeRef></itemComponent>'
        '<itemComponent name="boss"><typeRef>tClient</typeRef></itemComponent></itemDefinition>'
    )
    columns = [column("Client.years of service"), column("Client.born.year")]
    rules = ("[0..50]", "-", '"low"'), ("< 5", "> 2000", '"high"')
    logic = table(columns, *rules, hit="PRIORITY", outputs='<output typeRef="tRisk"/>')
    risk = load(items, input_data("Client", "tClient"), decision("risk", logic))
    assert check(risk).complete
    assert outputs(risk, Client={"years of service": 1, "born": date(2001, 1, 1)}) == {
        "risk": "high"
    }


def test_undeclared_paths_may_be_given_whole_or_by_parts():
    guarded = load(decision("d", literal('if a != null then a.b.c else "none"')))
    assert y(guarded, a={"b": {"c": 1}}) == y(guarded, **{"a.b.c": 1}) == 1
    assert y(guarded) == "none"
    assert (
        y(load(decision("d", literal("sum(items.price)"))), items=[{"price": 1}, {"price": 2}]) == 3
    )


@pytest.mark.parametrize("name", ["size", "size_id", "y"])
def test_a_decision_feeds_another_by_name_id_or_output(name):
    fee = decision("fee", table([column(name)], ('"small"', "1"), ('"big"', "2")), "size")
    fee_table = loads(model(fee, SIZE), "t.dmn")[0]
    assert y(fee_table, x=50) == 2
    assert y(fee_table, x=50, **{name: "small"}) == 1
    assert "decided elsewhere" in check(fee_table, isolated=True).assumptions[0]


def test_a_part_of_a_decision_with_several_outputs():
    logic = table(NUMBER, ("-", "x", "2"), outputs='<output name="a"/><output name="b"/>')
    assert y(load(decision("pair", logic), decision("d", literal("pair.a * b"), "pair")), x=4) == 8


def test_a_diamond_of_decisions_is_decided_once_each():
    names = [f"d{n}" for n in range(60)]
    steps = [
        decision(c, literal(f"{a} + {b}"), a, b)
        for a, b, c in zip(names, names[1:], names[2:], strict=False)
    ]
    last = load(decision("d0", literal("0")), decision("d1", literal("1")), *steps)
    assert y(last) == 956722026041


def test_contexts_and_functions():
    half = (
        '<businessKnowledgeModel name="half"><encapsulatedLogic><formalParameter name="x"'
        f' typeRef="number"/>{table(NUMBER, ("> 0", "x / 2"))}</encapsulatedLogic>'
        "</businessKnowledgeModel>"
    )
    binding = f'<binding><parameter name="x"/>{literal("x + 1")}</binding>'
    call = f"<invocation>{literal('half')}{binding}</invocation>"
    entries = {"a": call, "b": literal("half(a)")}
    context = "".join(
        f'<contextEntry><variable name="{key}"/>{logic}</contextEntry>'
        for key, logic in entries.items()
    )
    content = model(input_data("x", "number"), decision("d", f"<context>{context}</context>"), half)
    tables = {table.name: table for table in loads(content, "t.dmn")}
    assert y(tables["d"], x=9) == {"a": 5, "b": Decimal("2.5")}
    assert ("gap",) in found(tables["half"])


def test_a_decision_with_no_logic_is_undecided():
    assert found(load(decision("e", ""))) == [("undecided", 1)]


def test_allowed_values_may_be_a_condition():
    for allowed in ("? >= 0", "0 <= ?", "not(? < 0)", "? = 0 or ? > 0", "? >= 0 and ? < 9"):
        assert check(one([column("x", "number", values=allowed)], (">= 0", "1"))).clean
    short = one([column("x", "string", values="string length(?) < 3")], ('"a"', "1"))
    assert len(check(short).findings[0].example["x"]) < 3
    with pytest.raises(DecisionError, match="outside its domain"):
        y(short, x="abc")


def test_the_negation_of_a_comparison_with_null_does_not_match():
    rules = one([*NUMBER, column("limit", "number")], ("not(< limit)", "-", "1"))
    assert [y(rules, x=2, limit=1), y(rules, x=2)] == [1, None]


def test_a_cell_of_another_type_matches_nothing_and_is_reported(cli, tmp_path):
    (tmp_path / "t.dmn").write_text(model(decision("d", table(NUMBER, ('"1"', "1"), ("-", "2")))))
    assert "error[bad-expression]" in cli("check", tmp_path / "t.dmn").stdout
    result = cli("decide", tmp_path / "t.dmn", "x=1")
    assert (result.stdout, "is of type text" in result.stderr) == ("y = 2\n", True)


def test_b_feel_is_refused_by_name():
    language = 'expressionLanguage="https://www.omg.org/spec/DMN/20240513/B-FEEL/"'
    (finding,) = check(load(decision("d", literal("x")), more=language)).findings
    assert (finding.code, "B-FEEL" in finding.help) == ("undecided", True)


def test_a_cycle_spoils_only_the_decisions_in_it(cli, tmp_path):
    cycle = decision("a", literal("b"), "b"), decision("b", literal("a"), "a")
    (tmp_path / "t.dmn").write_text(model(*cycle, SIZE))
    result = cli("check", tmp_path)
    assert (result.exit_code, "size: clean" in result.stdout) == (2, True)
    assert "`a` depends on itself" in result.stderr


@pytest.mark.parametrize("order", [list, reversed])
def test_an_endless_chain_is_refused(order):
    chain = [decision(f"d{n + 1}", literal(f"d{n} + 1"), f"d{n}") for n in range(400)]
    with pytest.raises(TableError, match="limit"):
        load(decision("d0", literal("0")), *order(chain))


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("[round up(-1.21, 1), round down(-1.29, 1)]", [Decimal("-1.3"), Decimal("-1.2")]),
        ("[round half up(2.5, 0), round half up(-2.5, 0)]", [3, -3]),
        ("median(4, 1, 2, 9)", 3),
        ("index of(reverse([1, 1, 2]), 1)", [2, 3]),
        ('string join(split("a; b", "; *"), "-")', "a-b"),
        ('matches("AB12", "^[A-Z]+[0-9]+$") and is empty([])', True),
        ('day of week(date("2024-02-29"))', "Thursday"),
        ('[day of year(date("2024-03-01")), week of year(date("2021-01-01"))]', [61, 53]),
        ('time(1, 0, 0, duration("PT1H")) = time("00:00:00Z")', True),
    ],
)
def test_functions(expression, value):
    assert y(load(decision("d", literal(expression)))) == value


@pytest.mark.parametrize("arms", [2, 80, 81, 1000])
def test_a_long_chain_of_else_if(arms):
    chain = "".join(f"if x <= {n} then {n} else " for n in range(arms)) + "-1"
    table = load(decision("d", literal(chain)))
    assert [y(table, x=x) for x in (0, arms - 1, arms)] == [0, arms - 1, -1]
    assert table.rows[0].action.text == f"d = {chain}"


def test_one_unreadable_decision_hides_no_other(cli, tmp_path):
    broken = decision("broken", table(TEXT, ("GOLD", "1")))
    (tmp_path / "t.dmn").write_text(model(broken, SIZE, decision("d", literal("broken"), "broken")))
    for source in (tmp_path, tmp_path / "t.dmn"):
        result = cli("check", source, "--format", "json")
        assert result.exit_code == 2
        assert [table["name"] for table in json.loads(result.stdout)["tables"]] == ["size", "d"]
    assert cli("decide", f"{tmp_path}/t.dmn::d").exit_code == 3
    assert cli("decide", f"{tmp_path}/t.dmn::d", "broken=5").stdout == "d = 5\n"
