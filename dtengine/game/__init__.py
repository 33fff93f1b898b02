"""Immigration, Don Woods's Game of Life for two. Start at `state.py`, which holds the game itself.

These modules need numpy, so import them by name: `rules`, `state`, `players`, `history`, `saving`,
`text` and `terminal`.
"""

from dtengine.game.json_object import JsonObject
from dtengine.game.options import (
    DEFAULT_LIMIT,
    Edges,
    ImmigrationOrder,
    Player,
    PlayerType,
    StableBoardRule,
)
