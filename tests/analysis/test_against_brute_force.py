"""Every finding, difference and rewrite is compared with trying all the inputs.

A verdict may be undecided, but never wrong.
"""

import random
from dataclasses import replace
from functools import cache
from itertools import combinations

import pytest

from dtengine import check
from dtengine.analysis import FaultyTableError, UndecidedError, is_fixed, outcome_of
from dtengine.analysis.diff import diff
from dtengine.analysis.rewrite import complete, simplify, size
from dtengine.feel import evaluate
from dtengine.feel.functions import call
from dtengine.formats import FORMATS, loads
from dtengine.model import HitPolicy, Section, matching
from tests.random_tables import OPAQUE, in_dmn, random_text, verdict
from tests.seeds import seeds

SEEDS = seeds(44)  # each hit policy, three times as our own table and once in DMN
each_seed = pytest.mark.parametrize("seed", SEEDS)
REWRITTEN = seeds(22)


def read(text, seed):
    (table,) = loads(text, "random.yaml")
    return in_dmn(table) if seed % 4 == 3 else table


@cache
def checked(seed):
    text, cases = random_text(seed)
    table = read(text, seed)
    return table, cases, check(table, notes=True)


def with_nulls(table, cases):
    """In DMN, also some cases with one input absent, and the case with all absent."""
    if not table.dialect.null_inputs:
        return cases
    some = random.Random(0).sample(cases, min(len(cases), 30))
    return [*cases, *(case | {name: None} for case in some for name in case), {}]


def is_opaque(table):
    cells = [cell.text for row in table.rows for cell in row.cells]
    columns = {condition.text for condition in table.conditions}
    return any("sqrt" in cell for cell in cells) or bool(columns & OPAQUE.keys() - {"x"})


def has_formulas(table):
    actions = [row.action for row in table.rows] + [table.otherwise]
    return not all(is_fixed(outcome_of(table, action)) for action in actions if action)


def is_hard(table):
    """Whether the analysis may be undecided about it, or miss a warning."""
    return is_opaque(table) or (table.hit is HitPolicy.PRIORITY and has_formulas(table))


def real(table, example):
    """Without the values of opaque columns, which `decide` would take on trust."""
    return {name: example[name] for name in table.inputs}


def value(row, case):
    return evaluate(row.action.expr("y"), case)


def rules_of(report, code):
    return {finding.rules for finding in report.findings if finding.code == code}


def deciders(table, rows, case):
    """The rows that have their say on an input, from among those that match it."""
    rules = [row for row in rows if row.section is Section.RULES]
    if rules and table.hit is HitPolicy.PRIORITY:
        order = table.outputs["y"].listed
        return [min(rules, key=lambda row: (*order, value(row, case)).index(value(row, case)))]
    if rules:
        return rules[:1] if table.hit is HitPolicy.FIRST else rules
    return [row for row in rows if row.section is Section.MISSING and row.action]


def meaning(table, rows, case):
    """Like `verdict`, but a conflict is the set of its outcomes, and any outcome is allowed."""
    deciding = deciders(table, rows, case)
    values = [value(row, case) for row in deciding]
    if not deciding:
        return (
            {evaluate(table.otherwise.expr("y"), case)} if table.otherwise and not rows else "gap"
        )
    if not table.hit.returns_many or deciding[0].section is Section.MISSING:
        return set(values)
    if not table.hit.returns_lists:
        return {call(table.hit.removeprefix("collect "), [values])}
    return values if len(values) > 1 else set(values)


