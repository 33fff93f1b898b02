from pathlib import Path

import pytest
from lxml import etree

import dtengine
from dtengine.analysis.diff import diff
from dtengine.feel import evaluate
from dtengine.formats import FORMATS, find_tables, loads
from dtengine.model import decide, matching, with_feeders
from tests.formats.dmn import models
from tests.formats.dmn.models import column, decision, literal
from tests.formats.dmn.strict_feel import check_document
from tests.random_tables import random_table, verdict
from tests.seeds import seeds
from tests.tables import one_column, yaml

DMN = FORMATS["dmn"]


@pytest.fixture(scope="module")
def plain_tables(root):
    found = find_tables([str(root / "tables"), str(root / "examples")])
    tables = [table for table in found.tables if not table.grid]
    assert len(tables) >= 5
    return tables


def there_and_back(*tables):
    return loads(DMN.write(tables), "t.dmn")


def test_every_shipped_plain_table_comes_back_equal(plain_tables):
    for table in plain_tables:
        assert diff(table, there_and_back(*with_feeders(table))[0]).equal, table.position


def test_spiffworkflow_reads_the_export_and_the_schema_accepts_it(plain_tables):
    spiff = pytest.importorskip("SpiffWorkflow.dmn.parser.BpmnDmnParser")
    schema = etree.XMLSchema(file=spiff.SCHEMAS[models.DMN_13])
    for table in [*plain_tables, *(random_table(seed)[0] for seed in seeds(11))]:
        document = etree.fromstring(DMN.write([table]).encode())
        schema.assertValid(document)
        if table.requires:  # SpiffWorkflow reads no decision that requires another
            continue
        parser = spiff.BpmnDmnParser()
        parser.add_dmn_xml(document)
        read = parser.get_engine("decision_1", None).decision_table
        assert len(read.rules) == sum(bool(row.action) for row in table.rows)


