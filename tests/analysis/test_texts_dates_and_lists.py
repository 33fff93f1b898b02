"""Random tables about texts, dates and lists, against trying many inputs. Few may be undecided.

SEEDS=2000 in the environment tries more tables.
"""

import os
import random
from collections import defaultdict
from contextlib import suppress
from datetime import date, datetime, time, timedelta, timezone
from functools import cache
from itertools import combinations, product

import pytest

from dtengine import check
from dtengine.analysis import UndecidedError
from dtengine.analysis.diff import diff
from dtengine.analysis.rewrite import complete, simplify
from dtengine.feel import evaluate
from dtengine.formats import FORMATS, loads
from dtengine.model import matching, resolve_inputs
from tests.random_tables import in_dmn, verdict

SEEDS = range(int(os.environ.get("SEEDS", "6")))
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
each_table = pytest.mark.parametrize(("topic", "seed"), [*product(TOPICS, SEEDS)])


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


@each_table
def test_check(topic, seed):
    table, cases, report = made(topic, seed)
    found = defaultdict(set)
    for finding in report.findings:
        found[finding.code].add(
            finding.rules[0] if finding.code == "unreachable" else finding.rules
        )
        if finding.code in ("gap", "conflict", "overlap"):
            rows = rows_at(table, finding.example)
            assert set(finding.rules) <= set(rows) if finding.rules else not rows

    assert is_hard(table) or not found["undecided"]
    for rows in {rows_at(table, case) for case in cases if not is_left_out(table, report, case)}:
        assert rows or not report.complete
        assert found["unreachable"].isdisjoint(rows[:1] if table.hit == "first" else rows)
        for pair in combinations(rows if table.hit != "first" else (), 2):
            differ = len({table.rows[number - 1].action.text for number in pair}) > 1
            if differ or table.hit == "unique":
                assert not report.consistent
                assert found["undecided"] or pair in found["conflict" if differ else "overlap"]


def assert_same(old, new, cases):
    form = "dmn" if old.dialect.null_inputs else "yaml"
    (new,) = loads(FORMATS[form].write([new]), f"new.{form}")
    for case in [*cases[:: 1 + len(cases) // 300], *[{"n": 1}] * old.dialect.null_inputs]:
        assert verdict(new, case) == verdict(old, case), case
    return new


@each_table
def test_complete_and_simplify(topic, seed):
    table, cases, report = made(topic, seed)
    with suppress(*[UndecidedError] * is_hard(table)):
        completed = assert_same(table, complete(table).table, cases)
        assert not [f for f in check(completed).findings if f.code == "gap" and not f.rules]
        if report.consistent:
            assert_same(table, simplify(table).table, cases)


@each_table
def test_diff(topic, seed):
    (a, cases, _report), b = made(topic, seed), made(topic, seed, without=1)[0]
    comparison = diff(a, b)
    if comparison.equal:
        assert_same(a, b, cases)
    else:
        assert comparison.differences or is_hard(a)
    for difference in comparison.differences:
        assert verdict(a, difference.example) != verdict(b, difference.example)
