"""Patterns that repeat, and so are known in every generation without being run."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, reduce

import numpy as np

from dtengine.grid.automaton import Automaton
from dtengine.grid.frame import Frame, Point, Rectangle

APART = 3  # cells this far from each other share no neighbour, so neither can affect the other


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
        laps, phase = divmod(generation - self.phases[0].generation, self.period)
        (top, left), (down, right) = self.phases[phase].origin, self.displacement
        return Frame(self.phases[phase].cells, generation, (top + laps * down, left + laps * right))

    def never_meets(self, other: "Orbit", generation: int) -> bool:
        """Proved where one is well past the other on some axis, and loses no ground on it."""
        return any(
            (gain := ahead.velocity[axis] - behind.velocity[axis]) >= 0
            and ahead._span[axis][0] - behind._span[axis][1] + gain * generation >= APART
            for axis in (0, 1)
            for ahead, behind in ((self, other), (other, self))
        )

    @cached_property
    def _span(self) -> list[tuple[Fraction, Fraction]]:
        """On each axis, the first and last cell of any phase, carried back to generation 0."""
        return [
            (
                min(phase.bounds[axis] - speed * phase.generation for phase in self.phases),
                max(phase.bounds[axis + 2] - 1 - speed * phase.generation for phase in self.phases),
            )
            for axis, speed in enumerate(self.velocity)
        ]


def orbit_of(automaton: Automaton, frame: Frame, period: int) -> Orbit:
    """The orbit of a frame that is known to have this period."""
    phases = [frame]
    for _phase in range(period):
        phases.append(trimmed(automaton, automaton.advance(phases[-1])))
    top, left = phases.pop().origin
    return Orbit(tuple(phases), (top - frame.origin[0], left - frame.origin[1]))


def trimmed(automaton: Automaton, frame: Frame) -> Frame:
    """On the endless plane a state is a shape, wherever it lies."""
    return frame.cropped() if automaton.edges == "grow" else frame


def changes(before: Frame, after: Frame) -> int:
    bounds = before.bounds.union(after.bounds)
    return int(np.count_nonzero(before.within(bounds).cells != after.within(bounds).cells))


def bounds_of(frames: Iterable[Frame]) -> Rectangle:
    return reduce(Rectangle.union, (frame.bounds for frame in frames))


def distance(a: Rectangle, b: Rectangle) -> int:
    """In king's moves, between the nearest cells of two boxes."""
    return max(a.top - b.bottom, b.top - a.bottom, a.left - b.right, b.left - a.right) + 1


def overlaid(a: Frame, b: Frame) -> Frame:
    """Both patterns, less the cells that they share: this adds a part, and also takes one away."""
    bounds = a.bounds.union(b.bounds)
    cells = a.within(bounds).cells ^ b.within(bounds).cells
    return Frame(cells, a.generation, (bounds.top, bounds.left)).cropped()
