"""Whole grids: drawing one, letting generations pass, and what it must then be."""

import numpy as np

from dtengine import limits
from dtengine.bdd.support import (
    Context,
    ExpectedState,
    GivenInputs,
    StepArgument,
    StepFailure,
    count_name,
    indented,
    state_of,
    unquoted,
)
from dtengine.bdd.support.drawings import read_drawing
from dtengine.bdd.support.grid_checks import expect_cell, expect_grid, picture, state_at
from dtengine.bdd.support.simulation import Simulation
from dtengine.errors import GridError
from dtengine.grid import shipped_patterns
from dtengine.grid.frame import Cells, Point, blank
from dtengine.grid.patterns import centred, load_pattern
from dtengine.i18n import _, ngettext
from dtengine.model import NEIGHBOURS


def drawn_grid(
    context: Context, drawing: StepArgument, rows: int | None = None, columns: int | None = None
) -> None:
    cells = read_drawing(context.spec, drawing)
    if rows is not None and cells.shape != (rows, columns):
        raise StepFailure(
            _("the drawing is {size} (rows x columns)", size="{}x{}".format(*cells.shape))
        )
    _start(context, cells)


def empty_grid(context: Context, rows: int, columns: int) -> None:
    limits.SCENARIO_CELLS.enforce(rows * columns, family=GridError)
    _start(context, blank(rows, columns))


def named_pattern(context: Context, source: str, rows: int | None = None, columns: int = 0) -> None:
    """A file beside the feature, or else a shipped pattern."""
    name = unquoted(source)
    path = context.file.parent / name
    is_shipped = name.lower() in shipped_patterns() and not path.is_file()
    cells = load_pattern(name if is_shipped else path.absolute(), context.spec).cells
    limits.SCENARIO_CELLS.enforce((rows or 0) * columns, family=GridError)
    _start(context, cells if rows is None else centred(cells, rows, columns))


def placed_cell(context: Context, state: str, row: int, column: int) -> None:
    number, frame = state_of(context.spec, state), context.get(Simulation).drawn()
    cells = frame.cells.copy()
    cells[_inside(cells, row, column)] = number
    _draw(context, cells)


def edges_are(context: Context, edges: str) -> None:
    context.edges = edges


def seed_is(context: Context, seed: int) -> None:
    context.seed = seed


def generations_pass(context: Context, count: int | str = 1) -> None:
    given = context.get(GivenInputs)
    if not given.is_put:
        context.get(Simulation).advance(context, int(count))
    elif int(count) == 1 and given.answers is None and context.spec:
        given.ask(context)
    else:
        raise StepFailure(_("a single cell goes on for just one generation; draw a grid for more"))


def grid_is(context: Context, drawing: StepArgument) -> None:
    expect_grid(context, context.get(Simulation), read_drawing(context.spec, drawing))


def grid_is_unchanged(context: Context) -> None:
    """Since before the last `When`."""
    board = context.get(Simulation)
    frame, start = board.evolved(), board.start
    assert start
    is_known = start.generation in board.known_generations
    expect_grid(context, board, start.within(frame.bounds.union(start.bounds)).cells)
    if not is_known:
        board.known_generations.discard(frame.generation)


def centre_becomes(context: Context, state: str, was: str = "") -> None:
    board = context.get(Simulation)
    board.drawn()
    rows, columns = board.first.cells.shape
    if rows % 2 == 0 or columns % 2 == 0:
        raise StepFailure(
            _("a grid of {rows}x{columns} has no centre cell", rows=rows, columns=columns)
        )
    placed_cell_becomes(context, rows // 2 + 1, columns // 2 + 1, state, was)


def placed_cell_becomes(context: Context, row: int, column: int, state: str, was: str = "") -> None:
    fate, board = ExpectedState.read(context.spec, state, was), context.get(Simulation)
    frame = board.evolved()
    place = (row - 1, column - 1) if context.edges == "grow" else _inside(frame.cells, row, column)
    expect_cell(context, board, place, fate.after(state_at(board.start or frame, place)))


def population_is(context: Context, count: int | str, state: str = "") -> None:
    spec, board = context.spec, context.get(Simulation)
    counted, cells = count_name(spec, state), board.evolved().cells
    found = np.count_nonzero(
        cells if counted == NEIGHBOURS else cells == spec.counts.index(counted)
    )
    if int(count) == 0 and counted in (NEIGHBOURS, count_name(spec, "")):
        expect_grid(context, board, np.zeros_like(cells))
    elif found != int(count):
        message = ngettext(
            "there is {n}, not {count}", "there are {n}, not {count}", int(found), count=count
        )
        raise StepFailure(message, *indented(picture(spec, _("actual"), board.frame)))


def _start(context: Context, cells: Cells) -> None:
    context.set_once(Simulation)
    _draw(context, cells)


def _draw(context: Context, cells: Cells) -> None:
    context.clear(GivenInputs)
    context.get(Simulation).draw(cells)


def _inside(cells: Cells, row: int, column: int) -> Point:
    if not (0 < row <= cells.shape[0] and 0 < column <= cells.shape[1]):
        message = _(
            "a grid of {size} has no such cell; rows and columns count from 1",
            size="{}x{}".format(*cells.shape),
        )
        raise StepFailure(message)
    return row - 1, column - 1
