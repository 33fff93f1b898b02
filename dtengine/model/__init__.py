"""What a table is, and what it means.

Read `table` first, and then `interpreter`, which defines how a table decides. A `model` is the
decisions of one file, and `requirements` lets them feed each other. `inputs` validates a caller's
values against each `domain`, and `grid` has what a grid table declares.
"""

from dtengine.model.calls import TableCall, as_function
from dtengine.model.domain import UNDECLARED, YES_OR_NO, Allowed, Domain, domain_for
from dtengine.model.grid import CELL, COIN, NEIGHBOURS, GridSpec, Neighbourhood, State
from dtengine.model.inputs import (
    accepted_inputs,
    may_be_read,
    model_inputs,
    read_inputs,
    read_typed,
    validate_inputs,
    validate_value,
)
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
