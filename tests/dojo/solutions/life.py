def next_generation(grid: list[list[int]]) -> list[list[int]]:
    def lives(r, c):
        block = sum(sum(row[max(c - 1, 0) : c + 2]) for row in grid[max(r - 1, 0) : r + 2])
        return block == 3 or (block == 4 and grid[r][c] == 1)

    return [[int(lives(r, c)) for c in range(len(row))] for r, row in enumerate(grid)]
