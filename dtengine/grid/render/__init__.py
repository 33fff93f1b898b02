"""Draws grids as PNG and GIF images. Start at `pictures.py`."""

from dtengine.grid.render.colours import INK, PAPER, state_colours
from dtengine.grid.render.pictures import cell_pixels, gif, png
