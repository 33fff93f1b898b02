"""An orbit is a pattern that repeats, so any generation of it is known without running it."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import islice, product

import numpy as np

from dtengine.grid.automaton import Automaton
from dtengine.grid.frame import Frame, Point

SAFE_DISTANCE = 3  # cells this far apart share no neighbour, so they cannot affect each other


@dataclass(frozen=True, eq=False)
class Orbit:
    phases: tuple[Frame, ...]  # one period
    displacement: Point

    @property
    def period(self) -> int:
        return len(self.phases)

    @property
    def moves(self) -> bool:
        return self.displacement != (0, 0)

    @cached_property
    def velocity(self) -> tuple[Fraction, ...]:
        return tuple(Fraction(cells, self.period) for cells in self.displacement)

    @cached_property
    def heat(self) -> float:
        return sum(changes(a, self.at(a.generation + 1)) for a in self.phases) / self.period

    def at(self, generation: int) -> Frame:
        periods, index = divmod(generation - self.phases[0].generation, self.period)
        phase, (down, right) = self.phases[index], self.displacement
        origin = (phase.origin[0] + periods * down, phase.origin[1] + periods * right)
        return Frame(phase.cells, generation, origin)

    def never_meets(self, other: "Orbit", generation: int) -> bool:
        """True if, on some axis, one is safely ahead of the other and is at least as fast."""
        for axis, (ahead, behind) in product((0, 1), ((self, other), (other, self))):
            gain = ahead.velocity[axis] - behind.velocity[axis]
            gap = ahead._extent[axis][0] - behind._extent[axis][1]  # in generation 0
            if gain >= 0 and gap + gain * generation >= SAFE_DISTANCE:
                return True
        return False

    @cached_property
    def _extent(self) -> list[tuple[Fraction, Fraction]]:
        """On each axis, the first and last cell of any phase, moved back to generation 0."""
        return [
            (
                min(phase.bounds[axis] - speed * phase.generation for phase in self.phases),
                max(phase.bounds[axis + 2] - 1 - speed * phase.generation for phase in self.phases),
            )
            for axis, speed in enumerate(self.velocity)
        ]


def orbit_of(automaton: Automaton, frame: Frame, period: int) -> Orbit:
    """The orbit of a frame that is known to have this period."""
    *phases, last = islice(automaton.cropped_frames(frame), period + 1)
    top, left = last.origin
    return Orbit(tuple(phases), (top - frame.origin[0], left - frame.origin[1]))


def changes(before: Frame, after: Frame) -> int:
    bounds = before.bounds.union(after.bounds)
    return int(np.count_nonzero(before.within(bounds).cells != after.within(bounds).cells))


def toggled(a: Frame, b: Frame) -> Frame:
    """The XOR of the two: it adds `b` to `a`, or removes `b` if `a` holds it."""
    bounds = a.bounds.union(b.bounds)
    cells = a.within(bounds).cells ^ b.within(bounds).cells
    return Frame(cells, a.generation, (bounds.top, bounds.left)).cropped()
