"""The built-in functions and operators."""

from dtengine.feel.functions.builtins import CLOCKS
from dtengine.feel.functions.operators import COMPARISONS, PROPERTIES
from dtengine.feel.functions.signatures import FUNCTIONS, call, result_kind
