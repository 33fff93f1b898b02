"""Immigration, Don Woods's Game of Life for two.

`terms` and `rules` hold what the players agree on, and `state` the game itself: a value, with two
moves. The table decides every birth and death. `players` choose squares, `history` and `record`
undo, save and replay, and `terminal` is the conversation of `dtengine play`.
"""

from dtengine.game.drawing import position_text
from dtengine.game.fields import Fields
from dtengine.game.record import Match, outcome_data
from dtengine.game.terms import USUAL_LIMIT, Edges, First, Player, Seat, Stable
