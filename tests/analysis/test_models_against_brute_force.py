"""Verdicts on whole models are compared with deciding all of the model's inputs."""

import random
from contextlib import suppress
from functools import cache, lru_cache
from itertools import combinations, product

import pytest

from dtengine import DecisionError, check, compile
from dtengine.analysis.diff import diff
from dtengine.feel import Scope, evaluate, from_python, hash_key, passes, read_expression, read_test
from dtengine.model import (
    HitPolicy,
    decide,
    decide_among,
    matching,
    resolve_inputs,
    tracing,
    with_feeders,
)
from tests.random_models import edited, kinds_of, random_model
from tests.seeds import seeds

# Fifteen seeds have each dialect, with and without z3.
# The last five have a feeder of only nulls, a called table that fails, or an unlisted item.
SEEDS = [*seeds(15), 1112, 1121, 1189, 1191, 1369]
each_seed = pytest.mark.parametrize("seed", SEEDS)


def decisions_of(model):
    """Without the functions, whose inputs are parameters and not those of the model."""
    return [table for table in model.tables() if not table.name.startswith("f")]


@cache
def loaded(seed):
    model = random_model(seed)
    return model, decisions_of(model)


def is_beyond_z3(model):
    """z3 cannot compare two lists, or two quotients that DMN has rounded. That is undecided."""
    has_lists = any(each.hit.returns_lists for each in model.decisions)
    return model.is_wide and (has_lists or (model.dialect != "yaml" and "2 / " in str(model)))


compiled = lru_cache(20)(compile)


@lru_cache(1_000)
def checked(table):
    return check(table, notes=True)


def answer(table, case):
    """Through the public function: the outputs, or the kind of the error."""
    try:
        return from_python(compiled(table)(case))
    except DecisionError as error:
        return error.kind


def faults(table, case):
    """The table's own faults on this input, each as a code and rows."""
    try:
        inputs = resolve_inputs(table, case)
    except DecisionError:
        fails = any(isinstance(answer(r.source, case), str) for r in table.requires.values())
        return {("failing-feeder" if fails else "gap", ())}
    rules, missing = ([*matching(table, rows, inputs)] for rows in (table.rules, table.missing))
    found = {("not-impossible", (row.number,)) for row in matching(table, table.impossible, inputs)}
    if not rules and not any(row.action for row in missing):
        found |= {("gap", (row.number,)) for row in missing}
        found |= set() if missing or table.otherwise else {("gap", ())}
    with tracing() as calls, suppress(DecisionError):
        decide_among(table, table.rows, inputs)
    if not table.conditions and answer(table, case) == "domain":  # it calls a table that fails
        found.add(("failing-feeder", ()))
    for called, given, result in calls:
        is_empty = result and not (result.rules or called.otherwise or called.hit.returns_many)
        found |= {("gap", ())} if is_empty and None in given.values() else set()
    pairs = [(row, rule) for row in missing if row.action for rule in rules]
    for pair in (*pairs, *combinations(rules if table.hit.must_agree else (), 2)):
        a, b = (
            [hash_key(evaluate(row.action.expr(n), inputs)) for n in table.outputs] for row in pair
        )
        if a != b or (table.hit is HitPolicy.UNIQUE and pair not in pairs):
            found.add(("conflict" if a != b else "overlap", tuple(row.number for row in pair)))
    return found


def assert_finds_the_faults(model, table, report):
    found = set().union(*(faults(table, case) for case in model.cases()))
    found -= {("overlap", rows) for code, rows in found if code == "conflict"}
    reported = [
        f
        for f in report.findings
        if f.code in ("gap", "conflict", "not-impossible", "failing-feeder")
        or (f.code, f.severity) == ("overlap", "error")
    ]
    assert {(f.code, f.rules) for f in reported} == found
    assert report.complete == all(code != "gap" for code, _rows in found)
    assert not any("search for `conflict`" in f.message for f in report.findings)
    for finding in reported:
        assert not finding.perhaps_unreachable
        assert finding.example.keys() <= model.cases()[0].keys()
        assert (finding.code, finding.rules) in faults(table, finding.example)


def assert_decides_every_input_unless_faulty(model, table, report):
    if not report.count("error") and any(isinstance(answer(table, x), str) for x in model.cases()):
        functions = (each for each in model.tables() if each.name.startswith("f"))
        assert any(check(function).count("error") for function in functions)
    for finding in report.findings:
        if finding.code == "bad-outcome" and finding.example and not table.dialect.null_outputs:
            assert isinstance(answer(table, finding.example), str)


def assert_no_rule_that_decides_is_called_unreachable(model, table, report):
    unreachable = {f.rules[0] for f in report.findings if f.code == "unreachable"}
    for case in model.cases() if unreachable else ():
        with suppress(DecisionError):
            assert unreachable.isdisjoint(decide(table, case).rules)


