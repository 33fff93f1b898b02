"""The values that a simulation tries for each of a model's inputs."""

from collections.abc import Collection, Iterator
from decimal import Decimal
from typing import NamedTuple

from dtengine import feel
from dtengine.analysis import SCALARS, Budget, Segments
from dtengine.analysis.solver import Solver, Terms
from dtengine.analysis.solver.samples import Sampler
from dtengine.analysis.space import is_mask
from dtengine.analysis.symbolic.formulas import Formulas, node_named
from dtengine.feel import (
    ANYTHING,
    NULL,
    Apply,
    Equals,
    Expr,
    In,
    Interval,
    Kind,
    Literal,
    Name,
    Test,
    Value,
    tree,
)

MOST_VALUES = 500  # an input with no more has all of them tried
_HALF = Decimal("0.5")


class Candidates(NamedTuple):
    values: list[Value]
    is_exact: bool = True  # they stand for all its values
    segments: Segments | None = None  # if each stands for a segment
    cuts: Collection[object] = ()  # the values that those were cut at

    def suits(self, name: str, expr: Expr) -> bool:
        """Whether the expression cannot tell apart two values that one candidate stands for."""
        tests = (test for used, test in _uses(expr) if used == name)
        return not self.segments or all(test and self._is_cut_for(test) for test in tests)

    def _is_cut_for(self, test: Test) -> bool:
        assert self.segments
        is_in_order = self.segments.is_ordered or not feel.has_part(test, Interval)
        return is_in_order and all(feel.hash_key(x) in self.cuts for x in feel.constants(test))


def candidates_for(formulas: Formulas) -> Iterator[tuple[str, Candidates]]:
    domains = {name: d for name, d in formulas.domains.items() if node_named(name) is None}
    exprs = [expr for node in formulas.nodes for expr in node.exprs]
    uses: dict[str, list[Test | None]] = {name: [] for name in formulas.domains}
    for name, test in (use for expr in exprs for use in _uses(expr)):
        uses[name].append(test)
    sampler = Sampler(exprs, Terms(Solver(domains, None, Budget(0))))
    for name, domain in domains.items():
        tests = [test for test in uses[name] if test and is_mask(test, domain.kind)]
        is_plain = domain.kind in SCALARS and domain.condition is ANYTHING
        if is_plain and len(tests) == len(uses[name]):
            segments = Segments(domain, tests)
            named = (
                x for test in (Equals(NULL), domain.test, *tests) for x in feel.constants(test)
            )
            samples = [segment.sample for segment in segments.items]
            yield name, Candidates(samples, True, segments, set(map(feel.hash_key, named)))
        elif not uses[name] and (some := sampler.values(name)):
            yield name, Candidates(some[:1], True, Segments(domain))
        elif is_plain and (values := Segments(domain).values(MOST_VALUES)):
            yield name, Candidates(values)
        else:
            half = [_HALF] * (domain.kind is Kind.NUMBER and domain.allows(_HALF))
            distinct = {feel.hash_key(value): value for value in (*sampler.values(name), *half)}
            yield name, Candidates([*distinct.values()] or [None], is_exact=False)


def _uses(node: Expr | Test) -> Iterator[tuple[str, Test | None]]:
    """Each name that it reads, with the fixed values it is compared with; None for other uses."""
    match node:
        case In(Name(name), test) if feel.is_constant(test) and name != feel.SUBJECT:
            yield name, test
        case Apply(
            sign, (Name(name), Literal() as end) | (Literal() as end, Name(name)), in_dmn=False
        ) if sign in ("=", "!=", "<", "<=", ">", ">=") and name != feel.SUBJECT:
            yield name, Equals(end) if sign in ("=", "!=") else Interval(end, None)
        case Name(name) if name != feel.SUBJECT:
            yield name, None
        case _:
            yield from (use for child in tree.children(node) for use in _uses(child))
