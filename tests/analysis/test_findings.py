from dataclasses import replace
from datetime import date
from decimal import Decimal

import pytest

from dtengine import DecisionError, TableError, check, compile, load, load_all
from dtengine.feel import Unsupported
from dtengine.model import Cell
from tests.benchmarks.large_tables import overlapping, pigeonhole, tree
from tests.formats.dmn import models
from tests.tables import dojo, found, one_column, yaml


def gap_rows(table, **options):
    return [" ".join(f.row) for f in check(table, **options).findings if f.code == "gap"]


def test_the_dojos_three_tables(shared):
    page = shared / "sources/dojo28.txt"
    first, second, third = load_all(page)
    assert found(first) == [("gap",)] * 3
    assert gap_rows(first) == ["0 1 0 0 0", "0 0 1 0 0", "0 0 0 1 0"]
    assert check(second).complete is False
    assert check(load(f"{page}::2", otherwise="0")).clean
    report = check(third)
    assert report.clean
    assert (report.proved_impossible, report.assumptions) == (tuple(range(6, 13)), ())


def test_the_dojos_tables_on_a_whiteboard():
    first, _second, third = load_all("dojo28")
    report = check(first, literal=True)
    assert [f.rules for f in report.findings if f.code == "conflict"] == [
        (1, 3),
        (1, 4),
        (2, 3),
        (2, 4),
    ]
    assert all(finding.example is None for finding in report.findings)
    report = check(third, literal=True)
    assert report.clean
    assert "rows 6, 7, 8, 9, 10, 11, 12 are assumed impossible, not proved" in report.assumptions


def test_leap_years_are_proved_for_all_integers(root):
    report = check(load(root / "examples/leap.dt"))
    assert (report.clean, report.proved_impossible, report.assumptions) == (True, (5, 6), ())


def test_shipping_has_its_two_faults(root):
    conflict, gap = check(load(root / "examples/shipping.yaml")).findings
    assert (conflict.code, conflict.rules, conflict.example["weight"]) == ("conflict", (1, 2), 2)
    assert (gap.code, gap.row) == ("gap", ("> 2", "abroad", "0"))


def test_a_negation_beside_a_comparison():
    (finding,) = check(one_column("number", "> 2 * a", "not(7) * b", hit="unique")).findings
    assert (finding.code, finding.rules, finding.example) == ("conflict", (1, 2), {"x": 3})


@pytest.mark.parametrize(
    ("domain", "rows", "gap", "example"),
    [
        ("number", ["< 5", "> 5"], "5", 5),
        ("number", ["<= 1", ">= 2"], "(1..2)", Decimal("1.1")),
        ("integer", ["<= 1", ">= 2"], None, None),
        ("integer", ["<= 1", ">= 5"], "[2..4]", 2),
        ("number", ["null", "< 3", ">= 3"], None, None),
        ("number, null", ["< 3", "not(< 3)"], "null", None),
        ("text", ['"a"', '"b"'], 'not("a", "b")', "other"),
        ("text", ['<= "m"', '> "m"'], None, None),
        ("[a, b, c d]", ["a"], "b, c d", "b"),
        (
            "date",
            ["<= 2024-02-28", ">= 2024-03-01"],
            '(date("2024-02-28")..date("2024-03-01"))',
            date(2024, 2, 29),
        ),
        ("date", ["<= 2023-02-28", ">= 2023-03-01"], None, None),
        ("time", ['< time("12:00")', '>= time("14:00+02:00")'], None, None),
    ],
)
def test_gaps_in_one_column(domain, rows, gap, example):
    report = check(one_column(domain, *(f"{cell} * y = {n}" for n, cell in enumerate(rows))))
    assert [(f.row, f.example) for f in report.findings] == (
        [((gap,), {"x": example})] if gap else []
    )


def test_null_goes_to_its_own_row():
    assert compile(one_column("number", "null * a", "< 3 * b", ">= 3 * c"))({"x": None}) == {
        "outcome": "a"
    }


def test_values_are_compared_and_not_their_spelling():
    assert ("conflict", 1, 2) in found(one_column("number", "2.5 * a", "2.50 * b", hit="unique"))
    assert found(one_column("number", "<= 1 * y = 2.5", ">= 1 * y = 2.50")) == []


