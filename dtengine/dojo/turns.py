"""Who is at the keyboard, and for how much longer."""

import math
import time
from collections.abc import Callable, Sequence


class Turns:
    """After each turn, the co-pilot becomes the pilot, and the next in line the co-pilot."""

    def __init__(
        self, people: Sequence[str], seconds: float, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.people, self.seconds, self.clock = people, seconds, clock
        self.number = 1
        self._began = clock()
        self._paused_at: float | None = None

    @property
    def roles(self) -> list[str]:
        """The pilot, the co-pilot and the next in line, if there are that many people."""
        first, count = self.number - 1, len(self.people)
        return [self.people[(first + role) % count] for role in range(min(count, 3))]

    @property
    def is_paused(self) -> bool:
        return self._paused_at is not None

    @property
    def elapsed(self) -> float:
        return (self.clock() if self._paused_at is None else self._paused_at) - self._began

    @property
    def left(self) -> int:
        return max(0, math.ceil(self.seconds - self.elapsed))

    @property
    def is_over(self) -> bool:
        return bool(self.seconds) and not self.left

    def rotate(self) -> None:
        self.number += 1
        self._began, self._paused_at = self.clock(), None

    def pause_or_resume(self) -> None:
        if self._paused_at is None:
            self._paused_at = self.clock()
        else:
            self._began, self._paused_at = self.clock() - self.elapsed, None
