"""The built-in functions and operators, one module a family.

To add a function, add a line to its family's module. It gives the name, the signature and the code:

    define("upper case", "string: text -> text", str.upper)

Nothing else needs to change. The checker treats a function that it does not know as opaque.
"""

from dtengine.feel.functions.operators import (
    CLOCK_KINDS,
    COMPARISONS,
    IN_DMN,
    PROPERTIES,
    all_true,
    any_true,
    part_of,
)
from dtengine.feel.functions.signatures import (
    LONG_NAMES,
    TIME_READERS,
    UNKNOWN,
    VARYING,
    all_functions,
    call,
    call_or_raise,
    forms,
    result_kind,
    signatures,
)
