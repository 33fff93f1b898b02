"""Limits on work. It is counted in steps, not seconds, so every machine gives the same verdict."""

from collections.abc import Callable

Progress = Callable[[int, int], None]

STEPS = 12_000_000  # for each question about a table; a step is about a third of a microsecond
STEPS_PER_ROW = 3_000
_REPORT_EVERY = 100_000


class Undecided(Exception):
    """Neither proved nor refuted."""


class OverBudget(Undecided):
    pass


class BeyondAnalysis(Undecided):
    """The answer depends on expressions that we cannot reason about. `args` has those known."""


class Budget:
    def __init__(
        self, rows: int, progress: Progress | None = None, steps: int | None = None
    ) -> None:
        self.allowance = STEPS + STEPS_PER_ROW * rows if steps is None else steps
        self.progress = progress
        self.runaways: set[object] = set()  # the expressions that ran past a limit
        self.renew()

    def renew(self, stage: int = 0, stages: int = 1) -> None:
        """Starts one of several stages, with a full allowance."""
        self.stage, self.stages = stage, stages
        self.most = self.allowance
        self.spent = self._next_report = 0

    def allow(self, steps: int) -> None:
        """Limits the rest of the stage to this many steps."""
        self.most = min(self.most, self.spent + steps)
        self._next_report = 0

    def spend(self, steps: int) -> None:
        self.spent += steps
        if self.spent > self._next_report:
            if self.spent > self.most:
                raise OverBudget
            self._next_report = min(self.spent + _REPORT_EVERY, self.most)
            if self.progress:
                self.progress(self.stage * self.most + self.spent, self.stages * self.most)
