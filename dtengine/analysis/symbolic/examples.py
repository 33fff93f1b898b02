"""Looking for real inputs that show what a table's own proof has only assumed."""

from collections.abc import Callable
from contextlib import suppress

from dtengine.analysis import Undecided
from dtengine.analysis.solver import Example
from dtengine.analysis.symbolic.execution import Execution, is_decided
from dtengine.analysis.symbolic.formulas import Formula
from dtengine.analysis.symbolic.inputs import ModelInputs
from dtengine.analysis.symbolic.model_solver import ModelSolver, model_budget
from dtengine.analysis.symbolic.tables import SymbolicTable
from dtengine.analysis.symbolic.values import Values
from dtengine.model import Table

_STEPS = 1_000_000


def real_input(table: Table, where: Callable[[SymbolicTable], Formula]) -> Example | None:
    """An input that reaches the table, and for which the formula is true. None proves nothing."""
    with suppress(Undecided):
        inputs = ModelInputs(table)
        execution = Execution(Values(inputs.domains), inputs)
        scope, fault, _refused = execution.arguments(table)
        execution.reports_gaps = True
        formula = where(SymbolicTable(execution.evaluator, table, scope))
        solver = ModelSolver(execution.values, model_budget(table, steps=_STEPS))
        return solver.example([is_decided(fault), formula])
    return None
