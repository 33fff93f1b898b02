"""Holding a board to what a step expects, and showing where it differs and why."""

import numpy as np

from dtengine.bdd.support.context import Context, StepFailure
from dtengine.bdd.support.explanations import indented
from dtengine.bdd.support.simulation import Simulation, answers
from dtengine.grid.frame import Cells, Frame, Point, Rectangle
from dtengine.grid.patterns import grid_rows
from dtengine.i18n import _
from dtengine.model import GridSpec
from dtengine.report import beside

_ROWS_SHOWN, _COLUMNS_SHOWN = 16, 18


def expect_grid(context: Context, board: Simulation, cells: Cells) -> None:
    frame = board.evolved()
    expected = frame._replace(cells=cells)
    if cells.shape != frame.cells.shape:
        message = _(
            "the grid is {actual}, not {expected} (rows x columns)",
            actual="{}x{}".format(*frame.cells.shape),
            expected="{}x{}".format(*cells.shape),
        )
        raise StepFailure(message, *_side_by_side(context.spec, expected, frame))
    for row, column in np.argwhere(cells != frame.cells)[:1].tolist():
        raise _failure(context, board, expected, (frame.origin[0] + row, frame.origin[1] + column))
    board.cover(context)


def expect_cell(context: Context, board: Simulation, place: Point, state: int) -> None:
    if state_at(board.evolved(), place) != state:
        raise _failure(context, board, None, place, state)
    board.cover(context, place)


def state_at(frame: Frame, place: Point) -> int:
    row, column = place
    return int(frame.within(Rectangle(row, column, row + 1, column + 1)).cells[0, 0])


def picture(spec: GridSpec, title: str, frame: Frame, marked: Point | None = None) -> list[str]:
    """The marked cell stands in brackets. Of a large grid, only the part around it is shown."""
    window = _window(frame.bounds, marked or frame.origin)
    lines = [f" {' '.join(row)} " for row in grid_rows(frame.within(window).cells, spec)]
    if marked:
        row, at = marked[0] - window.top, 2 * (marked[1] - window.left)
        lines[row] = f"{lines[row][:at]}[{lines[row][at + 1]}]{lines[row][at + 3 :]}"
    return [
        f" {title}" if window == frame.bounds else " " + _("{title} (in part)", title=title),
        *lines,
    ]


def _window(box: Rectangle, centre: Point) -> Rectangle:
    box = box.union(Rectangle(*centre, centre[0] + 1, centre[1] + 1))
    top = max(box.top, min(centre[0] - _ROWS_SHOWN // 2, box.bottom - _ROWS_SHOWN))
    left = max(box.left, min(centre[1] - _COLUMNS_SHOWN // 2, box.right - _COLUMNS_SHOWN))
    return Rectangle(
        top, left, min(top + _ROWS_SHOWN, box.bottom), min(left + _COLUMNS_SHOWN, box.right)
    )


def _side_by_side(
    spec: GridSpec, expected: Frame, actual: Frame, marked: Point | None = None
) -> list[str]:
    left = picture(spec, _("expected"), expected, marked)
    return indented(beside(left, picture(spec, _("actual"), actual, marked)))


def _failure(
    context: Context, board: Simulation, expected: Frame | None, place: Point, state: int = 0
) -> StepFailure:
    spec, frame = context.spec, board.frame
    actual = state_at(frame, place)
    message = _(
        "row {row}, column {column} is {actual}, not {expected}",
        row=place[0] + 1,
        column=place[1] + 1,
        actual=spec.states[actual].name,
        expected=spec.states[state_at(expected, place) if expected else state].name,
    )
    if expected:
        lines = _side_by_side(spec, expected, frame, place)
    else:
        before = picture(spec, _("before"), board.before or frame, place)
        lines = indented(beside(before, picture(spec, _("after"), frame, place)))
    decided = answers(context, board.before).get(place) if board.before else None
    if board.first_wrong_cell and (not decided or decided.state == actual):
        return StepFailure(
            message,
            *lines,
            _("the solution had left the table earlier, on:"),
            *board.first_wrong_cell.reasons(context),
        )
    if decided:
        lines += [_("a generation before, it was:"), *decided.reasons(context)]
    return StepFailure(message, *lines)
