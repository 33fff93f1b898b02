import pytest
from lxml import etree

from dtengine import TableError, compile, load, load_all
from dtengine.formats import FORMATS, loads
from dtengine.formats.xml.reader import schema
from tests.random_tables import random_table
from tests.seeds import seeds
from tests.tables import model, yaml

NATIVE = [FORMATS[name] for name in ("dojo", "yaml", "xml")]
AWKWARD = r"""
name: "a: name # with marks"
hit: collect
inputs:
  Years of Service: integer >= 0
  is it?: boolean
  tier: [gold, "no", "1st, class", "010"]
  unused: date, null
outputs:
  free text: text
  Price (EUR): number
conditions:
  - Seniority: Years of Service * 2
  - "| Why? Really (\"so\")?": "`is it?`"
  - tier
  - ¿Libre?
  - A label alone:
rules:
  - when: ["> Years of Service * 3", "-", '"1st, class", no', S, N]
    then: "free text = \"a -- b * c\"; `Price (EUR)` = 1"
    note: "x: #y -- z"
  - {when: ["-", 1, '"010"', "-", "-"], then: 'free text = "<a>&\n\u001b"'}
impossible:
  - when: [-, -, -, 1, 1]
"""


def assert_round_trip(tables):
    for format in NATIVE:
        text = format.write(tables)
        again = loads(text, "other" + format.suffixes[0])
        assert [*map(model, again)] == [*map(model, tables)], text
        assert format.write(again) == text


@pytest.mark.parametrize("seed", seeds(22))
def test_random_tables_survive_every_format(seed):
    assert_round_trip([random_table(seed)[0]])


@pytest.mark.parametrize(
    "text",
    [
        AWKWARD,
        "rules: '* y = 1'",
        "conditions: [Only a question?]\nrules: []",
        "inputs: {x: [a, b]}\nimpossible: |\n  a\nrules: |\n  b * 1",
        'states: {off: {symbol: ",", colour: "#000"}, on: "|"}\nneighbourhood: von neumann\n'
        "conditions: [coin]\notherwise: on",
    ],
)
def test_awkward_tables_survive_every_format(text):
    assert_round_trip([yaml(text)])


def test_shipped_tables_survive_every_format(root):
    for path in [
        *root.glob("tables/*.yaml"),
        root / "examples/leap.dt",
        root / "examples/shipping.xml",
    ]:
        assert_round_trip(load_all(path))


def test_the_formats_of_a_shipped_table_agree(root):
    for path in [*root.glob("tables/*.xml"), *root.glob("tables/*.dt")]:
        assert [*map(model, load_all(path))] == [*map(model, load_all(path.with_suffix(".yaml")))]


def test_written_xml_is_valid():
    assert schema().validate(etree.fromstring(FORMATS["xml"].write(load_all("dojo28")).encode()))


def test_yaml_is_read_as_written():
    table = yaml(
        """
        inputs:
          switch: [on, no, "010"]
          n: integer
        rules:
          - {when: [on, 010], then: no, note: null}
          - {when: [no, [2..5]], then: 1e3}
        """
    )
    assert compile(table)({"switch": "on", "n": 10}) == {"outcome": "no"}
    assert compile(table)({"switch": "no", "n": 5}) == {"outcome": "1e3"}
    assert table.rows[0].note == "null"


