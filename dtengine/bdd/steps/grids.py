"""Whole grids: drawing one, letting generations pass, and what it must then be."""

import numpy as np

from dtengine import limits
from dtengine.bdd.asking import Question
from dtengine.bdd.board import Board
from dtengine.bdd.comparing import expect_cell, expect_grid, picture, state_at
from dtengine.bdd.drawings import read_drawing
from dtengine.bdd.explaining import indented
from dtengine.bdd.stage import Drawing, Stage, StepFailure, unquoted
from dtengine.bdd.values import Fate, count_name, state_of
from dtengine.errors import GridError
from dtengine.grid.frame import Cells, Point, blank
from dtengine.grid.patterns.loading import centred, load_pattern
from dtengine.grid.shipped import shipped_patterns
from dtengine.i18n import _, ngettext
from dtengine.model import NEIGHBOURS


def drawn_grid(
    stage: Stage, drawing: Drawing, rows: int | None = None, columns: int | None = None
) -> None:
    cells = read_drawing(stage.spec, drawing)
    if rows is not None and cells.shape != (rows, columns):
        raise StepFailure(
            _("the drawing is {size} (rows x columns)", size="{}x{}".format(*cells.shape))
        )
    _start(stage, cells)


def empty_grid(stage: Stage, rows: int, columns: int) -> None:
    limits.SCENARIO_CELLS.enforce(rows * columns, family=GridError)
    _start(stage, blank(rows, columns))


def named_pattern(stage: Stage, source: str, rows: int | None = None, columns: int = 0) -> None:
    """A file beside the feature, or else a shipped pattern."""
    name = unquoted(source)
    path = stage.file.parent / name
    is_shipped = name.lower() in shipped_patterns() and not path.is_file()
    cells = load_pattern(name if is_shipped else path.absolute(), stage.spec).cells
    limits.SCENARIO_CELLS.enforce((rows or 0) * columns, family=GridError)
    _start(stage, cells if rows is None else centred(cells, rows, columns))


def placed_cell(stage: Stage, state: str, row: int, column: int) -> None:
    number, frame = state_of(stage.spec, state), stage.scene(Board).drawn()
    cells = frame.cells.copy()
    cells[_inside(cells, row, column)] = number
    _draw(stage, cells)


def edges_are(stage: Stage, edges: str) -> None:
    stage.edges = edges


def seed_is(stage: Stage, seed: int) -> None:
    stage.seed = seed


def generations_pass(stage: Stage, count: int | str = 1) -> None:
    question = stage.scene(Question)
    if not question.is_put:
        stage.scene(Board).advance(stage, int(count))
    elif int(count) == 1 and question.answers is None and stage.spec:
        question.ask(stage)
    else:
        raise StepFailure(_("a single cell goes on for just one generation; draw a grid for more"))


def grid_is(stage: Stage, drawing: Drawing) -> None:
    expect_grid(stage, stage.scene(Board), read_drawing(stage.spec, drawing))


def grid_is_unchanged(stage: Stage) -> None:
    """Since before the last `When`."""
    board = stage.scene(Board)
    frame, start = board.evolved(), board.start
    assert start
    is_known = start.generation in board.spelt_out
    expect_grid(stage, board, start.within(frame.box.joined(start.box)).cells)
    if not is_known:
        board.spelt_out.discard(frame.generation)


def centre_becomes(stage: Stage, state: str, was: str = "") -> None:
    board = stage.scene(Board)
    board.drawn()
    rows, columns = board.first.cells.shape
    if rows % 2 == 0 or columns % 2 == 0:
        raise StepFailure(
            _("a grid of {rows}x{columns} has no centre cell", rows=rows, columns=columns)
        )
    placed_cell_becomes(stage, rows // 2 + 1, columns // 2 + 1, state, was)


def placed_cell_becomes(stage: Stage, row: int, column: int, state: str, was: str = "") -> None:
    fate, board = Fate.read(stage.spec, state, was), stage.scene(Board)
    frame = board.evolved()
    place = (row - 1, column - 1) if stage.edges == "grow" else _inside(frame.cells, row, column)
    expect_cell(stage, board, place, fate.after(state_at(board.start or frame, place)))


def population_is(stage: Stage, count: int | str, state: str = "") -> None:
    spec, board = stage.spec, stage.scene(Board)
    counted, cells = count_name(spec, state), board.evolved().cells
    found = np.count_nonzero(
        cells if counted == NEIGHBOURS else cells == spec.counts.index(counted)
    )
    if int(count) == 0 and counted in (NEIGHBOURS, count_name(spec, "")):
        expect_grid(stage, board, np.zeros_like(cells))
    elif found != int(count):
        message = ngettext(
            "there is {n}, not {count}", "there are {n}, not {count}", int(found), count=count
        )
        raise StepFailure(message, *indented(picture(spec, _("actual"), board.frame)))


def _start(stage: Stage, cells: Cells) -> None:
    stage.set_once(Board)
    _draw(stage, cells)


def _draw(stage: Stage, cells: Cells) -> None:
    stage.clear(Question)
    stage.scene(Board).draw(cells)


def _inside(cells: Cells, row: int, column: int) -> Point:
    if not (0 < row <= cells.shape[0] and 0 < column <= cells.shape[1]):
        message = _(
            "a grid of {size} has no such cell; rows and columns count from 1",
            size="{}x{}".format(*cells.shape),
        )
        raise StepFailure(message)
    return row - 1, column - 1
