"""The value of an expression, and whether a value passes a test."""

from collections.abc import Mapping

from dtengine.errors import DecisionError
from dtengine.feel import tree
from dtengine.feel.functions import call
from dtengine.feel.tree import SUBJECT, Expr, Test
from dtengine.feel.values import Value, same
from dtengine.i18n import _
from dtengine.text import excerpt

Inputs = Mapping[str, Value]


def evaluate(expr: Expr, inputs: Inputs) -> Value:
    match expr:
        case tree.Literal():
            return expr.value
        case tree.Name():
            return inputs[expr.name]
        case tree.Apply():
            return call(expr.function, [evaluate(part, inputs) for part in expr.arguments])
        case tree.In():
            return passes(evaluate(expr.subject, inputs), expr.test, inputs)
        case tree.Unsupported():
            raise _not_understood(expr)


def passes(value: Value, test: Test, inputs: Inputs) -> bool:
    match test:
        case tree.Anything():
            return True
        case tree.Equals():
            wanted = evaluate(test.value, inputs)
            listed = isinstance(wanted, list) and any(same(value, item) for item in wanted)
            return listed or same(value, wanted)
        case tree.Interval():
            above = _compares(value, ">=" if test.includes_low else ">", test.low, inputs)
            return above and _compares(
                value, "<=" if test.includes_high else "<", test.high, inputs
            )
        case tree.OneOf():
            return any(passes(value, option, inputs) for option in test.options)
        case tree.Not():
            if value is None:
                return test.takes_null and not tree.names_null(test.test)
            return not passes(value, test.test, inputs)
        case tree.Predicate():
            return evaluate(test.condition, {**inputs, SUBJECT: value}) is True
        case tree.Unsupported():
            raise _not_understood(test)


def _compares(value: Value, comparison: str, end: Expr | None, inputs: Inputs) -> bool:
    return end is None or call(comparison, [value, evaluate(end, inputs)]) is True


def _not_understood(node: tree.Unsupported) -> DecisionError:
    message = _("`{text}` cannot be run: {reason}", text=excerpt(node.text), reason=node.reason)
    return DecisionError(message, kind="undecided")
