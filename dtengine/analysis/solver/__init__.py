"""Finding an input that satisfies some conditions."""

from dtengine.analysis.solver.solver import Claim, Example, Solver, value_of
