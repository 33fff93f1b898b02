"""Inputs to try on an opaque term. They can show a fault, but never its absence."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import product
from random import Random

from dtengine import feel
from dtengine.analysis import DEFAULTS, SCALARS, Segments
from dtengine.analysis.solver.solver import FAILS, Constraint, Enumeration, Example, values_of
from dtengine.analysis.solver.terms import Terms
from dtengine.feel import (
    TICKS_AN_HOUR,
    TIMELINES,
    Apply,
    Equals,
    Expr,
    Kind,
    Literal,
    Test,
    Type,
    Value,
    kinds_used,
    tree,
)
from dtengine.feel.functions import call
from dtengine.model import Domain

MOST_SAMPLES = 1_000
_MOST_ITEMS = 40  # values to try as the item of a list
_NUMBERS = (*range(13), -1, -2, -10, 25, 100, 1_000, 1_000_000)


class Sampler:
    def __init__(self, parts: Iterable[Expr | Test], terms: Terms) -> None:
        """The samples are made from the constants in `parts`."""
        self.parts, self.terms, self.domains = parts, terms, terms.domains
        self._samples, self._satisfying = cache(self._enumerate), cache(self._satisfying_alone)

    def solve(
        self, constraints: Sequence[Constraint], variables: frozenset[str], first: Example
    ) -> Example | None:
        """Real values for the variables that satisfy the constraints. `first` is tried first."""
        inputs = variables.difference(self.terms.definitions)

        if any(self.domains[name].kind in (Kind.FUNCTION, Kind.RANGE) for name in inputs):
            return None  # only another decision can give one

        def among(examples: Iterable[Example]) -> Example | None:
            whole = ({name: x[name] for name in inputs} for x in examples if inputs <= x.keys())
            tried = Enumeration(self._with_real_terms(whole, variables), self.terms.solver.budget)
            return next(tried.solutions(constraints), None)

        found = among([first, self._as_if_identity(first, variables)])
        found = found or next(self._samples(variables).solutions(constraints), None)
        return found or among([first | self._one_by_one(constraints)])

    def _as_if_identity(self, example: Example, variables: frozenset[str]) -> Example:
        """Gives each term's value to its input too, since `lower case(s)` often equals `s`."""
        for name, term in self.terms.definitions.items():
            if name in variables and name in example:
                read = (n for n in feel.names(term) if self.domains[n].allows(example[name]))
                example = example | dict.fromkeys(read, example[name])
        return example

    def _one_by_one(self, constraints: Sequence[Constraint]) -> Example:
        """A sample seldom satisfies many constraints, so each is solved alone, hardest first."""
        chosen: Example = {}
        for samples in sorted(map(self._satisfying, constraints), key=len):
            for sample in samples:
                self.terms.solver.budget.spend(len(sample))
                if all(feel.same(value, chosen.get(name, value)) for name, value in sample.items()):
                    chosen |= sample
                    break
        return chosen

    def _satisfying_alone(self, constraint: Constraint) -> list[Example]:
        """Samples made from the constraint's own constants."""
        variables, definitions = self.terms.reads(feel.names(constraint[0])), self.terms.definitions
        parts = [*constraint, *(definitions[name] for name in variables if name in definitions)]
        return [*Sampler(parts, self.terms)._enumerate(variables).solutions([constraint])]

    def _with_real_terms(
        self, examples: Iterable[Example], variables: frozenset[str]
    ) -> list[Example]:
        """With the real value of each term. One that is then outside a domain is dropped."""
        found = [*examples]
        for name, term in self.terms.definitions.items():
            if name in variables:
                pairs = zip(found, values_of(term, found, self.terms.solver.budget), strict=True)
                domain = self.domains[name]
                found = [x | {name: v} for x, v in pairs if v is not FAILS and v in domain]
        conditions = {name: self.domains[name].condition for name in variables}
        return [
            x
            for x in found
            if all(x[n] is None or feel.passes(x[n], c, {}) for n, c in conditions.items())
        ]

    def _enumerate(self, variables: frozenset[str]) -> Enumeration:
        inputs = sorted(variables.difference(self.terms.definitions))
        examples = _combinations({name: self.values(name) for name in inputs}, MOST_SAMPLES)
        return Enumeration(self._with_real_terms(examples, variables), self.terms.solver.budget)

    def values(self, name: str) -> list[Value]:
        domain = self.domains[name]
        if domain.kind in SCALARS:
            return _sample_values(domain, self._constants)
        if domain.kind is Kind.ANY and any(other.startswith(f"{name}.") for other in self.domains):
            return [{}, None]  # its parts are inputs of their own
        if domain.kind is Kind.ANY:
            types = [*map(Type, self._kinds.get(name, [])[:2] or self._mentioned_kinds)]
        else:
            types = [domain.type]
        values = [value for type in types for value in self._of_type(type)]
        return [value for value in (*values, None) if domain.allows(value)]

    def _of_type(self, type: Type, depth: int = 0) -> list[Value]:
        """What a type leaves open is filled with the kinds and the keys that the table mentions."""
        if type.kind in SCALARS:
            values = _sample_values(Domain(type.kind), self._constants)
            return [value for value in values if feel.conforms(value, type)]
        if type.kind is Kind.ANY:
            kinds = [Kind.CONTEXT] * bool(self._keys and depth < 2) + self._mentioned_kinds
            return [x for kind in kinds for x in self._of_type(Type(kind), depth)]
        if type.kind is Kind.CONTEXT:
            parts = type.parts or [(key, Type()) for key in self._keys]
            choices = {key: self._of_type(part, depth + 2) or [None] for key, part in parts}
            return [*_combinations(choices, _MOST_ITEMS), *[{}] * (not type.parts)]
        if type.kind is not Kind.LIST:
            return []
        items, random = self._of_type(type.item or Type(), depth + 1), Random(0)
        lists = [random.choices(items, k=n % 12 + 2) for n in range(_MOST_ITEMS) if items]
        return [*([item] for item in items), [], *lists, items, *[[None]] * (not type.item)]

    @cached_property
    def _nodes(self) -> set[Expr | Test]:
        return {each for part in self.parts for each in feel.walk(part)}

    @cached_property
    def _constants(self) -> list[Value]:
        values = [each.value for each in self._nodes if isinstance(each, Literal)]
        values += (item for value in values[:] if isinstance(value, list) for item in value)
        if any(
            isinstance(each, Apply) and each.function in ("today", "now") for each in self._nodes
        ):
            values += call("today", []), call("now", [])
        return sorted(values, key=repr)

    @cached_property
    def _mentioned_kinds(self) -> list[Kind]:
        mentioned = {Kind.NUMBER, *map(feel.kind_of, self._constants)}
        return [kind for kind in (*feel.ORDERED, Kind.BOOLEAN) if kind in mentioned]

    @cached_property
    def _keys(self) -> list[str]:
        keys = {each.path[0] for each in self._nodes if isinstance(each, tree.Entry)} - {"item"}
        paths = (x for x in self._nodes if isinstance(x, Apply) and x.function == ".")
        return sorted(keys.union(*(feel.constants(Equals(path.arguments[1])) for path in paths)))

    @cached_property
    def _kinds(self) -> dict[str, list[Kind]]:
        return kinds_used(self.terms.definitions.values())


def _combinations(choices: Mapping[str, Sequence[Value]], most: int) -> list[Example]:
    """All of them if they are few, or else a random choice that is the same on every run."""
    if math.prod(map(len, choices.values())) <= most:
        rows = list(product(*choices.values()))
    else:
        random = Random(0)
        rows = [tuple(map(random.choice, choices.values())) for _sample in range(most)]
    return [dict(zip(choices, row, strict=True)) for row in rows]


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
        step = {Kind.DATE: 29, Kind.MONTHS: 1}.get(kind, hours * TICKS_AN_HOUR)
        starts = [feel.ticks(value) for value in (DEFAULTS[kind], *constants[:1])]
        moved = (start + n * step for start in starts for n in range(24))
        yield from (moment(tick) for tick in moved if first <= tick <= last)
