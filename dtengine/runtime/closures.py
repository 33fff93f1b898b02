"""An expression as nested closures, which use Python's own arithmetic where it is exact."""

import decimal
import operator
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from dtengine.feel import LAZY, Apply, Expr, Inputs, Literal, Name, Value, evaluate, result_of, walk
from dtengine.feel.functions import COMPARISONS

Closure = Callable[[Inputs], Value]

_SMALL = 10**17  # a product of two has at most 34 digits, so DMN does not round it
_ON_INTEGERS: dict[str, Callable[[int, int], Value]] = {
    **COMPARISONS,
    "=": operator.eq,
    "!=": operator.ne,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "modulo": lambda a, b: a % b if b else None,
}
# Whatever would be rounded, or is far from 1, raises instead, and is left to `call`.
_EXACT = decimal.Context(prec=34, Emin=-100, Emax=100, traps=[decimal.Rounded, decimal.Subnormal])
_ON_DECIMALS = {"+": _EXACT.add, "-": _EXACT.subtract, "*": _EXACT.multiply}
_FINITE = (int, decimal.Decimal)


def closure(expr: Expr) -> Closure:
    """Gives what `evaluate` gives."""
    is_plain = all(type(part) in (Literal, Name, Apply) for part in walk(expr))
    match expr if is_plain else None:
        case Literal(value):
            return lambda _inputs: value
        case Name(name):
            return operator.itemgetter(name)
        case Apply(function, (left, right)) as node if function in _ON_INTEGERS:
            return _binary(node, closure(left), closure(right))
        case Apply(function, arguments) as node if function not in LAZY:
            parts = [closure(argument) for argument in arguments]
            return lambda inputs: result_of(node, [part(inputs) for part in parts])
    return partial(evaluate, expr)


def _binary(expr: Apply, left: Closure, right: Closure) -> Closure:
    function = expr.function
    on_integers, on_decimals = _ON_INTEGERS[function], _ON_DECIMALS.get(function)

    def run(inputs: Inputs) -> Value:
        a, b = left(inputs), right(inputs)
        if type(a) is int and type(b) is int and -_SMALL < a < _SMALL and -_SMALL < b < _SMALL:
            return on_integers(a, b)
        if on_decimals and type(a) in _FINITE and type(b) in _FINITE:
            with suppress(decimal.DecimalException):
                result = _EXACT.normalize(on_decimals(a, b))
                return whole if (whole := int(result)) == result else result
        return result_of(expr, (a, b))

    return run
