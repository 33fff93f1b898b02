from collections import Counter
from itertools import product

Cell = tuple[int, int]

AROUND = [step for step in product((-1, 0, 1), repeat=2) if any(step)]


def advance(living: set[Cell]) -> set[Cell]:
    """The next generation, on a plane without edges."""
    touched = Counter((x + dx, y + dy) for x, y in living for dx, dy in AROUND)
    return {cell for cell, n in touched.items() if n == 3 or (n == 2 and cell in living)}
