"""Finding an input that satisfies some constraints. Start with `solver.py`.

It tries all inputs if they are few, and asks z3 if they are many. `z3_translation.py` writes the
formulas, with a module each for operations, texts, lists and the calendar. `terms.py` puts a
variable in the place of what z3 cannot reason about, and `samples.py` looks for real inputs there.
`samples.py` and the `z3_` modules are slow to import, so they are not exported.
"""

from dtengine.analysis.solver.ranges import in_its_range
from dtengine.analysis.solver.solver import (
    FAILS,
    Constraint,
    Example,
    Solver,
    by_value,
    can_evaluate,
    may_run_long,
    value_of,
    values_of,
)
from dtengine.analysis.solver.term_domains import NullProver
from dtengine.analysis.solver.terms import Terms, has_one_value
