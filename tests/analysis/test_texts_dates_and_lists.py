"""Random tables about texts, dates and lists, against trying many inputs. Few may be undecided."""

import random
from collections import defaultdict
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone
from functools import cache
from itertools import combinations, product

import pytest

from dtengine import check
from dtengine.analysis import Budget, UndecidedError
from dtengine.analysis.diff import diff
from dtengine.analysis.rewrite import complete, simplify
from dtengine.analysis.solver.z3_prover import Prover
from dtengine.feel import (
    Equals,
    Kind,
    Literal,
    Name,
    Not,
    Scope,
    evaluate,
    read_expression,
)
from dtengine.formats import FORMATS, loads
from dtengine.model import Domain, matching, resolve_inputs
from dtengine.report.text import report_text
from tests.formats.dmn import models
from tests.random_tables import in_dmn, verdict
from tests.seeds import seeds
from tests.tables import found, one_column, yaml

YES_OR_NO = ["1", "0"]


def sequences(items, longest):
    return [[*each] for size in range(longest + 1) for each in product(items, repeat=size)]


def about_text(*functions):
    def columns(pick):
        def test(subject="?"):
            text = "".join(pick.choices("ab", k=pick.choice([0, 1, 1, 1, 2, 2, 2, 3])))
            return f'{pick.choice(functions)}({subject}, "{text}")'

        cells = [test(), test(), test(), test("x"), f"not({test()})", f"{test()}, {test()}"]
        cells += [f"({test()} and not({test()}))", f'not({test()}, "b")', '"a"', '"ab", "b"']
        cells += pick.choice([[], ["null"], ['not("a")'], ['< "ab"'], ["(string length(?) > 2)"]])
        more = [(test("x"), YES_OR_NO), (f"{test('x')} or n > 1", YES_OR_NO), ("n", ["1", "> 1"])]
        return [("x", cells), *pick.sample(more, pick.randint(0, 1))]

    return "text", ["".join(letters) for letters in sequences("ab-", 4)], columns


def some_of(columns):
    return lambda pick: pick.sample([*columns.items()], pick.randint(1, 3))


