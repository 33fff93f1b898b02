"""Whole grids: drawing one, letting generations pass, and what it must then be."""

from dtengine.bdd.asking import Question
from dtengine.bdd.board import Board
from dtengine.bdd.drawings import grid_lines, read_grid
from dtengine.bdd.stage import Drawing, Stage, StepFailure
from dtengine.i18n import _
from dtengine.report.rows import beside


def drawn_grid(stage: Stage, drawing: Drawing) -> None:
    stage.scene(Board).draw(read_grid(stage.world, drawing))


def edges_are(stage: Stage, edges: str) -> None:
    stage.edges = edges


def seed_is(stage: Stage, seed: int) -> None:
    stage.seed = seed


def generations_pass(stage: Stage, count: int | str = 1) -> None:
    question = stage.scene(Question)
    if not question.is_put:
        stage.scene(Board).advance(stage, int(count))
    elif int(count) == 1 and question.answers is None:
        question.ask(stage)
    else:
        raise StepFailure(
            _("a single cell can go on for just one generation; draw a grid for more")
        )


def grid_is(stage: Stage, drawing: Drawing) -> None:
    board, expected = stage.scene(Board), read_grid(stage.world, drawing)
    if not board.has_run:
        raise StepFailure(_("no generation has passed yet: a `When` step must come first"))
    if board.grid != expected:
        lines = beside(grid_lines(stage.world, expected), grid_lines(stage.world, board.grid))
        raise StepFailure(_("the grid is not as expected"), *lines)
