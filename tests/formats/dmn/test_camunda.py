"""Where Camunda's engines read a file differently from the standard."""

import pytest

from dtengine import DecisionError, TableError, check
from tests.formats.dmn.models import (
    CAMUNDA_7,
    CAMUNDA_8,
    column,
    decision,
    literal,
    load,
    model,
    table,
    text,
)
from tests.formats.dmn.test_reading import y
from tests.tables import found

NUMBER = [column("x", "integer")]


def one(columns, *rules, more=CAMUNDA_7, **options):
    return load(decision("d", table(columns, *rules, **options)), more=more)


def juel(tag, content):
    return text(tag, content, 'expressionLanguage="juel"')


def test_7_collects_only_filled_outputs():
    rules = ("> 0", '"a"'), ("> 0", "")
    assert y(one(NUMBER, *rules, hit="COLLECT"), x=1) == ["a"]
    assert y(one(NUMBER, *rules, hit="COLLECT", more=""), x=1) == ["a", None]
    marked = [column("x", "integer", 'camunda:inputVariable="v"')]
    assert y(one(marked, *rules, hit="COLLECT", more=""), x=1) == ["a"]
    counted = one(NUMBER, *rules, hit='COLLECT" aggregation="COUNT')
    assert [y(counted, x=1), y(counted, x=0)] == [1, 0]


@pytest.mark.parametrize(("more", "value"), [(CAMUNDA_7, []), (CAMUNDA_8, None)])
def test_no_match_under_collect(more, value):
    collecting = decision("c", table(NUMBER, ("1", "1"), hit="COLLECT"))
    assert y(load(collecting, more=more), x=0) == value
    assert y(load(collecting, decision("d", literal("y = null"), "c"), more=more), x=0) is True


def test_7_sees_the_results_of_indirect_requirements():
    first = decision("first", table(NUMBER, ("-", "x + 1"), outputs='<output name="next"/>'))
    parts = first, decision("middle", literal("0"), "first")
    assert y(load(*parts, decision("d", literal("next * 2"), "middle"), more=CAMUNDA_7), x=1) == 4


@pytest.mark.parametrize(("type", "outcome", "value"), [("string", "5", "5"), ("long", '"5"', 5)])
def test_7_converts_outcomes(type, outcome, value):
    converting = one(NUMBER, ("-", outcome), outputs=f'<output name="y" typeRef="{type}"/>')
    assert (y(converting, x=1), found(converting)) == (value, [])


@pytest.mark.parametrize(
    ("expression", "given", "value"),
    [
        ("${a > 1 && !b}", {"a": 2}, True),
        ("${a > 1 or b}", {}, False),
        ("#{a <= b}", {}, True),
        ("a.b ne null ? 'it\\'s' : \"no\"", {"a": {"b": 0}}, "it's"),
        ("${(a + 1) * -2 div 4}", {"a": 3}, -2),
        ("${a + 1}", {}, 1),
        ("${a + b}", {"a": "1", "b": "2"}, 3),
        ("${a == 1 && b == '2'}", {"a": "1", "b": 2}, True),
        ("${a ? 1 : 2}", {"a": "TRUE"}, 1),
    ],
)
def test_juel(expression, given, value):
    assert y(load(decision("d", literal(expression)), more=CAMUNDA_7), **given) == value


@pytest.mark.parametrize("expression", ["a.size()", "${a / b}", "${empty a}", "${'1' == 1}", "a b"])
def test_other_juel_is_undecided(expression):
    report = check(load(decision("d", juel("literalExpression", expression)), more=CAMUNDA_7))
    assert [(f.code, "juel" in f.help) for f in report.findings] == [("undecided", True)]


def test_juel_cells_are_proved():
    low, high = juel("inputEntry", "cellInput < 5"), juel("inputEntry", "${x gt 5}")
    (gap,) = check(one(NUMBER, (low, "1"), (high, "2"))).findings
    assert (gap.code, gap.example) == ("gap", {"x": 5})


def test_7_takes_single_quotes():
    assert y(one([column("x", "string")], ("'a', \"it's\"", "'b'")), x="a") == "b"


def test_a_condition_under_an_empty_column():
    conditions = one([column("")], ("x > 1", "1"), ("x <= 1", "2"))
    assert [y(conditions, x=2), y(conditions, x=0)] == [1, 2]


def test_a_word_in_lower_case_is_a_variable():
    assert y(one(NUMBER, ("maxCount", "unit_price")), x=1, maxCount=1, unit_price=3) == 3
    assert y(load(decision("d", literal("Customer")), more=CAMUNDA_8), Customer=2) == 2
    assert ("doubtful",) in found(one([column("x", "string")], ("gold", "1")))
    with pytest.raises(TableError, match="quotes"):
        one([column("x", "string")], ("GOLD", "1"))


def test_8_reads_an_equals_sign_and_no_column_type():
    marked = one([column("=risk", "string")], ("< 5", "= risk + 1"), more=CAMUNDA_8)
    assert ([*marked.inputs], y(marked, risk=1)) == (["risk"], 2)


def test_8_takes_a_list_under_the_type_string(cli, tmp_path):
    rules = table([column("tags", "string")], ('list contains(?, "a")', "1"))
    (tmp_path / "t.dmn").write_text(model(decision("d", rules), more=CAMUNDA_8))
    assert cli("decide", tmp_path / "t.dmn", 'tags=["a", "b"]').stdout == "y = 1\n"


def test_an_input_of_text_that_cannot_be_run_gets_the_reason(cli, tmp_path):
    (tmp_path / "t.dmn").write_text(model(decision("d", literal("${empty a}")), more=CAMUNDA_7))
    result = cli("decide", tmp_path / "t.dmn", "a=1")
    assert (result.exit_code, "juel" in result.stderr) == (3, True)


def test_listed_values_only_suggest():
    columns, rules = [column("x", "string", values='"a"')], [("-", "1")]
    assert y(one(columns, *rules), x="b") == 1
    assert any("Camunda takes any" in each for each in check(one(columns, *rules)).assumptions)
    with pytest.raises(DecisionError, match="outside its domain"):
        y(one(columns, *rules, more=""), x="b")
