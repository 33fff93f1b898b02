"""Grids as scenarios draw them: in a data table, or in a doc string."""

import re
from collections.abc import Sequence

from dtengine.bdd.stage import Drawing, StepFailure
from dtengine.bdd.values import find_state
from dtengine.i18n import _
from dtengine.judge.solution import Grid
from dtengine.model.world import World
from dtengine.text import excerpt


def read_grid(world: World, drawing: Drawing) -> Grid:
    rows = _cells(world, drawing)
    if not rows:
        raise StepFailure(_("the drawing has no cells"))
    grid = tuple(
        tuple(_state(world, word, row) for word in cells) for row, cells in enumerate(rows, 1)
    )
    for row, cells in enumerate(grid, 1):
        if len(cells) != len(grid[0]):
            message = _(
                "row {row} of the drawing is {width} wide, but the first is {first}",
                row=row,
                width=len(cells),
                first=len(grid[0]),
            )
            raise StepFailure(message)
    return grid


def grid_lines(world: World, grid: Grid, marked: tuple[int, int] | None = None) -> list[str]:
    """The marked cell stands in brackets."""
    lines = []
    for row, cells in enumerate(grid):
        letters = [" ", *" ".join(world.states[state].symbol for state in cells), " "]
        if marked and marked[0] == row:
            letters[2 * marked[1]], letters[2 * marked[1] + 2] = "[", "]"
        lines.append("".join(letters))
    return lines


def _cells(world: World, drawing: Drawing) -> Sequence[Sequence[str]]:
    if isinstance(drawing, str):
        return [_words(world, line.strip()) for line in drawing.strip().splitlines()]
    if len(drawing[0]) == 1 and any(find_state(world, row[0]) is None for row in drawing):
        return [_words(world, row[0]) for row in drawing]  # a whole row in each cell
    return drawing if drawing[0] else []


def _words(world: World, line: str) -> Sequence[str]:
    if line.startswith("|") and find_state(world, "|") is None:
        return [word.strip() for word in line[1:].removesuffix("|").split("|")]
    if placeholder := re.search(r"<\w+>", line):
        return [placeholder[0]]
    return line[::2] if set(line[1::2]) == {" "} else line


def _state(world: World, word: str, row: int) -> int:
    state = find_state(world, word)
    if state is None:
        symbols = " ".join(state.symbol for state in world.states)
        raise StepFailure(
            _(
                "row {row} of the drawing has `{word}`, which is no state; the table's symbols are {symbols}",
                row=row,
                word=excerpt(word),
                symbols=symbols,
            )
        )
    return state