def test_a_gap_under_collect_is_only_a_note():
    table = one_column("number", "> 100 * a", hit="collect")
    assert (check(table).clean, check(table).complete) == (True, False)
    assert [(f.code, f.severity) for f in check(table, notes=True).findings] == [("gap", "note")]


def test_rules_agree_if_they_give_the_same_where_they_meet():
    assert found(one_column("number", "<= 2 * y = 4", ">= 2 * y = x * 2")) == []
    (conflict,) = check(one_column("number", "<= 2.5 * y = 4", ">= 2 * y = x * 2")).findings
    assert 2 < conflict.example["x"] <= 2.5


def test_cells_that_compare_two_inputs():
    table = yaml(
        """
        inputs: {amount: number >= 0, limit: number > 0}
        conditions: [amount]
        rules: |
          < limit * ok
          > limit * refused
        """
    )
    (gap,) = check(table).findings
    assert gap.row == ("not(< limit, > limit)",)
    assert gap.example["amount"] == gap.example["limit"]


def test_a_column_that_can_be_null_has_that_gap():
    (gap,) = check(dojo("a: integer\nb: integer\nBig?  a / b > 1\n1 * yes\n0 * no")).findings
    assert (gap.row, gap.example["b"]) == (("null",), 0)


def test_functions_of_text_and_dates_are_proved():
    table = dojo(
        """
        code: text
        start: date
        end: date
        starts with(code, "é\\\\u{41}")
        | string length(code) < 2
        | | end - start > duration("P1D")
        | | | end <= start
        - - - - * ok
        ---- impossible
        1 1 - -
        - - 1 1
        1 - 0 0
        """
    )
    report = check(table)
    (refuted,) = report.findings
    assert (report.proved_impossible, refuted.rules) == ((2, 3), (4,))
    assert refuted.example["code"].startswith("é\\u{41}")
    assert (refuted.example["end"] - refuted.example["start"]).days == 1


def test_impossible_rows_on_free_questions_are_assumed():
    report = check(dojo("A?\n| B?\n1 - * a\n- 1 * b\n0 0 * c\n---- impossible\n1 1"))
    assert (report.clean, report.proved_impossible) == (True, ())
    assert "row 4 is assumed impossible, not proved" in report.assumptions


def test_a_refuted_row_removes_nothing():
    table = one_column("0..3", "< 3 * a", more="impossible: '3'")
    assert found(table) == [("not-impossible", 2), ("gap",)]


def test_a_column_beyond_analysis_is_free_and_its_example_reproduces():
    table = dojo('s: text\nupper case(s)\n"A" * a')
    report = check(table)
    assert "free input of type text" in report.assumptions[0]
    with pytest.raises(DecisionError, match="no rule decides"):
        compile(table)(report.findings[0].example)


@pytest.mark.parametrize(
    ("others", "complete", "consistent", "codes"),
    [
        (["< 0 | - * b", ">= 0 | 0 * b"], None, None, ["undecided"]),
        (["- | - * a"], True, True, ["undecided"]),
        (["< 0 | 0 * b", "< 5 | 0 * c"], False, False, ["conflict", "gap", "undecided"]),
    ],
)
def test_an_unsupported_cell_leaves_undecided_only_what_depends_on_it(
    others, complete, consistent, codes
):
    table = yaml(
        "inputs: {n: integer, b: boolean}\nrules: |\n  " + "\n  ".join(["- | 1 * a", *others])
    )
    unsupported = Cell("n.isEven()", Unsupported("n.isEven()", "it is JavaScript"))
    first = replace(table.rows[0], cells=(unsupported, table.rows[0].cells[1]))
    report = check(replace(table, rows=(first, *table.rows[1:])))
    assert (report.complete, report.consistent) == (complete, consistent)
    assert [finding.code for finding in report.findings] == codes


def test_what_z3_cannot_settle_is_undecided():
    table = dojo(
        "a: integer > 0\nb: integer > 0\nc: integer > 0\na ** 3 + b ** 3 = c ** 3\n0 * fine"
    )
    report = check(table)
    assert (report.complete, {f.code for f in report.findings}) == (None, {"undecided"})


def test_a_spent_budget_is_undecided_and_says_what_was_proved():
    assert check(yaml(pigeonhole(3))).complete is True
    report = check(yaml(pigeonhole(7)), steps=100_000)
    assert (report.complete, report.consistent) == (None, True)
    assert (
        "`gap` ran out of budget; proved absent: not-impossible, conflict"
        in report.findings[0].message
    )


