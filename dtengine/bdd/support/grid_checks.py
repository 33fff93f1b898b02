"""Compares the grid with what a step expects, and shows where it differs and why."""

from functools import reduce

import numpy as np

from dtengine.bdd.support.failures import StepFailure, indented
from dtengine.bdd.support.simulation import Simulation
from dtengine.grid.frame import Cells, Frame, Point, Rectangle
from dtengine.grid.patterns import grid_rows
from dtengine.i18n import _
from dtengine.model import GridSpec
from dtengine.report import beside

_ROWS_SHOWN, _COLUMNS_SHOWN = 16, 18


def expect_grid(simulation: Simulation, cells: Cells) -> None:
    frame = simulation.evolved()
    expected = frame._replace(cells=cells)
    frames = {_("expected"): expected, _("actual"): frame}
    if cells.shape != frame.cells.shape:
        sizes = {"actual": shape_text(frame.cells), "expected": shape_text(cells)}
        message = _("the grid is {actual}, not {expected} (rows x columns)", **sizes)
        raise StepFailure(message, *frames_lines(simulation.context.spec, frames))
    if differences := np.argwhere(cells != frame.cells).tolist():
        row, column = differences[0]
        place = (frame.origin[0] + row, frame.origin[1] + column)
        raise _wrong_cell(simulation, place, state_at(expected, place), frames)
    simulation.cover()


def expect_frame(simulation: Simulation, expected: Frame) -> None:
    """Like `expect_grid`, but the two grids may have different empty margins."""
    expect_grid(simulation, expected.within(simulation.frame.bounds.union(expected.bounds)).cells)


def expect_cell(simulation: Simulation, place: Point, state: int) -> None:
    frame = simulation.evolved()
    if state_at(frame, place) != state:
        frames = {_("before"): simulation.previous or frame, _("after"): frame}
        raise _wrong_cell(simulation, place, state, frames)
    simulation.cover(place)


def state_at(frame: Frame, place: Point) -> int:
    row, column = place
    return int(frame.within(Rectangle(row, column, row + 1, column + 1)).cells[0, 0])


def shape_text(cells: Cells) -> str:
    return "{}x{}".format(*cells.shape)


def frames_lines(
    spec: GridSpec, frames: dict[str, Frame], marked: Point | None = None
) -> list[str]:
    """The frames side by side, each under its title."""
    return indented(reduce(beside, (_picture(spec, *each, marked) for each in frames.items())))


def _picture(spec: GridSpec, title: str, frame: Frame, marked: Point | None) -> list[str]:
    """The marked cell is in brackets. A large grid shows only the part around that cell."""
    window = _window(frame.bounds, marked or frame.origin)
    lines = [f" {' '.join(row)} " for row in grid_rows(frame.within(window).cells, spec)]
    if marked:
        row, at = marked[0] - window.top, 2 * (marked[1] - window.left)
        lines[row] = f"{lines[row][:at]}[{lines[row][at + 1]}]{lines[row][at + 3 :]}"
    if window != frame.bounds:
        title = _("{title} (in part)", title=title)
    return [f" {title}", *lines]


def _window(bounds: Rectangle, centre: Point) -> Rectangle:
    bounds = bounds.union(Rectangle(*centre, centre[0] + 1, centre[1] + 1))
    top = max(bounds.top, min(centre[0] - _ROWS_SHOWN // 2, bounds.bottom - _ROWS_SHOWN))
    left = max(bounds.left, min(centre[1] - _COLUMNS_SHOWN // 2, bounds.right - _COLUMNS_SHOWN))
    bottom, right = min(top + _ROWS_SHOWN, bounds.bottom), min(left + _COLUMNS_SHOWN, bounds.right)
    return Rectangle(top, left, bottom, right)


def _wrong_cell(
    simulation: Simulation, place: Point, expected: int, frames: dict[str, Frame]
) -> StepFailure:
    spec, previous = simulation.context.spec, simulation.previous
    actual = state_at(simulation.frame, place)
    message = _(
        "row {row}, column {column} is {actual}, not {expected}",
        row=place[0] + 1,
        column=place[1] + 1,
        actual=spec.states[actual].name,
        expected=spec.states[expected].name,
    )
    lines = frames_lines(spec, frames, place)
    cell = simulation.evaluate_cells(previous).get(place) if previous else None
    if (earlier := simulation.first_wrong_cell) and (not cell or cell.state == actual):
        lines += [_("the solution had left the table earlier, on:"), *earlier.explanation()]
    elif cell:
        lines += [_("a generation before, it was:"), *cell.explanation()]
    return StepFailure(message, *lines)
