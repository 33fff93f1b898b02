"""`compile`: writes one Python function for a table and those that feed it. Start at `function.py`.

The function covers the usual values and the rules that decide. For anything else (a null in a sum,
a gap, a value outside its domain) it raises an exception, and the decider gives the answer or the
error. So it must never give a wrong answer, but may always give up.
"""

from dtengine.runtime.generated.expressions import compile_expression
from dtengine.runtime.generated.function import compile_function
