"""Grids that hold every neighbourhood. There are few, because a command restarts for each."""

import math
from collections.abc import Iterator, Sequence
from itertools import product
from random import Random

from dtengine.judge.grid_oracle import transposed
from dtengine.judge.solution import Grid
from dtengine.model import GridSpec, Table
from dtengine.report import neighbours

_STRIP = 32  # neighbourhoods across the large grid
_TILES = 1_000  # with more than two states, about this many neighbourhoods are tried


def sample_grids(table: Table) -> list[Grid]:
    """The smallest first, so that a failure needs little shrinking."""
    assert table.grid
    states, random = len(table.grid.states), Random(0)
    # The second holds all that a cell on an edge can see. A blinker is born beyond its own box.
    lines: list[Grid] = [_strip(1), _strip(2), ((0, 0, 0), (1, 1, 1), (0, 0, 0))]
    small: list[Grid] = [((0, 1), (1, 1)), ((0,) * 4,) * 3, ((1,) * 3,) * 3]
    plain = [*small, *lines, *map(transposed, lines), *_corners()]
    grids = [
        *(((state,),) for state in range(states)),
        *(_with_random_states(grid, states, random) for grid in plain),
        _every_neighbourhood() if states == 2 else _every_count(table, table.grid, random),
    ]
    return sorted(grids, key=lambda grid: (len(grid) * len(grid[0]), sum(map(sum, grid))))


def _corners() -> Iterator[Grid]:
    """Each state and count in all four corners at once. Empty and full ones are in other grids."""
    for state, count in product((0, 1), range(4)):
        if count != 3 * state:
            a, b, c = [1] * count + [0] * (3 - count)
            yield (state, a, b, state), (b, c, c, a), (a, c, c, b), (state, b, a, state)


def _strip(height: int) -> Grid:
    """A grid of this height that holds each possible run of three columns exactly once."""
    return transposed(_de_bruijn(list(product((0, 1), repeat=height))))


def _de_bruijn(columns: Sequence[tuple[int, ...]]) -> Grid:
    """Martin's algorithm: append the last column that makes a new run of three, while one does."""
    line, seen = [columns[0]] * 2, set()
    while new := [column for column in columns if (*line[-2:], column) not in seen]:
        seen.add((*line[-2:], new[-1]))
        line.append(new[-1])
    return tuple(line)


def _every_neighbourhood() -> Grid:
    """The strip of all 512 neighbourhoods, cut into overlapping pieces, one below another."""
    strip = _strip(3)
    starts = range(0, len(strip[0]) - 2, _STRIP)
    return tuple(row[start : start + _STRIP + 2] for start in starts for row in strip)


def _every_count(table: Table, spec: GridSpec, random: Random) -> Grid:
    """Each state among each count of neighbours, arranged in several ways, on 3x3 tiles."""
    cases = list(product(range(len(spec.states)), spec.possible_counts(table.inputs)))
    tiles = list(_tiles(spec, cases * math.ceil(_TILES / len(cases)), random))
    across = math.isqrt(len(tiles)) + 1
    tiles += tiles[: -len(tiles) % across]
    return tuple(
        tuple(
            tile.get((down, right), 0) for tile in tiles[at : at + across] for right in (-1, 0, 1)
        )
        for at in range(0, len(tiles), across)
        for down in (-1, 0, 1)
    )


def _tiles(
    spec: GridSpec, cases: list[tuple[int, dict[str, int]]], random: Random
) -> Iterator[dict[tuple[int, int], int]]:
    for state, counts in cases:
        uncounted = [n for n, name in enumerate(spec.counts) if n and name not in counts]
        around = [
            random.choice(uncounted) if n in uncounted else n for n in neighbours(spec, counts)
        ]
        random.shuffle(around)
        yield {(0, 0): state, **dict(zip(spec.offsets, around, strict=True))}


def _with_random_states(grid: Grid, states: int, random: Random) -> Grid:
    return tuple(tuple(cell and random.randrange(1, states) for cell in row) for row in grid)
