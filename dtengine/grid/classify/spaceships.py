"""Running a pattern with its spaceships set aside, so that what stays can be seen to repeat.

Nothing is guessed. A ship is set aside only if it can never meet another that is, and it is put
back before the rest can touch it. So the core and the ships are always the true pattern.
"""

from collections.abc import Iterator

import numpy as np

from dtengine.grid.automaton import Automaton
from dtengine.grid.classify.cycles import Cycle, find_cycle
from dtengine.grid.classify.orbits import (
    APART,
    Orbit,
    bounds_of,
    distance,
    orbit_of,
    overlaid,
    trimmed,
)
from dtengine.grid.frame import Frame, Rectangle

LOOK_EVERY = 32  # generations
# At the least effort. Every second look doubles these, every fourth doubles them again, and so on.
TILE, LONGEST_PERIOD, MOST_CELLS = 4, 8, 64
MOST_EFFORT = 16


class SplitPattern:
    def __init__(self, automaton: Automaton, frame: Frame) -> None:
        self.automaton = automaton
        self.core = trimmed(automaton, frame)
        self.ships: tuple[Orbit, ...] = ()
        self._safe_until = frame.generation
        self._cycles: dict[object, Cycle | None] = {}

    def step(self) -> None:
        self.core = trimmed(self.automaton, self.automaton.advance(self.core))

    def regroup(self) -> None:
        """Sets ships aside, and puts them back. It is due after every step."""
        looks, remainder = divmod(self.core.generation, LOOK_EVERY)
        if self.automaton.edges == "grow" and looks and not remainder:
            self._release(effort=min(looks & -looks, MOST_EFFORT))
        if self.core.generation >= self._safe_until:
            self._recall()

    def _release(self, effort: int) -> None:
        now = self._safe_until = self.core.generation
        for ship in self._outer_ships(effort):
            if all(ship.never_meets(other, now) for other in self.ships):
                self.core, self.ships = overlaid(self.core, ship.at(now)), (*self.ships, ship)

    def _recall(self) -> None:
        now = self.core.generation
        while self.ships and self.core.cells.size:
            bounds = self.core.bounds
            gaps = {ship: distance(ship.at(now).bounds, bounds) for ship in self.ships}
            nearest = min(gaps, key=gaps.__getitem__)
            if gaps[nearest] >= APART:
                # A gap closes by one cell from each side, at most.
                self._safe_until = now + (gaps[nearest] - APART) // 2 + 1
                return
            self.core = overlaid(self.core, nearest.at(now))
            self.ships = tuple(ship for ship in self.ships if ship is not nearest)

    def _outer_ships(self, effort: int) -> Iterator[Orbit]:
        """From the rim inwards. A ship that is escaping will reach the rim in time."""
        left = dict(enumerate(islands(self.core, TILE * effort)))
        while left:
            rim = bounds_of(left.values())
            outer = [n for n, island in left.items() if any(map(int.__eq__, island.bounds, rim))]
            ships = {n: ship for n in outer if (ship := self._as_ship(left[n], effort))}
            if not ships:
                return
            yield from ships.values()
            left = {n: island for n, island in left.items() if n not in ships}

    def _as_ship(self, island: Frame, effort: int) -> Orbit | None:
        if island.population > MOST_CELLS * effort:
            return None
        key = (island.cells.shape, island.cells.tobytes(), effort)
        if key not in self._cycles:
            self._cycles[key] = find_cycle(self.automaton, island.cells, LONGEST_PERIOD * effort)
        cycle = self._cycles[key]
        if cycle is None or cycle.start or not cycle.moves:
            return None
        return orbit_of(self.automaton, island, cycle.period)


def islands(frame: Frame, tile: int) -> Iterator[Frame]:
    """Groups of cells, more than `tile` apart: those whose tiles of that side touch."""
    (top, left), (rows, columns) = frame.origin, (-(-side // tile) for side in frame.cells.shape)
    padded = frame.within(Rectangle(top, left, top + rows * tile, left + columns * tile)).cells
    tiles = padded.reshape(rows, tile, columns, tile)
    for group in _touching({(r, c) for r, c in np.argwhere(tiles.any(axis=(1, 3))).tolist()}):
        places = np.array(group)
        corner = places.min(axis=0)
        (down, right), (height, width) = (places - corner).T, np.ptp(places, axis=0) + 1
        cells = np.zeros((height, tile, width, tile), np.uint8)
        cells[down, :, right] = tiles[places[:, 0], :, places[:, 1]]
        origin = (top + int(corner[0]) * tile, left + int(corner[1]) * tile)
        yield Frame(cells.reshape(height * tile, -1), frame.generation, origin).cropped()


def _touching(places: set[tuple[int, int]]) -> Iterator[list[tuple[int, int]]]:
    while places:
        group = [places.pop()]
        for row, column in group:  # which grows as we go
            near = places & {(row + a, column + b) for a in (-1, 0, 1) for b in (-1, 0, 1)}
            places -= near
            group += near
        yield group
