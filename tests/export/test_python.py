import ast
import re
from datetime import date, datetime, time, timedelta
from itertools import product
from zoneinfo import ZoneInfo

import pytest

from dtengine import DecisionError, TableError, compile, load
from dtengine.analysis import FaultyTableError
from dtengine.export import python
from dtengine.feel import from_python, hash_key
from dtengine.model import decide
from tests.formats.dmn import models
from tests.formats.dmn.models import column
from tests.random_tables import in_dmn, random_table
from tests.seeds import scaled, seeds
from tests.tables import dojo, yaml


def function_of(table):
    scope = {}
    exec(python.write([table]), scope)
    return list(scope.values())[-1]


def test_it_decides_like_the_table_or_is_refused():
    written = 0
    for seed in seeds(44):
        table, cases = random_table(seed)
        table = in_dmn(table) if seed % 4 == 3 else table
        try:
            function = function_of(table)
        except TableError:
            continue
        written += 1
        compiled = compile(table)
        for case in cases[:: 1 + len(cases) // 40]:
            try:
                expected = compiled(case)["y"]
            except DecisionError:
                expected = "no answer"
            try:
                assert function(**case) == expected, (seed, case)
            except ValueError:
                assert expected == "no answer", (seed, case)
    assert written > scaled(44) / 5


def test_life():
    life = function_of(load("dojo28::3"))
    assert {pair for pair in product((0, 1), range(9)) if life(*pair)} == {(0, 3), (1, 2), (1, 3)}


def test_decimals_are_exact_and_several_outputs_are_a_dict():
    function = function_of(dojo("x: number\nx + 0.2\n0.3 * a = x * 3; b = 1\nnot(0.3) * a = 0"))
    assert function(0.1) == {"a": pytest.approx(0.3), "b": 1}


def test_a_conflict_is_not_settled_in_silence(root):
    with pytest.raises(FaultyTableError):
        python.write([load(root / "examples/shipping.yaml")])


@pytest.mark.parametrize("row", ["(sqrt(?) > 1) * a", '- * y = duration("P1M") * n'])
def test_what_has_no_faithful_spelling_is_refused(row):
    with pytest.raises(TableError):
        python.write([dojo(f"n: 0..3\nn\n{row}")])


def test_a_conflict_on_null_alone_is_not_settled_in_silence():
    only_a_or_b = column("x", "string", "", '"a","b"')
    table = models.one([only_a_or_b], ('not("a")', "1"), ('not("b")', "2"))
    assert function_of(table)("a") == 2
    with pytest.raises(ValueError, match="several rules"):
        function_of(table)(None)


@pytest.mark.parametrize(
    ("declared", "question", "value", "expected"),
    [
        ("boolean, null", "not(x) or 1 > 2", None, "null"),
        ("boolean, null", "x and 1 > 2", None, "no"),
        ("integer", "6 / x > 1", 0, "null"),
        ("time", 'x < time("10:00:00")', time.fromisoformat("11:00:00+02:00"), "yes"),
        ("time", 'x + duration("PT2H") = time("01:00:00")', time(23), "yes"),
        ("date", 'x + duration("P1M") = 2024-02-29', date(2024, 1, 31), "yes"),
        ("any", "x = 1", True, "null"),
    ],
)
def test_nulls_and_times(declared, question, value, expected):
    table = dojo(f'@input x: {declared}\n{question}\n1 * "yes"\n0 * "no"\nnull * "null"')
    assert function_of(table)(value) == expected


def test_a_name_does_not_hide_what_a_helper_needs():
    table = yaml(
        """
        name: isinstance
        inputs: {_instant: time, calendar: date}
        conditions: [_instant, calendar + duration("P1M")]
        rules: |
          < time("12:00:00") | > 2024-02-01 * y = 1
        """
    )
    assert function_of(table)(time(9), date(2024, 1, 31)) == 1


def parameters(cli, *command):
    return re.findall(r"def \w+\((.*)\)", cli(*command, "--to", "python").stdout)[-1]


@pytest.mark.parametrize("suffix", ["dt", "yaml", "xml", "dmn", "csv", "md"])
def test_parameters_come_as_declared_in_any_format_and_after_a_rewrite(cli, tmp_path, suffix):
    source, file = tmp_path / "t.txt", tmp_path / f"t.{suffix}"
    inputs = "".join(f"{name}: 0..3\n" for name in "cadb")
    source.write_text(inputs + "b - a > 0\n| b\n1 0 * y = d\n1 1 * y = d\n0 - * y = c\n")
    cli("convert", source, "-o", file)
    for command in ("convert", "complete", "simplify"):
        assert parameters(cli, command, file) == "c, a, d, b", command


def test_undeclared_parameters_come_by_column_and_then_by_name():
    table = models.one([column("z", "number"), column("q + p", "number")], ("1", "2", "n * m"))
    assert "(z, m, n, p, q):" in python.write([table])


def test_a_tables_text_stays_text():
    table = yaml(
        r"""
        name: "coding: utf-7 \"\"\"; import os"
        inputs: {class: text, "1 a": boolean, "1-a": boolean}
        rules:
          - when: ['"''); import os #"', 1, 0]
            then: '"{0}\n"'
            note: "\rimport os\u2028import os"
        """
    )
    nodes = list(ast.walk(ast.parse(python.write([table]).encode())))
    assert not any(isinstance(node, ast.Import) for node in nodes)
    assert function_of(table)("'); import os #", True, False) == "{0}\n"


def agrees(table, *values):
    """Whether the function of one input gives what the interpreter gives, or also has no answer."""
    (name,), (output,) = table.inputs, table.outputs

    def result(run):
        try:
            return hash_key(run())
        except (DecisionError, ValueError):
            return "no answer"

    function = function_of(table)
    found = [result(lambda x=x: from_python(function(x))) for x in values]
    return found == [result(lambda x=x: decide(table, {name: x}).outputs[output]) for x in values]


PARIS = ZoneInfo("Europe/Paris")
MOMENTS = [datetime(2024, 3, 30, 12, tzinfo=PARIS), datetime(2024, 3, 30, 12, 0, 0, 500)]
VALUES = [None, True, 1, 5, -2, "a", [], [-2], ["a"], [1, 2], [{"a": 1}, {"year": 2}], *MOMENTS]
VALUES += [date(2024, 1, 31), time.fromisoformat("00:30:00+01:00"), time(23, 30)]


@pytest.mark.parametrize(
    "formula",
    [
        "x / 3 * 3",
        "x in (< 3)",
        "x in ([1..3), 5, ? = -2)",
        "x in (not(not(> 1), 5))",
        '"a" + 1 = x',
        "if 1 then 2 else x",
        "abs(x)",
        "count(x)",
        "sum(x)",
        "upper case(x)",
        "(if true then x else x).year",
        "(if true then x else x).a",
        'x + @"P1D"',
        'x - @"2024-01-01"',
        'x - @"10:00:00Z"',
        'x = @"2024-03-30T12:00:00"',
        'x = @"2024-03-30T12:00:00@Europe/Paris"',
        'x < @"12:00:00"',
    ],
)
def test_dmn_means_the_same_for_values_of_any_kind(formula):
    assert agrees(models.load(models.decision("d", models.literal(formula))), *VALUES)


@pytest.mark.parametrize("type", ["number", "date and time", "digits", "pair"])
def test_a_value_is_converted_to_its_declared_type(type):
    logic = f'<variable name="d" typeRef="{type}"/>' + models.literal("if true then x else x")
    types = models.item("digit", "number", "[0..9]"), models.structure("pair", a="digit")
    digits = models.item("digits", "digit", collection=True)
    table = models.load(*types, digits, models.decision("d", logic))
    assert agrees(table, *VALUES, {"a": 1}, {"a": 10}, {"b": 1}, [{"a": None}])


def test_an_outcome_must_meet_its_condition():
    short = models.text("outputValues", "string length(?) < 3")
    outputs = f'<output name="y" typeRef="string">{short}</output>'
    table = models.one([column("x", "string")], ("-", 'x + ""'), outputs=outputs)
    assert agrees(table, "ab", "abc", None)


@pytest.mark.parametrize(
    "hit", ["COLLECT", *(f'COLLECT" aggregation="{a}' for a in ("SUM", "COUNT"))]
)
def test_camunda_7_collects_only_filled_outputs(hit):
    rules = ("> 0", ""), ("> 1", "5"), ("> 2", "7")
    assert agrees(models.camunda_7([column("x", "number")], *rules, hit=hit), 0, 1, 2, 3)


def test_a_value_outside_camundas_list_does_not_hide_a_conflict():
    only_a_or_b = column("x", "string", "", '"a","b"')
    table = models.camunda_7([only_a_or_b], ('"a", "c"', "1"), ('"b", "c"', "2"))
    assert agrees(table, "a", "b", "c", "d")


@pytest.mark.parametrize(
    ("outcome", "value"),
    [('x + @"P1D"', date.max), ('x + @"P1M"', date.max), ("x / 7 / x", timedelta(seconds=1))],
)
def test_what_python_cannot_hold_raises(outcome, value):
    with pytest.raises(OverflowError):
        function_of(models.load(models.decision("d", models.literal(outcome))))(value)


@pytest.mark.parametrize("formula", ["for i in x return i", "x[1]", "[1..x]", "[1..2]", "{a: x}"])
def test_the_rest_of_feel_is_refused_by_name(formula):
    with pytest.raises(TableError, match="no plain Python spelling"):
        function_of(models.load(models.decision("d", models.literal(formula))))
