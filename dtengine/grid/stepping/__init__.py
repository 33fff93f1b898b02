"""Computes generations fast. Start at `engine.py`.

The table becomes a `circuit` of logic `gates`, and the grid becomes `bit_planes`. One machine
instruction then computes a gate for 64 cells. numpy runs the circuit, or Numba for a long job:
`resubstitution` shrinks it, `kernel` compiles it, and `machine_code` keeps it in the `disk_cache`.
"""

from dtengine.grid.stepping.bit_planes import pack, unpack
from dtengine.grid.stepping.engine import Engine
from dtengine.grid.stepping.tossing import Numbers, from_origin