def test_long_work_reports_its_progress():
    calls = []
    check(yaml(pigeonhole(5)), progress=lambda done, total: calls.append(done / total))
    assert len(calls) > 3
    assert all(0 <= share <= 1 for share in calls)


def test_findings_past_a_hundred_are_counted():
    report = check(one_column("integer", *(f"- * y = {n}" for n in range(20))))
    assert (len(report.findings), report.omitted) == (100, 90)


def test_gaps_past_counting_are_cut_short():
    report = check(yaml(overlapping(60, 12)))
    assert (report.complete, report.cut_short) == (False, ("gap",))


def test_every_example_in_a_larger_table_reproduces():
    table = yaml(tree(400, 10))
    findings, decide = check(table).findings, compile(table)
    assert {finding.code for finding in findings} >= {"gap", "conflict"}
    for finding in (finding for finding in findings if finding.severity == "error"):
        with pytest.raises(DecisionError) as error:
            decide(finding.example)
        assert error.value.kind == ("gap" if finding.code == "gap" else "conflict")


def test_an_empty_domain_proves_nothing():
    with pytest.raises(TableError, match="has no values"):
        check(one_column("integer (1..2)", "- * a"))


@pytest.mark.parametrize(
    ("domain", "action", "is_bad"),
    [
        ("text", 'upper case(string(x)) + "!"', False),
        ("number >= 0", "decimal(x / 3, 2)", False),
        ("number > 0", "decimal(x / 300, 2)", True),
        ("integer", "x * (x + 1) / 4", True),
        ("integer", "4 + x * ceiling(x / 3) - floor(x / 7)", False),
        ("integer", "4 + 0.5 * ceiling(x / 3)", True),
        ("integer", "floor(1 / (x - 7))", True),
        ("integer < 9", "4 + ceiling(x / 3)", True),
        ("number", "1 / (x - 7)", True),
        ("number", '"seven"', True),
    ],
)
def test_computed_outcomes_are_held_to_their_domain(domain, action, is_bad):
    table = one_column("integer > 0", f"- * y = {action}", more=f"outputs:\n  y: {domain}")
    assert found(table) == [("bad-outcome", 1)] * is_bad


def test_many_questions_too_hard_for_z3_end_undecided():
    rows = "".join(f"1 | > {n}\n" for n in range(9))
    inputs = "".join(f"{name}: integer > 0\n" for name in "abc")
    report = check(
        dojo(f"{inputs}a ** 3 + b ** 3 = c ** 3\n| a\n- | - * fine\n---- impossible\n{rows}"),
        steps=50_000,
    )
    assert (report.consistent, report.proved_impossible) == (None, ())
    assert {finding.code for finding in report.findings} == {"undecided"}


@pytest.mark.parametrize(
    ("header", "name", "value"),
    [
        ("@input d: date, null\nd.month < 3", "d", None),
        ("n: 0..9\ntotal: number\nround half up(total / n, 2) > 5", "n", 0),
    ],
)
def test_an_opaque_column_has_a_gap_where_a_real_input_makes_it_null(header, name, value):
    table = dojo(f"{header}\n1 * a\n0 * b")
    report = check(table)
    (gap,) = report.findings
    assert (report.complete, gap.row, gap.example[name]) == (False, ("null",), value)
    with pytest.raises(DecisionError, match="no rule decides"):
        compile(table)({name: gap.example[name] for name in table.inputs})


def test_a_column_with_a_dot_in_it_is_evaluated():
    table = dojo("d: date\nd.month < 3\n1 * a\n0 * b")
    assert compile(table)({"d": date(2024, 1, 1)}) == {"outcome": "a"}
    assert check(table).clean
    assert not any("null" in text for text in check(table).assumptions)


