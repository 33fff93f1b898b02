"""An expression's value for each row of a block. It must agree with `feel.evaluate`."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from dtengine import feel
from dtengine.analysis.solver import may_run_long
from dtengine.feel import Apply, Equals, Expr, In, Interval, Kind, Literal, Name, Test, Value
from dtengine.runtime.vector.arithmetic import COMPARING, calculate, merged
from dtengine.runtime.vector.block import Block
from dtengine.runtime.vector.columns import (
    Array,
    Coded,
    Column,
    Cuts,
    Floats,
    Ratios,
    coded,
    constant,
)


def evaluate(expr: Expr, block: Block) -> Column:
    match expr:
        case Literal(value):
            return constant(value, len(block))
        case Name(name):
            return block.inputs[name]
        case Apply("if" | "if_chain", arguments):
            return _branches(arguments, block)
        case Apply(sign, (left, Literal(cut)), in_dmn=False) if sign in COMPARING:
            sides = coded(evaluate(left, block), Cuts([cut]))
            return block.mapped(lambda side: feel.result_of(expr, [side, cut]), sides)
        # All operands of `and` and `or` are worked out, unless one that is not needed may be slow.
        case Apply(function, arguments) if function not in feel.LAZY or not may_run_long(expr):
            return _applied(expr, [evaluate(argument, block) for argument in arguments], block)
        case In(subject, test) if (cuts := cuts_of([test])) is not None:
            sides = coded(evaluate(subject, block), Cuts(cuts))
            return block.mapped(lambda x: _value(replace(expr, subject=Literal(x))), sides)
        case In(subject, Interval() as test, three_valued=True):
            ends = (Apply(sign, (subject, end), Kind.BOOLEAN) for sign, end in test.comparisons())
            return evaluate(Apply("and", tuple(ends), Kind.BOOLEAN), block)
        case In(subject, Equals(wanted)) if subject.kind is wanted.kind is Kind.NUMBER:
            columns = [evaluate(subject, block), evaluate(wanted, block)]
            if any(isinstance(column, Floats | Ratios) for column in columns):
                return calculate("=", columns) or _interpreted(expr, block)
    return _interpreted(expr, block)


def evaluate_at(rows: Array, expr: Expr, block: Block) -> Column:
    return evaluate(expr, block.part(rows, names_in([expr])))


def is_true(column: Column) -> Array:
    return coded(column, Cuts()).array(lambda value: value is True)


def names_in(exprs: Iterable[Expr]) -> list[str]:
    return [*{part.name: 0 for expr in exprs for part in feel.walk(expr) if type(part) is Name}]


def cuts_of(tests: Iterable[Test]) -> list[Value] | None:
    """The values that the tests compare with; None if the tests do more than that."""
    tests = [*tests]
    cuts = [cut for test in tests for cut in feel.constants(test)]
    is_plain = {*map(feel.kind_of, cuts)} <= {Kind.NULL, Kind.BOOLEAN, *feel.ORDERED}
    return cuts if is_plain and all(map(feel.is_constant, tests)) else None


def _interpreted(expr: Expr, block: Block) -> Coded:
    """Once for each combination of the inputs that it reads."""
    names = [name for name in names_in([expr]) if name in block.inputs]
    return block.mapped(
        lambda *values: feel.evaluate(expr, dict(zip(names, values, strict=True))),
        *(block.inputs[name] for name in names),
    )


def _applied(expr: Apply, arguments: list[Column], block: Block) -> Column:
    return calculate(expr.function, arguments, expr.in_dmn) or block.mapped(
        lambda *values: _value(replace(expr, arguments=tuple(map(Literal, values)))), *arguments
    )


def _branches(arguments: Sequence[Expr], block: Block) -> Column:
    """Each condition and each result is worked out only for the rows that reach it."""
    rows, pieces = np.arange(len(block)), []
    for condition, result in zip(arguments[:-1:2], arguments[1::2], strict=True):
        holds = is_true(evaluate_at(rows, condition, block))
        pieces.append((rows[holds], result))
        rows = rows[~holds]
    pieces.append((rows, arguments[-1]))
    return merged(block.nulls(), [(r, evaluate_at(r, x, block)) for r, x in pieces if len(r)])


def _value(expr: Expr) -> Value:
    return feel.evaluate(expr, {})
