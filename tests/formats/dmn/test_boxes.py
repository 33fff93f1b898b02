"""Boxed expressions, functions, services, types and imports."""

import json
from datetime import date

import pytest

import dtengine
from dtengine import DecisionError, check
from dtengine.analysis.diff import diff
from dtengine.formats import loads
from tests.formats.dmn.models import (
    column,
    context,
    decision,
    function,
    input_data,
    item,
    knowledge,
    literal,
    load,
    model,
    structure,
    table,
)
from tests.formats.dmn.test_reading import y
from tests.tables import found

SIGN = table([column("v", "number")], ("< 0", '"minus"'), ("> 0", '"plus"'))


def box(tag, more="", **parts):
    inside = "".join(f"<{k.strip('_')}>{logic}</{k.strip('_')}>" for k, logic in parts.items())
    return f"<{tag} {more}>{inside}</{tag}>"


def loop(tag, values, **body):
    return box(tag, 'iteratorVariable="v"', in_=literal(values), **body)


def invocation(name, **arguments):
    bindings = (f'<binding><parameter name="{k}"/>{x}</binding>' for k, x in arguments.items())
    return f"<invocation>{literal(name)}{''.join(bindings)}</invocation>"


def typed(type, logic):
    return f'<variable name="d" typeRef="{type}"/>{logic}'


ROWS = f"<row>{literal('1')}{literal('x')}</row><row>{literal('2')}{literal('null')}</row>"


@pytest.mark.parametrize(
    ("logic", "value"),
    [
        (f"<list>{literal('x')}{context(a=literal('1'))}</list>", [3, {"a": 1}]),
        (
            f'<relation><column name="a"/><column name="b"/>{ROWS}</relation>',
            [{"a": 1, "b": 3}, {"a": 2, "b": None}],
        ),
        (box("conditional", if_=literal("x > 1"), then=literal("1"), else_=literal("2")), 1),
        (box("conditional", if_=literal("[x][1]"), then=literal("1"), else_=literal("2")), None),
        (box("filter", in_=literal("[{a: 1}, {a: 5}]"), match=literal("a > x")), [{"a": 5}]),
        (box("filter", in_=literal("[7, 8]"), match=literal("1")), None),
        (loop("for", "[-1, 0, x]", return_=SIGN), ["minus", None, "plus"]),
        (loop("for", "[1, 2]", return_=context(literal("w + v"), w=literal("x"))), [4, 5]),
        (loop("for", "x..1", return_=literal("v")), [3, 2, 1]),
        (loop("some", "[1, 5]", satisfies=literal("v > x")), True),
        (loop("every", "[1, 5]", satisfies=literal("v > x")), False),
        (context(literal("f(-x)"), f=function(SIGN, v="number")), "minus"),
        (context(literal("f(x)"), f=literal("function(n) if n = 0 then 0 else n + f(n - 1)")), 6),
        (invocation("modulo", divisor=literal("2"), dividend=literal("x")), 1),
        (typed("tNumbers", literal("x")), [3]),
        (typed("number", literal("[x]")), 3),
        (typed("string", literal("[x][1]")), None),
        (typed("tPair", literal("{a: x}")), None),
        (typed("tPair", context(a=literal("x"), b=literal("null"))), {"a": 3, "b": None}),
    ],
    ids=lambda each: str(each)[:30],
)
def test_a_box(logic, value):
    types = item("tNumbers", "number", collection=True), structure("tPair", a="number", b="date")
    tables = loads(model(*types, input_data("x", "number"), decision("d", logic)), "t.dmn")
    assert y(next(each for each in tables if each.name == "d"), x=3) == value


def test_a_bare_range_is_no_expression_outside_a_loop():
    assert found(load(decision("d", literal("1..3")))) == [("undecided", 1)]


def test_a_table_inside_a_box_is_checked():
    whole, inner = loads(model(decision("d", loop("for", "[1]", return_=SIGN))), "t.dmn")
    assert (found(whole), inner.name, found(inner)) == ([], "d.1", [("gap",)])


def test_a_table_of_one_result_fills_a_declared_list():
    listed = decision("d", typed("tWords", SIGN))
    parts = item("tWords", "string", collection=True), listed, decision("e", literal("d"), "d")
    assert y(load(*parts), v=1) == ["plus"]


