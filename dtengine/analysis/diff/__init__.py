"""Whether two tables decide every input the same. Start with `comparison.py`.

`alignment.py` puts both tables on the same inputs, and `equivalence.py` compares them case by case.
"""

from dtengine.analysis.diff.comparison import Comparison, diff
