def count_neighbours(grid, row, col):
    total = 0
    for r in (row - 1, row, row + 1):
        for c in (col - 1, col, col + 1):
            if (r, c) == (row, col):
                continue
            try:
                total += grid[r][c]
            except IndexError:
                continue
    return total


def next_generation(grid):
    result = []
    for row, cells in enumerate(grid):
        line = []
        for col, cell in enumerate(cells):
            n = count_neighbours(grid, row, col)
            line.append(1 if n == 3 or (cell == 1 and n == 2) else 0)
        result.append(line)
    return result
