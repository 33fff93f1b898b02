"""Finding an input to a model that makes some formulas true."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from dtengine.analysis import BeyondAnalysis, Budget, Undecided
from dtengine.analysis.solver import Example
from dtengine.analysis.symbolic.candidates import Candidates, candidates_for
from dtengine.analysis.symbolic.formulas import NEVER, Formula, Formulas, node_named
from dtengine.analysis.symbolic.simulation import Simulation
from dtengine.model import Table, with_feeders

if TYPE_CHECKING:
    from dtengine.analysis.symbolic.z3_formulas import ModelProver


def model_budget(*tables: Table, steps: int | None = None) -> Budget:
    return Budget(sum(len(each.rows) for each in with_feeders(*tables)), steps=steps)


class ModelSolver:
    """Build the formulas first where you can, since the simulation's inputs are made for them."""

    def __init__(self, formulas: Formulas, budget: Budget) -> None:
        self.formulas, self.budget = formulas, budget
        self.gave_up = False  # some question was too hard

    @cached_property
    def simulation(self) -> Simulation:
        return Simulation(self.formulas, candidates_for(self.formulas))

    @cached_property
    def prover(self) -> "ModelProver":
        from dtengine.analysis.symbolic.z3_formulas import ModelProver

        return ModelProver(self.formulas, self.budget)

    def possible(self, formulas: Sequence[Formula], quickly: bool = False) -> bool:
        """False only if that is proved. If `quickly`, z3 is not asked."""
        if NEVER in formulas:
            return False
        if self.simulation.satisfying(formulas):
            return True
        if self.simulation.is_exact or quickly:
            return not self.simulation.is_exact
        try:
            return self.prover.satisfy(formulas, needs_example=False) is not None
        except Undecided:
            self.gave_up = True
            return True

    def example(self, formulas: Sequence[Formula], variables: Sequence[str] = ()) -> Example | None:
        """A real input, and the variables' values for it.

        None means that there is no such input. If that cannot be known, raises Undecided.
        """
        if not self.possible(formulas, quickly=True):
            return None

        def among(simulation: Simulation) -> Example | None:
            simulation.work_out(filter(None, map(node_named, variables)))
            inputs = simulation.satisfying(formulas)
            return simulation.example(inputs, variables) if inputs else None

        if (example := among(self.simulation)) is not None:
            return example
        if (found := self.prover.satisfy(formulas, needs_example=True)) is None:
            return None
        # z3 gives no value to what it cannot reason about, so the candidates are tried there.
        candidates = {
            name: Candidates([found[name]]) if name in found else each
            for name, each in self.simulation.candidates.items()
        }
        if (example := among(Simulation(self.formulas, candidates))) is None:
            raise BeyondAnalysis(*self.prover.terms.definitions.values())
        return example
