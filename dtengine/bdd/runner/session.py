"""Our part in a pytest session: the hooks that see each scenario through."""

from pathlib import Path
from weakref import WeakKeyDictionary

import pytest
from pytest_bdd import parser, parsers

from dtengine.bdd.gherkin import lint as guards
from dtengine.bdd.gherkin.reader import FeatureFile, read_feature
from dtengine.bdd.reports import failure_text
from dtengine.bdd.results import ScenarioResult, Settings
from dtengine.bdd.runner import pytest_bdd_compat as seam
from dtengine.bdd.runner.scenario import ScenarioRun
from dtengine.bdd.steps import KINDS
from dtengine.bdd.support import Resources, Step, shown
from dtengine.errors import DtengineError
from dtengine.files import read_text
from dtengine.i18n import _

PLAY = pytest.StashKey[ScenarioRun]()
_STEP = pytest.StashKey[parser.Step]()
_FIRST_LINE = pytest.StashKey[int]()
_LAST_STEP = pytest.StashKey[parser.Step]()
_FIRST_READ: WeakKeyDictionary[parser.Feature, list[str]] = WeakKeyDictionary()


class RefusedFile(pytest.Collector.CollectError):
    """A feature file that will not be run. pytest shows this kind of error with no traceback."""

    def __init__(self, error: DtengineError) -> None:
        self.result = ScenarioResult.refusal(error)
        super().__init__(failure_text(self.result))


class _Claim(parsers.StepParser):
    """Matches the running scenario's steps that nobody else defines, known to us or not.

    So an unknown step fails as a step, which every format of report shows.
    """

    def __init__(self, kind: str) -> None:
        super().__init__(f"dtengine {kind}")
        self.texts: set[str] = set()

    def is_matching(self, name: str) -> bool:
        return name in self.texts

    def parse_arguments(self, name: str) -> dict[str, str]:
        return {}


CLAIMED = {kind: _Claim(kind) for kind in KINDS}


class Session:
    """With `alone`, nobody else has steps to offer."""

    NAME = "dtengine-session"

    def __init__(self, settings: Settings, alone: bool = False) -> None:
        self.resources, self.alone = Resources(settings), alone
        self.texts: dict[str, str] = {}  # by path, features that are in no file
        self._files: dict[str, FeatureFile] = {}
        self._outlines: dict[tuple[str, int], guards.Vetted] = {}

    def read(self, path: str, encoding: str = "utf-8") -> FeatureFile:
        if path not in self._files:
            name = shown(Path(path))
            try:
                file = read_feature(self._text(path, encoding), name)
                self._outlines |= {(path, line): v for line, v in guards.vet(file).items()}
            except DtengineError as error:
                raise RefusedFile(error) from None
            self._files[path] = file
        return self._files[path]

    def _text(self, path: str, encoding: str) -> str:
        if path in self.texts:
            return self.texts[path]
        return (
            read_text(shown(Path(path))) if encoding == "utf-8" else Path(path).read_text(encoding)
        )

    def pytest_configure(self, config: pytest.Config) -> None:
        config.add_cleanup(self.resources.close)
        patch = self.resources.enter_context(pytest.MonkeyPatch.context())
        # A test module that itself names this plugin has bound its scenarios by now.
        for path in seam.read_features_with(lambda *file: self.read(*file).document, patch):
            if Path(path).is_relative_to(config.rootpath):
                self.read(path)

    @pytest.hookimpl(trylast=True)
    def pytest_bdd_before_scenario(
        self, request: pytest.FixtureRequest, feature: parser.Feature, scenario: parser.Scenario
    ) -> None:
        _require_whole(feature, self.read(feature.filename))
        vetted = self._outlines[feature.filename, scenario.line_number]
        line, row = _example(request.node, vetted) or (scenario.line_number, {})
        name = f"{scenario.name} [{', '.join(row.values())}]".strip() if row else scenario.name
        result = ScenarioResult(self._files[feature.filename].name, line, name, True, start=line)
        play = request.node.stash[PLAY] = ScenarioRun(self.resources, result, feature.language)
        request.node.stash[_FIRST_LINE] = scenario.line_number
        if vetted.fault:
            play.refuse(vetted.fault)
        ours = [s for s in scenario.steps if self.alone or not seam.is_defined(request, s)]
        # If we can, we fail in a step: a report of steps alone would show nothing amiss.
        if not ours or ours[0] is not scenario.steps[0]:
            _stop_if_failed(play)
        for step in ours:
            CLAIMED[step.type].texts.add(step.name)
            request.node.stash[_LAST_STEP] = step

    def pytest_bdd_before_step(self, request: pytest.FixtureRequest, step: parser.Step) -> None:
        request.node.stash[_STEP] = step

    def pytest_bdd_after_scenario(self) -> None:
        for claim in CLAIMED.values():
            claim.texts.clear()


def perform_step(item: pytest.Item) -> None:
    play, step = item.stash[PLAY], item.stash[_STEP]
    rows = step.datatable and [[cell.value for cell in row.cells] for row in step.datatable.rows]
    drawing = rows or step.docstring
    keyword, is_background = step.keyword.strip(), step.line_number < item.stash[_FIRST_LINE]
    play.perform(Step(step.type, keyword, step.name, step.line_number, drawing, is_background))
    if step is item.stash[_LAST_STEP]:
        play.try_solution()
    _stop_if_failed(play)


def _require_whole(feature: parser.Feature, file: FeatureFile) -> None:
    """A feature that was bound before this session began may be stale, or lack scenarios."""
    if _FIRST_READ.setdefault(feature, file.lines) != file.lines:
        message = _("{file} has changed since this process bound it; start another", file=file.name)
        pytest.fail(message, pytrace=False)
    if len(feature.scenarios) != len(file.parts("scenario")):
        message = _(
            "{file} has scenarios that share a name, and pytest-bdd has dropped some;"
            " rename them, or name this plugin in conftest.py",
            file=file.name,
        )
        pytest.fail(message, pytrace=False)


def _stop_if_failed(play: ScenarioRun) -> None:
    if not play.result.passed:
        pytest.fail(failure_text(play.result), pytrace=False)


def _example(item: pytest.Item, vetted: guards.Vetted) -> tuple[int, dict[str, str]] | None:
    """The row of examples that pytest-bdd gave this test as a parameter, with its line."""
    parameters = item.callspec.params.values() if hasattr(item, "callspec") else ()
    rows = (row for row in parameters if isinstance(row, dict))
    found = ((vetted.lines.get(tuple(row.items())), row) for row in rows)
    return next(((line, row) for line, row in found if line), None)
