"""A table as a fast function. Everything here is tested against the interpreter.

1. `decider` runs any table. A `column_index` narrows the rows, and the interpreter decides.
2. `compiler` is `compile`, which tries `generated/` code first, and falls back on the decider.
3. `vector/` decides whole columns with numpy, and `frames` is `decide_frame`.
4. `transitions` lists every case of a grid table.

The last two are slow to import, so they are not exported.
"""

from dtengine.runtime.compiler import compile
from dtengine.runtime.decider import Decider