def found_by_trying(table, cases):
    """For each code, the rows that some case shows it for."""
    found = {code: set() for code in ("conflict", "overlap", "not-impossible", "bad-outcome")}
    found |= {"not-missing": set(), "gap": set(), "reached": set()}
    for case in cases:
        rows = list(matching(table, table.rows, case))
        rules = [row for row in rows if row.section is Section.RULES]
        missing = [row for row in rows if row.section is Section.MISSING]
        filled = [row for row in missing if row.action]
        must_agree = [(a, b) for a in filled for b in rules]
        must_agree += combinations(rules if table.hit.must_agree else [], 2)
        must_agree += combinations([] if rules else filled, 2)
        deciding = deciders(table, rows, case)
        shown = {
            "conflict": [(a, b) for a, b in must_agree if value(a, case) != value(b, case)],
            "overlap": combinations(rules, 2),
            "not-impossible": [[row] for row in rows if row.section is Section.IMPOSSIBLE],
            "not-missing": [[row] for row in missing if rules],
            "bad-outcome": [[row] for row in deciding if value(row, case) not in range(5)],
            "reached": [[row] for row in deciding + missing],
            "gap": [] if deciding else [[row] for row in missing],
        }
        if not rules and not missing and not table.otherwise:
            shown["gap"].append([])
        elif (
            not rules and not missing and evaluate(table.otherwise.expr("y"), case) not in range(5)
        ):
            shown["bad-outcome"].append([])
        for code, groups in shown.items():
            found[code] |= {tuple(row.number for row in group) for group in groups}
    return found


def reported(report, code):
    """Some findings name more rows than the one at fault."""
    most = 2 if code in ("conflict", "overlap") else 1
    return {rules[:most] for rules in rules_of(report, code)}


@each_seed
def test_findings(seed):
    table, cases, report = checked(seed)
    found = found_by_trying(table, cases)
    is_undecided = bool(rules_of(report, "undecided"))
    assert is_hard(table) or not is_undecided

    for finding in report.findings:
        if finding.code in found:
            example = real(table, finding.example)
            assert all(example[name] in domain for name, domain in table.inputs.items())
            rows = finding.rules[:1] if finding.code == "not-missing" else finding.rules
            assert rows in found_by_trying(table, [example])[finding.code]

    assert not {(n,) for n in report.proved_impossible} & found["not-impossible"]
    if any("assumed impossible" in text for text in report.assumptions):
        assumed = [row for row in table.impossible if row.number not in report.proved_impossible]
        cases = [case for case in cases if not any(matching(table, assumed, case))]
        found = found_by_trying(table, cases)
    reached = found.pop("reached")
    assert not reported(report, "unreachable") & reached
    assert not (report.complete and found["gap"])
    errors = ["conflict", "not-impossible", "bad-outcome"]
    errors += ["overlap"] * (table.hit is HitPolicy.UNIQUE)
    assert not (report.consistent and any(found[code] for code in errors))

    if not is_hard(table):
        found["overlap"] -= found["conflict"]
        assert {code: reported(report, code) for code in found} == found
        assert report.complete == (not found["gap"])
        assert report.consistent == (not any(found[code] for code in errors))
        impossible = {(row.number,) for row in table.impossible}
        assert {(n,) for n in report.proved_impossible} == impossible - found["not-impossible"]
        rows = {(row.number,) for row in table.rules + table.missing}
        assert reported(report, "unreachable") == rows - reached


@each_seed
def test_the_rows_of_the_gaps_hold_each_gap_and_nothing_else(seed):
    text, (table, cases, report) = random_text(seed)[0], checked(seed)
    if table.dialect.null_inputs:  # the rows are read back as YAML
        (table,) = loads(text, "random.yaml")
        report = check(table, notes=True)
    gaps = [f.row for f in report.findings if f.code == "gap" and not f.rules]
    block = "".join(
        f"  | {' | '.join(f'({c})' if c.startswith('?') else c for c in row)} | * y = 0\n"
        for row in gaps
    )
    printed = (
        loads(f"{text.partition('rules: |')[0]}rules: |\n{block}", "gaps.yaml")[0] if gaps else None
    )
    for case in cases:
        is_gap = not table.otherwise and not any(matching(table, table.rules + table.missing, case))
        count = len(list(matching(printed, printed.rows, case))) if printed else 0
        assert count == is_gap or (is_opaque(table) and not count)


