"""Every finding, and every rewriting, held against trying all the inputs."""

import random
from dataclasses import replace
from itertools import combinations

import pytest

from dtengine import check
from dtengine.analysis import FaultyTableError
from dtengine.analysis.diff import diff
from dtengine.analysis.rewrite import complete, simplify, size
from dtengine.analysis.solver import solver
from dtengine.errors import DecisionError
from dtengine.feel import Scope, evaluate, passes, read_test
from dtengine.formats import FORMATS, loads
from dtengine.model import HitPolicy, Section, decide, matching
from tests.random_tables import random_table, random_text, verdict

QUICK = [seed for seed in range(170) if len(random_text(seed)[1]) <= 200]
SEEDS = [(seed, "z3" if at % 6 == 0 else "listing") for at, seed in enumerate(QUICK)]


@pytest.fixture(params=SEEDS, ids=lambda pair: f"{pair[0]}-{pair[1]}")
def seed(request, monkeypatch):
    number, method = request.param
    if method == "z3":
        monkeypatch.setattr(solver, "FEW", 0)
    return number


def value(row, case):
    return evaluate(row.action.expr("y"), case)


def rules_of(report, code):
    return {finding.rules for finding in report.findings if finding.code == code}


def deciders(table, rows, case):
    """The rows that have their say on an input, from among those that match it."""
    rules = [row for row in rows if row.section is Section.RULES]
    if rules and table.hit is HitPolicy.PRIORITY:
        return [min(rules, key=lambda row: table.outputs["y"].listed.index(value(row, case)))]
    if rules:
        return rules[:1] if table.hit is HitPolicy.FIRST else rules
    return [row for row in rows if row.section is Section.MISSING and row.action]


def meaning(table, rows, case):
    """Like `verdict`, but a conflict is the set of its outcomes, and none is out of bounds."""
    deciding = deciders(table, list(matching(table, rows, case)), case)
    if deciding and (not table.hit.returns_many or deciding[0].section is Section.MISSING):
        return {value(row, case) for row in deciding}
    try:
        outcome = decide(replace(table, rows=tuple(rows)), case).outputs["y"]
    except DecisionError as error:
        return {evaluate(table.otherwise.expr("y"), case)} if error.kind == "domain" else error.kind
    if not deciding and not table.otherwise:
        return "gap"
    is_one = not isinstance(outcome, list) or len(outcome) == 1
    return {outcome[0] if isinstance(outcome, list) else outcome} if is_one else outcome


def in_row(table, cells, case):
    names = {v: v for d in table.inputs.values() for v in d.listed if isinstance(v, str)}
    scope = Scope({name: domain.kind for name, domain in table.inputs.items()}, names)
    for condition, text in zip(table.conditions, cells, strict=True):
        text = {"1": "true", "0": "false"}.get(text, text) if condition.is_yes_no else text
        if not passes(evaluate(condition.expr, case), read_test(text, scope, condition.kind), case):
            return False
    return True


def test_findings(seed):
    table, cases = random_table(seed)
    report = check(table, notes=True)
    matches = [(case, list(matching(table, table.rows, case))) for case in cases]

    def pairs(test):
        return {
            (a.number, b.number) if b.section is a.section else (b.number, a.number)
            for case, rows in matches
            for a, b in combinations([row for row in rows if row.action], 2)
            if test(a, b, case, rows)
        }

    def conflicts(a, b, case, rows):
        has_rule = rows[0].section is Section.RULES
        must_agree = (
            table.hit.must_agree
            if b.section is Section.RULES
            else a.section is Section.RULES or not has_rule
        )
        return must_agree and value(a, case) != value(b, case)

    assert rules_of(report, "undecided") == set()
    assert rules_of(report, "conflict") == pairs(conflicts)
    assert rules_of(report, "overlap") == pairs(
        lambda a, b, *rest: b.section is Section.RULES
    ) - pairs(conflicts)

    matched = {row.number for _case, rows in matches for row in rows}
    assert rules_of(report, "not-impossible") == {
        (r.number,) for r in table.impossible if r.number in matched
    }
    assert set(report.proved_impossible) == {r.number for r in table.impossible} - matched

    covered = {
        r.number
        for _c, rows in matches
        for r in rows
        if r in table.missing and rows[0] in table.rules
    }
    assert {rules[0] for rules in rules_of(report, "not-missing")} == covered

    deciding = [(case, row) for case, rows in matches for row in deciders(table, rows, case)]
    reached = {row.number for _case, row in deciding} | {
        r.number for r in table.missing if r.number in matched
    }
    unreachable = {rules[0] for rules in rules_of(report, "unreachable")}
    assert unreachable == {row.number for row in table.rules + table.missing} - reached

    bad = {(row.number,) for case, row in deciding if value(row, case) not in range(5)}
    assert rules_of(report, "bad-outcome") - {()} == bad

    rows = [row for row in table.rows if row.section is not Section.IMPOSSIBLE]
    gaps = [case for case in cases if meaning(table, rows, case) == "gap"]
    assert report.complete == (not gaps)
    found = [finding for finding in report.findings if finding.code == "gap"]
    for case in cases:
        inside = [finding for finding in found if in_row(table, finding.row, case)]
        assert (case in gaps) <= bool(inside)
        assert (case in gaps) >= any(not finding.rules for finding in inside)

    for finding in report.findings:
        if finding.code == "gap":
            assert meaning(table, rows, finding.example) == "gap"
        if finding.code not in ("unreachable", "unused-condition"):
            subjects = [table.rows[number - 1] for number in finding.rules]
            assert list(matching(table, subjects, finding.example)) == subjects
            assert all(finding.example[name] in domain for name, domain in table.inputs.items())


