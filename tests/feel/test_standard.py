"""FEEL as the standard has it, through a DMN file and through a native table."""

from decimal import Decimal
from pathlib import Path

import pytest

import dtengine
from dtengine import DecisionError, TableError
from dtengine.feel import literal
from dtengine.model import decide
from tests.formats.dmn import models
from tests.tables import found, yaml

LINES = Path(__file__).with_name("standard.txt").read_text("utf-8").splitlines()
CASES = [line.rsplit(" => ", 1) for line in LINES if line and not line.startswith("#")]


def in_dmn(expression):
    declared = models.input_data("unused", "number")
    return models.load(declared, models.decision("d", models.literal(expression)))


def native(expression, inputs="n: integer"):
    return yaml(f"inputs:\n  {inputs}\noutputs: {{y: any}}\nrules: |\n  - * y = {expression}\n")


@pytest.mark.parametrize(("expression", "value"), CASES)
def test_value(expression, value):
    assert literal(decide(in_dmn(expression), {}).outputs["d"]) == value


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("n / 3 * 3", 1),
        ("sum(for i in 1..3 return n / 3)", 1),
        ("10 ** 40 + n - 10 ** 40", 1),
        ("[{a: 1}, {a: 2}][a > n].a", [2]),
        ("{half: function(x) x / 2, r: half(x: n)}.r", Decimal("0.5")),
        ("if true then n else 1 / 0", 1),
        ("(10 + 20) / 0", None),
        ("(n / 0) in [1..2]", False),
        ('@"10:00:00.0001" = @"10:00:00.0002"', False),
        ('(@"2024-01-02T00:00:00Z" - @"2024-01-01T00:00:00").days', 1),
    ],
)
def test_a_native_table_has_the_same_language_and_exact_numbers(expression, value):
    assert dtengine.compile(native(expression))({"n": 1}) == {"y": value}


@pytest.mark.parametrize("expression", ['n + "a"', 'date("2024-02-30")', "abs(m: n)", "n(1)"])
def test_a_native_table_refuses_what_dmn_makes_null(expression):
    with pytest.raises(TableError):
        native(expression)
    table = in_dmn(f"{{n: 1, r: {expression}}}.r")
    assert dtengine.compile(table)({}) == {"d": None}
    assert found(table) == [("bad-expression", 1)]


def test_what_has_no_value_is_an_error_of_the_check():
    assert ("bad-expression", 1) in found(native("n + 1 / 0"))


@pytest.mark.parametrize(
    ("expression", "limit"),
    [
        ("for i in 1..10**12 return i", "items and characters"),
        ("{f: function(n) f(n + 1), r: f(0)}.r", "calls inside"),
        ("{f: function(n) n > 60 or (f(n + 1) and f(n + 1)), r: f(0)}.r", "in working out"),
        ("[" + "count(for i in 1..10**5 return sqrt(i)), " * 9 + "0]", "in working out"),
        ('{f: function(s) f(s + s), r: f("a")}.r', "items and characters"),
        ("{f: function(x) f([x, x, x, x, x, x]), r: f(1)}.r", "items and characters"),
        ("{f: function(x) f([x]), r: f(1)}.r", "levels of nesting"),
        (f'matches("{"a" * 60}!" + string(1), "^(a|aa)+$")', "matching a pattern"),
        ('matches("a", "((a{1000}){1000}){1000}")', "parts in a pattern"),
    ],
    ids=lambda text: text[:40],
)
def test_a_runaway_ends_in_an_error(expression, limit):
    with pytest.raises(DecisionError, match=f"past the limit of .*({limit})") as raised:
        decide(in_dmn(expression), {})
    assert raised.value.kind == "undecided"


def test_a_compiled_runaway_ends_in_the_same_error():
    with pytest.raises(DecisionError, match=r"past the limit of .*calls inside"):
        dtengine.compile(in_dmn("{f: function(n) f(n + 1), r: f(0)}.r"))({})


def test_work_that_grows_with_the_inputs_is_no_runaway():
    rules = models.table([models.column("v")], ("< 1", "0"), (">= 1", "1"))
    parts = models.knowledge("f", rules, v="number"), models.input_data("xs", "Any")
    total = models.decision("d", models.literal("sum(for x in xs return f(x))"))
    assert dtengine.compile(models.load(*parts, total))({"xs": [*range(20_000)]}) == {"d": 19_999}


def test_a_pattern_that_python_cannot_finish():
    assert dtengine.compile(in_dmn(f'matches("{"a" * 60}!", "^(a+)+$")'))({}) == {"d": False}


def test_a_runaway_column_is_undecided():
    columns = [models.column("count(for i in 1..10**6, j in 1..x return j)", "number")]
    table = models.load(
        models.input_data("x", "number"), models.decision("d", models.table(columns, ("0", "1")))
    )
    assert dtengine.check(table).complete is None


def test_a_failed_assert_names_its_cause():
    with pytest.raises(DecisionError, match="too small"):
        dtengine.compile(native('assert(n, n > 1, "too small")'))({"n": 1})
