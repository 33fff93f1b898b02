"""The compiled function says what the interpreter says, on good inputs and bad."""

import copy
import math
import pickle
import random
import re
from collections import defaultdict
from datetime import date
from decimal import Decimal
from fractions import Fraction
from itertools import product

import cloudpickle
import pytest

import dtengine
from dtengine.errors import DecisionError
from dtengine.feel import DMN, NATIVE, hash_key, to_python
from dtengine.formats import FORMATS
from dtengine.model import interpreter
from dtengine.runtime import Decider
from dtengine.runtime.transitions import transitions
from tests.random_models import random_model
from tests.random_tables import random_table
from tests.seeds import seeds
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


def test_random_tables():
    for seed in seeds(55):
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


NUMBERS = [0, 1, -3, 7, 10**24, 10**40, 0.5, -2.25, 0.1, 1e-7, 123456789.123456, 1 / 3, 2.0, 1e22]
NUMBERS += [Decimal("2.50"), Decimal("1e-30"), Decimal("0." + "3" * 24), Fraction(1, 3), None]
FORMS = ["({} + {})", "({} - {})", "({} * {})", "({} / {})", "modulo({}, {})", "min({}, {})"]
FORMS += ["max({}, {})", "abs({})", "(-{})", "floor({})", "(if {c} then {} else {})"]
TESTS = ["{} < {}", "{} = {}", "{} != {}", "{} >= {}", "{} in [{}..{})", "{} in ({}, > {})"]
TESTS += ["({c} and {c})", "({c} or {c})", "not({c})", 't < "q"', 't = "p"', "d.month > {}", "b"]


def random_expression(pick, depth, forms=FORMS):
    if forms is FORMS and (depth <= 0 or pick.random() < 0.2):
        return pick.choice(["x", "x", "z", "n", "0", "2", "0.1", "2.5", "d.weekday", "(1 / n)"])
    form = pick.choice([each for each in forms if depth > 0 or "{c}" not in each])
    inner = {"{}": FORMS, "{c}": TESTS}
    return re.sub(r"{c?}", lambda found: random_expression(pick, depth - 1, inner[found[0]]), form)


def exactly(function, *arguments):
    """With the types and the digits, which `verdict` does not compare."""
    try:
        return repr(function(*arguments))
    except dtengine.DtengineError as error:
        return error.message


@pytest.mark.parametrize("dialect", [NATIVE, DMN], ids=["native", "dmn"])
def test_random_expressions_in_columns_cells_and_actions(dialect):
    for seed in seeds(80):
        pick = random.Random(seed)
        number, test = (random_expression(pick, 1 + seed % 3, forms) for forms in (FORMS, TESTS))
        # One place at a time, since a null or a fault anywhere leaves it all to the decider.
        column, cell, action = pick.choice(
            [
                ("x", "-", f"y = {number}"),
                ("x", "-", f"y = {number}; w = {test}"),
                (f"x + {number}", "(0..2.5]", "y = 1"),
                (test, "1", "y = 1"),
                ("x", pick.choice([f"< {number}", f"not([n..{number}])", f"2, {number}"]), "y = 1"),
            ]
        )
        domain = pick.choice(["any", "number", "number > 0", "integer", "number, null"])
        table = yaml(f"""
            hit: {pick.choice(["first", "any", "collect"])}
            inputs: {{x: number, z: "number, null", n: integer, t: text, d: date, b: boolean}}
            outputs: {{y: "{domain}", w: any}}
            conditions: ['{column}']
            otherwise: y = 2
            rules: |
              {cell} * {action}
        """)
        if dialect is DMN:
            table = dtengine.loads(FORMATS["dmn"].write([table]), "dmn")
        decide = dtengine.compile(table)
        for _case in range(12):
            case = {name: pick.choice(NUMBERS[: pick.choice([9, 9, 99])]) for name in "xz"}
            case |= {"n": pick.choice([0, 3, -8, 2.0, 10**30]), "t": pick.choice("pqr")}
            case |= {"d": pick.choice([date(2024, 2, 29), "2023-11-05"]), "b": pick.random() < 0.5}
            assert exactly(decide, case) == exactly(plainly, table, case), (seed, case)


def test_random_models():
    for seed in seeds(45):
        model = random_model(seed)
        table, pick = model.tables()[-1], random.Random(seed)
        cases = model.cases(all_nulls=True)[::3]
        names = [*model.inputs, *table.inputs]
        assert_agrees(table, cases + [c | {pick.choice(names): pick.choice(ODD)} for c in cases])


def test_a_compiled_function_can_be_copied_and_sent_to_dask():
    decide = dtengine.compile(one_column("number", "< 1 * y = x * 2.5", ">= 1 * y = 0"))
    for again in (copy.deepcopy(decide), pickle.loads(cloudpickle.dumps(decide))):
        assert [again({"x": x}) for x in (0.5, Decimal(3))] == [{"y": Decimal("1.25")}, {"y": 0}]


@pytest.mark.parametrize(
    ("column", "cell"),
    [("max([neighbours, 1])", "3"), ("[neighbours]", "[3]"), ("neighbours", "> cell + 2")],
)
def test_a_grid_steps_as_the_interpreter_decides(column, cell):
    table = yaml(f"""
        states: {{dead: ".", alive: O}}
        conditions: ["{column}"]
        rules: [{{when: ["{cell}"], then: alive}}]
        otherwise: dead
    """)
    next_states = transitions(table).next_states
    assert next_states[0, 3] == 1
    for (state, count), after in next_states.items():
        assert plainly(table, {"cell": state, "neighbours": count}) == {"cell": after}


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