def test_a_knowledge_model_can_recur_and_be_passed():
    rules = ("0", "1"), ("> 0", "n * fact(n - 1)")
    parts = (
        knowledge("fact", table([column("n")], *rules), n="number"),
        knowledge("twice", literal("f(f(v))"), f="Any", v="Any"),
        input_data("x", "number"),
        decision("d", literal("twice(fact, x) + fact(n: 0)")),
    )
    assert y(load(*parts), x=3) == 721


def test_a_function_that_calls_the_next_twice_is_read_once():
    link = '<knowledgeRequirement><requiredKnowledge href="#f{}_id"/></knowledgeRequirement><enc'
    chain = [
        knowledge(f"f{n + 1}", literal(f"f{n}(v) + f{n}(v)"), v="Any").replace(
            "<enc", link.format(n)
        )
        for n in range(40)
    ]
    top = load(knowledge("f0", literal("v"), v="Any"), *chain, decision("d", literal("f40(1)")))
    assert check(top).clean
    with pytest.raises(DecisionError, match="past the limit"):
        dtengine.compile(top)({})


def test_too_long_a_chain_of_functions_hides_no_other_decision(cli, tmp_path):
    chain = [knowledge(f"f{n}", literal(f"f{n + 1}(v)"), v="Any") for n in range(150)]
    parts = decision("calls", literal("f0(1)")), *chain, decision("fine", literal("1"))
    (tmp_path / "t.dmn").write_text(model(*parts))
    assert cli("decide", f"{tmp_path}/t.dmn::fine").stdout == "fine = 1\n"
    assert cli("decide", f"{tmp_path}/t.dmn::calls").exit_code == 3


def test_a_broken_function_spoils_only_its_callers(cli, tmp_path):
    broken = knowledge("f", table([column("v")], ("1",)), v="number")
    parts = broken, decision("calls", literal("f(1)")), decision("fine", literal("1"))
    (tmp_path / "t.dmn").write_text(model(*parts))
    result = cli("check", tmp_path / "t.dmn")
    assert (result.exit_code, "fine: clean" in result.stdout) == (2, True)
    assert cli("decide", f"{tmp_path}/t.dmn::calls").exit_code == 3


@pytest.mark.parametrize("language", ["Java", "PMML"])
def test_a_function_in_another_language_is_undecided_by_name(language):
    body = knowledge("f", context(model=literal('"m"')), v="number")
    body = body.replace("<encapsulatedLogic>", f'<encapsulatedLogic kind="{language}">')
    for each in loads(model(body, decision("d", literal("f(1) + 1"))), "t.dmn"):
        assert [language in finding.help for finding in check(each).findings] == [True]


def test_diff_looks_inside_the_functions():
    def calling(logic):
        return load(
            knowledge("f", logic, v="number"),
            input_data("x", "number"),
            decision("d", literal("f(x)")),
        )

    assert diff(calling(SIGN), calling(SIGN)).equal
    assert diff(calling(SIGN), calling(SIGN.replace("plus", "more"))).equal is False


def test_a_service_takes_its_input_decisions_as_given(cli, tmp_path):
    service = (
        '<decisionService id="s_id" name="s"><outputDecision href="#total_id"/>'
        '<inputDecision href="#rate_id"/><inputData href="#x_id"/></decisionService>'
    )
    parts = (
        input_data("x", "number"),
        decision("rate", literal("2")),
        decision("total", literal("x * rate"), "rate"),
        decision("d", literal("[total, s(1, 10), s(x: 1)]"), "total"),
    )
    (tmp_path / "t.dmn").write_text(model(service, *parts))
    assert y(dtengine.load(f"{tmp_path}/t.dmn::d"), x=3) == [6, 10, None]
    assert cli("decide", f"{tmp_path}/t.dmn::s", "x=2", "rate=4").stdout == "s = 8\n"


@pytest.mark.parametrize("link", ['<outputDecision href="#f_id"/>', "<outputDecision/>", ""])
def test_a_service_with_no_decision_is_an_error(link):
    service = f'<decisionService id="s_id" name="s">{link}</decisionService>'
    with pytest.raises(dtengine.TableError, match="must name a decision"):
        load(service, knowledge("f", literal("1")), decision("d", literal("s()")))


