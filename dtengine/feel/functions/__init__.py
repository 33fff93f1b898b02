"""The built-in functions and operators, one module a family.

To add a function, add a line to its family's module. It gives the name, the kinds that the
function takes, the kind that it gives, and the code:

    define("upper case", (TEXT,), TEXT, str.upper)

Nothing else needs to change. The checker treats a function that it does not know as opaque.
"""

from dtengine.feel.functions import lists, numeric, operators, strings, temporal
from dtengine.feel.functions.operators import COMPARISONS, PROPERTIES
from dtengine.feel.functions.signatures import FUNCTIONS, call, result_kind
from dtengine.feel.functions.temporal import CLOCKS
