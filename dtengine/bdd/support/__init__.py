"""What the steps work with. Start at `context`, which every step receives.

`simulation`, `grid_checks` and `drawings` need numpy, so they are imported by name.
"""

from dtengine.bdd.support.context import Context, State, Step, StepArgument
from dtengine.bdd.support.evaluation import GivenInputs
from dtengine.bdd.support.failures import (
    NO_INPUT,
    NO_OUTPUT,
    NotUnderstood,
    StepFailure,
    findings_lines,
    indented,
)
from dtengine.bdd.support.paths import display_path
from dtengine.bdd.support.resources import LoadedTable, Resources
from dtengine.bdd.support.solutions import Use
from dtengine.bdd.support.values import (
    count_name,
    expected_state,
    find_state,
    input_value,
    known_names,
    plain_name,
    refuse_unclear,
    state_of,
    unquoted,
    value_spelling,
)
