"""Finding when a pattern repeats: it dies out, stays still, oscillates or travels."""

from collections.abc import Iterator
from hashlib import blake2b
from typing import NamedTuple

from numpy.typing import ArrayLike

from dtengine.grid.automaton import Automaton
from dtengine.grid.frame import Frame, Point


class Cycle(NamedTuple):
    start: int  # generations that pass before the cycle is entered
    period: int
    displacement: Point  # rows down and columns right in a period; only growing edges allow any
    population: int  # on entering the cycle

    @property
    def dies_out(self) -> bool:
        return self.period == 1 and not self.population

    @property
    def is_still(self) -> bool:
        return self.period == 1 and not self.moves and not self.dies_out

    @property
    def moves(self) -> bool:
        return self.displacement != (0, 0)


def find_cycle(automaton: Automaton, cells: ArrayLike, limit: int, start: int = 0) -> Cycle | None:
    """The first repeat within `limit` generations, if there is one. It compares whole states.

    A repeat that a coin had a say in proves nothing, and is passed over.
    """
    seen: dict[tuple[object, ...], tuple[int, Point]] = {}
    for age, frame in zip(range(limit + 1), _states(automaton, cells, start), strict=False):
        key = (frame.cells.shape, blake2b(frame.cells.tobytes(), digest_size=20).digest())
        if key in seen:
            then, (top, left) = seen[key]
            displacement = (frame.origin[0] - top, frame.origin[1] - left)
            return Cycle(then, age - then, displacement, frame.population)
        seen[key] = (age, frame.origin)
        if automaton.needs_coin(frame):
            seen.clear()
    return None


def _states(automaton: Automaton, cells: ArrayLike, start: int) -> Iterator[Frame]:
    """On the endless plane a state is a shape, wherever it lies."""
    if automaton.edges != "grow":
        yield from automaton.frames(cells, start)
    frame = automaton.frame(cells, start).cropped()
    while True:
        yield frame
        frame = automaton.advance(frame).cropped()
