"""Finding inputs for which some claims hold: by trying them all if they are few, else by z3."""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import product
from typing import TYPE_CHECKING

from dtengine.analysis import BeyondAnalysis, Budget, Segments, below, lowest
from dtengine.errors import DtengineError
from dtengine.feel import (
    Apply,
    Expr,
    Test,
    Unsupported,
    Value,
    evaluate,
    hash_key,
    names,
    passes,
    walk,
)
from dtengine.feel.functions import CLOCKS
from dtengine.model import Domain, GridSpec

if TYPE_CHECKING:
    from dtengine.analysis.solver.z3_prover import Prover

Example = dict[str, Value]
Claim = tuple[Expr, Test]  # that the expression's value passes the test, which is constant

FEW = 2_000
_STEPS_AN_EVALUATION = 20


class Solver:
    def __init__(
        self, domains: Mapping[str, Domain], spec: GridSpec | None, budget: Budget
    ) -> None:
        self.domains, self.spec, self.budget = domains, spec, budget
        self._listing = cache(self._list)
        self._prover: Prover | None = None

    def tied(self, expr: Expr) -> frozenset[str]:
        """The inputs that it reads. One count of neighbours brings the others, which limit it."""
        read = frozenset(names(expr))
        if self.spec and self.spec.count_names(read):
            return read.union(self.spec.count_names(self.domains))
        return read

    def understands(self, expr: Expr) -> bool:
        if any(_is_unknowable(part) for part in walk(expr)):
            return False
        return bool(self._listing(self.tied(expr))) or self.prover.understands(expr)

    def solve(self, claims: Sequence[Claim], inputs: frozenset[str], show: bool) -> Example | None:
        """Values for `inputs`, or None if there are none. Unless `show`, they may be left out."""
        if listing := self._listing(inputs):
            return listing.solve(claims)
        example = self.prover.solve(claims, sorted(inputs), show)
        if example and not all(passes(value_of(e, example), test, {}) for e, test in claims):
            raise BeyondAnalysis  # z3's arithmetic is not ours in every corner
        return example

    @property
    def prover(self) -> "Prover":
        if self._prover is None:
            from dtengine.analysis.solver.z3_prover import Prover

            self._prover = Prover(self.domains, self.budget)
        return self._prover

    def _list(self, inputs: frozenset[str]) -> "_Listing | None":
        tallies = self.spec.count_names(inputs) if self.spec else []
        choices = [self.spec.possible_counts(tallies)] if self.spec else []
        for name in sorted(inputs.difference(tallies)):
            values = Segments(self.domains[name]).values(FEW)
            if values is None:
                return None
            choices.append([{name: value} for value in values])
        if not self.spec and math.prod(map(len, choices)) > FEW:
            return None
        return _Listing(map(_joined, product(*choices)), self.budget)


class _Listing:
    """Every assignment of a few inputs. A claim is then the set of those for which it holds."""

    def __init__(self, examples: Iterable[Example], budget: Budget) -> None:
        self.examples, self.budget = list(examples), budget
        self.by_value, self.holding = cache(self._by_value), cache(self._holding)

    def solve(self, claims: Sequence[Claim]) -> Example | None:
        self.budget.spend(_STEPS_AN_EVALUATION * len(claims))
        left = below(len(self.examples))
        for claim in claims:
            left &= self.holding(claim)
        return self.examples[lowest(left)] if left else None

    def _holding(self, claim: Claim) -> int:
        expr, test = claim
        return sum(bits for value, bits in self.by_value(expr) if passes(value, test, {}))

    def _by_value(self, expr: Expr) -> list[tuple[Value, int]]:
        if any(_is_unknowable(part) for part in walk(expr)):
            raise BeyondAnalysis
        self.budget.spend(_STEPS_AN_EVALUATION * len(self.examples))
        found: dict[object, tuple[Value, int]] = {}
        for number, example in enumerate(self.examples):
            key = hash_key(value := value_of(expr, example))
            found[key] = value, found.get(key, (None, 0))[1] | 1 << number
        return list(found.values())


def value_of(expr: Expr, example: Example) -> Value:
    try:
        return evaluate(expr, example)
    except DtengineError:  # a foreign expression, or a number past the limit
        raise BeyondAnalysis from None


def _is_unknowable(part: Expr | Test) -> bool:
    return isinstance(part, Unsupported) or (isinstance(part, Apply) and part.function in CLOCKS)


def _joined(parts: Iterable[Example]) -> Example:
    return {name: value for part in parts for name, value in part.items()}
