"""Whole grids: draw one, let generations pass, and check the result."""

import numpy as np

from dtengine import limits
from dtengine.bdd.support import (
    Context,
    GivenInputs,
    StepArgument,
    StepFailure,
    count_name,
    expected_state,
    state_of,
    unquoted,
)
from dtengine.bdd.support.drawings import read_drawing
from dtengine.bdd.support.grid_checks import (
    expect_cell,
    expect_frame,
    expect_grid,
    frames_lines,
    shape_text,
    state_at,
)
from dtengine.bdd.support.simulation import Simulation
from dtengine.errors import GridError
from dtengine.grid import shipped_patterns
from dtengine.grid.frame import Cells, Point, blank
from dtengine.grid.patterns import centred, load_pattern
from dtengine.i18n import _, ngettext
from dtengine.model import NEIGHBOURS


def drawn_grid(
    context: Context, argument: StepArgument, rows: int | None = None, columns: int | None = None
) -> None:
    cells = read_drawing(context.spec, argument)
    if rows is not None and cells.shape != (rows, columns):
        raise StepFailure(_("the drawing is {size} (rows x columns)", size=shape_text(cells)))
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
    context.set_once(edges_are)
    context.edges = edges


def seed_is(context: Context, seed: int) -> None:
    context.set_once(seed_is)
    context.seed = seed


def generations_pass(context: Context, count: int | str = 1) -> None:
    given = context.get(GivenInputs)
    if given.is_empty:
        context.get(Simulation).advance(int(count))
    elif int(count) == 1 and given.evaluations is None and context.spec:
        given.evaluate()
    else:
        raise StepFailure(_("a single cell goes on for just one generation; draw a grid for more"))


def grid_is(context: Context, argument: StepArgument) -> None:
    expect_grid(context.get(Simulation), read_drawing(context.spec, argument))


def grid_is_unchanged(context: Context) -> None:
    """Compares with the grid before the last `When`."""
    simulation = context.get(Simulation)
    frame, start = simulation.evolved(), simulation.start
    assert start
    is_known = start.generation in simulation.known_generations
    expect_frame(simulation, start)
    if not is_known:
        simulation.known_generations.discard(frame.generation)


def centre_becomes(context: Context, state: str, was: str = "") -> None:
    simulation = context.get(Simulation)
    simulation.drawn()
    rows, columns = simulation.first.cells.shape
    if rows % 2 == 0 or columns % 2 == 0:
        raise StepFailure(
            _("a grid of {rows}x{columns} has no centre cell", rows=rows, columns=columns)
        )
    placed_cell_becomes(context, rows // 2 + 1, columns // 2 + 1, state, was)


def placed_cell_becomes(context: Context, row: int, column: int, state: str, was: str = "") -> None:
    after, simulation = expected_state(context.spec, state, was), context.get(Simulation)
    frame = simulation.evolved()
    place = (row - 1, column - 1) if context.edges == "grow" else _inside(frame.cells, row, column)
    expect_cell(simulation, place, after(state_at(simulation.start or frame, place)))


def population_is(context: Context, count: int | str, state: str = "") -> None:
    spec, simulation = context.spec, context.get(Simulation)
    counted, cells = count_name(spec, state), simulation.evolved().cells
    found = np.count_nonzero(
        cells if counted == NEIGHBOURS else cells == spec.counts.index(counted)
    )
    if int(count) == 0 and counted in (NEIGHBOURS, count_name(spec, "")):
        expect_grid(simulation, np.zeros_like(cells))
    elif found != int(count):
        message = ngettext(
            "there is {n}, not {count}", "there are {n}, not {count}", int(found), count=count
        )
        raise StepFailure(message, *frames_lines(spec, {_("actual"): simulation.frame}))


def _start(context: Context, cells: Cells) -> None:
    context.set_once(Simulation)
    context.forget(Simulation)
    _draw(context, cells)


def _draw(context: Context, cells: Cells) -> None:
    context.forget(GivenInputs)
    context.get(Simulation).draw(cells)


def _inside(cells: Cells, row: int, column: int) -> Point:
    if not (0 < row <= cells.shape[0] and 0 < column <= cells.shape[1]):
        size = shape_text(cells)
        raise StepFailure(
            _("a grid of {size} has no such cell; rows and columns count from 1", size=size)
        )
    return row - 1, column - 1