def test_output_values_of_a_list_are_those_of_its_items():
    output = '<output><outputValues><text>"a", "b"</text></outputValues></output>'

    def giving(outcome):
        logic = typed("tWords", table([], (outcome,), outputs=output))
        return load(item("tWords", "string", collection=True), decision("d", logic))

    assert (y(giving('["b", "a"]')), found(giving('["b", "a"]'))) == (["b", "a"], [])
    assert found(giving('["a", "c"]')) == [("bad-outcome", 1)]


def test_diff_is_not_sure_of_other_item_types_or_of_functions():
    def counting(type):
        parts = item("tList", type, collection=True), input_data("xs", "tList")
        return load(*parts, decision("d", literal("count(xs)")))

    assert diff(counting("number"), counting("number")).equal
    assert diff(counting("number"), counting("string")).equal is None
    one, other = (load(decision("d", literal(f"function({v}) {v}"))) for v in "ab")
    assert diff(one, other).equal is None


ORDERS = (
    item("tSmall", "number", "[0..9]"),
    structure("tLine", count="tSmall", due="date"),
    item("tLines", "tLine", collection=True),
    input_data("lines", "tLines"),
    decision("d", literal('lines[due < @"2024-06-01"].count')),
)


def test_structured_inputs_are_json(cli, tmp_path):
    (tmp_path / "t.dmn").write_text(model(*ORDERS))
    lines = [{"count": 1, "due": "2024-01-01"}, {"count": 2, "due": "2025-01-01"}, {"count": 3}]
    assert cli("decide", tmp_path / "t.dmn", f"lines={json.dumps(lines)}").stdout == "d = [1]\n"
    for wrong in ('[{"count": 10}]', '[{"due": "soon"}]', "[1]", "[{"):
        result = cli("decide", tmp_path / "t.dmn", f"lines={wrong}")
        assert (result.exit_code, "list<context<count: number" in result.stderr) == (2, True)


@pytest.mark.parametrize("expression", ["birth.year", 'if birth < @"2010-01-01" then 2001 else 0'])
def test_an_untyped_input_can_be_a_date(cli, tmp_path, expression):
    (tmp_path / "t.dmn").write_text(model(decision("d", literal(expression))))
    assert cli("decide", tmp_path / "t.dmn", "birth=2001-02-03").stdout == "d = 2001\n"
    assert y(dtengine.load(tmp_path / "t.dmn"), birth=date(2001, 2, 3)) == 2001


def test_explain_follows_feeders_and_calls(cli, tmp_path):
    last = table([column("word")], ('"minus"', "0"), ('"plus"', "1"))
    parts = (
        knowledge("sign", SIGN, v="number"),
        decision("word", literal("sign(x - 1)")),
        decision("last", last, "word"),
    )
    (tmp_path / "t.dmn").write_text(model(*parts))
    arguments = "decide", f"{tmp_path}/t.dmn::last", "x=3", "--explain"
    assert cli(*arguments).stdout.splitlines() == [
        "sign, with v = 2:",
        "  row 1: stopped by `< 0`, since `v` is 2",
        '  row 2: matches, and decides: y = "plus"',
        '  y = "plus"',
        'word = "plus", from `sign(x - 1)`',
        "last:",
        '  row 1: stopped by `"minus"`, since `word` is "plus"',
        "  row 2: matches, and decides: y = 1",
        "y = 1",
    ]
    steps = json.loads(cli(*arguments, "--format", "json").stdout)["fed_by"]
    assert [(step["name"], step["rules"]) for step in steps] == [("sign", [2]), ("word", [1])]


def test_a_type_holds_itself():
    types = structure("tNode", due="date", kids="tNodes"), item("tNodes", "tNode", collection=True)
    years = load(
        *types, input_data("x", "tNode"), decision("d", literal("x.kids[1].kids.due.year"))
    )
    assert y(years, x={"kids": [{"kids": [{"due": "2019-01-01"}, {}]}]}) == [2019, None]


