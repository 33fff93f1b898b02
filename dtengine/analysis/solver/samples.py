"""Inputs to try on an opaque expression. They can show a fault, but never its absence."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property
from itertools import product
from random import Random

from dtengine import feel
from dtengine.analysis import DEFAULTS, BeyondAnalysis, Segments
from dtengine.analysis.solver.solver import Enumeration, Example, Solver, value_of
from dtengine.feel import TIMELINES, Equals, Expr, Kind, Literal, Value
from dtengine.model import Domain, Table

MOST_SAMPLES = 1_000
_NUMBERS = (*range(13), -1, -2, -10, 25, 100, 1_000, 1_000_000)
_TICKS_AN_HOUR = 3_600_000_000


class Sampler:
    def __init__(self, tables: Sequence[Table], solver: Solver) -> None:
        self.tables, self.domains, self.budget = tables, solver.domains, solver.budget
        self.definitions: dict[str, Expr] = {}  # the expression that each free variable stands for
        self.samples = cache(self._samples)

    def finds_null(self, expr: Expr) -> bool:
        for example in self._inputs(feel.names(expr)):
            with suppress(BeyondAnalysis):
                if value_of(expr, example) is None:
                    return True
        return False

    def _samples(self, variables: frozenset[str]) -> Enumeration:
        """Examples in which each free variable has the real value of its expression."""
        defined = {name: expr for name, expr in self.definitions.items() if name in variables}
        examples = []
        for example in self._inputs(variables.difference(defined)):
            with suppress(BeyondAnalysis):
                values = {name: value_of(expr, example) for name, expr in defined.items()}
                if all(value in self.domains[name] for name, value in values.items()):
                    examples.append(example | values)
        return Enumeration(examples, self.budget)

    def _inputs(self, inputs: Iterable[str]) -> list[Example]:
        return _combinations({name: self.domains[name] for name in sorted(inputs)}, self._constants)

    @cached_property
    def _constants(self) -> list[Value]:
        parts = {part for table in self.tables for part in table.parts()}
        literals = {each for part in parts for each in feel.walk(part) if isinstance(each, Literal)}
        return sorted((each.value for each in literals), key=repr)


def _combinations(domains: Mapping[str, Domain], mentioned: Sequence[Value]) -> list[Example]:
    """All of them if they are few, or else a random choice that is the same on every run."""
    choices = [_sample_values(domain, mentioned) for domain in domains.values()]
    if math.prod(map(len, choices)) <= MOST_SAMPLES:
        rows = list(product(*choices))
    else:
        random = Random(0)
        rows = [tuple(map(random.choice, choices)) for _sample in range(MOST_SAMPLES)]
    return [dict(zip(domains, row, strict=True)) for row in rows]


def _sample_values(domain: Domain, mentioned: Sequence[Value]) -> list[Value]:
    """The constants, a value between each two, and some common values."""
    alike = [value for value in mentioned if feel.kind_of(value) is domain.kind]
    segments = Segments(domain, [Equals(Literal(value)) for value in alike])
    values = [*_common_values(domain.kind, alike), *(each.sample for each in segments.items)]
    return list({feel.hash_key(value): value for value in values if value in domain}.values())


def _common_values(kind: Kind, constants: Sequence[Value]) -> Iterator[Value]:
    if kind is Kind.NUMBER:
        yield from _NUMBERS
        yield from (n * n + step for n in constants if isinstance(n, int) for step in (0, 1))
    elif kind is Kind.TEXT:
        yield from (form for text in constants for form in (text.lower(), text.upper()))
        yield from ("a", "A", "1", "")
    elif kind in TIMELINES:
        # Steps of 29 days and an hour reach every month, weekday and hour.
        first, last, moment = TIMELINES[kind]
        hours = 1 if kind is Kind.TIME else 29 * 24 + 1
        step = {Kind.DATE: 29, Kind.MONTHS: 1}.get(kind, hours * _TICKS_AN_HOUR)
        starts = [feel.ticks(value) for value in (DEFAULTS[kind], *constants[:1])]
        moved = (start + n * step for start in starts for n in range(24))
        yield from (moment(tick) for tick in moved if first <= tick <= last)
