"""The pytest plugin. A conftest.py names it: `pytest_plugins = ["dtengine.bdd.plugin"]`.

The scenarios that pytest-bdd binds then get our steps and our lint. A step that the suite defines
comes before ours.
"""

import pytest
import pytest_bdd

from dtengine.bdd.bindings import flag_bindings
from dtengine.bdd.reports import table_text
from dtengine.bdd.results import EDGES, Settings
from dtengine.bdd.runner.decision import Decision
from dtengine.bdd.runner.session import (
    DECISION,
    FALLBACK_PARSERS,
    SCENARIO_RUN,
    Session,
    run_current_step,
)
from dtengine.bdd.selection import OPT_OUT
from dtengine.errors import DtengineError
from dtengine.i18n import _
from dtengine.judge import Shape
from dtengine.report import warning_texts


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("dtengine").addoption
    add("--dtengine-table", default=Settings.table, help="the table for features that name none")
    add("--dtengine-edges", default=Settings.edges, choices=EDGES, help="unless a scenario says")
    add("--dtengine-solution", action="append", metavar="[TABLE=]S", help="the code for a table")
    add("--dtengine-shape", choices=[*map(str, Shape)], help="how that function takes its input")
    parser.addini("dtengine_features", "leave all other features to pytest-bdd", type="paths")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", f"{OPT_OUT}: a scenario that has only the suite's own steps")
    if not config.pluginmanager.has_plugin(Session.NAME):
        folders = config.getini("dtengine_features")
        if missing := [str(folder) for folder in folders if not folder.exists()]:
            raise pytest.UsageError(f"{missing[0]}: {_('there is no such file or folder')}")
        config.pluginmanager.register(_SuiteSession(_settings(config), folders), Session.NAME)


def _settings(config: pytest.Config) -> Settings:
    table, edges, solutions, shape = (
        config.getoption(f"dtengine_{name}") for name in ("table", "edges", "solution", "shape")
    )
    try:
        bindings = flag_bindings(solutions or (), shape)
    except DtengineError as error:
        raise pytest.UsageError(str(error)) from None
    return Settings(table, edges=edges, bindings=bindings, reads_solutions=True)


class _SuiteSession(Session):
    """Ends the run as `dtengine test` does: with the warnings, and the code that was tested."""

    lines: tuple[str, ...] = ()

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if session.config.getoption("collectonly") or hasattr(session.config, "workerinput"):
            return  # a worker of pytest-xdist has run only some of the scenarios
        errors = self.resources.usage_errors[:1]
        try:
            tables = self.resources.solutions.summary(self.uses, session.testsfailed > 0)
            self.lines = tuple(map(table_text, tables))
        except DtengineError as error:
            errors.append(error)
        if errors:
            self.lines = tuple(_("error: {message}", message=error) for error in errors)
            session.exitstatus = pytest.ExitCode.USAGE_ERROR

    @pytest.hookimpl(optionalhook=True)
    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        for text in (*warning_texts(*self.resources.tables), *self.lines):
            terminalreporter.line(text)


@pytest.fixture
def decision(request: pytest.FixtureRequest) -> Decision:
    """The scenario's `table`, `inputs` and `outputs`, which the suite's steps share with ours."""
    shared = request.node.stash[DECISION] = Decision()
    if run := request.node.stash.get(SCENARIO_RUN, None):
        with run.resources.reading():
            run.share(shared)
    return shared


@pytest_bdd.given(FALLBACK_PARSERS["given"])
@pytest_bdd.when(FALLBACK_PARSERS["when"])
@pytest_bdd.then(FALLBACK_PARSERS["then"])
def _any_step_of_ours(request: pytest.FixtureRequest) -> None:
    run_current_step(request.node)
