"""Inputs for a plain table: all if there are few, or else boundary values and random ones."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import chain, islice, product
from random import Random

from dtengine import feel
from dtengine.analysis import Box, Segments, Undecided, members
from dtengine.analysis.space import Regions, default_inputs
from dtengine.feel import TIMELINES, Apply, Expr, Interval, Kind, Literal, Name, Value
from dtengine.judge.solution import Values
from dtengine.model import Domain, Table

_MOST_INPUTS = 5_000  # up to this many, every input is tried
_NEARBY, _RANDOM, _SMALL_NUMBERS, _EQUALITIES = 1_500, 500, 2_500, 600  # inputs of each kind
_COMPARISONS = ("<", "<=", ">", ">=", "min", "max")
_STEPS = (1, Fraction(1, 2), Fraction(1, 128))  # floats hold these exactly


def every_input(table: Table) -> list[Values] | None:
    """None if there are too many."""
    choices = [Segments(domain).values(_MOST_INPUTS) for domain in table.inputs.values()]
    listed = [values for values in choices if values is not None]
    if len(listed) < len(choices) or math.prod(map(len, listed)) > _MOST_INPUTS:
        return None
    return [dict(zip(table.inputs, values, strict=True)) for values in product(*listed)]


def sample_inputs(regions: Regions) -> list[Values]:
    table, random = regions.table, Random(0)
    bases = _distinct(table, representative_inputs(regions)) or [
        default_inputs(table.inputs, table)
    ]
    pools = {name: _pool(table, name, bases) for name in table.inputs}
    adjacent = [{**base, name: v} for base in bases for name in pools for v in _around(base[name])]
    nearby = [
        {**base, name: v} for base in bases[:_NEARBY] for name in pools for v in pools[name][:99]
    ]
    samples = [*bases, *_boundaries(regions)]
    samples += random.sample(adjacent, min(len(adjacent), _MOST_INPUTS))
    samples += random.sample(nearby, min(len(nearby), _NEARBY))
    for _each in range(_RANDOM):
        samples.append({n: _random_value(table.inputs[n], pools[n], random) for n in pools})
    return _distinct(table, [*samples, *_small_numbers(table, bases[0])])


def representative_inputs(regions: Regions, most_equalities: int = _EQUALITIES) -> Iterator[Values]:
    """An input for each case that the rows tell apart, and for each of the `_equalities`."""
    space, equalities = regions.space, _equalities(regions.table)
    boxes: list[Box] = list(filter(all, regions.boxes))
    with suppress(Undecided):
        cases = regions.search.cases(space.full, regions.search.index.everything, regions.deciding)
        boxes += (box for box, _rows in islice(cases, _MOST_INPUTS))
    boxes = [*dict.fromkeys(boxes)]
    on_boundary = islice(product([space.full, *boxes], equalities), most_equalities)
    for box, claim in chain(product(boxes, [Literal(True)]), on_boundary):
        regions.budget.renew()
        with suppress(Undecided):
            if (example := space.example(box, claim)) is not None:
                yield example


def complexity(inputs: Values) -> tuple[int, Value]:
    """A sort key that puts whole, positive and small numbers first."""
    numbers = [Fraction(v) for v in inputs.values() if feel.kind_of(v) is Kind.NUMBER]
    return sum((n <= 0) + (n < 0) + (n.denominator > 1) for n in numbers), sum(map(abs, numbers))


def _equalities(table: Table) -> list[Expr]:
    """For each comparison, a claim that its sides are equal. Only then do `<` and `<=` differ."""
    pairs = [
        part.arguments
        for part in table.nodes()
        if isinstance(part, Apply) and part.function in _COMPARISONS and len(part.arguments) == 2
    ]
    for column, condition in enumerate(table.conditions):
        tests = dict.fromkeys(row.cells[column].test for row in table.rows)
        spans = [part for test in tests for part in feel.walk(test) if isinstance(part, Interval)]
        ends = [end for span in spans for end in (span.low, span.high) if end is not None]
        is_input = isinstance(condition.expr, Name)  # `_boundaries` covers its constant bounds
        pairs += [(condition.expr, e) for e in ends if not (is_input and isinstance(e, Literal))]
    return [Apply("=", pair, Kind.BOOLEAN) for pair in dict.fromkeys(pairs)]


def _boundaries(regions: Regions) -> Iterator[Values]:
    """For each row, an input on each of its constant bounds, and on either side."""
    table = regions.table
    for at in members(regions.rules | regions.missing):
        regions.budget.renew()
        with suppress(Undecided):
            row, inside = table.rows[at], regions.witness(1 << at, regions.overriding(at))
            for condition, cell in zip(table.conditions, row.cells, strict=True):
                if inside is not None and isinstance(condition.expr, Name):
                    values = [v for bound in feel.constants(cell.test) for v in _around(bound)]
                    yield from ({**inside, condition.expr.name: value} for value in values)


def _small_numbers(table: Table, base: Values) -> Iterator[Values]:
    """Code may have bounds that the table does not mention, and they are often small numbers."""
    names = [name for name, domain in table.inputs.items() if domain.kind is Kind.NUMBER]
    return ({**base, name: n} for name in names for n in range(_SMALL_NUMBERS // len(names) ** 2))


def _around(value: Value) -> list[Value]:
    kind = feel.kind_of(value)
    if kind is Kind.NUMBER:
        steps = [sign * step for step in _STEPS for sign in (-1, 1)]
        return [value, *(feel.number(Fraction(value) + step) for step in steps)]
    if kind in TIMELINES:
        first, last, moment = TIMELINES[kind]
        unit = 1 if kind in (Kind.DATE, Kind.MONTHS) else 1_000_000  # else a second
        ticks = (int(feel.sort_key(value)) + step for step in (0, -unit, unit))
        return [moment(tick) for tick in ticks if first <= tick <= last]
    return [value]


def _pool(table: Table, name: str, bases: Iterable[Values]) -> list[Value]:
    """Values worth trying for an input: those that the table mentions, and those next to them."""
    domain = table.inputs[name]
    parts = (part for whole in (domain.test, *table.parts()) for part in feel.walk(whole))
    mentioned = [part.value for part in parts if isinstance(part, Literal)]
    usual_values = [True, False, None, 0, *domain.listed]
    seeds = {
        feel.hash_key(v): v for v in (*usual_values, *mentioned, *(base[name] for base in bases))
    }
    near = {feel.hash_key(value): value for seed in seeds.values() for value in _around(seed)}
    return [value for value in near.values() if value in domain]


def _random_value(domain: Domain, pool: list[Value], random: Random) -> Value:
    """A value from the pool, or a multiple of it, for conditions such as `year % 400 = 0`."""
    value = random.choice(pool)
    if type(value) is int:
        multiple = value * random.randint(1, 30) + random.choice((0, 0, random.randint(0, 99)))
        return multiple if multiple in domain else value
    return value


def _distinct(table: Table, found: Iterable[Values]) -> list[Values]:
    """Rounds numbers to floats, then drops duplicates and inputs outside their domains."""
    given = ({name: _rounded(inputs[name]) for name in table.inputs} for inputs in found)
    unique = {feel.hash_key(inputs): inputs for inputs in given}
    return [i for i in unique.values() if all(i[n] in d for n, d in table.inputs.items())]


def _rounded(value: Value) -> Value:
    is_fraction = feel.kind_of(value) is Kind.NUMBER and not isinstance(value, int)
    return feel.number(float(value)) if is_fraction else value
