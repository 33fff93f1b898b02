"""Grids as PNG pictures and GIF films."""

from collections.abc import Sequence
from io import BytesIO

import numpy as np
from PIL import Image

from dtengine import limits
from dtengine.errors import GridError
from dtengine.grid.colours import BIRTH, DEATH, colours
from dtengine.grid.frame import Cells
from dtengine.grid.why import Mark, marks
from dtengine.i18n import _
from dtengine.model.world import World

_WANTED_SIDE, _LARGEST_CELL, _SMALLEST_RULED_CELL = 640, 24, 6  # in pixels


def png(cells: Cells, world: World, after: Cells | None = None) -> bytes:
    """With the grid `after` it, cells about to die are red, and those about to be born blue."""
    if after is not None:
        marked, first = marks(cells, after), len(world.states)
        cells = np.select(
            [marked == Mark.BIRTH, marked == Mark.DEATH],
            [np.uint8(first + 1), np.uint8(first + 2)],
            cells,
        )
    content = BytesIO()
    _image(cells, world, cell_pixels(cells.shape, 1)).save(content, "PNG")
    return content.getvalue()


def gif(grids: Sequence[Cells], world: World, milliseconds: int = 100) -> bytes:
    """A film that loops. The grids are of one size."""
    scale = cell_pixels(grids[0].shape, len(grids))
    first, content = _image(grids[0], world, scale), BytesIO()
    rest = (_image(cells, world, scale) for cells in grids[1:])
    first.save(
        content,
        "GIF",
        save_all=True,
        append_images=rest,
        duration=milliseconds,
        loop=0,
        optimize=False,
    )
    return content.getvalue()


def cell_pixels(shape: tuple[int, ...], frames: int) -> int:
    """The side of a cell. A picture that is too large even at one pixel a cell is refused."""
    rows, columns = shape
    if not rows or not columns:
        raise GridError(_("a grid with no cells makes no picture"))
    limits.FRAMES.enforce(frames, family=GridError)
    limits.PIXELS.enforce(rows * columns * frames, family=GridError)
    limits.PICTURE_SIDE.enforce(max(shape), family=GridError)
    affordable = int((limits.PIXELS.most / (rows * columns * frames)) ** 0.5)
    return max(1, min(_LARGEST_CELL, _WANTED_SIDE // max(shape), affordable))


def _image(cells: Cells, world: World, scale: int) -> Image.Image:
    palette = colours(world)
    ruling = tuple(part + (24 if part < 128 else -24) for part in palette[0])
    pixels = cells.repeat(scale, axis=0).repeat(scale, axis=1)
    if scale >= _SMALLEST_RULED_CELL:
        pixels[scale - 1 :: scale] = pixels[:, scale - 1 :: scale] = len(palette)
    image = Image.fromarray(pixels)
    image.putpalette([part for colour in (*palette, ruling, BIRTH, DEATH) for part in colour])
    return image
