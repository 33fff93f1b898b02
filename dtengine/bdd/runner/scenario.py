"""Runs one scenario against the table, and then against the code if there is any.

The table goes first, so that the code is never blamed for a scenario that contradicts the table.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from dtengine.analysis import FaultyTableError
from dtengine.analysis.testgen import Assertion
from dtengine.bdd.gherkin.reader import FeatureFile, keywords
from dtengine.bdd.gherkin.scenarios import Scenario
from dtengine.bdd.phrases import VOCABULARY
from dtengine.bdd.results import Blame, ScenarioResult
from dtengine.bdd.runner.decision import Decision, take_suite_step
from dtengine.bdd.steps import run_step
from dtengine.bdd.support import (
    Context,
    LoadedTable,
    Resources,
    Step,
    StepFailure,
    Use,
    findings_lines,
    plain_name,
)
from dtengine.errors import DtengineError, TableError
from dtengine.i18n import _
from dtengine.judge import SolutionError
from dtengine.model import model_inputs
from dtengine.text import excerpt

Action = Callable[[Context, Step], None]


class ScenarioRun:
    """`result` says that the scenario passed, until a step fails."""

    def __init__(self, resources: Resources, file: FeatureFile, scenario: Scenario) -> None:
        self.resources, self.file, self.scenario = resources, file, scenario
        line = scenario.line
        self.result = ScenarioResult(file.name, line, scenario.title, True, start=line)
        self.context = Context(resources, Path(file.name), file.language)
        self._on_code = Context(resources, Path(file.name), file.language, second_pass=True)
        self._done: list[tuple[Step, Action]] = []
        self._decision: Decision | None = None  # once a suite's step has asked for that fixture
        self._shown = Decision()  # what we last put there

    @property
    def assertions(self) -> dict[LoadedTable, list[Assertion]]:
        """A right test counts for coverage even while the code fails it."""
        counts = self.result.passed or self.result.blame == "code"
        return {table: each if counts else [] for table, each in self.context.assertions.items()}

    @property
    def uses(self) -> Iterator[Use]:
        for loaded in self.context.tables:
            with suppress(DtengineError):  # `finish` reports it
                keys = [b.key for b in self.resources.solutions.of(self.context.file, loaded.table)]
                asked = self._on_code.tables.get(loaded, False)
                yield Use(self.file.name, loaded.table.name, keys, asked)

    def fail(self, line: int | None, message: str, blame: Blame | None = None) -> None:
        if blame is None:
            has_code = self.resources.solutions.plain or any(use.bindings for use in self.uses)
            blame = "test" if has_code else ""
        self.result = replace(self.result, passed=False, line=line, message=message, blame=blame)

    def run(self, step: Step, action: Action = run_step) -> None:
        self._done.append((step, action))
        self._try(self.context, step, action)
        self._show()

    def share(self, decision: Decision) -> None:
        """Another fixture may have filled it in already. That counts as a background."""
        self._decision = decision
        if decision != Decision():
            self.after_suite_step(Step("given", "", "", self.scenario.line, is_background=True))
        self._show()

    def after_suite_step(self, step: Step) -> None:
        before, after = self._shown, self._decision and self._decision.copy()
        self.run(step, lambda context, step: take_suite_step(context, step, before, after))

    def _show(self) -> None:
        if self._decision and self.result.passed:
            self._decision.show(self.context)
            self._shown = self._decision.copy()

    def finish(self) -> None:
        """Fails if part of the scenario was not checked. If all was, repeats it on the code."""
        if self.result.passed and (problem := next(self._unchecked(), None)):
            self.fail(*problem)
        try:
            solutions = [*map(self.context.solution_for, self.context.tables)]
        except DtengineError as error:
            self.resources.usage_errors.append(error)
            self.fail(self.scenario.line, str(error), "")
            return
        for step, action in self._done if any(solutions) or self._decision else ():
            self._try(self._on_code, step, action)

    def _unchecked(self) -> Iterator[tuple[int, str]]:
        context, scenario = self.context, self.scenario
        then = keywords(self.file.language, ("then",))[0]
        if "then" not in context.kinds:
            message = _("this scenario has no `{then}`, so it asserts nothing", then=then)
            yield scenario.heading, message
        for line in filter(None, (*context.unchecked.values(), context.trailing)):
            yield line, _("no `{then}` checks what this step does", then=then)
        tables = [loaded.table for loaded in context.tables] if scenario.unread else []
        names = {_subject(name) for t in tables for name in (*model_inputs(t), *t.outputs)}
        for column in scenario.unread if tables else ():
            if _subject(column) in names or (re.search(r"\w", column) and not _subject(column)):
                message = _(
                    "no step reads the column `{name}`; write `<{name}>` where its value belongs",
                    name=excerpt(column),
                )
                yield scenario.line, message

    def _try(self, context: Context, step: Step, action: Action) -> None:
        if not self.result.passed:
            return
        try:
            action(context, step)
        except DtengineError as error:
            message, *rest = str(error).split("\n")
            self.fail(step.line, message, _blame(context, error))
            text, details = f"{step.keyword} {step.text}".strip(), (*rest, *_details(error))
            self.result = replace(self.result, step=text, details=details)


def _subject(column: str) -> tuple[str, ...]:
    """The words of a column's name, without those such as `expected`."""
    words = re.findall(r"\w+", plain_name(column))
    return tuple(word for word in words if word not in VOCABULARY["expectations"])


def _blame(context: Context, error: DtengineError) -> Blame | None:
    """The code is wrong only for a wrong answer, a crash or a hang. A broken table blames none."""
    if context.second_pass:
        return "code" if isinstance(error, StepFailure | SolutionError) else ""
    return "" if isinstance(error, TableError) else None


def _details(error: DtengineError) -> list[str]:
    if isinstance(error, FaultyTableError):
        return findings_lines(error.report.table, error.report.findings)
    return [*error.details] if isinstance(error, StepFailure) else [*map(str, error.others)]