DAYS = [date(2023, 12, 1) + timedelta(n) for n in range(460)] + [date(2100, 2, 28)]
OF_DAYS = {
    "x.year": ["2024", "< 2024", "> 2024", "not(2025)"],
    "x.month": ["2", "[1..6]", "[7..12]", "4, 6, 9, 11", "not(2)"],
    "x.day": ["1", "29", ">= 30", "31", "< 29"],
    "x.weekday": ["[1..5]", "> 5", "4"],
    "day of week(x)": ['"Saturday", "Sunday"', 'not("Sunday")', '"Thursday"', '"monday"'],
    "month of year(x)": ['"February"', '"December", "January"', 'not("March")'],
    "day of year(x)": ["60", "366", "<= 59", "> 60"],
    "week of year(x)": ["1", ">= 52", "[2..9]"],
}
OF_DATES = {
    "x": ["< 2024-01-01", ">= 2024-03-01", "[2024-02-01..2024-02-29]", "(?.day > n)"],
    '(x - date("2024-02-27")).days': ["< 0", "[0..2]", "> n"],
    'years and months duration(date("2023-02-28"), x).years': ["0", ">= 1", "< 0"],
    'years and months duration(x, date("2024-03-30")).months': ["0", "1", "< 0", "> 1"],
}
OF_CLOCKS = {"x.hour": ["< 9", "[9..17]", "> 17", "0"], "x.minute": ["0", "< 30", ">= 30"]}
OF_CLOCKS |= {"x.second": ["0", "> 0"]}
TIMES = [time(*parts) for parts in product((0, 8, 9, 17, 18, 23), (0, 29, 30), (0, 59))]
ZONES = [None, timezone(timedelta(hours=-3)), timezone(timedelta(hours=5, minutes=30))]
MOMENTS = [datetime.combine(*parts) for parts in product(DAYS[30:32], TIMES, ZONES)]
NEW_YEAR = 'date and time("2024-01-01T00:00:00")'
OF_MOMENTS = {"x": [f"< {NEW_YEAR}", f">= {NEW_YEAR}"], "date(x)": ["< 2024-01-01", "2024-01-01"]}
OF_MOMENTS |= {name: OF_DAYS[name] for name in ("x.year", "x.day", "x.weekday")}
OF_LISTS = {
    "x": ["list contains(?, 1)", "not(list contains(?, 7))", "(count(?) = 0)", "[]", "null"],
    "count(x)": ["0", "1", "> 1", "<= n"],
    "x = []": YES_OR_NO,
    "list contains(x, n)": YES_OR_NO,
    'list contains(x, "a")': YES_OR_NO,
    "list contains(x, null)": YES_OR_NO,
    "some i in x satisfies i > 5": [*YES_OR_NO, "null"],
    "some i in x satisfies i > n": YES_OR_NO,
    "some i in x satisfies i = 1": YES_OR_NO,
    "every i in x satisfies i <= 5": YES_OR_NO,
    "every i in x satisfies i != null and i in [1..7]": YES_OR_NO,
    'some i in x satisfies starts with(i, "a")': YES_OR_NO,
    'every i in x satisfies i in ["a", 1]': YES_OR_NO,
    "some i in x satisfies i.price > 5": YES_OR_NO,
    "every i in x satisfies i.price < n + 1": YES_OR_NO,
    "some i in x satisfies i + 1 > n + n": YES_OR_NO,
    "some i in [1, 7] satisfies list contains(x, i)": YES_OR_NO,
}
ITEMS = [1, 2, 7, "a", "ab", None, {"price": 1}, {"price": 7}]
# The domain of `x`, values to try, and a way to choose columns with their cells.
TOPICS = {
    "prefixes": about_text("starts with"),
    "suffixes": about_text("ends with"),
    "pieces": about_text("starts with", "ends with", "contains", "contains"),
    "dates": ("date", DAYS, some_of(OF_DAYS | OF_DATES)),
    "times": ("time", TIMES, some_of(OF_CLOCKS | {"x": ['< time("09:00:00")']})),
    "moments": ("date and time", MOMENTS, some_of(OF_CLOCKS | OF_MOMENTS)),
    "lists": ("list", sequences(ITEMS, 2) + sequences(ITEMS[:3], 3), some_of(OF_LISTS)),
}


def each_table(usual):
    """Odd seeds are read as DMN."""
    return pytest.mark.parametrize(("topic", "seed"), [*product(TOPICS, seeds(usual))])


@cache
def made(topic, seed, without=None):
    """A table, the inputs to try, and its report. `without` is a row to leave out."""
    pick, (domain, values, choose) = random.Random(f"{topic} {seed}"), TOPICS[topic]
    columns = choose(pick)
    rows = [
        f"  | {' | '.join(pick.choice([*cells, '-']) for _column, cells in columns)} | * y = {y}"
        for y in pick.choices((1, 2), k=pick.randint(2, 6))
    ]
    lines = [f"hit: {pick.choice(['unique', 'any', 'first', 'first'])}", "inputs:"]
    lines += [f"  x: {domain}", "  n: integer [1..2]", "conditions:"]
    lines += [*(f"  - {column}" for column, _cells in columns), "rules: |"]
    lines += [row for at, row in enumerate(rows) if at != without]
    (table,) = loads("\n".join(lines), "random.yaml")
    table = in_dmn(table) if seed % 2 else table
    values = [*values, *[None] * table.inputs["x"].nullable]
    cases = [{"x": x, "n": n} for x in values for n in (1, 2)]
    return table, [{name: case[name] for name in table.inputs} for case in cases], check(table)


def is_hard(table):
    """z3 is weak where a text's order or length is tied to its pieces."""
    return any(c.text == '< "ab"' or "length" in c.text for row in table.rows for c in row.cells)


