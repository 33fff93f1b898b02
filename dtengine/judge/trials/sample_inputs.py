"""Inputs for a plain table: all if they are few; else each case, its boundaries, and a scatter."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import chain, islice, product
from random import Random

from dtengine.analysis import Box, Segments, Undecided, members
from dtengine.analysis.space import Regions, default_inputs
from dtengine.feel import (
    TIMELINES,
    Apply,
    Expr,
    Interval,
    Kind,
    Literal,
    Name,
    Value,
    constants,
    hash_key,
    kind_of,
    number,
    sort_key,
    walk,
)
from dtengine.judge.solution import Values
from dtengine.model import Domain, Table

FEW = 5_000  # this many inputs are all tried
_NEARBY, _SCATTERED, _COUNTED, _TIES = 1_500, 500, 2_500, 600
_COMPARISONS = ("<", "<=", ">", ">=", "min", "max")
_STEPS = (1, Fraction(1, 2), Fraction(1, 128))  # which floats hold exactly


def every_input(table: Table) -> list[Values] | None:
    """None if there are too many."""
    choices = [Segments(domain).values(FEW) for domain in table.inputs.values()]
    listed = [values for values in choices if values is not None]
    if len(listed) < len(choices) or math.prod(map(len, listed)) > FEW:
        return None
    return [dict(zip(table.inputs, values, strict=True)) for values in product(*listed)]


def telling_inputs(regions: Regions) -> list[Values]:
    table, random = regions.table, Random(0)
    marks = _distinct(table, landmarks(regions)) or [default_inputs(table.inputs, table)]
    pools = {name: _pool(table, name, marks) for name in table.inputs}
    beside = [step for mark in marks for step in _steps_from(table, mark)]
    nearby = [
        {**mark, name: v} for mark in marks[:_NEARBY] for name in pools for v in pools[name][:99]
    ]
    scattered = (
        {name: _any_value(table.inputs[name], pool, random) for name, pool in pools.items()}
        for _each in range(_SCATTERED)
    )
    some = [
        random.sample(each, min(len(each), most))
        for each, most in ((beside, FEW), (nearby, _NEARBY))
    ]
    return _distinct(
        table, chain(marks, _edges(regions), *some, scattered, _counting(table, marks[0]))
    )


def landmarks(regions: Regions, most_ties: int = _TIES) -> Iterator[Values]:
    """An input for each case that the rows tell apart, and for each tie in a comparison."""
    space, ties = regions.space, _ties(regions.table)
    boxes: list[Box] = list(filter(all, regions.boxes))
    with suppress(Undecided):
        cases = regions.search.cases(space.full, regions.search.index.everything, regions.deciding)
        boxes += (box for box, _rows in islice(cases, FEW))
    boxes = [*dict.fromkeys(boxes)]
    tied = islice(product([space.full, *boxes], ties), most_ties)
    for box, claim in chain(product(boxes, [Literal(True)]), tied):
        regions.budget.renew()
        with suppress(Undecided):
            if (example := space.example(box, claim)) is not None:
                yield example


def simplicity(inputs: Values) -> tuple[int, Value]:
    """Sorts whole, positive, small numbers first."""
    numbers = [Fraction(v) for v in inputs.values() if kind_of(v) is Kind.NUMBER]
    return sum((n <= 0) + (n < 0) + (n.denominator > 1) for n in numbers), sum(map(abs, numbers))


def _ties(table: Table) -> list[Expr]:
    """Claims that the two sides of a comparison are equal, which is where `<` and `<=` part."""
    pairs = [
        part.arguments
        for whole in table.parts()
        for part in walk(whole)
        if isinstance(part, Apply) and part.function in _COMPARISONS and len(part.arguments) == 2
    ]
    for column, condition in enumerate(table.conditions):
        tests = dict.fromkeys(row.cells[column].test for row in table.rows)
        spans = [part for test in tests for part in walk(test) if isinstance(part, Interval)]
        ends = [end for span in spans for end in (span.low, span.high) if end is not None]
        is_input = isinstance(condition.expr, Name)  # whose fixed bounds `_edges` has
        pairs += [(condition.expr, e) for e in ends if not (is_input and isinstance(e, Literal))]
    return [Apply("=", pair, Kind.BOOLEAN) for pair in dict.fromkeys(pairs)]


def _edges(regions: Regions) -> Iterator[Values]:
    """For each row, an input on each of its fixed bounds, and on either side."""
    table = regions.table
    for at in members(regions.rules | regions.missing):
        regions.budget.renew()
        with suppress(Undecided):
            row, inside = table.rows[at], regions.witness(1 << at, regions.overriding(at))
            for condition, cell in zip(table.conditions, row.cells, strict=True):
                if inside is not None and isinstance(condition.expr, Name):
                    values = [v for bound in constants(cell.test) for v in _around(bound)]
                    yield from ({**inside, condition.expr.name: value} for value in values)


def _counting(table: Table, mark: Values) -> Iterator[Values]:
    """The everyday numbers, at which code has bounds of its own that the table never mentions."""
    counted = [name for name, domain in table.inputs.items() if domain.kind is Kind.NUMBER]
    return ({**mark, name: n} for name in counted for n in range(_COUNTED // len(counted) ** 2))


def _steps_from(table: Table, mark: Values) -> Iterator[Values]:
    return ({**mark, name: value} for name in table.inputs for value in _around(mark[name]))


def _around(value: Value) -> list[Value]:
    kind = kind_of(value)
    if kind is Kind.NUMBER:
        steps = [sign * step for step in _STEPS for sign in (-1, 1)]
        return [value, *(number(Fraction(value) + step) for step in steps)]
    if kind in TIMELINES:
        first, last, moment = TIMELINES[kind]
        unit = 1 if kind in (Kind.DATE, Kind.MONTHS) else 1_000_000  # else a second
        ticks = (int(sort_key(value)) + step for step in (0, -unit, unit))
        return [moment(tick) for tick in ticks if first <= tick <= last]
    return [value]


def _pool(table: Table, name: str, marks: Iterable[Values]) -> list[Value]:
    """Values worth trying for an input: those that the table mentions, and their neighbours."""
    domain = table.inputs[name]
    parts = (part for whole in (domain.test, *table.parts()) for part in walk(whole))
    mentioned = [part.value for part in parts if isinstance(part, Literal)]
    usual_values = [True, False, None, 0, *domain.listed]
    seeds = {hash_key(v): v for v in (*usual_values, *mentioned, *(mark[name] for mark in marks))}
    near = {hash_key(value): value for seed in seeds.values() for value in _around(seed)}
    return [value for value in near.values() if value in domain]


def _any_value(domain: Domain, pool: list[Value], random: Random) -> Value:
    """One from the pool, or a multiple of it: `year % 400` repeats itself."""
    value = random.choice(pool)
    if type(value) is int:
        multiple = value * random.randint(1, 30) + random.choice((0, 0, random.randint(0, 99)))
        return multiple if multiple in domain else value
    return value


def _distinct(table: Table, found: Iterable[Values]) -> list[Values]:
    """Only the table's inputs, within their domains, as a solution can be given them."""
    given = ({name: _as_sent(inputs[name]) for name in table.inputs} for inputs in found)
    unique = {hash_key(inputs): inputs for inputs in given}
    return [i for i in unique.values() if all(i[n] in d for n, d in table.inputs.items())]


def _as_sent(value: Value) -> Value:
    is_fraction = kind_of(value) is Kind.NUMBER and not isinstance(value, int)
    return number(float(value)) if is_fraction else value
