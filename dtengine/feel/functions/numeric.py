"""Functions of numbers."""

import math
import operator
from collections.abc import Callable
from fractions import Fraction

from dtengine import limits
from dtengine.feel.functions.signatures import (
    ANY,
    BOOLEAN,
    DURATION,
    NUMBER,
    TEXT,
    define,
    on_fractions,
)
from dtengine.feel.numbers import number, power
from dtengine.feel.values import Value


def _to_places(rounding: Callable[[Fraction], int]) -> Callable[..., Value]:
    def run(value: Fraction, places: Fraction = Fraction(0)) -> Fraction:
        limits.DIGITS.enforce(abs(int(places)))
        unit = Fraction(10) ** -int(places)
        return rounding(value / unit) * unit

    return on_fractions(run)


def _grouped_number(text: str, grouping: Value, point: Value) -> Value:
    if not all(mark is None or isinstance(mark, str) for mark in (grouping, point)):
        return None
    return number(text.replace(grouping or "", "").replace(point or ".", "."))


def _half_up(value: Fraction) -> int:
    return int(value + Fraction(1 if value > 0 else -1, 2))


define("modulo", (NUMBER, NUMBER), NUMBER, on_fractions(operator.mod))
define("abs", (NUMBER,), NUMBER, on_fractions(abs))
define("abs", (DURATION,), DURATION, abs)
define("sqrt", (NUMBER,), NUMBER, on_fractions(lambda n: power(n, Fraction(1, 2))))
define("odd", (NUMBER,), BOOLEAN, lambda n: Fraction(n) % 2 == 1)
define("even", (NUMBER,), BOOLEAN, lambda n: Fraction(n) % 2 == 0)
define("decimal", (NUMBER, NUMBER), NUMBER, _to_places(round))
for _takes in ((NUMBER,), (NUMBER, NUMBER)):
    define("floor", _takes, NUMBER, _to_places(math.floor))
    define("ceiling", _takes, NUMBER, _to_places(math.ceil))
define("round down", (NUMBER, NUMBER), NUMBER, _to_places(math.trunc))
define(
    "round up", (NUMBER, NUMBER), NUMBER, _to_places(lambda n: math.ceil(n) if n > 0 else n // 1)
)
define("round half up", (NUMBER, NUMBER), NUMBER, _to_places(_half_up))
define("number", (TEXT,), NUMBER, number)
define("number", (TEXT, ANY, ANY), NUMBER, _grouped_number)
