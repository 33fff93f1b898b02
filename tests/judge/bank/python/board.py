class Board:
    def __init__(self, cells: list[list[bool]]):
        self.cells = cells
        self.height = len(cells)
        self.width = len(cells[0])

    def _around(self, y: int, x: int) -> int:
        rows = self.cells[max(y - 1, 0) : y + 2]
        return sum(sum(row[max(x - 1, 0) : x + 2]) for row in rows) - self.cells[y][x]

    def tick(self) -> "Board":
        following = self.cells.copy()
        for y in range(self.height):
            for x in range(self.width):
                n = self._around(y, x)
                following[y][x] = n == 3 or (n == 2 and self.cells[y][x])
        return Board(following)
