"""`complete` and `simplify`. Neither may change what a table decides for any input.

Start with `completion.py` or `simplification.py`. The second uses `greedy.py` and `exhaustive.py`.
"""

from dtengine.analysis.rewrite.completion import complete
from dtengine.analysis.rewrite.rows import new_row, size, with_rows
from dtengine.analysis.rewrite.simplification import simplify