def test_no_inputs_and_one_rule_is_a_constant():
    assert compile(yaml("rules:\n  - {when: [], then: y = 42}"))({}) == {"y": 42}


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("inputs:\n  x: >3\nrules: []", 2, "needs quotes"),
        ("inputs: {x: integer}\nrules:\n  - when: >3\n    then: a", 3, "needs quotes"),
        ("inputs: {x: integer}\nrules:\n  - when: [>3]\n    then: a", 3, "not valid YAML"),
        ("inputs: {x: integer}\nrules:\n  - when: != 3\n    then: a", 3, "quotes"),
        ("rules: []\nname: a\nname: b", 3, "declared twice"),
        ("inputs:\n  x: integer\n  x: text\nrules: []", 3, "declared twice"),
        ("inputs: &a {x: integer}\noutputs: *a\nrules: []", 1, "needs quotes"),
        ("conditions: [A?]\nrules:\n  - - 1 * a", 3, "as a block"),
        ("conditions: [A?]\nrules:\n  1 * a\n  0 * b", 3, "as a block"),
        ("conditions: [A?]\nrules: >\n  1 * a\n  0 * b", 2, "as a block"),
        ("conditions: [A?]\nrules: |\n  1 * a\n\n  2 * b", 5, "the cell `2`"),
        ("conditions: [A?]\nrules:\n  - when: [1]\n  - {when: [0], then: a}", 3, "no action"),
        ("rules: []\notherwize: 1", 2, "did you mean `otherwise`"),
        ("future: thing\nformat: 2\nrules: []", 2, "format 2"),
        ("inputs: {x: integr}\nrules: []", 1, "did you mean `integer`"),
        ("inputs: {x: text}\nrules: |\n  GOLD * a", 3, '"GOLD"'),
        (
            'inputs: {x: date}\nrules: |\n  < dat("2024-01-01") * a',
            3,
            '`< dat("2024-01-01")` under `x`: there is no function `dat`; did you mean `date`',
        ),
        ("inputs: {x: number}\nrules: |\n  18-65 * a", 3, "write a range as `18..65`"),
        ("inputs: {x: number}\nrules: |\n  - * y = 1,5", 3, "write `1.5`"),
        ("inputs: {x: number}\nrules: |\n  2,5 * a", 3, "one number or two"),
        ('inputs: {x: number}\nrules: |\n  "2" * a', 3, "number is needed"),
        ("inputs: {x: number, y: number}\nrules: |\n  < 2 3 * a", 3, "put `|` between"),
        ("inputs: {x: text}\nhit: priority\nrules: '- * a'", 2, "needs an order of outcomes"),
        ("outputs: {y: [a, b]}\nrules: '* z = a'", 2, "no output `z`"),
        ("outputs: {y: [a, b]}\nrules: '* c'", 2, "`c` is not"),
        ("states: {dead: ., alive: .}\nconditions: [cell]", 1, "repeats"),
        ("rules: " + "[" * 5000, 1, "nesting"),
    ],
    ids=lambda part: str(part)[:30],
)
def test_broken_yaml(text, line, cause):
    with pytest.raises(TableError) as error:
        yaml(text)
    assert cause in error.value.message
    assert error.value.line == line


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("</rules>", "", 15, "not well-formed"),
        ('then="price = 25"', 'than="price = 25"', 11, "'than' is not allowed"),
        ("<otherwise>", "<default/><otherwise>", 14, "'default'"),
        ("<rules>", "<rules>- | - * 1", 10, "Character content"),
        ('format="1"', 'format="2" new="yes"', 2, "format 2"),
        ("- | abroad", "- | abraod", 11, "did you mean `abroad`"),
        ("<table", '<!DOCTYPE table [<!ENTITY a "b">]><table', 1, "DOCTYPE"),
    ],
)
def test_broken_xml(root, old, new, line, cause):
    with pytest.raises(TableError) as error:
        loads((root / "examples/shipping.xml").read_text().replace(old, new), "t.xml")
    assert cause in error.value.message
    assert error.value.line == line


def test_text_that_is_not_utf8_is_refused_with_its_line(tmp_path):
    (path := tmp_path / "t.dt").write_bytes("A?\n| Está?\n".encode("latin-1"))
    with pytest.raises(TableError, match=r"t\.dt:2: this is not UTF-8"):
        load(path)


@pytest.mark.parametrize(("domain", "expected"), [("text, null", None), ("text", "null")])
def test_a_bare_null_is_null_where_the_output_allows_it(domain, expected):
    text = f"inputs:\n  x: boolean\noutputs:\n  y: {domain}\nrules: |\n  true * null\n"
    table = yaml(text, otherwise="null")
    assert [compile(table)({"x": x})["y"] for x in (True, False)] == [expected] * 2
