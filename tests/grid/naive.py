"""The oracle for the stepper: one cell at a time, with nothing clever."""

import numpy as np

MOORE = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]


def step(cells, rule, wrap=False, offsets=MOORE):
    """`rule(cell, states around it, row, column)` gives the next state."""
    (rows, columns), old = cells.shape, cells.tolist()

    def at(r, c):
        return old[r % rows][c % columns] if wrap or (0 <= r < rows and 0 <= c < columns) else 0

    new = np.zeros_like(cells)
    for r, c in np.ndindex(rows, columns):
        new[r, c] = rule(old[r][c], [at(r + down, c + right) for down, right in offsets], r, c)
    return new


def coin(seed, generation, row, column):
    """The definition in docs/grids.md."""

    def mix(z):
        z = (z + 0x9E3779B97F4A7C15) % 2**64
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
        return z ^ z >> 31

    return bool(mix(mix(mix(mix(seed) + generation) + row) + column) >> 63)


def drawn(text, symbols=".O"):
    return np.array([[symbols.index(s) for s in row] for row in text.split("/")], np.uint8)
