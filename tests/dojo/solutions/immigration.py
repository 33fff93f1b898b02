EMPTY, RED, BLUE = 0, 1, 2


def live_neighbours(grid, row, column):
    return [
        grid[r][c]
        for r in range(max(row - 1, 0), min(row + 2, len(grid)))
        for c in range(max(column - 1, 0), min(column + 2, len(grid[r])))
        if (r, c) != (row, column) and grid[r][c] != EMPTY
    ]


def next_state(cell, neighbours):
    if cell != EMPTY:
        return cell if len(neighbours) in (2, 3) else EMPTY
    if len(neighbours) != 3:
        return EMPTY
    return RED if neighbours.count(RED) >= 2 else BLUE


def next_generation(grid: list[list[int]]) -> list[list[int]]:
    return [
        [next_state(cell, live_neighbours(grid, r, c)) for c, cell in enumerate(row)]
        for r, row in enumerate(grid)
    ]
