"""The value of an expression, and whether a value passes a test.

What has no answer, such as `1 / 0` or `null < 3`, is null. So logic has three values.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial, reduce

from dtengine.errors import DecisionError
from dtengine.feel import tree
from dtengine.feel.budget import spend, within_budget, within_size
from dtengine.feel.functions import IN_DMN, all_true, any_true, call, part_of
from dtengine.feel.numbers import in_34_digits
from dtengine.feel.tree import SUBJECT, Expr, Test
from dtengine.feel.types import Type, coerced, conforms, converted, is_instance
from dtengine.feel.values import Function, Kind, Range, Value, kind_of, same
from dtengine.i18n import _
from dtengine.text import excerpt

Inputs = Mapping[str, Value]

LAZY = ("if", "if_chain", "and", "or")  # they work out only what they need, so recursion can end
_BOOLEANS = Type(Kind.LIST, Type(Kind.BOOLEAN))


class UndefinedError(DecisionError):
    """An expression calls a function that neither the standard nor its file has."""


def evaluate(expr: Expr, inputs: Inputs) -> Value:
    if type(expr) is tree.Literal or type(expr) is tree.Name:  # these need no limit on their work
        return _value(expr, inputs)
    return within_budget(inputs.values(), _value, expr, inputs)


def _value(expr: Expr, inputs: Inputs) -> Value:
    match expr:
        case tree.Literal():
            return expr.value
        case tree.Apply():
            return _apply(expr, inputs)
        case tree.Name():
            return inputs[expr.name]
        case tree.Variable():
            return inputs[expr.key]
        case tree.In():
            answer = _truth(_value(expr.subject, inputs), expr.test, inputs)
            return answer if expr.three_valued else answer is True
        case tree.Entry():
            item = inputs[expr.item.key]
            is_entry = type(item) is dict and expr.path[0] in item
            return reduce(part_of, expr.path, item) if is_entry else _value(expr.otherwise, inputs)
        case tree.Invoke():
            arguments = [_value(argument, inputs) for argument in expr.arguments]
            return _invoke(_value(expr.function, inputs), arguments, expr.names)
        case tree.Filter():
            return _filter(expr, inputs)
        case tree.Loop():
            return _loop(expr, inputs)
        case tree.Context():
            inside = dict(inputs)
            for key, entry in expr.entries:
                inside[key.key] = _value(entry, inside)
            return within_size({key.name: inside[key.key] for key, _entry in expr.entries})
        case tree.Lambda():
            return _closure("", expr, inputs)
        case tree.Defined():
            return _closure(expr.name, expr.function, inputs)
        case tree.Typed():
            value = _value(expr.value, inputs)
            return is_instance(value, expr.type) if expr.asks else coerced(value, expr.type)
        case tree.Mistake():
            return _value(expr.expr, inputs)
        case tree.Unsupported():
            raise _not_understood(expr)


def _apply(expr: tree.Apply, inputs: Inputs) -> Value:
    function, arguments = expr.function, expr.arguments
    spend()
    if function in ("and", "or"):
        operands = (_value(part, inputs) for part in arguments)
        return all_true(operands) if function == "and" else any_true(operands)
    if function in ("if", "if_chain"):  # conditions and values in turn, then the last `else`
        for at in range(0, len(arguments) - 1, 2):
            if _value(arguments[at], inputs) is True:
                return _value(arguments[at + 1], inputs)
        return _value(arguments[-1], inputs)
    return result_of(expr, [_value(part, inputs) for part in arguments])


def result_of(
    expr: tree.Apply, arguments: Sequence[Value], run: Callable[..., Value] = call
) -> Value:
    """Runs a built-in function or an operator on these values, and rounds as DMN does."""
    function = expr.function
    if expr.in_dmn and function in IN_DMN and len(arguments) == 2:
        arguments = IN_DMN[function](*arguments)
    result = run(function, arguments)
    if type(result) in (str, list, dict):
        is_checked = function in (".", "..")  # a part is no larger, and `..` checks its own size
        return result if is_checked else within_size(result)
    return in_34_digits(result) if expr.in_dmn and kind_of(result) is Kind.NUMBER else result


# Tests


def passes(value: Value, test: Test, inputs: Inputs) -> bool:
    return _truth(value, test, inputs) is True


def _truth(value: Value, test: Test, inputs: Inputs) -> bool | None:
    """True, false, or null where a comparison has no answer, as `null < 3` has none."""
    match test:
        case tree.Anything():
            return True
        case tree.Equals():
            wanted = evaluate(test.value, inputs)
            is_listed = type(wanted) is list and any(_is_or_is_in(value, x) for x in wanted)
            return is_listed or _is_or_is_in(value, wanted)
        case tree.Interval():
            sides = (call(sign, [value, evaluate(end, inputs)]) for sign, end in test.comparisons())
            return all_true(sides)
        case tree.OneOf():
            return any_true(_truth(value, option, inputs) for option in test.options)
        case tree.Not(three_valued=True):
            answer = _truth(value, test.test, inputs)
            return None if answer is None else not answer
        case tree.Not():
            return value is not None and not passes(value, test.test, inputs)
        case tree.Predicate():
            answer = evaluate(test.condition, {**inputs, SUBJECT: value})
            return answer if isinstance(answer, bool) else None
        case tree.Unsupported():
            raise _not_understood(test)


def _is_or_is_in(value: Value, wanted: Value) -> bool | None:
    if type(wanted) is Range and type(value) is not Range:
        return _truth(value, tree.range_test(wanted), {})
    return same(value, wanted)


# Functions, filters and loops


def _invoke(function: Value, arguments: Sequence[Value], names: Sequence[str]) -> Value:
    """A named call may leave parameters out, and they are null."""
    if type(function) is not Function or not set(names) <= set(function.parameters):
        return None
    if names:
        arguments = [*map(dict(zip(names, arguments, strict=True)).get, function.parameters)]
    return function.run(arguments)


def _closure(name: str, expr: tree.Lambda, inputs: Inputs) -> Function:
    around, parameters = dict(inputs), tuple(each.name for each, _type in expr.parameters)
    types = tuple(type for _each, type in expr.parameters)
    function = Function(
        name, parameters, partial(within_budget, (), _run_body, expr, around), types
    )
    if expr.itself:
        around[expr.itself.key] = function
    return function


def _run_body(function: tree.Lambda, inputs: Inputs, arguments: Sequence[Value]) -> Value:
    spend()
    if len(arguments) != len(function.parameters):
        return None
    inside = dict(inputs)
    for (variable, type), argument in zip(function.parameters, arguments, strict=True):
        inside[variable.key] = coerced(argument, type)
        if inside[variable.key] is None and argument is not None:
            return None
    return _value(function.body, inside)


def _filter(expr: tree.Filter, inputs: Inputs) -> Value:
    items = converted(_value(expr.items, inputs), Kind.LIST)
    if items is None:
        return None
    kept = []
    for item in items or [None]:  # even with no items, only the condition shows if it is an index
        spend()
        answer = _value(expr.condition, {**inputs, expr.item.key: item})
        if expr.only_booleans and kind_of(answer) not in (Kind.BOOLEAN, Kind.NULL):
            return None
        if kind_of(answer) is Kind.NUMBER:
            is_inside = type(answer) is int and 1 <= abs(answer) <= len(items)
            return items[answer - (answer > 0)] if is_inside else None
        if answer is True and items:
            kept.append(item)
    return kept


class _NoItems(Exception):
    """What a loop goes through is null, or is a range that has no list of values."""


def _loop(expr: tree.Loop, inputs: Inputs) -> Value:
    iterations = _iterations(expr.variables, inputs)
    try:
        if expr.keyword != "for":
            answers: Iterable[Value] = (_value(expr.body, inside) for inside in iterations)
            if expr.only_booleans and not conforms(answers := [*answers], _BOOLEANS):
                return None
            return any_true(answers) if expr.keyword == "some" else all_true(answers)
        results: list[Value] = []
        for inside in iterations:
            so_far = {expr.partial.key: results[:]} if expr.partial else {}
            results.append(_value(expr.body, {**inside, **so_far}))
    except _NoItems:
        return None
    return within_size(results)


def _iterations(
    variables: Sequence[tuple[tree.Variable, Expr]], inputs: Inputs
) -> Iterator[Inputs]:
    (variable, values), *inner = variables
    for item in _items(_value(values, inputs)):
        spend()
        inside = {**inputs, variable.key: item}
        yield from _iterations(inner, inside) if inner else (inside,)


def _items(values: Value) -> list[Value]:
    if type(values) is Range:
        every = call("<=", values[:2]) and call("..", values[:2])
        inside = slice(0 if values.includes_start else 1, None if values.includes_end else -1)
        values = every[inside] if every else None
    if values is None:
        raise _NoItems
    items: list[Value] = converted(values, Kind.LIST)
    return items


def _not_understood(node: tree.Unsupported) -> DecisionError:
    message = _("`{text}` cannot be run: {reason}", text=excerpt(node.text), reason=node.reason)
    return (UndefinedError if node.is_undefined else DecisionError)(message, kind="undecided")