@each_seed
def test_redundant(seed):
    table, cases, report = checked(seed)
    if any("assumed impossible" in text for text in report.assumptions):
        cases = [case for case in cases if not any(matching(table, table.impossible, case))]
    unreachable = reported(report, "unreachable")
    kept = [r for r in table.rules + table.missing if (r.number,) not in unreachable]
    matches = [list(matching(table, kept, case)) for case in cases]
    for rule in reversed([row for row in kept if row in table.rules]):
        others = [[row for row in rows if row is not rule] for rows in matches]
        is_same = all(
            meaning(table, before, case) == meaning(table, after, case)
            for case, before, after in zip(cases, matches, others, strict=True)
        )
        if (rule.number,) in rules_of(report, "redundant"):
            assert is_same
            matches = others
        else:
            assert not is_same or is_opaque(table) or has_formulas(table)


def written_and_read(table, seed):
    name = "dmn" if table.dialect.null_inputs else ("dojo", "yaml", "xml")[seed % 3]
    return loads(FORMATS[name].write([table]), "table" + FORMATS[name].suffixes[0])[0]


def assert_same_meaning(old, new, cases):
    for case in with_nulls(old, cases):
        assert verdict(new, case) == verdict(old, case), case


@pytest.mark.parametrize("seed", REWRITTEN)
def test_simplify_keeps_the_meaning(seed):
    table, cases, report = checked(seed)
    if not report.consistent or any(rules_of(report, "undecided")):
        with pytest.raises(FaultyTableError):
            simplify(table)
        return
    smaller = written_and_read(simplify(table).table, seed)
    assert size(smaller) <= size(table)
    assert_same_meaning(table, smaller, cases)


@pytest.mark.parametrize("seed", [*REWRITTEN, 695])  # 695 has DMN, a `?` row and `otherwise`
def test_complete_keeps_the_meaning_and_leaves_nothing_out(seed):
    table, cases, report = checked(seed)
    try:
        completed, refuted = complete(table)
    except UndecidedError:
        assert any("sqrt" in cell.text for row in table.rows for cell in row.cells)
        return
    completed = written_and_read(completed, seed)
    table = replace(table, rows=tuple(row for row in table.rows if row not in refuted))
    assert_same_meaning(table, completed, cases)
    report = check(completed)
    assert is_opaque(table) or len(report.proved_impossible) == len(completed.impossible)
    assert () not in rules_of(report, "gap")
    is_yes_no = all(c.is_yes_no and c.text != "c" for c in table.conditions)
    if is_yes_no and not is_opaque(table) and not table.dialect.null_inputs:
        assert () not in rules_of(check(completed, literal=True), "gap")


@cache
def compared(seed):
    text, cases = random_text(seed)
    pick, lines = random.Random(seed), text.splitlines()
    rows = [at for at, line in enumerate(lines) if line.startswith("  |")]
    one, other = pick.choice(rows), pick.choice(rows)
    edits = [
        {one: lines[one].replace("y = 1", "y = 2")},
        {one: ""},
        {one: lines[other], other: lines[one]} if max(one, other) - min(one, other) == 1 else {},
        {1: f"hit: {pick.choice(list(HitPolicy))}"},
        {3: "  y: [4, 3, 2, 1, 0]"},
    ]
    edit = pick.choice(edits)
    a = read(text, seed)
    b = read("\n".join(edit.get(at, line) for at, line in enumerate(lines)), seed)
    return a, b, cases, diff(a, b)


@each_seed
def test_diff(seed):
    a, b, cases, comparison = compared(seed)
    if comparison.equal:
        assert_same_meaning(a, b, cases)
    elif comparison.equal is None:
        assert is_opaque(a) or has_formulas(a)
    else:
        assert comparison.differences
    for difference in comparison.differences:
        example = real(a, difference.example)
        assert verdict(a, example) != verdict(b, example)


def test_most_verdicts_are_decided_even_on_hard_tables():
    hard = [seed for seed in SEEDS if is_hard(checked(seed)[0])]
    assert len(hard) > len(SEEDS) / 6
    reports = [checked(seed)[2] for seed in hard]
    for verdicts in (
        [report.complete for report in reports],
        [report.consistent for report in reports],
        [compared(seed)[3].equal for seed in hard],
    ):
        assert verdicts.count(None) < len(verdicts) / 4
