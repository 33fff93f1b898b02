"""Immigration, Don Woods's Game of Life for two.

`rules` holds what the players agree on, and `state` the game itself: a value, with two moves. The
table decides every birth and death. `players` choose squares, `record` saves and replays, and
`terminal` is the conversation of `dtengine play`.
"""
