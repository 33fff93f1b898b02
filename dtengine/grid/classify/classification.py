"""What becomes of a pattern. Every verdict but "not settled" holds for all generations to come."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import reduce
from hashlib import blake2b
from math import lcm
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from dtengine import limits
from dtengine.grid.automaton import Automaton, Progress
from dtengine.grid.classify.orbits import Orbit, changes, orbit_of, overlaid
from dtengine.grid.classify.spaceships import SplitPattern
from dtengine.grid.frame import Frame, Point

RECENT = 100  # generations over which the heat of an unsettled pattern is taken

Shape = tuple[tuple[int, ...], bytes]


class Sighting(NamedTuple):
    """One generation: the shape and origin of its core, and the ships that were set aside."""

    shape: Shape
    origin: Point
    ships: tuple[Orbit, ...]


class PatternKind(StrEnum):
    DIES_OUT = "dies out"
    STILL_LIFE = "still life"
    OSCILLATOR = "oscillator"
    SPACESHIP = "spaceship"
    SETTLES = "settles"
    NOT_SETTLED = "not settled"


@dataclass(frozen=True)
class Classification:
    kind: PatternKind
    period: int | None  # of what stays in place; if nothing does, of what flies
    displacement: Point | None  # in a period; None also where ships fly different ways
    heat: float  # mean cells changed a generation, in the end
    lifespan: int | None  # the first generation from which all is periodic, ships apart
    population: int  # in that generation, or else in the last one run
    spaceships: int | None
    generations: int  # how many were run
    by_chance: bool = False  # a coin had a say, so this is the fate under one seed only


def classify(
    automaton: Automaton, cells: ArrayLike, limit: int, progress: Progress | None = None
) -> Classification:
    pattern, log = SplitPattern(automaton, automaton.frame(cells)), list[Sighting]()
    room = max(limits.CLASSIFIED_CELLS.most, 4 * pattern.core.cells.size)
    repeats, heats = _Repeats(automaton), deque[float](maxlen=RECENT)
    while True:
        core, ships = pattern.core, pattern.ships
        log.append(Sighting(_shape(core), core.origin, ships))
        if orbit := repeats.orbit(core, log):
            is_void = not any(phase.population for phase in orbit.phases)
            parts = [*ships] if is_void else [orbit, *ships]
            if is_void or all(orbit.never_meets(s, core.generation) for s in ships):
                return replace(_settled(automaton, parts, log), by_chance=repeats.tossed)
        if core.generation >= limit or core.cells.size > room:
            return replace(_unsettled(pattern, heats), by_chance=repeats.tossed)
        pattern.step()
        heats.append(changes(core, pattern.core) + sum(ship.heat for ship in ships))
        pattern.regroup()
        if progress:
            progress(pattern.core.generation, limit)


class _Repeats:
    """Watches the core for a state that comes back by itself."""

    def __init__(self, automaton: Automaton) -> None:
        self.automaton = automaton
        self.seen: dict[Shape, int] = {}
        self.found: Orbit | None = None
        self.tossed = False

    def orbit(self, core: Frame, log: Sequence[Sighting]) -> Orbit | None:
        shape, _origin, ships = log[-1]
        if len(log) > 1 and ships != log[-2].ships:  # a ship left the core, or came back
            self.seen, self.found = {}, None
        if shape in self.seen and not self.found:
            self.found = orbit_of(self.automaton, core, core.generation - self.seen[shape])
        self.seen[shape] = core.generation
        if self.automaton.needs_coin(core):  # a repeat by luck proves nothing
            self.seen, self.tossed = {}, True
        return self.found


def _shape(frame: Frame) -> Shape:
    return frame.cells.shape, blake2b(frame.cells.tobytes(), digest_size=16).digest()


def _unsettled(pattern: SplitPattern, heats: Sequence[float]) -> Classification:
    now, heat = pattern.core.generation, fmean(heats or [0])
    population = pattern.core.population + sum(ship.at(now).population for ship in pattern.ships)
    return Classification(PatternKind.NOT_SETTLED, None, None, heat, None, population, None, now)


def _settled(automaton: Automaton, parts: list[Orbit], log: Sequence[Sighting]) -> Classification:
    lifespan = _lifespan(automaton, parts, log)
    if not parts:
        return Classification(PatternKind.DIES_OUT, None, None, 0.0, lifespan, 0, 0, len(log) - 1)
    heat = sum(part.heat for part in parts)
    population = sum(part.at(lifespan).population for part in parts)
    if automaton.edges == "wrap":
        parts = [_unwrapped(part) for part in parts]
    main = [part for part in parts if not part.moves] or parts
    period, velocities = lcm(*(part.period for part in main)), {part.velocity for part in main}
    down, right = (int(speed * period) for speed in main[0].velocity)
    if lifespan or len({part.velocity for part in parts}) > 1:
        kind = PatternKind.SETTLES
    elif down or right:
        kind = PatternKind.SPACESHIP
    else:
        kind = PatternKind.OSCILLATOR if period > 1 else PatternKind.STILL_LIFE
    displacement = (down, right) if len(velocities) == 1 else None
    ships = sum(part.moves for part in parts)
    return Classification(
        kind, period, displacement, heat, lifespan, population, ships, len(log) - 1
    )


def _lifespan(automaton: Automaton, parts: list[Orbit], log: Sequence[Sighting]) -> int:
    """Runs the final parts backwards, for as long as they agree with what really happened."""
    nothing = (0, 0) if automaton.edges == "grow" else log[0].shape[0]
    for generation in reversed(range(len(log))):
        shape, origin, aside = log[generation]
        frames = [part.at(generation) for part in {*parts} ^ {*aside}]
        core = reduce(overlaid, frames) if frames else Frame(np.zeros(nothing, np.uint8))
        if _shape(core) != shape or (core.cells.size and core.origin != origin):
            return generation + 1
    return 0


def _unwrapped(orbit: Orbit) -> Orbit:
    """On a torus a spaceship comes home in the end. Its true period is that of its shape."""
    first = orbit.phases[0].cells
    size, spectrum = np.array(first.shape), np.fft.rfft2(first).conj()
    for period, phase in enumerate(orbit.phases):
        if not period or orbit.period % period:
            continue
        # The shifts at which two grids agree best, all at once, by cross-correlation.
        overlaps = np.fft.irfft2(np.fft.rfft2(phase.cells) * spectrum, first.shape).round()
        shifts = (np.argwhere(overlaps == overlaps.max()) + size // 2) % size - size // 2
        down, right = min(shifts.tolist(), key=lambda shift: max(map(abs, shift)))
        shifted = np.array_equal(np.roll(first, (down, right), (0, 1)), phase.cells)
        if shifted and max(abs(down), abs(right)) <= period:  # nothing outruns a cell a generation
            return Orbit(orbit.phases[:period], (down, right))
    return orbit
