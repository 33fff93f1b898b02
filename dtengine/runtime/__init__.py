"""A table as a fast function. Everything here is tested against the interpreter.

`decider` runs any table, with a `column_index` to narrow the rows. `compiler` is `compile`, which
puts `generated/` code before it. The rest need numpy, and are imported by name: `vector/` decides
whole columns, `frames` is `decide_frame`, and `transitions` lists every case of a grid table.
"""

from dtengine.runtime.compiler import compile
from dtengine.runtime.decider import Decider
