"""What a table is, and what it means. Read the first two modules, and the others as you need them.

1. `table`: the columns, rows and hit policy.
2. `interpreter`: how a table decides an input.
3. `domain` and `inputs`: the values that an input may take, and validating a caller's values.
4. `model` and `requirements`: the decisions of one file, and how they feed each other.

`grid` has what a grid table declares, and `typed_inputs` reads inputs from a command line.
"""

from dtengine.model.calls import TableCall, as_function
from dtengine.model.domain import UNDECLARED, YES_OR_NO, Allowed, Domain, domain_for
from dtengine.model.grid import CELL, COIN, NEIGHBOURS, GridSpec, Neighbourhood, State
from dtengine.model.inputs import accepted_inputs, model_inputs, validate_inputs, validate_value
from dtengine.model.interpreter import (
    Outputs,
    cell_matches,
    column_value,
    decide,
    decide_among,
    failing_column,
    matching,
    outcome,
    rank,
    resolve_inputs,
)
from dtengine.model.model import WHOLE, Decision, Model, circle_error, place_of
from dtengine.model.nullability import asked_if_null, is_total, never_null
from dtengine.model.requirements import Answer, fed_value, whole_value, with_fed_inputs
from dtengine.model.table import (
    DASH,
    Action,
    Cell,
    Condition,
    Guess,
    HitPolicy,
    Requirement,
    Rule,
    Section,
    Table,
    action_from,
    with_feeders,
)
from dtengine.model.trace import Step, tracing
from dtengine.model.typed_inputs import may_be_read, read_inputs, read_typed