def test_random_tables_decide_alike_after_the_trip():
    for seed in seeds(33):
        table, cases = random_table(seed)
        (back,) = there_and_back(table)
        actions = [*filter(None, [table.otherwise, *(row.action for row in table.rows)])]
        for case in cases[:: len(cases) // 30 + 1]:
            if not table.otherwise and not any(matching(table, table.rows, case)):
                assert decide(back, case).outputs == {"y": None}, (seed, case)
            elif (expected := verdict(table, case)) != "gap":
                if expected == "domain" != verdict(back, case):  # in DMN any outcome may be null
                    assert any(evaluate(a.expr("y"), case) is None for a in actions), seed
                else:
                    assert verdict(back, case) == expected, (seed, case)


@pytest.mark.parametrize("domain", ["integer", "0..8", "number > 0, null", "[1, 2, null]", "date"])
def test_a_domain_survives(domain):
    table = one_column(domain, "- * a")
    assert diff(table, *there_and_back(table)).equal


@pytest.mark.parametrize(
    ("domain", "cell", "standard"),
    [
        ("number", "!= 3, 7", "not(3)"),
        ("number, null", "!= 3, 7", "not(3, null)"),
        ("number, null", "!= 3, null", "not(3)"),
        ("number, null", "not(< 3)", "not(< 3, null)"),
        ("number", "not([1..5]), 3", "< 1, 3, > 5"),
        ("number", "not(not(2))", "2"),
        ("number", "!= m, 7", "(? != m), 7"),
        ("number", "m > 1", "(? = ? and m > 1)"),
        ("number", "not ? % 2 = 0", "(modulo(?, 2) != 0)"),
        ("text", '["a", "b"]', '"a", "b"'),
        ("text", r'"\u0008"', r'"\u0008"'),
        ("date", "< 2024-01-01", '< date("2024-01-01")'),
        ("list", "is empty(?)", "(count(?) < 1)"),
        ("text", "number(?) > 1", "(number(?, null, null) > 1)"),
        ("number != 3, 7", "1", "1"),
        ("any", "< 2", "< 2"),
    ],
)
def test_our_own_forms_become_standard(domain, cell, standard):
    inputs = f"  x: {domain}\n" + "  m: number\n" * ("m" in cell.split() or "m," in cell)
    table = yaml(f"inputs:\n{inputs}conditions: [x]\nrules: |\n  | {cell} | * a")
    check_document(DMN.write([table]))
    (back,) = there_and_back(table)
    assert back.rows[0].cells[0].text == standard
    assert diff(table, back).equal


@pytest.mark.parametrize("question", ["is defined(x)", "x in (not(3))", "not(x in (< 3))"])
@pytest.mark.parametrize("domain", ["number", "number, null"])
def test_our_own_columns_become_standard(domain, question):
    table = yaml(f"inputs:\n  x: {domain}\nconditions: [{question}]\nrules: |\n  1 * a\n  0 * b")
    check_document(DMN.write([table]))
    assert diff(table, *there_and_back(table)).equal


@pytest.mark.parametrize(
    ("name", "legal"),
    [
        ("pre-tax", "pre-tax"),
        ("Terms and Conditions", "Terms and Conditions"),
        ("_2021-01", "_2021-01"),
        ("weight_kg and more", "weight_kg and more"),
        ("weight (kg)", "weight_kg_"),
        ("2nd try", "_2nd_try"),
        ("in", "_in"),
        ("for sale", "for_sale"),
        ("weight_kg - 1", "weight_kg_1"),
        ("box.50%", "box._50"),
    ],
)
def test_a_name_that_feel_cannot_spell_gets_another(name, legal):
    rules = f"rules: |\n  | > 1 | 0 | * y = `{name}` + 1"
    table = yaml(f'inputs: {{"{name}": number, weight_kg: number}}\n{rules}')
    assert "`" not in DMN.write([table])
    assert dtengine.compile(*there_and_back(table))({legal: 2, "weight_kg": 0}) == {"y": 3}
    assert any(legal in loss for loss in DMN.losses([table])) == (legal != name)


@pytest.mark.parametrize("name", ["pre-tax", "`pre-tax`"])
def test_an_edit_spells_a_name_as_the_file_does(cli, tmp_path, name):
    table = yaml("inputs: {x: number, pre-tax: number}\nrules: |\n  | > 1 | > 0 | * y = `pre-tax`")
    file = tmp_path / "t.dmn"
    file.write_text(DMN.write([table]).replace("<text>pre-tax", f"<text>{name}"))
    assert cli("complete", file, "--write", "--otherwise", "`pre-tax` + 1").exit_code == 0
    assert f"<text>{name} + 1<" in file.read_text()


def test_text_stays_text():
    table = one_column("text", r'"<&\u0001]]>" * y = "</text>" -- a <b> note')
    (back,) = there_and_back(table)
    assert dtengine.compile(back)({"x": "<&\x01]]>"}) == {"y": "</text>"}
    assert back.rows[0].note == "a <b> note"


def test_tables_that_disagree_on_an_input_keep_their_own_domains():
    tables = one_column("0..3", "- * a"), one_column("[red, green]", "- * b")
    assert all(diff(*pair).equal for pair in zip(tables, there_and_back(*tables), strict=True))


def test_decisions_still_feed_each_other():
    parts = decision("a", literal("p.q + 1")), decision("b", literal("a * 2"), "a")
    tables = loads(models.model(*parts), "t.dmn")
    assert dtengine.compile(there_and_back(*tables)[1])({"p": {"q": 2}}) == {"b": 6}
    assert "`a` becomes an input" in " ".join(DMN.losses(tables[1:]))


def test_the_arguments_of_an_invocation_still_feed_it():
    binding = f'<binding><parameter name="n"/>{literal("x - 5")}</binding>'
    call = decision("a", f"<invocation>{literal('abs')}{binding}</invocation>")
    tables = loads(models.model(call, decision("b", literal("a * 2"), "a")), "t.dmn")
    assert dtengine.compile(there_and_back(*tables)[-1])({"x": 2}) == {"b": 6}


def test_a_cell_in_another_language_does_not_come_back_as_feel():
    script = models.text("inputEntry", "x < 0", 'expressionLanguage="javascript"')
    (back,) = there_and_back(models.one([column("x", "number")], (script, "1")))
    assert "javascript" in dtengine.check(back).findings[0].help


def test_losses_are_named(root):
    assert "impossible rows" in " ".join(DMN.losses([dtengine.load(root / "examples/leap.dt")]))
    assert "no grids" in " ".join(DMN.losses([dtengine.load("life")]))
    assert DMN.losses([yaml("inputs: {x: number}\nrules: |\n  - * a")]) == []


@pytest.mark.parametrize("name", ["dojo", "yaml", "xml"])
def test_dmn_goes_to_our_own_formats(name):
    table = models.one(
        [column("x", "integer", 'label="X"', "[0..9]")], ("1,2", '"a"'), ("> 2", "x")
    )
    format = FORMATS[name]
    assert diff(table, *loads(format.write([table]), f"t{format.suffixes[0]}")).equal
    assert "null" in format.losses([table])[0]


@pytest.mark.parametrize("name", ["dojo", "yaml", "xml", "csv"])
def test_juel_goes_to_our_own_formats_as_feel(name):
    juel = models.text("inputEntry", "a gt 1", 'expressionLanguage="juel"')
    columns = [column("${a > 1 && a < 5}"), column("x", "string"), column("a", "number")]
    table, format = models.camunda_7(columns, ("true", "'b'", juel, "1")), FORMATS[name]
    (back,) = loads(format.write([table]), f"t{format.suffixes[0]}")
    assert decide(back, {"a": 2, "x": "b"}).outputs == {"y": 1}


def test_format_1_still_opens(root):
    stored = dtengine.load(Path(root, "tests/format1/leap.dmn"))
    assert stored.inputs["year"].whole
    assert len(stored.impossible) == 2
    assert dtengine.compile(stored)({"year": 1900}) == {"leap": False}


def formula(text, *parts, type=""):
    variable = f'<variable name="d" typeRef="{type}"/>'
    return models.load(*parts, decision("d", variable + literal(text)))


TWICE = models.function(literal("n * 2"), "encapsulatedLogic", n="number")
IN_A_BOX = f"<list>{models.table([], ('1',))}</list>"
LISTED = [column("x", "string", "", '"a"')]


@pytest.mark.parametrize("format", ["dmn", "yaml"])
@pytest.mark.parametrize(
    ("make", "loss"),
    [
        (
            lambda: formula(
                "twice(1)", f'<businessKnowledgeModel name="twice">{TWICE}</businessKnowledgeModel>'
            ),
            "the function `twice` is not written",
        ),
        (lambda: loads(models.model(decision("d", IN_A_BOX)), "t.dmn")[0], "the function `d"),
        (lambda: formula("x + x", type="number"), "no longer converted"),
        (
            lambda: formula("x + x", models.structure("t", a="number"), type="t"),
            "not its structure",
        ),
        (lambda: models.camunda_7(LISTED, ("-", "1")), "lists leave out"),
        (lambda: models.camunda_7(LISTED, ("-", ""), hit="COLLECT"), "skips empty outputs"),
    ],
)
def test_what_only_the_source_file_has_is_named(format, make, loss):
    assert loss in " ".join(FORMATS[format].losses([make()]))


@pytest.mark.parametrize(
    ("text", "loss"),
    [("x / 3", "34 digits"), ("x in < 3", "can be null"), ('"a" + 1', "will not load")],
)
def test_what_our_own_formats_mean_differently_is_named(text, loss):
    assert loss in " ".join(FORMATS["yaml"].losses([formula(text)]))
    assert DMN.losses([formula(text)]) == []


@pytest.mark.parametrize("call", ["trim(x)", 'string join([x], "", "<", ">")', "[1][uuid() = x]"])
def test_camundas_functions_are_named(call):
    assert "only Camunda" in " ".join(DMN.losses([one_column("text", f"- * y = {call}")]))


def test_rounding_is_named_and_is_not_proved_equal():
    table = one_column("number", "- * y = x / 3 * 3")
    assert "34 digits" in " ".join(DMN.losses([table]))
    assert not diff(table, *there_and_back(table)).equal
    assert DMN.losses([one_column("number", "- * y = x / 4")]) == []


@pytest.mark.parametrize(
    "text",
    [
        "for i in [1, null, x] return i in (< 3)",
        "some i in [x] satisfies i in (not(3))",
        "[1, null, x][is defined(item)]",
        "{a: x, b: a in (? > 1)}",
        '(function(v) number(v))("12") + x',
        '["red", "blue"][item = red]',
        "[1, 2, 3][item > `x (kg)` and item > X]",
    ],
)
def test_our_own_forms_become_standard_inside_the_rest_of_feel(text):
    inputs = '{x: "number, null", x (kg): number, colour: [red]}'
    table = yaml(f"inputs: {inputs}\nconditions: [x]\nrules: |\n  - * y = {text}")
    assert "is defined" not in DMN.write([table])
    for x in (None, 1, 3):
        given = {"x": x, "x (kg)": 1, "x_kg": 1, "colour": "red"}
        assert decide(*there_and_back(table), given) == decide(table, given)
