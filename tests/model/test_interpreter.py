from datetime import date
from decimal import Decimal

import numpy as np
import pytest

import dtengine
from dtengine import DecisionError
from dtengine.model import decide
from tests.tables import dojo, one_column, yaml


def fault(table, **inputs):
    with pytest.raises(DecisionError) as error:
        decide(table, inputs)
    return error.value.kind, error.value.rules


def test_order_of_meaning():
    table = dojo(
        """
        @otherwise y = "otherwise"
        A?
        | B?
        | | C?
        1 - - * y = "rule"
        ---- impossible
        1 1 1
        ---- missing
        - 1 0 * y = "missing"
        0 - 1 * ?
        """
    )
    assert fault(table, A=True, B=True, C=True) == ("impossible", (2,))
    assert decide(table, {"A": True, "B": True, "C": False}) == ({"y": "rule"}, (1,))
    assert decide(table, {"A": False, "B": True, "C": False}) == ({"y": "missing"}, (3,))
    assert fault(table, A=False, B=False, C=True) == ("gap", (4,))
    assert decide(table, {"A": False, "B": False, "C": False}) == ({"y": "otherwise"}, ())


@pytest.mark.parametrize(
    ("hit", "several", "none"),
    [
        ("any", "conflict", "gap"),
        ("unique", "conflict", "gap"),
        ("first", 2, "gap"),
        ("priority", 3, "gap"),
        ("collect", [2, 3, 1, 2], []),
        ("rule order", [2, 3, 1, 2], []),
        ("output order", [3, 2, 2, 1], []),
        ("collect sum", 8, None),
        ("collect min", 1, None),
        ("collect max", 3, None),
        ("collect count", 4, 0),
    ],
)
def test_hit_policies(hit, several, none):
    rows = [f"> {low} * y = {y}" for low, y in enumerate([2, 3, 1, 2])]
    table = one_column("integer", *rows, hit=hit, more="outputs:\n  y: [3, 2, 1]")
    for x, expected in ((9, several), (0, none)):
        if isinstance(expected, str):
            assert fault(table, x=x)[0] == expected
        else:
            assert decide(table, {"x": x}).outputs == {"y": expected}


def test_rules_that_agree_may_overlap_only_under_any():
    rows = ("> 1 * y = 2", "< 3 * y = x")
    assert decide(one_column("integer", *rows), {"x": 2}) == ({"y": 2}, (1, 2))
    assert fault(one_column("integer", *rows, hit="unique"), x=2) == ("conflict", (1, 2))


def test_an_output_left_out_is_null():
    table = one_column("boolean", "1 * a = 1; b = 2", "0 * a = 3")
    assert decide(table, {"x": False}).outputs == {"a": 3, "b": None}


@pytest.mark.parametrize("x", [None, 2.5, True, "2", -1, float("nan"), object()])
def test_inputs_outside_the_domain(x):
    assert fault(one_column("integer >= 0", "- * ok"), x=x) == ("domain", ())


def test_an_absent_input_is_an_error_unless_null_is_named():
    assert fault(one_column("integer", "- * ok")) == ("domain", ())
    assert decide(one_column("integer", "null * none", "not(null) * some"), {}).rules == (1,)


@pytest.mark.parametrize("x", [2, 2.0, Decimal("2.00"), np.int64(2)])
def test_any_spelling_of_a_number_is_that_number(x):
    outputs = dtengine.compile(one_column("integer", "2 * a = x / 2; b = x / 8"))({"x": x})
    assert [(type(v), v) for v in outputs.values()] == [(int, 1), (Decimal, Decimal("0.25"))]


def test_dates_may_come_as_text():
    table = one_column("date", "< 2024-01-01 * old", ">= 2024-01-01 * new")
    assert decide(table, {"x": "2023-12-31"}) == decide(table, {"x": date(2023, 12, 31)})


def test_a_bad_outcome_is_an_error():
    table = one_column("integer", "- * y = x", more="outputs:\n  y: 0..5")
    assert fault(table, x=6) == ("domain", (1,))


def test_counts_of_neighbours_follow_from_each_other():
    table = yaml(
        """
        states: {empty: ".", a: A, b: B}
        conditions: [neighbours, neighbours.a, neighbours.empty]
        rules: |
          3 | 1 | 5 * a
        otherwise: unchanged
        """
    )
    assert decide(table, {"cell": "b", "neighbours.a": 1, "neighbours.b": 2}).outputs == {"cell": 1}
    assert decide(table, {"cell": 2, "neighbours": 0}).outputs == {"cell": 2}
    assert fault(table, cell=0, neighbours=3)[0] == "domain"
    assert fault(table, cell=0, **{"neighbours.a": 5, "neighbours.b": 4})[0] == "domain"
    assert fault(table, cell=0, neighbours=1, **{"neighbours.a": 2})[0] == "domain"
