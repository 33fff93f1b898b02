def umpire(server, receiver):
    if server == receiver:
        return "all" if server < 3 else "deuce"
    if server < 4 and receiver < 4:
        return "score"
    return "advantage" if server - receiver in (1, -1) else "game"
