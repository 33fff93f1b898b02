"""Deciding many inputs at once, with numpy: for `decide_frame` and `decide --batch`.

One idea does the work: rows that cannot be told apart are grouped, and the interpreter is asked
about one row of each group. Only arithmetic is done on every row.

`columns` holds values and groups them, `arithmetic` computes exactly, and `expressions` uses both
to work out FEEL. `matching` finds each row's rules, `outcomes` applies the hit policy, and
`decider` validates the inputs and follows the feeders.
"""

from dtengine.runtime.vector.arithmetic import column_of, merged
from dtengine.runtime.vector.block import FAULTS, UNSURE, Block
from dtengine.runtime.vector.columns import (
    Array,
    Coded,
    Column,
    Cuts,
    Floats,
    Moments,
    Ratios,
    coded,
    constant,
    groups,
    largest,
    mapped,
    without,
)
from dtengine.runtime.vector.decider import VectorDecider, fed_output
