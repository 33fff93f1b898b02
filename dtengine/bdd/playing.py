"""One scenario's run: against the table, and then, if there is one, against the solution.

In that order, a scenario that contradicts the table is never blamed on the code.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from dtengine.analysis import FaultyTableError
from dtengine.analysis.testgen import Assertion
from dtengine.bdd import library
from dtengine.bdd.bench import Bench, Subject
from dtengine.bdd.explaining import findings_lines
from dtengine.bdd.results import Blame, Outcome
from dtengine.bdd.stage import Stage, Step, StepFailure
from dtengine.errors import DtengineError, TableError
from dtengine.judge import TooSlowError


class Play:
    """`outcome` names the scenario, and says that it passed until a step fails."""

    def __init__(self, bench: Bench, outcome: Outcome, language: str) -> None:
        self.bench, self.outcome = bench, outcome
        self.stage = Stage(bench, Path(outcome.file), language)
        self.steps: list[Step] = []

    @property
    def pins(self) -> list[tuple[Subject, Assertion]]:
        """A right test pins its cases even while the code fails it."""
        return self.stage.pins if self.outcome.passed or self.outcome.blame == "code" else []

    def refuse(self, fault: DtengineError) -> None:
        self._fail(line=fault.line, message=fault.message, blame=self._blame_on_table)

    def perform(self, step: Step) -> None:
        self.steps.append(step)
        if self.outcome.passed:
            with self._watching(step, self._blame_on_table):
                library.perform(self.stage, step)

    def try_solution(self) -> None:
        stage = Stage(self.bench, self.stage.file, self.stage.language, on_solution=True)
        for step in self.steps:
            if self.bench.settings.solution and self.outcome.passed:
                with self._watching(step, "code"):
                    library.perform(stage, step)

    @property
    def _blame_on_table(self) -> Blame:
        return "test" if self.bench.settings.solution else ""

    @contextmanager
    def _watching(self, step: Step, blame: Blame) -> Iterator[None]:
        try:
            yield
        except DtengineError as error:
            if isinstance(error, TooSlowError):
                self.bench.setback = error
            message, *rest = str(error).split("\n")
            self._fail(
                line=step.line,
                step=f"{step.keyword} {step.text}",
                message=message,
                details=(*rest, *_details(error)),
                # A table that cannot be read, or run, is no fault of the test.
                blame="" if isinstance(error, TableError) else blame,
            )

    def _fail(self, **how: Any) -> None:
        self.outcome = replace(self.outcome, passed=False, **how)


def _details(error: DtengineError) -> list[str]:
    if isinstance(error, FaultyTableError):
        return findings_lines(error.report.table, error.report.findings)
    return [*error.details] if isinstance(error, StepFailure) else [*map(str, error.others)]
