"""Inputs for a plain table: boundary values and random ones, and then all the others."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import chain, count, islice
from random import Random

from dtengine import feel
from dtengine.analysis import Segments
from dtengine.analysis.space import Regions, default_inputs
from dtengine.feel import TIMELINES, Expr, Kind, Literal, Value
from dtengine.judge.boundaries import (
    boundary_inputs,
    regions_of,
    representative_inputs,
    values_around,
)
from dtengine.judge.random_values import RandomValues
from dtengine.judge.solution import Values
from dtengine.model import Domain, Table, with_feeders

_MOST_INPUTS = 5_000  # up to this many, no samples are needed
_MOST_VALUES = 2_000_000  # an input with more values is treated as endless
_NEARBY, _RANDOM, _SMALL_NUMBERS = 1_500, 500, 2_500  # inputs of each kind
_FOR_PROBES, _SPREAD = 30, 1_000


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
        adjacent = [{**base, n: v} for base in bases for n in pools for v in values_around(base[n])]
        nearby = [{**base, n: v} for base in bases[:_NEARBY] for n in pools for v in pools[n][:99]]
        samples = [
            *bases,
            *(each for regions in self._all_regions for each in boundary_inputs(regions)),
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
        return [each for each in (*values_around(value), *domain.listed) if each in domain] or [
            value
        ]

    def _distinct(self, found: Iterable[Values]) -> list[Values]:
        """Rounds numbers to floats, then drops duplicates and inputs outside their domains."""
        given = ({n: _rounded(i.get(n, v)) for n, v in self._default.items()} for i in found)
        unique = {feel.hash_key(inputs): inputs for inputs in given}
        return [i for i in unique.values() if all(i[n] in d for n, d in self.domains.items())]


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


def complexity(inputs: Values) -> tuple[int, Value]:
    """A sort key that puts whole, positive and small numbers first."""
    numbers = [Fraction(v) for v in inputs.values() if feel.kind_of(v) is Kind.NUMBER]
    return sum((n <= 0) + (n < 0) + (n.denominator > 1) for n in numbers), sum(map(abs, numbers))


def _small_numbers(domains: Mapping[str, Domain], base: Values) -> Iterator[Values]:
    """Code may have bounds that the table does not mention, and they are often small numbers."""
    names = [name for name, domain in domains.items() if domain.kind is Kind.NUMBER]
    return ({**base, name: n} for name in names for n in range(_SMALL_NUMBERS // len(names) ** 2))


def _constants(parts: Iterable[Expr | feel.Test]) -> list[Value]:
    return [node.value for part in parts for node in feel.walk(part) if isinstance(node, Literal)]


def _pool(domain: Domain, found: Sequence[Value]) -> list[Value]:
    """Values worth trying for an input: those that the tables mention, and those next to them."""
    usual_values = [True, False, None, 0, *domain.listed, *_constants([domain.test])]
    seeds = {feel.hash_key(value): value for value in (*usual_values, *found)}
    near = {feel.hash_key(value): value for seed in seeds.values() for value in values_around(seed)}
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
