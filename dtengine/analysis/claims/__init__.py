"""Claims about a decision, such as `price >= 0` or `price rises with weight`.

`reader.py` gives a claim's words their meaning, and `proof.py` looks for an input that breaks it.
"""

from dtengine.analysis.claims.proof import prove
from dtengine.analysis.claims.reader import claims_by_table
