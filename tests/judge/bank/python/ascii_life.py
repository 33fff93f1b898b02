"""Life on a picture: one line for each row, `*` for a live cell and `.` for a dead one."""


def evolve(picture: str) -> str:
    lines = picture.split()
    stars = {(i, j) for i, line in enumerate(lines) for j, ch in enumerate(line) if ch == "*"}

    def fate(i, j):
        block = sum((i + a, j + b) in stars for a in (-1, 0, 1) for b in (-1, 0, 1))
        return "*" if block == 3 or (block == 4 and (i, j) in stars) else "."

    return "\n".join("".join(fate(i, j) for j in range(len(line))) for i, line in enumerate(lines))