def test_the_check_goes_inside_a_simple_function():
    parts = knowledge("half", literal("v / 2"), v="number"), input_data("x", "number")
    rules = table([column("half(x) < 1"), column("x")], ("true", "-", "1"), ("-", ">= 2", "2"))
    report = check(load(*parts, decision("d", rules)))
    assert report.clean
    assert any("checked apart" in each and "`half`" in each for each in report.assumptions)


def test_no_example_stands_in_for_a_function():
    rules = table([column("f(x)", "number")], ("< 1", "1"), (">= 1", "2"))
    logic = context(rules, f=literal("function(v) v * 2"))
    assert found(load(input_data("x", "number"), decision("d", logic))) == [("undecided",)]


ONE = literal("1")


@pytest.mark.parametrize(
    ("logic", "required", "text"),
    [
        (literal("p.agee > 1"), (), "`agee`"),
        (literal("sum(for each in [p] return each.agee)"), (), "`agee`"),
        (literal("[p][agee > 1]"), (), "`agee`"),
        (ONE, ("lost",), "`lost_id`"),
        (ONE + SIGN, (), "<decisionTable>"),
        (f"<list>{ONE}<literalExpresion/></list>", (), "<literalExpresion>"),
        (
            context(ONE).replace("</context>", f"<contextEntry>{ONE}</contextEntry></context>"),
            (),
            "<contextEntry>",
        ),
        (context(a=ONE, b=ONE).replace('"b"', '"a"'), (), "<contextEntry>"),
    ],
    ids=lambda each: str(each)[:30],
)
def test_what_is_not_read_or_leads_nowhere_is_doubtful(logic, required, text):
    parts = structure("tP", age="number"), input_data("p", "tP"), decision("d", logic, *required)
    findings = [f for each in loads(model(*parts), "t.dmn") for f in check(each).findings]
    assert [(f.code, text in f.message) for f in findings] == [("doubtful", True)]


def test_a_box_that_lacks_a_part_is_an_error():
    with pytest.raises(dtengine.TableError, match="this <conditional> has no <else>"):
        load(decision("d", box("conditional", if_=literal("true"), then=ONE)))


def test_a_result_that_can_never_fit_its_structure_is_an_error():
    parts = structure("tPair", a="number", b="string"), input_data("x", "number")
    wrong = load(*parts, decision("d", typed("tPair", literal('{a: x, bb: "b"}'))))
    assert found(wrong) == [("bad-expression", 1)]


LIBRARY = model(
    item("tSmall", "number", "[0..9]"),
    input_data("base", "number"),
    knowledge("sign", SIGN, v="number"),
    decision("double", literal("base * 2")),
    more='namespace="urn:library"',
)
USER = model(
    '<import name="the lib" namespace="urn:library" locationURI="../library.dmn"/>',
    input_data("x", "the lib.tSmall"),
    decision("d", literal("the lib.sign(x - the lib.double)"), "double").replace(
        "#", "urn:library#"
    ),
    more='namespace="urn:user"',
)


@pytest.mark.parametrize("place", ["library.dmn", "parts/any name.xml"])
def test_an_import_is_found_by_its_namespace(tmp_path, place):
    (tmp_path / "parts").mkdir()
    (tmp_path / place).write_text(LIBRARY)
    (tmp_path / "user.dmn").write_text(USER)
    user = dtengine.load(tmp_path / "user.dmn")
    assert y(user, x=5, base=3) == "minus"
    assert y(user, x=5, base=3, **{"the lib.base": 1}) == "plus"
    with pytest.raises(DecisionError, match="outside its domain"):
        y(user, x=10, base=3)


def test_an_import_is_not_followed_out_of_the_folder(tmp_path):
    (tmp_path / "inner").mkdir()
    (tmp_path / "library.dmn").write_text(LIBRARY)
    (tmp_path / "inner/link.dmn").symlink_to(tmp_path / "library.dmn")
    (tmp_path / "inner/user.dmn").write_text(USER)
    report = check(dtengine.load(tmp_path / "inner/user.dmn"))
    assert [finding.code for finding in report.findings] == ["undecided"]
    assert any("urn:library is not in this folder" in each for each in report.assumptions)