@each_seed
def test_findings(seed):
    model, tables = loaded(seed)
    for table in tables:
        report = checked(table)
        assert_finds_the_faults(model, table, report)
        assert_decides_every_input_unless_faulty(model, table, report)
        assert_no_rule_that_decides_is_called_unreachable(model, table, report)


def claims_about(model, table, pick):
    """Each as its text, and a function that says whether two inputs break it."""
    kinds = kinds_of(model)
    output = pick.choice([*table.outputs])
    read = [n for n in model.inputs if any(n in each.inputs for each in with_feeders(table))]
    text = {
        "number": pick.choice(["{} >= 1", "{} != 3", "{} = null or {} < 4"]),
        "boolean": pick.choice(["{}", "{} != null"]),
        "text": pick.choice(['{} != "r"', '{} in ("p", "q")']),
        "list": pick.choice(["count({}) < 2", "count({}) > 0"]),
    }[kinds[output]].replace("{}", output)
    if "n" in read and pick.random() < 0.5:
        text = f"if n > 1 then {text} else true"
    expr = read_expression(
        text,
        Scope(dialect=table.dialect)
        if table.dialect.null_inputs
        else Scope(dict.fromkeys([output, "n"], "any")),
    )
    yield text, None, lambda one, _other: evaluate(expr, one) is not True
    for name in read:
        yield (
            f"{output} ignores {name}",
            name,
            lambda x, y: hash_key(x[output]) != hash_key(y[output]),
        )
        if {kinds[name], kinds[output]} <= {"number", "boolean"}:
            for word, sign in (("rises", 1), ("falls", -1)):

                def breaks(x, y, name=name, sign=sign):
                    is_known = None not in (x[name], y[name], x[output], y[output])
                    return is_known and x[name] < y[name] and sign * x[output] > sign * y[output]

                yield f"{output} {word} with {name}", name, breaks


def differ_only_in(name, one, other):
    return all(one[key] == other[key] for key in one if key != name)


@each_seed
def test_claims(seed):
    (model, tables), pick = loaded(seed), random.Random(seed)
    for table in [table for table in tables if "." not in table.name][-2:]:
        answers = ((case, answer(table, case)) for case in model.cases())
        decided = [(case, outputs) for case, outputs in answers if not isinstance(outputs, str)]
        claims = [*claims_about(model, table, pick)]
        report = check(table, claims=[text for text, _varied, _breaks in claims])
        for text, varied, breaks in claims:
            is_broken = any(
                breaks(x | of_x, y | of_y)
                for (x, of_x), (y, of_y) in product(decided, repeat=2)
                if differ_only_in(varied, x, y)
            )
            findings = [finding for finding in report.findings if finding.claim == text]
            if is_beyond_z3(model) and [f.code for f in findings] == ["undecided"]:
                continue
            assert [f.code for f in findings] == ["broken-claim"] * is_broken, text
            assert (text in report.proved_claims) != is_broken
            for finding in findings:
                one, other = finding.example, finding.other or finding.example
                assert differ_only_in(varied, one, other)
                assert breaks(one | answer(table, one), other | answer(table, other))
                assert set(finding.rules) == {
                    *decide(table, one).rules,
                    *decide(table, other).rules,
                }


def is_inside(region, a, b, case):
    for column, cell, side in region:
        table = b if side == "b" or column not in [c.heading for c in a.conditions] else a
        inputs = resolve_inputs(table, case)
        condition = next(c for c in table.conditions if c.heading == column)
        words = {word: word for word in "pqr"}
        scope = Scope({n: d.kind for n, d in table.inputs.items()}, words, table.dialect)
        cell = {"1": "true", "0": "false"}.get(cell, cell) if condition.is_yes_no else cell
        if not passes(
            evaluate(condition.expr, inputs), read_test(cell, scope, condition.kind), inputs
        ):
            return False
    return True


@each_seed
def test_diff(seed):
    model, tables = loaded(seed)
    for a, b in zip(tables, decisions_of(edited(model, seed)), strict=True):

        def differs(case, a=a, b=b):
            return hash_key(answer(a, case)) != hash_key(answer(b, case))

        changed = [*filter(differs, model.cases(all_nulls=True))]
        comparison = diff(a, b)
        for difference in comparison.differences:
            assert differs(difference.example)
            assert is_inside(difference.region or (), a, b, difference.example)
        # Camunda takes values that are not listed, so there the cases are not all there are.
        if comparison.equal is None and is_beyond_z3(model):
            continue
        if changed or model.dialect != "camunda":
            assert comparison.equal == (not changed)
        regions = [difference.region for difference in comparison.differences]
        if None not in regions and not comparison.has_more:
            assert all(any(is_inside(r, a, b, case) for r in regions) for case in changed)


def test_the_models_have_both_verdicts():
    fed = (table for seed in range(60) for table in loaded(seed)[1] if table.requires)
    unseen = {(True, True), (True, False), (False, False)}
    while unseen:
        table = next(fed)
        unseen.discard((checked(table).complete, check(table, isolated=True).complete))