def rows_at(table, case):
    return tuple(row.number for row in matching(table, table.rows, resolve_inputs(table, case)))


def is_left_out(table, report, case):
    """A DMN report says which columns were not checked where they are null."""
    said = " ".join(text for text in report.assumptions if text.startswith("null was left out"))
    columns = (c.expr for c in table.conditions if f"`{c.heading}`" in said)
    return any(evaluate(expr, case) is None for expr in columns)


@each_table(3)
def test_check(topic, seed):
    table, cases, report = made(topic, seed)
    shown = defaultdict(set)
    for finding in report.findings:
        shown[finding.code].add(
            finding.rules[0] if finding.code == "unreachable" else finding.rules
        )
        if finding.code in ("gap", "conflict", "overlap"):
            rows = rows_at(table, finding.example)
            assert set(finding.rules) <= set(rows) if finding.rules else not rows

    assert is_hard(table) or not shown["undecided"]
    for rows in {rows_at(table, case) for case in cases if not is_left_out(table, report, case)}:
        assert rows or not report.complete
        assert shown["unreachable"].isdisjoint(rows[:1] if table.hit == "first" else rows)
        for pair in combinations(rows if table.hit != "first" else (), 2):
            differ = len({table.rows[number - 1].action.text for number in pair}) > 1
            if differ or table.hit == "unique":
                assert not report.consistent
                assert shown["undecided"] or pair in shown["conflict" if differ else "overlap"]


