"""The values that a simulation tries for each of a model's inputs."""

from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from dtengine import feel
from dtengine.analysis import Budget, Segments
from dtengine.analysis.solver import SCALARS, Solver, Terms
from dtengine.analysis.solver.samples import Sampler
from dtengine.analysis.symbolic.formulas import Formulas, node_named
from dtengine.feel import (
    ANYTHING,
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
    cuts: frozenset[object] | None = None  # if each stands for a segment, what those were cut at

    def suits(self, name: str, expr: Expr) -> bool:
        """Whether the expression cannot tell apart two values that one candidate stands for."""
        tests = (test for used, test in _uses(expr) if used == name)
        return self.cuts is None or all(
            test and self.cuts.issuperset(_cuts(test)) for test in tests
        )


def candidates_for(formulas: Formulas) -> dict[str, Candidates]:
    domains = {name: d for name, d in formulas.domains.items() if node_named(name) is None}
    exprs = [expr for node in formulas.nodes for expr in node.exprs]
    uses: dict[str, list[Test | None]] = {name: [] for name in formulas.domains}
    for name, test in (use for expr in exprs for use in _uses(expr)):
        uses[name].append(test)
    sampler, found = Sampler(exprs, Terms(Solver(domains, None, Budget(0)))), {}
    for name, domain in domains.items():
        tests = [test for test in uses[name] if test]
        is_plain = domain.kind in SCALARS and domain.condition is ANYTHING
        if is_plain and len(tests) == len(uses[name]):
            cuts = frozenset(cut for test in (domain.test, *tests) for cut in _cuts(test))
            segments = Segments(domain, tests)
            samples = [segment.sample for segment in segments.items]
            ordered = {Interval} if segments.is_ordered else set()
            found[name] = Candidates(samples, True, cuts | {feel.hash_key(None)} | ordered)
        elif is_plain and (values := Segments(domain).values(MOST_VALUES)):
            found[name] = Candidates(values)
        else:
            half = [_HALF] * (domain.kind is Kind.NUMBER and domain.allows(_HALF))
            found[name] = Candidates([*sampler._values(name), *half] or [None], is_exact=False)
    return found


def _cuts(test: Test) -> Iterator[object]:
    """An interval counts too, since text is put in order only if it has one."""
    yield from map(feel.hash_key, feel.constants(test))
    yield from (Interval for part in feel.walk(test) if isinstance(part, Interval))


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
