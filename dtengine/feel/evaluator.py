"""The value of an expression, and whether a value passes a test."""

from collections.abc import Mapping

from dtengine.errors import DecisionError
from dtengine.feel.functions import call
from dtengine.feel.tree import (
    SUBJECT,
    Anything,
    Apply,
    Equals,
    Expr,
    In,
    Interval,
    Literal,
    Name,
    Not,
    OneOf,
    Predicate,
    Test,
    Unsupported,
    names_null,
)
from dtengine.feel.values import Value, same
from dtengine.i18n import _
from dtengine.text import excerpt

Inputs = Mapping[str, Value]


def evaluate(expr: Expr, inputs: Inputs) -> Value:
    match expr:
        case Literal():
            return expr.value
        case Name():
            return inputs[expr.name]
        case Apply():
            return call(expr.function, [evaluate(part, inputs) for part in expr.arguments])
        case In():
            return passes(evaluate(expr.subject, inputs), expr.test, inputs)
        case Unsupported():
            raise _not_understood(expr)


def passes(value: Value, test: Test, inputs: Inputs) -> bool:
    match test:
        case Anything():
            return True
        case Equals():
            wanted = evaluate(test.value, inputs)
            listed = isinstance(wanted, list) and any(same(value, item) for item in wanted)
            return listed or same(value, wanted)
        case Interval():
            above = _compares(value, ">=" if test.includes_low else ">", test.low, inputs)
            return above and _compares(
                value, "<=" if test.includes_high else "<", test.high, inputs
            )
        case OneOf():
            return any(passes(value, option, inputs) for option in test.options)
        case Not():
            if value is None:
                return test.takes_null and not names_null(test.test)
            return not passes(value, test.test, inputs)
        case Predicate():
            return evaluate(test.condition, {**inputs, SUBJECT: value}) is True
        case Unsupported():
            raise _not_understood(test)


def _compares(value: Value, comparison: str, end: Expr | None, inputs: Inputs) -> bool:
    return end is None or call(comparison, [value, evaluate(end, inputs)]) is True


def _not_understood(node: Unsupported) -> DecisionError:
    message = _("`{text}` cannot be run: {reason}", text=excerpt(node.text), reason=node.reason)
    return DecisionError(message, kind="undecided")
