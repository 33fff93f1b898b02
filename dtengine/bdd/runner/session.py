"""The pytest hooks that read each feature and run each scenario."""

from collections.abc import Generator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import pytest
from pytest_bdd import parsers

from dtengine.bdd.gherkin.lint import Problem, lint
from dtengine.bdd.gherkin.reader import FeatureFile, Node, read_feature
from dtengine.bdd.gherkin.scenarios import Scenario, scenarios_in
from dtengine.bdd.reports import failure_text
from dtengine.bdd.results import ScenarioResult, Settings
from dtengine.bdd.runner.decision import Decision
from dtengine.bdd.runner.pytest_bdd_compat import is_defined, read_features_with
from dtengine.bdd.runner.scenario import ScenarioRun
from dtengine.bdd.selection import OPT_OUT
from dtengine.bdd.steps import KINDS
from dtengine.bdd.support import Resources, Step, Use, display_path
from dtengine.errors import DtengineError
from dtengine.files import read_text
from dtengine.i18n import _

if TYPE_CHECKING:
    from pytest_bdd import parser

SCENARIO_RUN = pytest.StashKey[ScenarioRun]()
DECISION = pytest.StashKey[Decision]()
_CURRENT_STEP = pytest.StashKey[Step]()  # until it has run
_TEXT_WHEN_BOUND: "WeakKeyDictionary[parser.Feature, list[str]]" = WeakKeyDictionary()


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


class Feature:
    """A feature file that has passed the lint, with the problems of its scenarios."""

    def __init__(self, file: FeatureFile) -> None:
        self.file, self.scenarios = file, scenarios_in(file)
        is_ours = any(OPT_OUT not in each.tags for each in self.scenarios) or not self.scenarios
        self.problems: dict[int, Problem] = lint(file) if is_ours else {}
        self._by_row = {(each.heading, *each.row.items()): each for each in self.scenarios}

    def scenario(self, item: pytest.Item, line: int) -> Scenario:
        """For an outline, pytest-bdd gives the row of examples to the test as a parameter."""
        parameters = item.callspec.params.values() if hasattr(item, "callspec") else ()
        rows = [*(each for each in parameters if isinstance(each, dict)), {}]
        keys = ((line, *row.items()) for row in rows if all(type(v) is str for v in row.values()))
        return next(self._by_row[key] for key in keys if key in self._by_row)


class Session:
    NAME = "dtengine-session"
    has_user_steps = True

    def __init__(self, settings: Settings, folders: Sequence[Path] = ()) -> None:
        """With `folders`, any feature outside them is left to pytest-bdd."""
        self.resources, self.folders = Resources(settings), [path.resolve() for path in folders]
        self.texts: dict[str, str] = {}  # by path, the features that are not in a file
        self.uses: list[Use] = []
        self._features: dict[str, Feature] = {}

    def is_ours(self, path: str) -> bool:
        return not self.folders or any(map(Path(path).resolve().is_relative_to, self.folders))

    def read(self, path: str, encoding: str = "utf-8") -> Feature:
        if path not in self._features:
            name, text = display_path(Path(path)), self.texts.get(path)
            try:
                if text is None:
                    text = (
                        read_text(name) if encoding == "utf-8" else Path(path).read_text(encoding)
                    )
                self.resources.solutions.from_settings(Path(name))
                phrasebook = self.resources.phrasebook(Path(path).parent)
                self._features[path] = Feature(read_feature(text, name, phrasebook))
            except DtengineError as error:
                raise RefusedFile(error) from None
        return self._features[path]

    def _document(self, path: str, encoding: str = "utf-8") -> Node | None:
        return self.read(path, encoding).file.document if self.is_ours(path) else None

    def pytest_configure(self, config: pytest.Config) -> None:
        config.add_cleanup(self.resources.close)
        patch = self.resources.enter_context(pytest.MonkeyPatch.context())
        # If a test module names this plugin, that module has already bound its scenarios.
        for path in read_features_with(self._document, patch):
            if Path(path).is_relative_to(config.rootpath):
                self._document(path)

    @pytest.hookimpl(trylast=True)
    def pytest_bdd_before_scenario(
        self, request: pytest.FixtureRequest, feature: "parser.Feature", scenario: "parser.Scenario"
    ) -> None:
        item = request.node
        if not self.is_ours(feature.filename):
            return
        read = self.read(feature.filename)
        _require_same(feature, read.file)
        if (
            OPT_OUT in (ours := read.scenario(item, scenario.line_number)).tags
            and self.has_user_steps
        ):
            return
        run = item.stash[SCENARIO_RUN] = ScenarioRun(self.resources, read.file, ours)
        with self.resources.reading():
            if problem := read.problems.get(ours.heading):
                run.fail(*problem)
            if DECISION in item.stash:
                run.share(item.stash[DECISION])
        steps = [s for s in scenario.steps if not (self.has_user_steps and is_defined(request, s))]
        # Fail inside the first step if it is ours, because some reports list only steps.
        if not steps or steps[0] is not scenario.steps[0]:
            _stop_if_failed(run)
        for step in steps:
            FALLBACK_PARSERS[step.type].texts.add(step.name)

    def pytest_bdd_before_step(self, request: pytest.FixtureRequest, step: "parser.Step") -> None:
        if run := request.node.stash.get(SCENARIO_RUN, None):
            (ours,) = (each for each in run.scenario.steps if each.line == step.line_number)
            request.node.stash[_CURRENT_STEP] = ours

    def pytest_bdd_after_step(self, request: pytest.FixtureRequest) -> None:
        if _CURRENT_STEP in request.node.stash:  # so it was the suite's own
            run_current_step(request.node, is_ours=False)

    def pytest_bdd_after_scenario(self) -> None:
        for fallback in FALLBACK_PARSERS.values():
            fallback.texts.clear()

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        """The uses go by way of the report, since pytest-xdist runs tests in other processes."""
        report = yield
        if report.when == "call" and (run := item.stash.get(SCENARIO_RUN, None)):
            with self.resources.reading():
                vars(report)["dtengine_uses"] = [*map(list, run.uses)]
        return report

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.uses += (Use(*use) for use in getattr(report, "dtengine_uses", ()))


def run_current_step(item: pytest.Item, is_ours: bool = True) -> None:
    run, step = item.stash[SCENARIO_RUN], item.stash[_CURRENT_STEP]
    del item.stash[_CURRENT_STEP]
    with run.resources.reading():
        if is_ours:
            run.run(step)
        else:
            run.after_suite_step(step)
        if step is run.scenario.steps[-1]:
            run.finish()
    _stop_if_failed(run)


def _stop_if_failed(run: ScenarioRun) -> None:
    if not run.result.passed:
        pytest.fail(failure_text(run.result), pytrace=False)


def _require_same(feature: "parser.Feature", file: FeatureFile) -> None:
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
