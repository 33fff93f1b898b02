"""Runs a pattern on the endless plane: as tiles, or as one box while it fills most of that box.

A change spreads by one cell a generation at most. So a block of 2 x 2 tiles decides the tile in
its middle for half a tile's side of generations, whatever lies around it. Those middles are the
next tiles. A block that was seen before is looked up, so what is still or repeats is not stepped.
"""

from collections.abc import Iterator
from math import prod

import numpy as np

from dtengine import limits
from dtengine.errors import GridError
from dtengine.grid.frame import Frame, Point
from dtengine.grid.stepping import Engine, Numbers, from_origin
from dtengine.grid.tiles import DOWN, EMPTY, TILE, TiledFrame, occupied, tiled

Block = tuple[bytes, bytes, bytes, bytes]  # top left, top right, bottom left, bottom right

HALF = TILE // 2
BLOCKS_AT_ONCE = 1024
BLOCKS_REMEMBERED = 2**15  # beyond those that the pattern itself is made of
_TILE_COST = 6  # a tile takes as long as this many times its cells in a box
_BOX_COST = 2**17  # and a box as long as this many more cells than it has
_TILED_GENERATIONS = 256  # between two choices of tiles or a box


def grow(engine: Engine, first: Frame, stop: int) -> Iterator[Frame | TiledFrame]:
    """Yields the living cells now and then, and last of all in generation `stop`."""
    living: Frame | TiledFrame = first.cropped()
    middles: dict[Block, bytes] = {}
    while living.generation < stop and (cells := prod((bounds := living.bounds).shape)):
        tiles = _count_tiles(living)
        limits.SIDE.enforce(max(bounds.shape), family=GridError)
        limits.CELLS.enforce(min(cells, tiles * TILE**2), family=GridError)
        if cells + _BOX_COST < _TILE_COST * tiles * TILE**2 and cells <= limits.CELLS.most:
            steps = min(stop - living.generation, 16 + min(bounds.shape) // 32)
            living = _box_after(engine, living.within(bounds.widened(steps)), steps)
        else:
            living = tiled(living) if isinstance(living, Frame) else living
            for left in range(stop - living.generation, 0, -HALF)[: _TILED_GENERATIONS // HALF]:
                is_full = len(middles) > BLOCKS_REMEMBERED + 4 * len(living.tiles)
                if is_full or left < HALF:  # a short last round has other results
                    middles.clear()
                living = _tiles_after(engine, living, min(left, HALF), middles)
        yield living
    yield living._replace(generation=stop)


def _count_tiles(living: Frame | TiledFrame) -> int:
    if isinstance(living, TiledFrame):
        return len(living.tiles)
    return int(np.count_nonzero(occupied(living.cells)))


def _box_after(engine: Engine, box: Frame, steps: int) -> Frame:
    span = range(box.generation, box.generation + steps)
    (cells,) = engine.run_cells(box.cells[None], span, from_origin(box.origin))
    return Frame(cells, span.stop, box.origin).cropped()


def _tiles_after(
    engine: Engine, frame: TiledFrame, steps: int, middles: dict[Block, bytes]
) -> TiledFrame:
    """A block has the place of its bottom right tile, so the origin moves up and to the left."""
    tile, span = frame.tiles.get, range(frame.generation, frame.generation + steps)
    places = {place + step for step in (0, 1, DOWN, DOWN + 1) for place in frame.tiles}
    blocks = [
        (tile(p - DOWN - 1, EMPTY), tile(p - DOWN, EMPTY), tile(p - 1, EMPTY), tile(p, EMPTY))
        for p in places
    ]
    if engine.has_coin:  # equal blocks in different places have different coins
        tiles = list(_middles(engine, blocks, span, [frame.corner(place) for place in places]))
    else:
        unseen = list(set(blocks).difference(middles))
        middles.update(zip(unseen, _middles(engine, unseen, span, []), strict=True))
        tiles = [middles[block] for block in blocks]
    living = {place: tile for place, tile in zip(places, tiles, strict=True) if tile is not EMPTY}
    return TiledFrame(living, span.stop, (frame.origin[0] - HALF, frame.origin[1] - HALF))


def _middles(
    engine: Engine, blocks: list[Block], span: range, centres: list[Point]
) -> Iterator[bytes]:
    """Stacks the blocks as one tall grid. They spoil each other's edges, but not the middles."""
    corners = np.array(centres, np.int64).reshape(-1, 2) - TILE

    def locate(rows: Numbers, columns: Numbers) -> tuple[Numbers, Numbers]:
        tops, lefts = corners[start + rows // (2 * TILE)].T
        return tops + rows % (2 * TILE), lefts + columns

    for start in range(0, len(blocks), BLOCKS_AT_ONCE):
        joined = b"".join(b"".join(block) for block in blocks[start : start + BLOCKS_AT_ONCE])
        tall = np.frombuffer(joined, np.uint8).reshape(-1, 2, TILE, TILE).swapaxes(1, 2)
        after = engine.run_cells(tall.reshape(1, -1, 2 * TILE), span, locate)
        for middle in after.reshape(-1, 2 * TILE, 2 * TILE)[:, HALF:-HALF, HALF:-HALF]:
            tile = middle.tobytes()
            yield EMPTY if tile == EMPTY else tile
