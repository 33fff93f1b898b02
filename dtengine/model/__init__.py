"""What a table is (`table`), and what it means (`interpreter`)."""

from dtengine.model.domain import UNDECLARED, YES_OR_NO, Domain
from dtengine.model.grid import CELL, COIN, NEIGHBOURS, Neighbourhood, State, World
from dtengine.model.inputs import accepted, admit, askable, read_inputs, read_typed, within
from dtengine.model.interpreter import (
    Decision,
    Outputs,
    all_inputs,
    column_value,
    decide,
    decide_among,
    failing_column,
    rank,
)
from dtengine.model.requirements import supplied, whole_value
from dtengine.model.table import (
    DASH,
    Action,
    Cell,
    Condition,
    Hit,
    Requirement,
    Rule,
    Section,
    Table,
    spelled,
    with_feeders,
)
