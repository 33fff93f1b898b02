"""What becomes of a pattern. Every result but "not settled" is proved for ever."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import reduce
from math import lcm
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from dtengine import limits
from dtengine.analysis import Progress
from dtengine.grid.automaton import Automaton, no_progress
from dtengine.grid.classify.cycles import CycleFinder, fingerprint
from dtengine.grid.classify.orbits import Orbit, changes, orbit_of, toggled
from dtengine.grid.classify.spaceships import SplitPattern
from dtengine.grid.frame import Frame, Point
from dtengine.i18n import N_

RECENT = 100  # generations over which the heat of an unsettled pattern is taken


class Snapshot(NamedTuple):
    """One generation: its core, and the ships that were split off."""

    fingerprint: int
    origin: Point
    ships: tuple[Orbit, ...]


class PatternKind(StrEnum):
    DIES_OUT = N_("dies out")
    STILL_LIFE = N_("still life")
    OSCILLATOR = N_("oscillator")
    SPACESHIP = N_("spaceship")
    SETTLES = N_("settles")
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
    by_chance: bool = False  # a coin decided some cell, so another seed may give another result


def classify(
    automaton: Automaton, cells: ArrayLike, limit: int, progress: Progress = no_progress
) -> Classification:
    pattern, log = SplitPattern(automaton, automaton.frame(cells)), list[Snapshot]()
    most_cells = max(limits.CLASSIFIED_CELLS.most, 4 * pattern.core.cells.size)
    finder, orbit, by_chance = CycleFinder(automaton), None, False
    heats = deque[float](maxlen=RECENT)
    while True:
        core, ships = pattern.core, pattern.ships
        if log and ships != log[-1].ships:  # a ship left the core, or came back
            finder, orbit = CycleFinder(automaton), None
        log.append(Snapshot(fingerprint(core.cells), core.origin, ships))
        by_chance = by_chance or automaton.needs_coin(core)
        if not orbit and (cycle := finder.see(core.cells, core.generation)):
            orbit = orbit_of(automaton, core, cycle.period)
        if orbit:
            is_empty = not any(phase.population for phase in orbit.phases)
            if is_empty or all(orbit.never_meets(ship, core.generation) for ship in ships):
                parts = [*ships] if is_empty else [orbit, *ships]
                return replace(_settled(pattern, parts, log), by_chance=by_chance)
        if core.generation >= limit or core.cells.size > most_cells:
            return replace(_unsettled(pattern, heats), by_chance=by_chance)
        pattern.step()
        heats.append(changes(core, pattern.core) + sum(ship.heat for ship in ships))
        pattern.regroup()
        progress(pattern.core.generation, limit)


def _unsettled(pattern: SplitPattern, heats: Sequence[float]) -> Classification:
    now, heat = pattern.core.generation, fmean(heats or [0])
    population = pattern.core.population + sum(ship.at(now).population for ship in pattern.ships)
    return Classification(PatternKind.NOT_SETTLED, None, None, heat, None, population, None, now)


def _settled(pattern: SplitPattern, parts: list[Orbit], log: Sequence[Snapshot]) -> Classification:
    lifespan, now = _lifespan(pattern, parts, log), pattern.core.generation
    if not parts:
        return Classification(PatternKind.DIES_OUT, None, None, 0.0, lifespan, 0, 0, now)
    heat = sum(part.heat for part in parts)
    population = sum(part.at(lifespan).population for part in parts)
    if pattern.automaton.edges == "wrap":
        parts = [_on_torus(part) for part in parts]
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
    return Classification(kind, period, displacement, heat, lifespan, population, ships, now)


def _lifespan(pattern: SplitPattern, parts: list[Orbit], log: Sequence[Snapshot]) -> int:
    """Runs the final parts backwards, for as long as they agree with what really happened."""
    shape = (0, 0) if pattern.automaton.edges == "grow" else pattern.core.cells.shape
    for generation, seen in reversed(list(enumerate(log))):
        # The core is the final parts, without the ships that were split off at that time.
        frames = [part.at(generation) for part in {*parts} ^ {*seen.ships}]
        core = reduce(toggled, frames) if frames else Frame(np.zeros(shape, np.uint8))
        has_moved = core.cells.size and core.origin != seen.origin
        if has_moved or fingerprint(core.cells) != seen.fingerprint:
            return generation + 1
    return 0


def _on_torus(orbit: Orbit) -> Orbit:
    """On a torus a spaceship returns to its start. This finds the shorter period of its shape."""
    first = orbit.phases[0].cells
    size, spectrum = np.array(first.shape), np.fft.rfft2(first).conj()
    for period, phase in enumerate(orbit.phases):
        if not period or orbit.period % period:
            continue
        # Cross-correlation finds the shifts at which the two grids agree best.
        overlaps = np.fft.irfft2(np.fft.rfft2(phase.cells) * spectrum, first.shape).round()
        shifts = (np.argwhere(overlaps == overlaps.max()) + size // 2) % size - size // 2
        down, right = min(shifts.tolist(), key=lambda shift: max(map(abs, shift)))
        shifted = np.array_equal(np.roll(first, (down, right), (0, 1)), phase.cells)
        if shifted and max(abs(down), abs(right)) <= period:  # at most one cell a generation
            return Orbit(orbit.phases[:period], (down, right))
    return orbit
