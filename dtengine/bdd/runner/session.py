"""The pytest hooks that read each feature and run each scenario."""

from pathlib import Path
from weakref import WeakKeyDictionary

import pytest
from pytest_bdd import parser, parsers

from dtengine.bdd.gherkin.lint import Problem, lint
from dtengine.bdd.gherkin.reader import FeatureFile, read_feature
from dtengine.bdd.reports import failure_text
from dtengine.bdd.results import ScenarioResult, Settings
from dtengine.bdd.runner.pytest_bdd_compat import is_defined, read_features_with
from dtengine.bdd.runner.scenario import ScenarioRun
from dtengine.bdd.steps import KINDS
from dtengine.bdd.support import Resources, Step, display_path
from dtengine.errors import DtengineError
from dtengine.files import read_text
from dtengine.i18n import _
from dtengine.report import warning_texts

SCENARIO_RUN = pytest.StashKey[ScenarioRun]()
_CURRENT_STEP = pytest.StashKey[Step]()
_LAST_LINE = pytest.StashKey[int]()  # of the scenario's last step that is ours
_TEXT_WHEN_BOUND: WeakKeyDictionary[parser.Feature, list[str]] = WeakKeyDictionary()


class RefusedFile(pytest.Collector.CollectError):
    """A feature file that cannot run. pytest shows this kind of error without a traceback."""

    def __init__(self, error: DtengineError) -> None:
        self.result = ScenarioResult.refusal(error)
        super().__init__(failure_text(self.result))


class _FallbackParser(parsers.StepParser):
    """Matches each step of the running scenario that the user's suite does not define.

    It matches unknown steps too. They then fail as steps, which every format of report shows.
    """

    def __init__(self, kind: str) -> None:
        super().__init__(f"dtengine {kind}")
        self.texts: set[str] = set()

    def is_matching(self, name: str) -> bool:
        return name in self.texts

    def parse_arguments(self, name: str) -> dict[str, str]:
        return {}


FALLBACK_PARSERS = {kind: _FallbackParser(kind) for kind in KINDS}


class Session:
    NAME = "dtengine-session"
    has_user_steps = True

    def __init__(self, settings: Settings) -> None:
        self.resources = Resources(settings)
        self.texts: dict[str, str] = {}  # by path, the features that are not in a file
        self._files: dict[str, FeatureFile] = {}
        self._problems: dict[str, dict[int, Problem]] = {}

    def read(self, path: str, encoding: str = "utf-8") -> FeatureFile:
        if path not in self._files:
            name, text = display_path(Path(path)), self.texts.get(path)
            try:
                if text is None:
                    text = (
                        read_text(name) if encoding == "utf-8" else Path(path).read_text(encoding)
                    )
                file = read_feature(text, name)
                self._files[path], self._problems[path] = file, lint(file)
            except DtengineError as error:
                raise RefusedFile(error) from None
        return self._files[path]

    def pytest_configure(self, config: pytest.Config) -> None:
        config.add_cleanup(self.resources.close)
        patch = self.resources.enter_context(pytest.MonkeyPatch.context())
        # If a test module names this plugin, that module has already bound its scenarios.
        for path in read_features_with(lambda *file: self.read(*file).document, patch):
            if Path(path).is_relative_to(config.rootpath):
                self.read(path)

    @pytest.hookimpl(optionalhook=True)
    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        for text in warning_texts(*self.resources.tables):
            terminalreporter.line(text)

    @pytest.hookimpl(trylast=True)
    def pytest_bdd_before_scenario(
        self, request: pytest.FixtureRequest, feature: parser.Feature, scenario: parser.Scenario
    ) -> None:
        file = self.read(feature.filename)
        _require_same(feature, file)
        line, name = _line_and_name(request.node, scenario, file)
        result = ScenarioResult(file.name, line, name, True, start=line)
        run = request.node.stash[SCENARIO_RUN] = ScenarioRun(self.resources, result, file.language)
        if problem := self._problems[feature.filename].get(scenario.line_number):
            run.fail(*problem)
        ours = [s for s in scenario.steps if not (self.has_user_steps and is_defined(request, s))]
        # Fail inside the first step if it is ours, because some reports list only steps.
        if not ours or ours[0] is not scenario.steps[0]:
            _stop_if_failed(run)
        for step in ours:
            FALLBACK_PARSERS[step.type].texts.add(step.name)
            request.node.stash[_LAST_LINE] = step.line_number

    def pytest_bdd_before_step(
        self, request: pytest.FixtureRequest, scenario: parser.Scenario, step: parser.Step
    ) -> None:
        rows = step.datatable and [[cell.value for cell in r.cells] for r in step.datatable.rows]
        line, argument = step.line_number, rows or step.docstring
        request.node.stash[_CURRENT_STEP] = Step(
            step.type, step.keyword.strip(), step.name, line, argument, line < scenario.line_number
        )

    def pytest_bdd_after_scenario(self) -> None:
        for fallback in FALLBACK_PARSERS.values():
            fallback.texts.clear()


def run_current_step(item: pytest.Item) -> None:
    run, step = item.stash[SCENARIO_RUN], item.stash[_CURRENT_STEP]
    run.run_on_table(step)
    if step.line == item.stash[_LAST_LINE]:
        run.run_on_solution()
    _stop_if_failed(run)


def _stop_if_failed(run: ScenarioRun) -> None:
    if not run.result.passed:
        pytest.fail(failure_text(run.result), pytrace=False)


def _require_same(feature: parser.Feature, file: FeatureFile) -> None:
    """A feature that was bound before this session began may be stale, or lack scenarios."""
    if _TEXT_WHEN_BOUND.setdefault(feature, file.lines) != file.lines:
        message = _("{file} has changed since this process bound it; start another", file=file.name)
        pytest.fail(message, pytrace=False)
    if len(feature.scenarios) != len(file.parts("scenario")):
        message = _(
            "{file} has scenarios that share a name, and pytest-bdd has dropped some;"
            " rename them, or name this plugin in conftest.py",
            file=file.name,
        )
        pytest.fail(message, pytrace=False)


def _line_and_name(
    item: pytest.Item, scenario: parser.Scenario, file: FeatureFile
) -> tuple[int, str]:
    """For an outline, pytest-bdd gives the row of examples to the test as a parameter."""
    for row in item.callspec.params.values() if hasattr(item, "callspec") else ():
        key = (scenario.line_number, *row.items()) if isinstance(row, dict) else ()
        if line := file.example_lines.get(key):
            name = f"{scenario.name} [{', '.join(row.values())}]".strip()
            return line, name if row else scenario.name
    return scenario.line_number, scenario.name
