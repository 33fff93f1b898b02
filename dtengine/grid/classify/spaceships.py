"""Runs a pattern as a core and its spaceships, so that the core can repeat while they fly away.

A ship is split off only if it can never meet another split-off ship. It is merged back before it
can touch the core. So the core and the ships together are always the exact pattern.
"""

from collections.abc import Iterator
from functools import reduce
from math import ceil, gcd

import numpy as np

from dtengine.grid.automaton import Automaton
from dtengine.grid.classify.cycles import Cycle, find_cycle
from dtengine.grid.classify.orbits import SAFE_DISTANCE, Orbit, orbit_of, toggled
from dtengine.grid.frame import Frame, Rectangle

SEARCH_EVERY = 32  # generations
# A search multiplies these by its effort, which goes 1, 2, 1, 4, 1, 2, 1, 8 and so on.
TILE, LONGEST_PERIOD, MOST_CELLS = 4, 8, 64
MOST_EFFORT = 16


class SplitPattern:
    def __init__(self, automaton: Automaton, frame: Frame) -> None:
        self.automaton = automaton
        self.core = frame.cropped() if automaton.edges == "grow" else frame
        self.ships: tuple[Orbit, ...] = ()
        self._safe_until = frame.generation
        self._last_stepped: Frame | None = None
        self._cycles: dict[object, Cycle | None] = {}

    def step(self) -> None:
        if self.core is not self._last_stepped:  # a ship left the core, or came back
            self._frames = self.automaton.cropped_frames(self.core)
            next(self._frames)
        self.core = self._last_stepped = next(self._frames)

    def regroup(self) -> None:
        """Splits ships off, and merges them back. Call it after every step."""
        searches, remainder = divmod(self.core.generation, SEARCH_EVERY)
        if self.automaton.edges == "grow" and searches and not remainder:
            self._split_off_ships(effort=gcd(searches, MOST_EFFORT))
        if self.core.generation >= self._safe_until:
            self._merge_near_ships()

    def _split_off_ships(self, effort: int) -> None:
        now = self._safe_until = self.core.generation
        for ship in self._outer_ships(effort):
            if all(ship.never_meets(other, now) for other in self.ships):
                self.core, self.ships = toggled(self.core, ship.at(now)), (*self.ships, ship)

    def _merge_near_ships(self) -> None:
        now = self.core.generation
        while self.ships and self.core.cells.size:
            bounds = self.core.bounds
            gaps = {ship: _distance(ship.at(now).bounds, bounds) for ship in self.ships}
            nearest = min(gaps, key=gaps.__getitem__)
            if gaps[nearest] >= SAFE_DISTANCE:
                # A gap closes by one cell from each side, at most.
                self._safe_until = now + (gaps[nearest] - SAFE_DISTANCE) // 2 + 1
                return
            self.core = toggled(self.core, nearest.at(now))
            self.ships = tuple(ship for ship in self.ships if ship is not nearest)

    def _outer_ships(self, effort: int) -> Iterator[Orbit]:
        """Searches from the outside in, since an escaping ship reaches the outside in time."""
        left = dict(enumerate(clusters(self.core, TILE * effort)))
        while left:
            outline = reduce(Rectangle.union, (cluster.bounds for cluster in left.values()))
            outer = [n for n in left if any(map(int.__eq__, left[n].bounds, outline))]
            ships = {n: ship for n in outer if (ship := self._as_ship(left[n], effort))}
            if not ships:
                return
            yield from ships.values()
            left = {n: cluster for n, cluster in left.items() if n not in ships}

    def _as_ship(self, cluster: Frame, effort: int) -> Orbit | None:
        if cluster.population > MOST_CELLS * effort:
            return None
        key = (cluster.cells.shape, cluster.cells.tobytes(), effort)
        if key not in self._cycles:
            self._cycles[key] = find_cycle(self.automaton, cluster.cells, LONGEST_PERIOD * effort)
        cycle = self._cycles[key]
        if cycle is None or cycle.start or not cycle.moves:
            return None
        return orbit_of(self.automaton, cluster, cycle.period)


def _distance(a: Rectangle, b: Rectangle) -> int:
    """Steps between their nearest cells, where a step may be diagonal."""
    return max(a.top - b.bottom, b.top - a.bottom, a.left - b.right, b.left - a.right) + 1


def clusters(frame: Frame, tile: int) -> Iterator[Frame]:
    """Cuts the grid into square tiles, and groups the cells whose tiles touch."""
    (top, left), (rows, columns) = frame.origin, (ceil(side / tile) for side in frame.cells.shape)
    padded = frame.within(Rectangle.at(frame.origin, (rows * tile, columns * tile))).cells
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
        for row, column in group:  # the loop also visits the places that it adds
            near = places & {(row + a, column + b) for a in (-1, 0, 1) for b in (-1, 0, 1)}
            places -= near
            group += near
        yield group
