"""Reasoning about a whole model, by running it on unknown inputs. Start with `execution.py`.

It is the interpreter again, on the symbolic `values.py`, and its results are `formulas.py` over the
model's `inputs.py`. `model_solver.py` finds an input that makes formulas true: by `simulation.py`
on many inputs at once, and else with z3. `model_space.py` lets the checks ask it about their boxes.
"""

from dtengine.analysis.symbolic.examples import real_input
from dtengine.analysis.symbolic.execution import Execution, cannot_run, is_decided
from dtengine.analysis.symbolic.formulas import ALWAYS, Formula
from dtengine.analysis.symbolic.inputs import ModelInputs
from dtengine.analysis.symbolic.model_solver import ModelSolver, model_budget
from dtengine.analysis.symbolic.model_space import (
    MODEL_INPUT,
    ModelSpace,
    fed_domains,
    isolated_regions,
    model_regions,
)
from dtengine.analysis.symbolic.replay import Replay, replay
from dtengine.analysis.symbolic.tables import SymbolicTable
from dtengine.analysis.symbolic.validation import possible_counts
from dtengine.analysis.symbolic.values import Symbolic, Values, constant
