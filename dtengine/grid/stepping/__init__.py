"""Stepping a grid: a circuit of logic gates runs over bit planes."""

from dtengine.grid.stepping.bit_planes import pack, unpack
from dtengine.grid.stepping.engine import Engine