@pytest.mark.parametrize(
    "text",
    [
        "n: integer\nround half up(1 / (n * n + 1), 2) > 0\n1 * a\n0 * b",
        "d: date\nd.month\n[1..6] * a\n[7..12] * b",
        "d: date\nd.year < 2000\n| d.year >= 2000\n1 - * a\n- 1 * b",
        "x: number >= 0\nx\n(sqrt(?) > 2) * a\n(sqrt(?) <= 2) * b",
        'w: text\nw\nmatches(?, "^a") * a\nnot(matches(?, "^a")) * b',
        "xs: list\ncount(xs)\n0 * a\n>= 1 * b",
        "d: date\nd\n< today() * a\n>= today() * b",
    ],
)
def test_a_proof_that_holds_for_every_value_of_a_term_is_a_proof(text):
    report = check(dojo(text))
    assert report.clean
    assert not any("null" in assumption for assumption in report.assumptions)


@pytest.mark.parametrize(
    ("text", "shows"),
    [
        ("d: date, null\nd.month < 3", lambda d, **_: d is None),
        ("n: 0..9\ntotal: number\nround half up(total / n, 2) > 5", lambda n, **_: n == 0),
        ("xs: list\nsum(xs) > 5", lambda xs, **_: not xs or None in xs),
        ("xs: list\nevery x in xs satisfies x > 0", lambda xs, **_: xs in ([None], ["other"])),
        ("xs: list, null\nxs = xs and count(xs) > 1", lambda xs, **_: xs is None),
        ("x: number\nlog(x) > 1", lambda x, **_: x <= 0),
    ],
)
def test_a_term_that_can_be_null_has_a_gap_there(text, shows):
    (finding,) = check(dojo(f"{text}\n1 * a\n0 * b")).findings
    assert finding.code == "gap"
    assert shows(**finding.example)


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ('w: text\nupper case(w)\nnot("a") * x', "`upper case(w)`"),
        ("x: number\nsqrt(x ** 2 + abs(sqrt(x * x))) >= 0\n1 * a\n0 * b", "`sqrt("),
    ],
)
def test_a_gap_that_no_real_input_shows_is_undecided_and_names_the_term(text, term):
    report = check(dojo(text))
    assert (report.complete, [f.code for f in report.findings]) == (None, ["undecided"])
    assert term in report.findings[0].message


def test_a_list_column_keeps_its_null():
    (gap,) = check(dojo("xs: list, null\nxs\n(count(?) > 1) * a\n(count(?) <= 1) * b")).findings
    assert gap.example == {"xs": None}


def test_dmn_rounds_a_quotient_and_the_check_knows():
    columns = [models.column("x / 3 * 3 = x")]
    rules = models.decision("d", models.table(columns, ("true", "1")))
    table = models.load(models.input_data("x", "number"), rules)
    (finding,) = check(table).findings
    assert (finding.code, compile(table)(finding.example)) == ("gap", {"y": None})
    assert check(dojo("x: number\nx / 3 * 3 = x\n1 * a")).clean


def test_zones_that_were_left_out_are_stated():
    table = dojo('t: time\nt\n>= time("00:00:00") * a')
    assert check(table).assumptions == ("times with a zone were left out of the check",)
    with pytest.raises(DecisionError, match="no rule"):
        compile(table)({"t": "00:30:00+01:00"})


def test_a_dmn_report_says_that_null_was_left_out():
    column = models.column("x", "string", values='"a","b"')
    table = models.one([column], ['not("a")', "1"], ['not("b")', "2"])
    report = check(table)
    assert (report.clean, report.assumptions) == (True, ("null was left out of the check for `x`",))
    with pytest.raises(DecisionError, match="match together"):
        compile(table)({})


def test_a_bad_outcome_that_always_loses_on_priority_is_not_an_error():
    rows = "- * y = x + 5", "- * y = 1"
    table = one_column("0..3", *rows, hit="priority", more="outputs:\n  y: [1, 2]")
    assert "bad-outcome" not in [code for code, *_rows in found(table)]


@pytest.mark.parametrize(
    ("row", "code", "column"),
    [
        ("1 | > 9 * y = 1", "unreachable", 1),
        ("1 | 3 * y = 7", "bad-outcome", 2),
        ("1 | (random number() > ?) * y = 1", "undecided", 1),
    ],
)
def test_a_finding_about_one_cell_points_at_it(row, code, column):
    table = yaml(
        "hit: first\ninputs: {b: boolean, n: 0..9, x: number}\noutputs: {y: 0..3}\n"
        f"conditions: [b, n]\nrules: |\n  {row}\notherwise: y = 0"
    )
    (finding,) = check(table).findings
    assert (finding.code, finding.position) == (code, table.rows[0].position_of(column))
    assert finding.line == 6