def test_redundant(seed):
    table, cases = random_table(seed, fixed_outcomes=True)
    report = check(table, notes=True)
    unreachable = {rules[0] for rules in rules_of(report, "unreachable")}
    kept = [r for r in table.rows if r not in table.impossible and r.number not in unreachable]
    meant, redundant = [meaning(table, kept, case) for case in cases], set()
    for rule in reversed([row for row in kept if row in table.rules]):
        others = [row for row in kept if row is not rule]
        if all(meaning(table, others, case) == m for case, m in zip(cases, meant, strict=True)):
            kept = others
            redundant.add((rule.number,))
    assert rules_of(report, "redundant") == redundant


def rewritten(table, seed):
    format = FORMATS[("dojo", "yaml", "xml")[seed % 3]]
    return loads(format.write([table]), "table" + format.suffixes[0])[0]


def test_simplify_keeps_the_meaning(seed):
    table, cases = random_table(seed)
    if not check(table).consistent:
        with pytest.raises(FaultyTableError):
            simplify(table)
        return
    smaller = rewritten(simplify(table).table, seed)
    assert size(smaller) <= size(table)
    assert [verdict(smaller, case) for case in cases] == [verdict(table, case) for case in cases]


def test_complete_keeps_the_meaning_and_leaves_nothing_out(seed):
    table, cases = random_table(
        seed, hits=(HitPolicy.ANY, HitPolicy.UNIQUE, HitPolicy.FIRST, HitPolicy.PRIORITY)
    )
    completed, refuted = complete(table)
    completed = rewritten(completed, seed)
    table = replace(table, rows=tuple(row for row in table.rows if row not in refuted))
    assert [verdict(completed, case) for case in cases] == [verdict(table, case) for case in cases]
    report = check(completed)
    assert len(report.proved_impossible) == len(completed.impossible)
    assert () not in rules_of(report, "gap")
    if all(condition.is_yes_no for condition in table.conditions):
        assert () not in rules_of(check(completed, literal=True), "gap")


def test_diff(seed):
    text, cases = random_text(seed)
    pick, lines = random.Random(seed), text.splitlines()
    rows = [at for at, line in enumerate(lines) if line.startswith("  |")]
    one, other = pick.choice(rows), pick.choice(rows)
    edits = [
        {one: lines[one].replace("y = 1", "y = 2")},
        {one: ""},
        {one: lines[other], other: lines[one]} if max(one, other) - min(one, other) == 1 else {},
        {1: f"hit: {pick.choice(['any', 'unique', 'first', 'collect max', 'collect sum'])}"},
    ]
    edit = pick.choice(edits)
    a = loads(text, "a.yaml")[0]
    b = loads("\n".join(edit.get(at, line) for at, line in enumerate(lines)), "b.yaml")[0]
    comparison = diff(a, b)
    is_equal = all(verdict(a, case) == verdict(b, case) for case in cases)
    varies = any(f"y = {expr}" in text for expr in ("n", "n - 1"))
    assert comparison.equal == is_equal or (varies and comparison.equal is None)
    for difference in comparison.differences:
        assert verdict(a, difference.example) != verdict(b, difference.example)
