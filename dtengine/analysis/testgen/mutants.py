"""Mutants: copies of a table with one small mistake each.

A mistake is a changed cell, `<` for `<=`, a moved bound, a lost row or another outcome. Tests cover
a table if one of them fails on every mutant that changes its meaning.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from typing import TypeVar

from dtengine import feel
from dtengine.analysis import SCALARS, Segments
from dtengine.feel import ANYTHING, NULL, Expr, Kind, Test, Value
from dtengine.model import CELL, YES_OR_NO, Action, Cell, Condition, Domain, Rule, Table

Item = TypeVar("Item")

FEW = 12  # with no more values than this, a column has a mutant for each
_OR_EQUAL = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
_TICKS_PER_SECOND = 1_000_000


@dataclass(frozen=True, eq=False)
class RowMutant:
    at: int  # the row's place
    row: Rule | None  # what it becomes; None if it is lost
    column: int | None = None  # if a cell changed

    def table(self, table: Table) -> Table:
        rows = table.rows[: self.at], filter(None, [self.row]), table.rows[self.at + 1 :]
        return replace(table, rows=tuple(row for part in rows for row in part))


Mutant = RowMutant | Table  # a mistake in a column or in `otherwise` gives a whole new table


def mutants(table: Table) -> Iterator[Mutant]:
    """Mutants of boundaries come first, since an input that catches one catches many others."""
    for at, row in enumerate(table.rows):
        for column, cell in enumerate(row.cells):
            for test in dict.fromkeys(_cells(table, table.conditions[column], cell.test)):
                cells = _with(row.cells, column, Cell(feel.unparse_test(test), test))
                yield RowMutant(at, replace(row, cells=cells), column)
        yield RowMutant(at, None)
        yield from (RowMutant(at, replace(row, action=a)) for a in _actions(table, row.action))
    yield from (replace(table, otherwise=action) for action in _actions(table, table.otherwise))
    for column, condition in enumerate(table.conditions):
        for expr in _exprs(condition.expr):
            mutated = replace(condition, expr=expr)
            yield replace(table, conditions=_with(table.conditions, column, mutated))


def _cells(table: Table, condition: Condition, test: Test) -> Iterator[Test]:
    values = _few_values(table, condition)
    if values and feel.is_constant(test):
        for toggled in values:
            kept = [v for v in values if feel.passes(v, test, {}) != (v is toggled)]
            if kept:
                yield feel.one_of([feel.Equals(feel.Literal(value)) for value in kept])
    elif test is not ANYTHING:
        is_fine = not all(table.inputs[name].whole for name in feel.names(condition.expr))
        yield from _tests(test, is_fine)
    elif isinstance(condition.expr, feel.Name) and condition.kind in (Kind.NUMBER, *feel.TIMELINES):
        # It takes two values to show that the cell is `-`, and not one of them.
        for value in _samples(table.inputs[condition.expr.name])[:1]:
            equals = feel.Equals(feel.Literal(value))
            yield from (equals, feel.Not(equals))
    if test is not ANYTHING:
        yield ANYTHING


def _few_values(table: Table, condition: Condition) -> list[Value] | None:
    name = condition.expr.name if isinstance(condition.expr, feel.Name) else None
    domain = table.inputs[name] if name else YES_OR_NO if condition.is_yes_no else None
    is_named = domain and (domain.listed or condition.is_yes_no or (table.grid and name == CELL))
    return Segments(domain).values(FEW) if domain and is_named else None


def _actions(table: Table, action: Action | None) -> Iterator[Action]:
    for name, domain in table.outputs.items() if action else ():
        assert action
        expr = action.expr(name)
        for other in dict.fromkeys([*_exprs(expr), NULL, *map(feel.Literal, _samples(domain))]):
            if other != expr:
                yield replace(action, assignments={**action.assignments, name: other})


def _samples(domain: Domain) -> list[Value]:
    if domain.kind not in SCALARS:
        return ["?"]
    return [segment.sample for segment in Segments(domain).items[:FEW]]


def _tests(test: Test, is_fine: bool = False) -> Iterator[Test]:
    match test:
        case feel.Equals(feel.Literal(value)):
            beside = [feel.Equals(feel.Literal(near)) for near in _beside(value)]
            yield from (feel.OneOf((test, each)) for each in beside)
            yield from beside
        case feel.Equals(expr):
            yield from map(feel.Equals, _exprs(expr))
        case feel.Interval(low, high):
            if low is not None:
                yield replace(test, includes_low=not test.includes_low)
                yield from (replace(test, low=end) for end in _exprs(low, is_fine))
            if high is not None:
                yield replace(test, includes_high=not test.includes_high)
                yield from (replace(test, high=end) for end in _exprs(high, is_fine))
        case feel.OneOf(options):
            for at, option in enumerate(options):
                yield feel.one_of([*options[:at], *options[at + 1 :]])
                yield from (
                    feel.OneOf(_with(options, at, other)) for other in _tests(option, is_fine)
                )
        case feel.Not(inner):
            yield from (replace(test, test=other) for other in _tests(inner, is_fine))
        case feel.Predicate(constraint):
            yield from map(feel.Predicate, _exprs(constraint))


def _exprs(expr: Expr, is_fine: bool = False) -> Iterator[Expr]:
    match expr:
        case feel.Literal(value):
            yield from map(feel.Literal, _beside(value, is_fine))
        case feel.Apply(function, arguments):
            if function in _OR_EQUAL:
                yield replace(expr, function=_OR_EQUAL[function])
            for at, argument in enumerate(arguments):
                yield from (
                    replace(expr, arguments=_with(arguments, at, e)) for e in _exprs(argument)
                )
        case feel.In(subject, test):
            yield from (feel.In(other, test) for other in _exprs(subject))
            yield from (feel.In(subject, other) for other in _tests(test))


def _beside(value: Value, is_fine: bool = False) -> Iterator[Value]:
    """One less and one more. Where fractions count, first a step in the next decimal place."""
    kind = feel.kind_of(value)
    if kind is Kind.NUMBER:
        places = -int(value.as_tuple().exponent) if isinstance(value, Decimal) else 0
        for step in [Fraction(1, 10 ** (places + 1))] * is_fine + [Fraction(1)]:
            yield from (feel.exact(Fraction(value) + move) for move in (-step, step))
    elif kind in feel.TIMELINES:
        first, last, moment = feel.TIMELINES[kind]
        unit = 1 if kind in (Kind.DATE, Kind.MONTHS) else _TICKS_PER_SECOND
        moved = (feel.ticks(value) - unit, feel.ticks(value) + unit)
        yield from (moment(tick) for tick in moved if first <= tick <= last)


def _with(items: tuple[Item, ...], at: int, item: Item) -> tuple[Item, ...]:
    return (*items[:at], item, *items[at + 1 :])
