"""A table's inputs as a space of boxes, and searches in that space.

Start with `regions.py`, which the checks call. `axes.py` turns columns into axes, `search.py` finds
what some rows leave uncovered, `space.py` finds an input in a box, and `cell_text.py` turns a box
back into cells.
"""

from dtengine.analysis.space.axes import Axis, is_mask
from dtengine.analysis.space.cell_text import cells_of, possible_parts, reading_order, row_of
from dtengine.analysis.space.regions import Regions
from dtengine.analysis.space.search import Search
from dtengine.analysis.space.space import Space, default_inputs
