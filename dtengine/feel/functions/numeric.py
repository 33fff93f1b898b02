"""Functions of numbers."""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from functools import partial

from dtengine import limits
from dtengine.feel.functions.signatures import call, define, on_fractions
from dtengine.feel.numbers import approximately, number
from dtengine.feel.times import ticks
from dtengine.feel.values import Value

_SCALES = range(-6111, 6177)  # those of decimal128


def _half_up(value: Fraction) -> int:
    return int(value + Fraction(1 if value > 0 else -1, 2))


def _half_down(value: Fraction) -> int:
    return math.ceil(abs(value) - Fraction(1, 2)) * (1 if value > 0 else -1)


_ROUNDINGS: dict[str, Callable[[Fraction], int]] = {
    "decimal": round,
    "floor": math.floor,
    "ceiling": math.ceil,
    "round up": lambda value: math.ceil(value) if value > 0 else math.floor(value),
    "round down": math.trunc,
    "round half up": _half_up,
    "round half down": _half_down,
}


def _to_places(rounding: Callable[[Fraction], int]) -> Callable[..., Value]:
    def run(value: Fraction, scale: Fraction = Fraction(0)) -> Fraction:
        if int(scale) not in _SCALES:
            raise ValueError(scale)
        unit = Fraction(10) ** -min(int(scale), limits.DIGITS.most)
        return rounding(value / unit) * unit

    return on_fractions(run)


def _number(text: str, grouping: str | None, point: str | None) -> Value:
    if grouping not in (None, " ", ",", ".") or point not in (None, ",", "."):
        raise ValueError(grouping, point)
    if grouping and grouping == point:
        raise ValueError(point)
    return number(text.replace(grouping or "", "").replace(point or ".", "."))


def _positive(span: Value) -> Value:
    return call("-", [span]) if ticks(span) < 0 else span


define("modulo", "dividend: number, divisor: number -> number?", on_fractions(operator.mod))
define("abs", "n: number -> number", on_fractions(abs))
define("abs", "n: duration -> duration", _positive)
define("abs", "n: months -> months", _positive)
define("sqrt", "number: number -> number?", partial(approximately, "sqrt"))
define("log", "number: number -> number?", partial(approximately, "ln"))
define("exp", "number: number -> number?", partial(approximately, "exp"))
define("odd", "number: number -> boolean", lambda n: Fraction(n) % 2 == 1)
define("even", "number: number -> boolean", lambda n: Fraction(n) % 2 == 0)
define(
    "number",
    "from: text, grouping separator: text|null, decimal separator: text|null -> number?",
    _number,
)
for _name, _rounding in _ROUNDINGS.items():
    define(_name, "n: number, scale: number -> number?", _to_places(_rounding))
    if _name != "decimal":
        define(_name, "n: number -> number", _to_places(_rounding))
