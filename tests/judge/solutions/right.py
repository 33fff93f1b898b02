"""Life, right, in each shape that people write it in."""

from collections import Counter

AROUND = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]


def cell(alive, count):
    return count == 3 or (alive and count == 2)


def count_first(neighbours, is_alive):
    return "alive" if cell(is_alive, neighbours) else "dead"


def coordinates(live):
    counts = Counter((r + down, c + right) for r, c in live for down, right in AROUND)
    return {place for place, count in counts.items() if cell(place in live, count)}


def sized(cells: set[tuple[int, int]], width, height):
    return [(r, c) for r, c in coordinates(cells) if 0 <= r < height and 0 <= c < width]


def _step(grid, is_alive, dead, alive):
    live = coordinates(
        {(r, c) for r, row in enumerate(grid) for c, x in enumerate(row) if is_alive(x)}
    )
    return [
        [alive if (r, c) in live else dead for c in range(len(row))] for r, row in enumerate(grid)
    ]


def numbers(grid):
    return _step(grid, lambda x: x == 1, 0, 1)


def booleans(grid):
    return _step(grid, lambda x: x is True, False, True)


def symbols(grid):
    return _step(grid, lambda x: x == "*", ".", "*")


def rows(grid):
    return ["".join(row) for row in symbols([row.strip() for row in grid])]


def annotated_rows(grid: list[str]) -> list[str]:
    return rows(grid)


def text(grid):
    return "\n".join(rows(grid.splitlines())) + "\n"


def array(grid):
    import numpy

    return numpy.array(numbers(grid.tolist()))


def torus(grid):
    h, w = len(grid), len(grid[0])
    return [
        [cell(grid[r][c], sum(grid[(r + i) % h][(c + j) % w] for i, j in AROUND)) for c in range(w)]
        for r in range(h)
    ]


class Game:
    def advance(self, board):
        board[:] = numbers(board)
