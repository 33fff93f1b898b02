"""Inputs for a plain table: boundary values and random ones, and then all the others."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import chain, count, islice, product
from random import Random
from typing import TypeGuard

from dtengine import feel
from dtengine.analysis import Box, Segments, Undecided, members
from dtengine.analysis.space import Regions, default_inputs
from dtengine.analysis.symbolic import MODEL_INPUT, ModelSpace, model_regions
from dtengine.feel import TIMELINES, Apply, Expr, Interval, Kind, Literal, Name, Value
from dtengine.judge.random_values import RandomValues
from dtengine.judge.solution import Values
from dtengine.model import Domain, Table, with_feeders

_MOST_INPUTS = 5_000  # up to this many, no samples are needed
_MOST_VALUES = 2_000_000  # an input with more values is treated as endless
_NEARBY, _RANDOM, _SMALL_NUMBERS, _EQUALITIES = 1_500, 500, 2_500, 600  # inputs of each kind
_FOR_PROBES, _SPREAD = 30, 1_000
_COMPARISONS = ("<", "<=", ">", ">=", "min", "max")
_STEPS = (1, Fraction(1, 2), Fraction(1, 128))  # floats hold these exactly


class Samples:
    """`domains` are those of the table's inputs, or of its model's."""

    def __init__(self, table: Table, domains: Mapping[str, Domain]) -> None:
        self.table, self.domains, self.regions = table, domains, regions_of(table)
        self._default = default_inputs(domains, table)

    @cached_property
    def values(self) -> list[list[Value] | None]:
        """All the values of each input; None if they are endless."""
        return [*map(_all_values, self.domains.values())]

    @cached_property
    def total(self) -> int | None:
        return None if None in self.values else math.prod(len(each or ()) for each in self.values)

    @property
    def are_all(self) -> bool:
        return self.total is not None and self.total <= _MOST_INPUTS

    def first(self) -> list[Values]:
        """Those that are most likely to show a fault."""
        if self.are_all:
            return [*self.every()]
        bases, pools, random = self._bases, self._pools, Random(0)
        adjacent = [{**base, n: v} for base in bases for n in pools for v in _around(base[n])]
        nearby = [{**base, n: v} for base in bases[:_NEARBY] for n in pools for v in pools[n][:99]]
        samples = [
            *bases,
            *(each for regions in self._all_regions for each in _boundaries(regions)),
        ]
        samples += random.sample(adjacent, min(len(adjacent), _MOST_INPUTS))
        samples += random.sample(nearby, min(len(nearby), _NEARBY))
        for _each in range(_RANDOM):
            samples.append({n: _random_value(self.domains[n], pools[n], random) for n in pools})
        return self._distinct([*samples, *_small_numbers(self.domains, bases[0])])

    def varied(self) -> list[Values]:
        """A few, which are quick to find: for some rules an input, and one next to it."""
        bases = self._distinct(islice(representative_inputs(self.regions, 0), _FOR_PROBES))
        random = Random(0)
        near = [
            {name: random.choice(self._near(name, value)) for name, value in base.items()}
            for base in (bases or [self._default]) * _FOR_PROBES
        ]
        return self._distinct([*bases, *near[:_FOR_PROBES]])

    def every(self, start: int = 0) -> Iterator[Values]:
        """Each input once, in an order that spreads them. Endless values are sampled."""
        choices = self._choices
        total = math.prod(map(len, choices.values()))
        stride = next(n for n in count(total * 618 // 1000) if math.gcd(n, total) == 1)
        for step in range(start, total):
            at, inputs = step * stride % total, {}
            for name, values in choices.items():
                at, digit = divmod(at, len(values))
                inputs[name] = _rounded(values[digit])
            yield inputs

    @cached_property
    def _choices(self) -> dict[str, list[Value]]:
        listed = zip(self.domains, self.values, strict=True)
        return {name: self._spread(name) if each is None else each for name, each in listed}

    @cached_property
    def _all_regions(self) -> list[Regions]:
        return [self.regions, *map(regions_of, with_feeders(self.table)[1:])]

    @cached_property
    def _bases(self) -> list[Values]:
        found = chain.from_iterable(map(representative_inputs, self._all_regions))
        return self._distinct(found) or [self._default]

    @cached_property
    def _mentioned(self) -> list[Value]:
        return _constants(part for table in with_feeders(self.table) for part in table.parts())

    @cached_property
    def _pools(self) -> dict[str, list[Value]]:
        return {
            name: _pool(domain, [*self._mentioned, *(base[name] for base in self._bases)])
            for name, domain in self.domains.items()
        }

    def _spread(self, name: str) -> list[Value]:
        """The pool, and random values that are like those in it."""
        pool, domain, maker = self._pools[name], self.domains[name], RandomValues(self._mentioned)
        made = (maker.like(pool, domain.whole) for _each in range(_SPREAD if pool else 0))
        return [*{feel.hash_key(v): v for v in (*pool, *filter(domain.allows, made))}.values()]

    def _near(self, name: str, value: Value) -> list[Value]:
        domain = self.domains[name]
        return [each for each in (*_around(value), *domain.listed) if each in domain] or [value]

    def _distinct(self, found: Iterable[Values]) -> list[Values]:
        """Rounds numbers to floats, then drops duplicates and inputs outside their domains."""
        given = ({n: _rounded(i.get(n, v)) for n, v in self._default.items()} for i in found)
        unique = {feel.hash_key(inputs): inputs for inputs in given}
        return [i for i in unique.values() if all(i[n] in d for n, d in self.domains.items())]


def regions_of(table: Table) -> Regions:
    return model_regions(table) if table.requires else Regions.of(table)


def _all_values(domain: Domain) -> list[Value] | None:
    segments = Segments(domain)
    spans = [each for each in segments.items if not each.is_point]
    if domain.kind is not Kind.DATE or any(None in (each.low, each.high) for each in spans):
        return segments.values(_MOST_VALUES)
    days = (
        tick for each in spans for tick in range(feel.ticks(each.low) + 1, feel.ticks(each.high))
    )
    points = [each.sample for each in segments.items if each.is_point]
    return [*points, *map(TIMELINES[Kind.DATE][2], days)]


def representative_inputs(regions: Regions, most_equalities: int = _EQUALITIES) -> Iterator[Values]:
    """An input for each case that the rows tell apart, and for each of the `_equalities`."""
    space, equalities = regions.space, _equalities(regions.table)
    boxes: list[Box] = list(filter(all, regions.boxes))
    with suppress(Undecided):
        cases = regions.search.cases(space.full, regions.search.index.everything, regions.deciding)
        boxes += (box for box, _rows in islice(cases, _MOST_INPUTS))
    boxes = [*dict.fromkeys(boxes)]
    find = space.real_example if isinstance(space, ModelSpace) else space.example
    on_boundary = islice(product([space.full, *boxes], equalities), most_equalities)
    for box, claim in chain(product(boxes, [Literal(True)]), on_boundary):
        regions.budget.renew()
        with suppress(Undecided):
            if (example := find(box, claim)) is not None:
                yield example.get(MODEL_INPUT, example)


def complexity(inputs: Values) -> tuple[int, Value]:
    """A sort key that puts whole, positive and small numbers first."""
    numbers = [Fraction(v) for v in inputs.values() if feel.kind_of(v) is Kind.NUMBER]
    return sum((n <= 0) + (n < 0) + (n.denominator > 1) for n in numbers), sum(map(abs, numbers))


def _equalities(table: Table) -> list[Expr]:
    """For each comparison, a claim that its sides are equal. Only then do `<` and `<=` differ."""
    pairs = [part.arguments for part in table.nodes() if _is_comparison(part)]
    for column, condition in enumerate(table.conditions):
        tests = dict.fromkeys(row.cells[column].test for row in table.rows)
        inside = (part for test in tests for part in feel.walk(test) if _is_comparison(part))
        subject = {feel.SUBJECT: condition.expr}
        pairs += [tuple(feel.substituted(x, subject) for x in part.arguments) for part in inside]
        spans = [part for test in tests for part in feel.walk(test) if isinstance(part, Interval)]
        ends = [end for span in spans for end in (span.low, span.high) if end is not None]
        # `_boundaries` covers the constant bounds of an input that is not fed.
        is_input = isinstance(condition.expr, Name) and condition.expr.name not in table.requires
        pairs += [(condition.expr, e) for e in ends if not (is_input and isinstance(e, Literal))]
    equalities = (Apply("=", pair, Kind.BOOLEAN) for pair in dict.fromkeys(pairs))
    return [each for each in equalities if not any(map(_is_local, feel.walk(each)))]


def _is_comparison(part: object) -> TypeGuard[Apply]:
    return isinstance(part, Apply) and part.function in _COMPARISONS and len(part.arguments) == 2


def _is_local(node: object) -> bool:
    """A cell's `?` and a loop's variable have no value outside them."""
    return isinstance(node, feel.Variable) or (isinstance(node, Name) and node.name == feel.SUBJECT)


def _boundaries(regions: Regions) -> Iterator[Values]:
    """For each row, an input in it, and one on each of its constant bounds, and on either side."""
    table = regions.table
    for at in members(regions.rules | regions.missing):
        regions.budget.renew()
        with suppress(Undecided):
            row, inside = table.rows[at], regions.witness(1 << at, regions.overriding(at))
            if inside is None:
                continue
            yield (inside := inside.get(MODEL_INPUT, inside))
            for condition, cell in zip(table.conditions, row.cells, strict=True):
                if isinstance(condition.expr, Name):
                    values = [v for bound in feel.constants(cell.test) for v in _around(bound)]
                    yield from ({**inside, condition.expr.name: value} for value in values)


def _small_numbers(domains: Mapping[str, Domain], base: Values) -> Iterator[Values]:
    """Code may have bounds that the table does not mention, and they are often small numbers."""
    names = [name for name, domain in domains.items() if domain.kind is Kind.NUMBER]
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


def _constants(parts: Iterable[Expr | feel.Test]) -> list[Value]:
    return [node.value for part in parts for node in feel.walk(part) if isinstance(node, Literal)]


def _pool(domain: Domain, found: Sequence[Value]) -> list[Value]:
    """Values worth trying for an input: those that the tables mention, and those next to them."""
    usual_values = [True, False, None, 0, *domain.listed, *_constants([domain.test])]
    seeds = {feel.hash_key(value): value for value in (*usual_values, *found)}
    near = {feel.hash_key(value): value for seed in seeds.values() for value in _around(seed)}
    return [value for value in near.values() if value in domain]


def _random_value(domain: Domain, pool: list[Value], random: Random) -> Value:
    """A value from the pool, or a multiple of it, for conditions such as `year % 400 = 0`."""
    value = random.choice(pool)
    if type(value) is int:
        multiple = value * random.randint(1, 30) + random.choice((0, 0, random.randint(0, 99)))
        return multiple if multiple in domain else value
    return value


def _rounded(value: Value) -> Value:
    is_fraction = feel.kind_of(value) is Kind.NUMBER and not isinstance(value, int)
    return feel.number(float(value)) if is_fraction else value
