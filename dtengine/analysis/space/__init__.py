"""The inputs of a table, cut into boxes, and the search for what its rows leave out."""

from dtengine.analysis.space.axes import SCALARS, Axis, is_mask
from dtengine.analysis.space.cell_text import cells_of, possible_parts, reading_order, row_of
from dtengine.analysis.space.regions import Regions
from dtengine.analysis.space.search import Search
from dtengine.analysis.space.space import Space, default_inputs
