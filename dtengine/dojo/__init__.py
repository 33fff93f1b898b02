"""Runs a coding dojo, in which a group solves a kata in stages. Start reading at `grading.py`.

`pack_reader` reads a kata, such as one in `katas/`. `starter` makes the group's `folder` from it,
with files that are `derived` from its table, and with `code`. On each save, the `session` grades
the folder and draws the `screen`. Most modules are slow to import, so import them by name.
"""

from dtengine.dojo.pack_reader import katas, load_pack
from dtengine.dojo.packs import Pack
from dtengine.dojo.turns import Turns
