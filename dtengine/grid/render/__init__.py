"""Grids as pictures."""

from dtengine.grid.render.colours import INK, PAPER, colours, hex_colours
from dtengine.grid.render.pictures import cell_pixels, gif, png
