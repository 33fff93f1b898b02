"""Whether two tables decide every input the same. Start with `comparison.py`.

`alignment.py` puts both tables on the same inputs, and `equivalence.py` compares them case by case.
Where tables are fed, and that does not show them equal, `models.py` compares their whole models.
"""

from dtengine.analysis.diff.comparison import Comparison, diff
from dtengine.analysis.diff.equivalence import Bound
