"""Driving bgolly, for the tests and the benchmark."""

import subprocess

import numpy as np

from dtengine.grid.patterns import Pattern, rle


def write_soup(path, cells, states, rule, edges=""):
    """With `edges`, the rule is bounded and the pattern placed to fill the bounds."""
    rows, columns = cells.shape
    place = f"#CXRLE Pos={-(columns // 2)},{-(rows // 2)}\n"
    path.write_text(
        place + rle.write(Pattern(cells, "rle", rule=rule, edges=edges), states), encoding="utf-8"
    )


def run(bgolly, folder, cells, states, algorithm, rule, edges, generations):
    """The grid that Golly makes. It is read from macrocell output, which keeps the position."""
    soup, result = folder / "soup.rle", folder / "result.mc"
    write_soup(soup, cells, states, rule, edges)
    options = ["-q", "-q", "-a", algorithm, "-s", f"{folder}/", "-m", str(generations)]
    subprocess.run([bgolly, *options, "-o", result, soup], check=True, capture_output=True)
    plane = _macrocell(result.read_text(encoding="utf-8"))
    (rows, columns), middle = cells.shape, len(plane) // 2 + max(cells.shape)
    plane = np.pad(plane, max(cells.shape))
    top, left = middle - rows // 2 - 1, middle - columns // 2
    grid = plane[top : top + rows, left : left + columns]
    assert np.count_nonzero(grid) == np.count_nonzero(plane)
    return grid


def _macrocell(text):
    nodes = [None]
    for line in text.splitlines()[1:]:
        if line[0] in ".*$":
            rows = [*line.split("$"), *[""] * 8][:8]
            nodes.append(np.array([[c == "*" for c in row.ljust(8)] for row in rows], np.uint8))
        elif line[0] != "#":
            level, *parts = map(int, line.split())
            empty = np.zeros((2 ** (level - 1),) * 2, np.uint8)
            parts = [empty + n if level == 1 else nodes[n] if n else empty for n in parts]
            nodes.append(np.block([parts[:2], parts[2:]]))
    return nodes[-1]
