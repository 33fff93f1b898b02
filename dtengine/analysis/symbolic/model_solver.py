"""Finding an input to a model that makes some formulas true."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import accumulate
from math import inf
from operator import mul
from typing import TYPE_CHECKING

from dtengine.analysis import SCALARS, BeyondAnalysis, Budget, Undecided, solver_limits
from dtengine.analysis.solver import Example
from dtengine.analysis.symbolic.candidates import Candidates, candidates_for
from dtengine.analysis.symbolic.formulas import ALWAYS, NEVER, Formula, Formulas, node_named
from dtengine.analysis.symbolic.simulation import MOST_TRIED, Simulation
from dtengine.feel import Equals, In, Literal, Name, walk
from dtengine.model import Table, with_feeders

if TYPE_CHECKING:
    from dtengine.analysis.symbolic.z3_formulas import ModelProver

_LARGE = 300_000  # steps; a larger model is first tried on the part nearest to the question
_NEAREST = 200
_ATTEMPTS = 4  # to find an example, where it rests on opaque terms


def model_budget(*tables: Table, steps: int | None = None) -> Budget:
    return Budget(sum(len(each.rows) for each in with_feeders(*tables)), steps=steps)


class ModelSolver:
    """Build the formulas first where you can, since the simulation's inputs are made for them."""

    def __init__(self, formulas: Formulas, budget: Budget) -> None:
        self.formulas, self.budget = formulas, budget
        self.gave_up = False  # some question was too hard

    @property
    def is_large(self) -> bool:
        return self.formulas.steps > _LARGE

    @cached_property
    def simulation(self) -> Simulation:
        return Simulation(self.formulas, dict(candidates_for(self.formulas)))

    @cached_property
    def prover(self) -> "ModelProver":
        from dtengine.analysis.symbolic.z3_formulas import ModelProver

        return ModelProver(self.formulas, self.budget)

    def assumptions(self) -> Iterator[str]:
        """A simulation runs the real functions, so only z3 leaves anything out."""
        exprs = (expr for node in self.formulas.nodes for expr in node.exprs)
        uses_z3 = "prover" in vars(self)
        yield from solver_limits(exprs if uses_z3 else (), self.formulas.domains.values())

    def is_quick(self) -> bool:
        """Whether it can take a question about each row of a table."""
        counts = (
            len(each.values) if each.is_exact else inf
            for _name, each in candidates_for(self.formulas)
        )
        return not self.is_large or all(count <= MOST_TRIED for count in accumulate(counts, mul))

    def possible(self, formulas: Sequence[Formula]) -> bool:
        """False only if that is proved."""
        try:
            if (inputs := self._simulated(formulas)) is not None:
                return bool(inputs)
            return self.prover.satisfy(formulas, needs_example=False) is not None
        except Undecided:
            self.gave_up = True
            return True

    def is_refuted_nearby(self, formulas: Sequence[Formula]) -> bool:
        """A case is most often impossible because of the tables that feed it directly."""
        if NEVER in formulas:
            return True
        with suppress(Undecided):
            near = [self.formulas.shortened(formula, _NEAREST) for formula in formulas]
            return self.prover.satisfy(near, needs_example=False) is None
        return False

    def _simulated(self, formulas: Sequence[Formula]) -> int | None:
        """The simulated inputs that satisfy them. If none does, 0 is a proof, and None is not."""
        is_started = "simulation" in vars(self)
        if NEVER in formulas or (
            self.is_large and not is_started and self.is_refuted_nearby(formulas)
        ):
            return 0
        if (inputs := self.simulation.satisfying(formulas)) or self.simulation.is_exact:
            return inputs
        return 0 if self.is_large and is_started and self.is_refuted_nearby(formulas) else None

    def example(self, formulas: Sequence[Formula], variables: Sequence[str] = ()) -> Example | None:
        """A real input, and the variables' values for it.

        None means that there is no such input. If that cannot be known, raises Undecided.
        """
        if self._simulated(formulas) == 0:
            return None

        def among(simulation: Simulation) -> Example | None:
            simulation.work_out(filter(None, map(node_named, variables)))
            inputs = simulation.satisfying(formulas)
            return simulation.example(inputs, variables) if inputs else None

        if (example := among(self.simulation)) is not None:
            return example
        fixed: list[Formula] = []
        for attempt in range(_ATTEMPTS):
            found = self.prover.satisfy([*formulas, *fixed], needs_example=True)
            if found is None and not fixed:
                return None
            # z3 gives no value to what it cannot reason about, so the candidates are tried there.
            candidates = {
                name: Candidates([found[name]]) if found and name in found else each
                for name, each in self.simulation.candidates.items()
            }
            simulation = Simulation(self.formulas, candidates) if found else self.simulation
            if (example := among(simulation)) is not None:
                return example
            if not (fixed := self._terms_fixed(simulation, attempt)):
                break
        raise BeyondAnalysis

    def _terms_fixed(self, simulation: Simulation, attempt: int) -> list[Formula]:
        """Fixes each opaque term, and the inputs behind it, at their values for one real input."""
        formulas, terms = self.formulas, [*self.prover.terms.definitions.values()]
        names = [formulas.variable({term: ALWAYS}) for term in terms]
        numbers = [*filter(None, (node_named(name.name) for name in names))]
        simulation.work_out(numbers)
        exprs = (x for number in formulas.needed(numbers, ()) for x in formulas.nodes[number].exprs)
        read = (x for expr in exprs for x in walk(expr) if isinstance(x, Name))
        behind = {x.name: x for x in read if formulas.is_input(x)}
        if not (inputs := simulation.valid >> attempt << attempt or simulation.valid):
            return []
        example = simulation.example(inputs, [name.name for name in names])
        known = (x for x in (*behind.values(), *names) if x.name in example and x.kind in SCALARS)
        return [formulas.holds(In(x, Equals(Literal(example[x.name])))) for x in known]
