"""The compiled function says what the interpreter says, on good inputs and bad."""

import math
import random
from collections import defaultdict
from datetime import date
from decimal import Decimal
from itertools import product

import pytest

import dtengine
from dtengine.errors import DecisionError
from dtengine.feel import hash_key, to_python
from dtengine.model import interpreter
from dtengine.runtime import Decider
from tests.random_tables import random_table
from tests.tables import one_column, yaml

ODD = [None, True, 0, 1, -7, 10**30, 2.0, 1.5, -0.0, math.nan, math.inf, -math.inf, "red", "p", ""]
ODD += ["2", "2024-01-03", date(2024, 1, 2), Decimal("2.50"), Decimal("NaN"), [1], {}, object()]


def verdict(function, *arguments):
    try:
        return hash_key(function(*arguments))
    except DecisionError as error:
        return error.kind, error.rules, error.message


def plainly(table, case):
    return to_python(interpreter.decide(table, case).outputs)


def assert_agrees(table, cases):
    decide, decider = dtengine.compile(table), Decider(table)
    for case in cases:
        expected = verdict(plainly, table, case)
        assert verdict(decide, case) == verdict(decide, case) == expected, case
        assert verdict(lambda given: decider.decide(given).outputs, case) == expected, case


@pytest.mark.parametrize("seeds", [range(n, n + 50) for n in range(0, 150, 50)], ids=str)
def test_random_tables(seeds):
    for seed in seeds:
        table, cases = random_table(seed)
        pick = random.Random(seed)
        cases = pick.sample(cases, min(len(cases), 25))
        names = [*table.inputs, *table.column_names]
        spoiled = [case | {pick.choice(names): pick.choice(ODD)} for case in cases]
        floats = [{n: float(v) if type(v) is Decimal else v for n, v in c.items()} for c in cases]
        assert_agrees(table, [*cases, *spoiled, *floats, dict([*cases[0].items()][1:])])


@pytest.mark.parametrize(
    "cut", ["0.1", "0.1000000000000000001", "(1/3)", "9007199254740993", "1e400"]
)
def test_floats_beside_a_cut_are_read_as_their_shortest_decimal(cut):
    table = one_column("number", f"< {cut} * a", f"{cut} * b", f"> {cut} * c")
    near = [0.1, 1 / 3, 2.0**53, 1.7976931348623157e308]
    values = [math.nextafter(x, towards) for x in near for towards in (0, x, math.inf)]
    assert_agrees(table, [{"x": x} for x in [*values, *ODD, 2**53 + 1, 10**400]])


@pytest.mark.parametrize("domain", ["text", 'text not("p")', 'text < "q"', "[p, red]", "any"])
def test_text(domain):
    assert_agrees(one_column(domain, '"red" * a', 'not("red") * b'), [{"x": x} for x in ODD])


@pytest.mark.parametrize(("hit", "action"), [("collect", "y = 1"), ("any", "y = [1]")])
def test_changing_a_result_does_not_change_the_next(hit, action):
    decide = dtengine.compile(one_column("integer", f"- * {action}", hit=hit))
    for _call in range(3):
        result = decide({"x": 1})
        assert result == {"y": [1]}
        result.pop("y").append(2)


@pytest.mark.parametrize("formula", ["x + 0.5", "x * x", "1.25 - x * 0.1", "x * 1e90 + 1e-90"])
def test_arithmetic_gives_the_same_digits_and_types(formula):
    table = one_column("number", f"- * y = {formula}")
    decide = dtengine.compile(table)
    for x in [0, -0.0, 0.5, -0.5, 12.5, 1e-70, 1e22, 10**80, 1 / 3, Decimal("2.50"), 1e-300]:
        assert repr(decide({"x": x})) == repr(plainly(table, {"x": x}))


def test_a_default_dictionary_is_not_filled_in():
    with pytest.raises(DecisionError, match="absent"):
        dtengine.compile(one_column("integer", "- * a"))(defaultdict(int))


def test_names_and_values_never_become_source():
    table = yaml("""
        inputs: {"x]; 1/0 #{n}": text}
        rules: [{when: ['"{copy}"'], then: 'y = "'')"'}]
    """)
    assert dtengine.compile(table)({"x]; 1/0 #{n}": "{copy}"}) == {"y": "')"}


def test_the_index_leaves_one_row_of_3000_for_the_interpreter():
    decider = Decider(one_column("integer", *(f"{n} * y = {n}" for n in range(3000)), hit="first"))
    assert [decider.candidates({"x": x}) for x in (0, 2999, 3000)] == [1, 1 << 2999, 0]


def test_many_different_answers_stay_right():
    rows = [f"{n} | - * y = {n}" for n in range(300)] + [f"- | {n} * y = -{n}" for n in range(300)]
    block = "".join(f"  {row}\n" for row in rows)
    decide = dtengine.compile(
        yaml(f"hit: collect\ninputs: {{a: 0..299, b: 0..299}}\nrules: |\n{block}")
    )
    # More answers than the memo holds, so it is emptied on the way.
    for a, b in [*product(range(0, 300, 3), range(0, 300, 7)), (0, 0)]:
        assert decide({"a": a, "b": b}) == {"y": [a, -b]}
