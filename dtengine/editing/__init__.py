"""Changing a table inside its file. The new text is read back before anyone gets it.

`whole_table` puts in a table that `complete` or `simplify` made. `by_hand` makes one change that a
person asks for, such as a cell's new text.
"""

from dtengine.editing.by_hand import OTHERWISE, HandEditor, outcome_texts
from dtengine.editing.whole_table import Edited, edit
