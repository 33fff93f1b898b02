from datetime import date
from decimal import Decimal

import pytest

from dtengine.errors import TableError
from dtengine.feel import (
    DMN,
    Kind,
    Scope,
    evaluate,
    kind_of,
    literal,
    names,
    passes,
    read_expression,
    read_test,
    to_python,
    unparse,
    unparse_test,
)

INPUTS = {
    "n": 7,
    "preço": Decimal("2.5"),
    "Years of Service": 12,
    "yes": True,
    "day": date(2024, 1, 31),
    "word": "Abc",
    "loan.term": 3,
    "record": {"a": {"b": 1}},
}
KINDS = {name: kind_of(value) for name, value in INPUTS.items()}
SCOPE = Scope(
    KINDS | {"none": Kind.NUMBER, "unknown": Kind.BOOLEAN}, {"red": "red", "sky blue": "sky blue"}
)
INPUTS |= {"none": None, "unknown": None}

VALUES = """
1 + 2 * 3 -> 7
n - 2 - 1 -> 4
n - (2 - 1) -> 6
0.1 + 0.2 = 0.3 -> true
n / 3 * 3 -> 7
n / 3 -> 2.333333333333333333333333333333333
n / 0 -> null
-n % 4 -> 1
n % -4 -> -1
preço % 1 -> 0.5
PRECO * 2 -> 5
2 ** n -> 128
n ** -1 * 7 -> 1
-n ** 2 -> 49
-(n ** 2) -> -49
1e3 + .5 -> 1000.5
2.50 == preço -> true
n <> 7 -> false
Years of Service + loan.term -> 15
record.a.b -> 1
record.c -> null
none + 1 -> null
none < 3 -> null
none = null -> true
none != 3 -> true
unknown and n < 0 -> false
unknown or n > 0 -> true
unknown and yes -> null
not(unknown) -> null
not n = 7 or yes -> true
if unknown then 1 else 2 -> 2
(if yes then 1 else 2) + 1 -> 2
n between 1 and 7 and yes -> true
n in [1..7) -> false
n in (1, 7) -> true
n in [1, 7] and yes -> true
n in (< 3, > 5) -> true
red != sky blue -> true
word + "\\u00e9\\"" -> "Abcé\\""
upper case(word) -> "ABC"
substring(word, -2, 1) -> "b"
starts with(word, "A") -> true
max(n, 9) + min([n, 1]) + sum([1, n]) -> 18
decimal(preço, 0) + floor(-preço) + ceiling(preço) -> 2
day + duration("P1M") -> date("2024-02-29")
day - 2024-01-01 -> duration("P30D")
day.year + day.weekday -> 2027
date and time("2024-01-01T12:00:00+02:00") = @"2024-01-01T10:00:00Z" -> true
{a: n, "b c": [n]} -> {"a": 7, "b c": [7]}
"""


@pytest.mark.parametrize("case", VALUES.strip().splitlines())
def test_value_and_round_trip(case):
    text, expected = case.split(" -> ")
    expr = read_expression(text, SCOPE)
    assert literal(to_python(evaluate(expr, INPUTS))) == expected
    assert read_expression(unparse(expr), SCOPE) == expr


@pytest.mark.parametrize(
    ("cell", "passing"),
    [
        ("-", [None, -1, 2, 3, 5]),
        ("-1", [-1]),
        ("2, 3", [2, 3]),
        ("< 2, ≥ 5", [-1, 5]),
        ("[2..5)", [2, 3]),
        ("]2..5]", [3, 5]),
        ("[2..5[", [2, 3]),
        ("2..3", [2, 3]),
        ("not(3)", [-1, 2, 5]),
        ("!= 3", [-1, 2, 5]),
        ("not(]2..5[)", [-1, 2, 5]),
        ("not(null)", [-1, 2, 3, 5]),
        ("not(3), null", [None, -1, 2, 5]),
        ("null", [None]),
        ("< n - 4", [-1, 2]),
        ("? % 2 = 1 and ? > 0", [3, 5]),
        ("((1 + 1)..5]", [3, 5]),
    ],
)
def test_cells(cell, passing):
    test = read_test(cell, SCOPE, Kind.NUMBER)
    assert [value for value in (None, -1, 2, 3, 5) if passes(value, test, INPUTS)] == passing
    assert read_test(unparse_test(test), SCOPE, Kind.NUMBER) == test


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("wrod + 1", "did you mean `word`"),
        ("GOLD", 'put it in quotes: "GOLD"'),
        ('dat("2024-01-01")', "did you mean `date`"),
        ('date("2024-02-30")', "has no value"),
        ('n + "a"', "cannot take (number, text)"),
        ("n = word", "is of type text, but number is needed"),
        ("n and yes", "boolean is needed"),
        ("n +", "ends too soon"),
        ("n 3", "unexpected `3`"),
        ("n && yes", "unexpected `&`"),
        ('"open', "never closed"),
        ("'a'", "double quotes"),
        ("day.yeer", "did you mean `year`"),
        ('__import__("os")', "no function"),
        ("10 ** 999999999", "digits in a number"),
        ("1e" + "9" * 40, "digits in a number"),
        ("1e999999999", "digits in a number"),
        ("(" * 500 + "1" + ")" * 500, "levels of nesting"),
        ("n" + " + n" * 500, "levels of nesting"),
        ("1" * 60_000, "characters in an expression"),
    ],
    ids=lambda text: text[:30],
)
def test_errors(text, cause):
    with pytest.raises(TableError) as error:
        read_expression(text, SCOPE)
    assert cause in error.value.message


def test_the_tested_value_is_no_bound():
    with pytest.raises(TableError, match="unexpected `\\?`"):
        read_test("> ? + 1", SCOPE, Kind.NUMBER)


def test_a_comma_between_digits_is_ambiguous():
    with pytest.raises(TableError, match=r"write `2\.3` or `2, 3`"):
        read_test("2,3", SCOPE, Kind.NUMBER)


@pytest.mark.parametrize(
    ("text", "part"),
    [
        ("n + wrod * 2", "wrod"),
        ('n > 1 and dat("2024-01-01") = day', "dat"),
        ('1 + (n - "a")', 'n - "a"'),
        ('n in (1, [2.."z"])', '"z"'),
        ("n && yes", "&"),
        ("abs(n) 3", "3"),
        ("n in (7, 2,5)", "2,5"),
        ("1 + day.yeer", "day.yeer"),
    ],
)
def test_an_error_points_at_the_part_at_fault(text, part):
    with pytest.raises(TableError) as error:
        read_expression(text, SCOPE)
    assert text[slice(*error.value.position.span)] == part


@pytest.mark.parametrize(
    ("text", "declared", "read"),
    [
        ("return date > some value", [], ["return date", "some value"]),
        ("every x in xs satisfies x > 0", [], ["xs"]),
        ("not(some x in xs, y in ys satisfies x > y)", [], ["xs", "ys"]),
        ("x instance of list<number>", [], ["x"]),
        ("count([function(x, y) x > y + z])", [], ["z"]),
        ("for and return", [], ["for", "return"]),
        ("for sale or return", ["for sale"], ["for sale", "return"]),
        ("Terms and Conditions", ["Terms and Conditions"], ["Terms and Conditions"]),
        ("Terms and Conditions", [], ["Terms", "Conditions"]),
        ("instance of record", ["instance of record"], ["instance of record"]),
    ],
)
def test_a_name_may_hold_a_word_that_is_no_keyword_there(text, declared, read):
    scope = Scope(dict.fromkeys(declared, Kind.ANY), dialect=DMN)
    assert names(read_expression(text, scope)) == read
