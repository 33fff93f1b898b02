"""Plays a run in the terminal."""

import shutil
import sys
import time
from collections.abc import Iterable

from dtengine.cli.common.output import echo, styled
from dtengine.grid.frame import Frame, Rectangle
from dtengine.grid.patterns import grid_rows
from dtengine.model import GridSpec
from dtengine.report.grids import caption, marked_rows, painted_rows

_ENTER_FULL_SCREEN, _LEAVE_FULL_SCREEN = "\x1b[?1049h\x1b[?25l", "\x1b[0m\x1b[?25h\x1b[?1049l"
_HOME, _CLEAR_LINE, _CLEAR_BELOW = "\x1b[H", "\x1b[K", "\x1b[J"


def animate(frames: Iterable[Frame], spec: GridSpec, fps: int, marks: bool) -> None:
    """Where there is no terminal, the generations are printed one after another."""
    if not sys.stdout.isatty():
        for frame in frames:
            echo("\n".join([caption(frame), *grid_rows(frame.cells, spec)]))
        return
    try:
        sys.stdout.write(_ENTER_FULL_SCREEN)
        before = None
        for frame in frames:
            due = time.monotonic() + 1 / fps
            lines = [caption(frame), *_rows(before if marks else None, frame, spec, marks)]
            sys.stdout.write(_HOME + f"{_CLEAR_LINE}\n".join(lines) + _CLEAR_BELOW)
            sys.stdout.flush()
            time.sleep(max(0, due - time.monotonic()))
            before = frame
    finally:
        sys.stdout.write(_LEAVE_FULL_SCREEN)
        sys.stdout.flush()


def _rows(before: Frame | None, frame: Frame, spec: GridSpec, marks: bool) -> list[str]:
    """As much of the grid's middle as the terminal holds, at two characters a cell."""
    (width, height), (rows, columns) = shutil.get_terminal_size(), frame.cells.shape
    tall, wide = min(rows, max(height - 1, 1)), min(columns, max((width - 1) // 2, 1))
    top, left = frame.origin[0] + (rows - tall) // 2, frame.origin[1] + (columns - wide) // 2
    window, colour = Rectangle.at((top, left), (tall, wide)), styled(sys.stdout)
    cells = frame.within(window).cells
    if marks or not colour:
        return marked_rows((before or frame).within(window).cells, cells, spec, colour)
    return painted_rows(cells, spec)
