"""Grids as PNG pictures and animated GIFs."""

from collections.abc import Sequence
from io import BytesIO

import numpy as np
from PIL import Image

from dtengine import limits
from dtengine.errors import GridError
from dtengine.grid.explanation import Mark, marks
from dtengine.grid.frame import Cells
from dtengine.grid.render.colours import BIRTH, DEATH, PAPER, state_colours
from dtengine.i18n import _
from dtengine.model import GridSpec

_WANTED_SIDE, _LARGEST_CELL, _SMALLEST_CELL_WITH_LINES = 640, 24, 6  # in pixels


def png(cells: Cells, spec: GridSpec, after: Cells | None = None) -> bytes:
    """With the grid `after` it, deaths are red with a minus, and births blue with a plus."""
    marked, content = None if after is None else marks(cells, after), BytesIO()
    _image(cells, spec, cell_pixels(cells.shape, 1), marked).save(content, "PNG")
    return content.getvalue()


def gif(grids: Sequence[Cells], spec: GridSpec, milliseconds: int = 100) -> bytes:
    """An animation that loops. The grids must have one size."""
    scale = cell_pixels(grids[0].shape, len(grids))
    first, content = _image(grids[0], spec, scale), BytesIO()
    rest = (_image(cells, spec, scale) for cells in grids[1:])
    options = {"duration": milliseconds, "loop": 0, "optimize": False}
    first.save(content, "GIF", save_all=True, append_images=rest, **options)
    return content.getvalue()


def cell_pixels(shape: tuple[int, ...], frames: int) -> int:
    """The side of a cell. A picture that is too large even at one pixel a cell is refused."""
    rows, columns = shape
    if not rows or not columns:
        raise GridError(_("a grid with no cells makes no picture"))
    limits.FRAMES.enforce(frames, family=GridError)
    limits.PIXELS.enforce(rows * columns * frames, family=GridError)
    limits.PICTURE_SIDE.enforce(max(shape), family=GridError)
    largest_allowed = int((limits.PIXELS.most / (rows * columns * frames)) ** 0.5)
    return max(1, min(_LARGEST_CELL, _WANTED_SIDE // max(shape), largest_allowed))


def _image(cells: Cells, spec: GridSpec, scale: int, marked: Cells | None = None) -> Image.Image:
    palette = state_colours(spec)
    shade = 24 if sum(palette[0]) < 384 else -24
    grid_line, birth, death, sign = range(len(palette), len(palette) + 4)
    extras = [[min(max(part + shade, 0), 255) for part in palette[0]], BIRTH, DEATH, PAPER]

    # A tile for each state and each mark, so that the picture is one look-up.
    tiles = np.arange(sign, dtype=np.uint8).repeat(scale**2).reshape(sign, scale, scale)
    if scale >= _SMALLEST_CELL_WITH_LINES:
        tiles[:, -1, :] = tiles[:, :, -1] = grid_line
        long, thin = (slice(edge, scale - 1 - edge) for edge in (scale // 5, (scale - 1) * 4 // 9))
        tiles[birth, long, thin] = tiles[birth, thin, long] = tiles[death, thin, long] = sign
    if marked is not None:
        cells = np.where(marked == Mark.BIRTH, birth, np.where(marked == Mark.DEATH, death, cells))
    image = Image.fromarray(tiles[cells].swapaxes(1, 2).reshape(len(cells) * scale, -1))
    image.putpalette([part for colour in (*palette, *extras) for part in colour])
    return image
