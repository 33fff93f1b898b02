"""Immigration, Don Woods's Game of Life for two.

`terms` and `rules` hold what the players agree on, and `state` the game itself: a value, with two
moves. The table decides every birth and death. `players` choose squares, `history` and `record`
undo, save and replay, and `terminal` is the conversation of `dtengine play`.
"""
