"""The pytest plugin. A conftest.py names it: `pytest_plugins = ["dtengine.bdd.plugin"]`.

The scenarios that pytest-bdd binds then get our steps and our lint. A step that the suite defines
comes before ours.
"""

from functools import partial

import pytest
import pytest_bdd

from dtengine.bdd.results import EDGES, Settings
from dtengine.bdd.runner.session import FALLBACK_PARSERS, Session, run_current_step
from dtengine.errors import DtengineError
from dtengine.formats.common.blanks import chooser, reading_blanks
from dtengine.gate import blank_for
from dtengine.judge import Shape, Solution


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("dtengine").addoption
    add("--dtengine-table", default=Settings.table, help="the table for features that name none")
    add("--dtengine-edges", default=Settings.edges, choices=EDGES, help="unless a scenario says")
    add("--dtengine-solution", help="FILE.py:FUNCTION, or a command, to run the scenarios against")
    add("--dtengine-shape", choices=[*map(str, Shape)], help="how that function takes its input")


def pytest_configure(config: pytest.Config) -> None:
    if not config.pluginmanager.has_plugin(Session.NAME):
        config.pluginmanager.register(Session(_settings(config)), Session.NAME)


def _settings(config: pytest.Config) -> Settings:
    table, edges, solution, shape = (
        config.getoption(f"dtengine_{name}") for name in ("table", "edges", "solution", "shape")
    )
    try:
        return Settings(table, edges=edges, solution=solution and Solution.parse(solution, shape))
    except DtengineError as error:
        raise pytest.UsageError(str(error)) from None


@pytest_bdd.given(FALLBACK_PARSERS["given"])
@pytest_bdd.when(FALLBACK_PARSERS["when"])
@pytest_bdd.then(FALLBACK_PARSERS["then"])
def _any_step_of_ours(request: pytest.FixtureRequest) -> None:
    with reading_blanks(chooser.get() or partial(blank_for, None)):  # `--blank` comes first
        run_current_step(request.node)
