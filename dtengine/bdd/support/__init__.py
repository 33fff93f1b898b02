"""What the steps work with. Start at `context`, which every step receives.

`simulation`, `grid_checks` and `drawings` need numpy, so they are imported by name.
"""

from dtengine.bdd.support.context import (
    Context,
    NotUnderstood,
    Step,
    StepArgument,
    StepFailure,
    unquoted,
)
from dtengine.bdd.support.evaluation import GivenInputs
from dtengine.bdd.support.explanations import findings_lines, indented
from dtengine.bdd.support.resources import LoadedTable, Resources, shown
from dtengine.bdd.support.values import (
    ExpectedState,
    count_name,
    find_state,
    input_value,
    refuse_unclear,
    state_of,
    value_spelling,
)
