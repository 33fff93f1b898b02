"""Runs a coding dojo, in which a group solves a kata in stages. Start reading at `grading.py`.

`packs` reads a kata from `katas/`, and `starter` makes the group's `folder` from it. On each save,
the `session` grades the folder and draws the `screen`. Most modules are slow to import, so import
them by name.
"""

from dtengine.dojo.packs import Pack, katas, load_pack
from dtengine.dojo.turns import Turns
