from functools import cache

BIRTH = {3}
SURVIVAL = range(2, 3)


@cache
def will_live(is_alive: bool, live_neighbors: int) -> bool:
    if is_alive:
        return live_neighbors in SURVIVAL
    return live_neighbors in BIRTH