def assert_same(old, new, cases):
    form = "dmn" if old.dialect.null_inputs else "yaml"
    (new,) = loads(FORMATS[form].write([new]), f"new.{form}")
    for case in [*cases[:: 1 + len(cases) // 300], *[{"n": 1}] * old.dialect.null_inputs]:
        assert verdict(new, case) == verdict(old, case), case
    return new


@each_table(2)
def test_complete_and_simplify(topic, seed):
    table, cases, report = made(topic, seed)
    with suppress(*[UndecidedError] * is_hard(table)):
        completed = assert_same(table, complete(table).table, cases)
        assert not [f for f in check(completed).findings if f.code == "gap" and not f.rules]
        if report.consistent:
            assert_same(table, simplify(table).table, cases)


@each_table(2)
def test_diff(topic, seed):
    (a, cases, _report), b = made(topic, seed), made(topic, seed, without=1)[0]
    comparison = diff(a, b)
    if comparison.equal:
        assert_same(a, b, cases)
    else:
        assert comparison.differences or is_hard(a)
    for difference in comparison.differences:
        assert verdict(a, difference.example) != verdict(b, difference.example)


@pytest.mark.parametrize("column", [*OF_DAYS, *[*OF_DATES][1:]])
def test_z3_has_the_calendar_of_the_interpreter(column):
    expr = read_expression(column, Scope({"x": Kind.DATE}))
    prover = Prover({"x": Domain(Kind.DATE)}, Budget(0, steps=10**9))
    years = (1, 4, 1900, 1901, 2000, 2001, 2004, 2005, 2020, 2021, 2024, 2025, 2101, 9999)
    if column not in ("x.year", "x.month", "x.day", "day of year(x)", "week of year(x)"):
        years = (2023, 2024)  # these are made from the parts above, or need no leap years
    for year, (month, day) in product(years, [(1, 1), (1, 3), (2, 28), (3, 1), (12, 29), (12, 31)]):
        x = date(year, month, day)
        value = Literal(evaluate(expr, {"x": x}))
        given = Name("x", Kind.DATE), Equals(Literal(x))
        assert prover.solve([given, (expr, Equals(value))], ["x"], False) is not None, x
        assert prover.solve([given, (expr, Not(Equals(value)))], ["x"], False) is None, x


def errors(table):
    return [(f.code, f.row, f.example) for f in check(table).findings if f.severity == "error"]


def test_hundreds_of_prefixes_are_decided_and_their_gap_is_shown_short():
    report = check(
        one_column("text", *(f'starts with(?, "{n}-") * a' for n in range(300)), hit="unique")
    )
    (gap,) = report.findings
    assert (gap.example, gap.row[0].count("starts with")) == ({"x": "other"}, 300)
    assert len(report_text(report)) < 600


def test_a_gap_between_prefixes_is_written_with_prefixes():
    rows = ['| starts with(?, "AB"), "A" | - | * a', '| not(starts with(?, "A")) | - | * b']
    table = yaml("inputs:\n  x: text\n  y: text\nrules: |\n  " + "\n  ".join(rows))
    cell = '(starts with(?, "A") and not(? = "A") and not(starts with(?, "AB")))'
    assert errors(table) == [("gap", (cell, "-"), {"x": "A0", "y": "other"})]


def test_simplify_adds_no_prefix_that_an_earlier_rule_hides():
    rows = ['starts with(?, "101") * a', 'starts with(?, "10") * b', 'starts with(?, "2") * c']
    table = one_column("text", *rows, 'starts with(?, "3") * c', hit="first")
    cells = [row.cells[0].text for row in simplify(table).table.rows]
    assert sum(cell.count("starts with") for cell in cells) == 4


def test_many_keywords_are_decided():
    rows = (f'contains(?, "<{n}>") * y = {n}' for n in range(60))
    table = one_column("text", *rows, 'ends with(?, "<7>!") * y = 0', "- * y = 99", hit="first")
    assert [finding[:2] for finding in found(table)] == [("unreachable", 61)]


def test_an_example_has_the_keywords_that_it_needs_also_through_lower_case():
    rows = 'contains(?, "bill") * a', 'starts with(?, "re:") * b', 'contains(?, "hi") * a', "- * a"
    table = one_column("text", *rows, more="conditions: [lower case(x)]")
    assert errors(table)[0][2]["x"] == "re: bill"


def test_a_date_and_time_may_be_in_another_year_in_its_own_zone():
    rows = f"| < {NEW_YEAR} | < 2024 | * a", f"| >= {NEW_YEAR} | - | * b"
    ((code, _row, example),) = errors(
        one_column("date and time", *rows, more="conditions: [x, x.year]")
    )
    assert code == "gap"
    assert example["x"].year == 2024
    assert example["x"].astimezone(UTC).year == 2023


def test_the_empty_list_is_a_cell():
    table = one_column("list", "[] * a", "(count(?) < 2) * b", "(count(?) > 1) * c")
    assert [(code, example) for code, _row, example in errors(table)] == [("conflict", {"x": []})]


def orders(*rules, **options):
    columns = (
        "some i in order satisfies i.price * i.count > 100",
        'some i in order satisfies i.kind = "book"',
        'some i in order satisfies i.kind != "toy"',
        'every i in order satisfies i.kind = "book"',
    )
    return models.load(
        models.item("tKind", "string", '"book", "toy"'),
        models.structure("tItem", price="number", count="number", kind="tKind"),
        models.item("tOrder", "tItem", collection=True),
        models.input_data("order", "tOrder"),
        models.decision("d", models.table([*map(models.column, columns)], *rules, **options)),
    )


def test_an_example_has_as_many_items_as_it_needs_and_they_are_of_their_type():
    rules = [("false", "-", "-", "-"), ("-", "false", "-", "-"), ("-", "-", "-", "true")]
    table = orders(*((*cells, "1") for cells in rules), hit="ANY")
    ((code, _row, example),) = errors(table)
    assert (code, rows_at(table, example)) == ("gap", ())
    assert sorted(item["kind"] for item in example["order"]) == ["book", "toy"]
    assert "i.price * i.count > 100`" in check(table).assumptions[-1]


def test_a_proof_says_that_it_left_out_lists_inside_a_list():
    rows = '(some i in ? satisfies i in ["a", "b"]) * a', "- * b"
    report = check(one_column("list", *rows, hit="first"))
    assert "lists inside the list `x` were left out of the check" in report.assumptions
