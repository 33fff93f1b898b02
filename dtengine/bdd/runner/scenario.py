"""Runs one scenario against the table, and then against the solution if there is one.

The table goes first, so that the code is never blamed for a scenario that contradicts the table.
"""

from dataclasses import replace
from pathlib import Path

from dtengine.analysis import FaultyTableError
from dtengine.analysis.testgen import Assertion
from dtengine.bdd.results import Blame, ScenarioResult
from dtengine.bdd.steps import run_step
from dtengine.bdd.support import Context, LoadedTable, Resources, Step, StepFailure, findings_lines
from dtengine.errors import DtengineError, TableError
from dtengine.judge import TooSlowError


class ScenarioRun:
    """`result` says that the scenario passed, until a step fails."""

    def __init__(self, resources: Resources, result: ScenarioResult, language: str) -> None:
        self.resources, self.result = resources, result
        self.context = Context(resources, Path(result.file), language)
        self._steps: list[Step] = []
        self._blame: Blame = "test" if resources.settings.solution else ""

    @property
    def assertions(self) -> dict[LoadedTable, list[Assertion]]:
        """A right test counts for coverage even while the code fails it."""
        counts = self.result.passed or self.result.blame == "code"
        return {table: each if counts else [] for table, each in self.context.assertions.items()}

    def fail(self, line: int | None, message: str) -> None:
        self.result = replace(
            self.result, passed=False, line=line, message=message, blame=self._blame
        )

    def run_on_table(self, step: Step) -> None:
        self._steps.append(step)
        self._run(self.context, step)

    def run_on_solution(self) -> None:
        """Repeats the steps that have run on the table."""
        if self.resources.settings.solution:
            context = Context(self.resources, self.context.file, self.context.language, True)
            self._blame = "code"
            for step in self._steps:
                self._run(context, step)

    def _run(self, context: Context, step: Step) -> None:
        if not self.result.passed:
            return
        try:
            run_step(context, step)
        except DtengineError as error:
            if isinstance(error, TooSlowError):
                self.resources.solution_error = error
            if isinstance(error, TableError):  # neither the test nor the code is to blame
                self._blame = ""
            message, *rest = str(error).split("\n")
            self.fail(step.line, message)
            details = (*rest, *_details(error))
            self.result = replace(self.result, step=f"{step.keyword} {step.text}", details=details)


def _details(error: DtengineError) -> list[str]:
    if isinstance(error, FaultyTableError):
        return findings_lines(error.report.table, error.report.findings)
    return [*error.details] if isinstance(error, StepFailure) else [*map(str, error.others)]
