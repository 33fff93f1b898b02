"""What a table is (`table`), and what it means (`interpreter`)."""

from dtengine.model.domain import UNDECLARED, YES_OR_NO, Domain
from dtengine.model.grid import CELL, COIN, NEIGHBOURS, GridSpec, Neighbourhood, State
from dtengine.model.inputs import (
    accepted_inputs,
    model_inputs,
    read_inputs,
    read_typed,
    validate_inputs,
    validate_value,
)
from dtengine.model.interpreter import (
    Answer,
    Outputs,
    cell_matches,
    column_value,
    decide,
    decide_among,
    failing_column,
    rank,
    resolve_inputs,
)
from dtengine.model.requirements import supplied, whole_value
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
