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
from dtengine.bdd.results import Blame, ScenarioResult
from dtengine.bdd.steps import registry as library
from dtengine.bdd.support import Context, LoadedTable, Resources, Step, StepFailure, findings_lines
from dtengine.errors import DtengineError, TableError
from dtengine.judge import TooSlowError


class ScenarioRun:
    """`outcome` names the scenario, and says that it passed until a step fails."""

    def __init__(self, resources: Resources, result: ScenarioResult, language: str) -> None:
        self.resources, self.result = resources, result
        self.context = Context(resources, Path(result.file), language)
        self.steps: list[Step] = []

    @property
    def assertions(self) -> list[tuple[LoadedTable, Assertion]]:
        """A right test pins its cases even while the code fails it."""
        return self.context.assertions if self.result.passed or self.result.blame == "code" else []

    def refuse(self, fault: DtengineError) -> None:
        self._fail(line=fault.line, message=fault.message, blame=self._blame_on_table)

    def perform(self, step: Step) -> None:
        self.steps.append(step)
        if self.result.passed:
            with self._watching(step, self._blame_on_table):
                library.perform(self.context, step)

    def try_solution(self) -> None:
        context = Context(
            self.resources, self.context.file, self.context.language, on_solution=True
        )
        for step in self.steps:
            if self.resources.settings.solution and self.result.passed:
                with self._watching(step, "code"):
                    library.perform(context, step)

    @property
    def _blame_on_table(self) -> Blame:
        return "test" if self.resources.settings.solution else ""

    @contextmanager
    def _watching(self, step: Step, blame: Blame) -> Iterator[None]:
        try:
            yield
        except DtengineError as error:
            if isinstance(error, TooSlowError):
                self.resources.solution_error = error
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
        self.result = replace(self.result, passed=False, **how)


def _details(error: DtengineError) -> list[str]:
    if isinstance(error, FaultyTableError):
        return findings_lines(error.report.table, error.report.findings)
    return [*error.details] if isinstance(error, StepFailure) else [*map(str, error.others)]
