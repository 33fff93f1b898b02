"""Finding an input that satisfies constraints: by enumeration if inputs are few, else by z3."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import product
from typing import TYPE_CHECKING

from dtengine import feel
from dtengine.analysis import BeyondAnalysis, Budget, Segments, below, members
from dtengine.errors import DecisionError, DtengineError
from dtengine.feel import Apply, Expr, Filter, Invoke, Loop, Test, Unsupported, Value, within_budget
from dtengine.feel.functions import VARYING
from dtengine.model import Domain, GridSpec

if TYPE_CHECKING:
    from dtengine.analysis.solver.z3_prover import Prover

Example = dict[str, Value]
Constraint = tuple[Expr, Test]  # the expression's value must pass the test, which reads no input

MOST_ENUMERATED = 2_000
_STEPS_PER_EVALUATION = 20
FAILS = object()  # in place of a value, where evaluating raises an error


class Solver:
    def __init__(self, domains: dict[str, Domain], spec: GridSpec | None, budget: Budget) -> None:
        self.domains, self.spec, self.budget = domains, spec, budget
        self.forget()

    def forget(self) -> None:
        """Call it after a change to a domain."""
        self._enumeration = cache(self._enumerate)
        self._prover: Prover | None = None

    def inputs_of(self, expr: Expr) -> frozenset[str]:
        """The inputs that it reads. Counts of neighbours limit each other, so one brings all."""
        read = frozenset(feel.names(expr))
        if self.spec and self.spec.count_names(read):
            return read.union(self.spec.count_names(self.domains))
        return read

    def understands(self, expr: Expr) -> bool:
        if not can_evaluate(expr):
            return False
        return bool(self._enumeration(self.inputs_of(expr))) or self.prover.understands(expr)

    def solve(
        self, constraints: Sequence[Constraint], inputs: frozenset[str], needs_example: bool
    ) -> Example | None:
        """Values for `inputs`, or None if there are none. They may be left out if not needed."""
        if enumeration := self._enumeration(inputs):
            return next(enumeration.solutions(constraints), None)
        example = self.prover.solve(constraints, sorted(inputs), needs_example)
        if example and not all(
            feel.passes(value_of(e, example), test, {}) for e, test in constraints
        ):
            raise BeyondAnalysis  # z3's arithmetic differs from FEEL's in rare cases
        return example

    def use(self, prover: "Prover") -> None:
        self._prover = prover

    @property
    def prover(self) -> "Prover":
        if self._prover is None:
            from dtengine.analysis.solver.z3_prover import Prover

            self._prover = Prover(self.domains, self.budget, assumes=True)
        return self._prover

    def flat_lists(self) -> list[str]:
        """The lists whose items some proof took to be no lists themselves."""
        lists = self._prover.lists if self._prover else {}
        return [name for name, items in lists.items() if items.is_flat]

    def _enumerate(self, inputs: frozenset[str]) -> "Enumeration | None":
        counts = self.spec.count_names(inputs) if self.spec else []
        choices = [self.spec.possible_counts(counts)] if self.spec else []
        for name in sorted(inputs.difference(counts)):
            values = Segments(self.domains[name]).values(MOST_ENUMERATED)
            if values is None:
                return None
            choices.append([{name: value} for value in values])
        if not self.spec and math.prod(map(len, choices)) > MOST_ENUMERATED:
            return None
        return Enumeration(map(_joined, product(*choices)), self.budget)


class Enumeration:
    """A list of examples. Each constraint becomes the set of the examples that satisfy it."""

    def __init__(self, examples: Iterable[Example], budget: Budget) -> None:
        self.examples, self.budget = list(examples), budget
        self.values, self.satisfying = cache(self._values), cache(self._satisfying)

    def solutions(self, constraints: Sequence[Constraint]) -> Iterator[Example]:
        self.budget.spend(_STEPS_PER_EVALUATION * len(constraints))
        left = below(len(self.examples))
        for constraint in constraints:
            left &= self.satisfying(constraint)
        return (self.examples[number] for number in members(left))

    def _satisfying(self, constraint: Constraint) -> int:
        expr, test = constraint
        if (groups := self.values(expr)) is None:
            raise BeyondAnalysis(expr)
        return sum(bits for value, bits in groups if feel.passes(value, test, {}))

    def _values(self, expr: Expr) -> list[tuple[Value, int]] | None:
        if not can_evaluate(expr):
            return None
        self.budget.spend(_STEPS_PER_EVALUATION * len(self.examples))
        values = values_of(expr, self.examples, self.budget)
        if any(value is FAILS for value in values):
            return None
        return by_value((value, 1 << number) for number, value in enumerate(values))


def by_value(pairs: Iterable[tuple[Value, int]]) -> list[tuple[Value, int]]:
    """Each distinct value, with the union of the sets that it comes with."""
    found: dict[object, tuple[Value, int]] = {}
    for value, bits in pairs:
        key = feel.hash_key(value)
        found[key] = value, found.get(key, (None, 0))[1] | bits
    return [*found.values()]


def value_of(expr: Expr, example: Example) -> Value:
    try:
        return feel.evaluate(expr, example)
    except DtengineError:  # an unsupported expression, or one past a limit
        raise BeyondAnalysis(expr) from None


def values_of(expr: Expr, examples: Sequence[Example], budget: Budget) -> list[Value]:
    """FAILS where there is no value. An expression that ran past a limit is not tried again."""

    def value(example: Example) -> Value:
        if budget.runaways and expr in budget.runaways:
            return FAILS
        try:
            return feel.evaluate(expr, example)
        except DtengineError as error:
            if isinstance(error, DecisionError) and error.kind == "undecided":
                budget.runaways.add(expr)
            return FAILS

    values = map(value, examples)  # where each may run long, they share one budget
    return list(within_budget((), list, values) if may_run_long(expr) else values)


def may_run_long(expr: Expr) -> bool:
    return feel.has_part(expr, Loop, Filter, Invoke)


def can_evaluate(expr: Expr, but_for: Sequence[str] = ()) -> bool:
    """Whether the inputs alone give its value: it is all supported, and reads no clock."""
    varying = set(VARYING).difference(but_for)
    return not any(
        isinstance(part, Unsupported) or (isinstance(part, Apply) and part.function in varying)
        for part in feel.walk(expr)
    )


def _joined(parts: Iterable[Example]) -> Example:
    return {name: value for part in parts for name, value in part.items()}
