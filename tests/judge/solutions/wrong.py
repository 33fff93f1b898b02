"""Life, wrong: each public function is one kind of mistake."""

import right
from right import AROUND, cell


def _step(grid, rule=cell, around=AROUND, inside=None, into=None):
    h, w = len(grid), len(grid[0])
    inside = inside or (lambda r, c: 0 <= r < h and 0 <= c < w)
    new = into or [row[:] for row in grid]
    for r in range(h):
        for c in range(w):
            count = sum(grid[r + i][c + j] for i, j in around if inside(r + i, c + j))
            new[r][c] = int(rule(grid[r][c], count))
    return new


def does_nothing(grid):
    pass


def one_column(grid):
    return grid if len(grid[0]) == 1 and len(grid) > 1 else _step(grid)


def one_row(grid):
    return [[0] * len(grid[0])] if len(grid) == 1 else _step(grid)


def index_minus_one(grid):
    return _step(grid, inside=lambda r, c: r < len(grid) and c < len(grid[0]))


def in_place(grid):
    return _step(grid, into=grid)


def wraps(grid):
    return right.torus(grid)


def counts_itself(grid):
    return _step(grid, around=[*AROUND, (0, 0)])


def no_diagonals(grid):
    return _step(grid, around=[each for each in AROUND if 0 in each])


def one_neighbour_twice(grid):
    return _step(grid, around=[*AROUND[:-1], AROUND[0]])


def skips_first_row(grid):
    return _step(grid, inside=lambda r, c: 0 < r < len(grid) and 0 <= c < len(grid[0]))


def squares_only(grid):
    return _step(grid, inside=lambda r, c: 0 <= r < len(grid) and 0 <= c < len(grid))


def transposes(grid):
    return [*zip(*_step(grid), strict=True)]


def aliased_rows(grid):
    return _step(grid, into=[[0] * len(grid[0])] * len(grid))


def frozen_border(grid):
    new = _step(grid)
    return [[row[0], *after[1:]] for row, after in zip(grid, new, strict=True)]


def two_generations(grid):
    return _step(_step(grid))


def no_births(alive, count):
    return alive and count in (2, 3)


def born_of_two(alive, count):
    return count in (2, 3)


def no_overcrowding(alive, count):
    return count == 3 or (alive and count >= 2)


def born_of_six(alive, count):
    return cell(alive, count) or (not alive and count == 6)


def survives_eight(alive, count):
    return cell(alive, count) or (alive and count == 8)


def one_arrangement(grid):
    new = _step(grid)
    for r in range(len(grid) - 2):
        for c in range(len(grid[0]) - 2):
            if [row[c : c + 3] for row in grid[r : r + 3]] == [[1, 0, 1], [0, 1, 1], [1, 1, 0]]:
                new[r + 1][c + 1] = 1
    return new


def only_live_cells_looked_at(live: set):
    return right.coordinates(live) & live


def no_negative_coordinates(live: set):
    return {(r, c) for r, c in right.coordinates(live) if r >= 0 and c >= 0}


def forgets_to_return(alive, count):
    if cell(alive, count):
        return True
    return None
