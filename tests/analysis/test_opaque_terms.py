"""Random DMN models with nulls and opaque terms, against trying all their inputs.

A verdict may be undecided, but never wrong.
"""

import random
from datetime import date
from decimal import Decimal
from functools import cache
from itertools import product

import pytest

import dtengine
from dtengine import DecisionError
from dtengine.model import decide
from tests.formats.dmn import models
from tests.formats.dmn.models import column, decision, item, knowledge, literal, table
from tests.seeds import seeds

SEEDS = [*dict.fromkeys([*seeds(35), 82])]  # 82 is undecided

# name: (type, allowed values, values to try)
INPUTS = {
    "n": ("number", "", [-3, 0, 1, 2, Decimal("2.5"), 4, 7, 9]),
    "m": ("number", "0, 1, 3", [0, 1, 3]),
    "w": ("string", "", ["", "a", "Ab", "12", "b a"]),
    "d": ("date", "", [date(2024, 1, 31), date(2024, 2, 29), date(1999, 12, 5)]),
    "xs": ("tNumbers", "", [[], [1], [0, 5], [2, 2, 9]]),
}
YES_OR_NO = ["true", "false", "null", "not(true)", "not(null)"]
NUMBER = ["< 2", ">= 2", "2", "not(2)", "not(< 1)", "[1..4)", "null", "not(null)", "> 0, null"]
NUMBER += ["sqrt(?) > 1", "not(sqrt(?) > 1)", "sqrt(?) <= 1", "? in [1..4)", "odd(floor(?))"]
TEXT = ['"A"', 'not("A")', "null", 'matches(?, "^[aA]")', 'not(matches(?, "^[aA]"))']
# expression: (the inputs that it reads, cells)
COLUMNS = {
    "n": (["n"], NUMBER),
    "n / m": (["n", "m"], NUMBER),
    "n / 3 * 3 = n": (["n"], YES_OR_NO),
    "n in [1..m]": (["n", "m"], YES_OR_NO),
    "round half up(n / m, 1) > 2": (["n", "m"], YES_OR_NO),
    "sqrt(n)": (["n"], NUMBER),
    "log(m) > 0 or n > 2": (["n", "m"], YES_OR_NO),
    "upper case(w)": (["w"], TEXT),
    "number(w, null, null)": (["w"], NUMBER),
    "substring(w, m)": (["w", "m"], TEXT),
    "d.month": (["d"], NUMBER),
    "d.month < 3": (["d"], YES_OR_NO),
    "count(xs)": (["xs"], NUMBER),
    "count(xs[item > m])": (["xs", "m"], NUMBER),
    "sum(xs) > 4": (["xs"], YES_OR_NO),
    "string length(upper case(w)) < 0 or sqrt(m) > 2": (["w", "m"], YES_OR_NO),
    "xs[2]": (["xs"], NUMBER),
    "some x in xs satisfies x > n": (["xs", "n"], YES_OR_NO),
    "every x in xs satisfies 4 / x > 1": (["xs"], YES_OR_NO),
    "xs": (["xs"], ["list contains(?, 2)", "not(list contains(?, 2))", "count(?) = 0", "null"]),
    "band(n)": (["n"], NUMBER),
    "half(n) < m": (["n", "m"], YES_OR_NO),
}
OUTCOMES = ["1", "1", "2", "sqrt(m)", "band(m)", "half(m * 2)", "m"]
FUNCTIONS = (
    knowledge("band", table([column("v")], ("< 1", "1"), ("> 2", "2")), v="number"),
    knowledge("half", literal("v / 2"), v="number"),
    item("tNumbers", "number", collection=True),
)


@cache
def checked(seed):
    pick = random.Random(seed)
    asked = pick.sample(list(COLUMNS), pick.randint(1, 2))
    names = sorted({"m", *(name for text in asked for name in COLUMNS[text][0])})
    nullable = {name for name in names if pick.random() < 0.4}
    types = []
    for name in names:
        base, allowed, _values = INPUTS[name]
        types += [item(f"t_{name}", base, allowed, nullable=name in nullable)]
        types += [models.input_data(name, f"t_{name}")]
    rules = [
        [*(pick.choice([*COLUMNS[text][1], "-"]) for text in asked), pick.choice(OUTCOMES)]
        for _rule in range(pick.randint(1, 6))
    ]
    hit = pick.choice(["UNIQUE", "ANY", "ANY", "FIRST"])
    logic = decision("top", table([*map(column, asked)], *rules, hit=hit))
    top = models.load(*FUNCTIONS, *types, logic)
    choices = [[*INPUTS[name][2], *[None] * (name in nullable)] for name in names]
    cases = [dict(zip(names, case, strict=True)) for case in product(*choices)]
    return top, cases, dtengine.check(top)


def fault(top, case):
    try:
        return None if decide(top, case).rules else "gap"
    except DecisionError as error:
        return error.kind


@pytest.mark.parametrize("seed", SEEDS)
def test_no_proof_is_refuted_and_every_example_is_real(seed):
    top, cases, report = checked(seed)
    faults = {fault(top, case) for case in cases}
    assert not (report.complete and "gap" in faults)
    assert not (report.consistent and "conflict" in faults)
    for finding in report.findings:
        if finding.severity == "error" and finding.example is not None:
            real = {name: finding.example[name] for name in top.inputs}
            if "calls `band`" in finding.message:  # it has no rule for null
                assert real["m"] is None and decide(top, real).outputs == {"y": None}
                continue
            assert fault(top, real) == ("gap" if finding.code == "gap" else "conflict")


def test_the_models_get_every_verdict():
    reports = [checked(seed)[2] for seed in SEEDS]
    assert {r.complete for r in reports} == {True, False, None}
    assert {r.consistent for r in reports} >= {True, False}
    assert sum(None not in (r.complete, r.consistent) for r in reports) > 0.75 * len(reports)
