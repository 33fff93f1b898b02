"""The process that `launcher` starts. It runs pytest, and sends the results through a pipe.

Where it can, it forks for each request, so no run sees what an earlier one has read.
"""

import gc
import os
import pickle
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from itertools import count
from pathlib import Path
from typing import IO, Any, NoReturn

import pytest
import pytest_bdd

from dtengine.analysis.testgen import Assertion
from dtengine.bdd.gherkin.reader import line_of
from dtengine.bdd.reports.coverage import measure_coverage
from dtengine.bdd.results import LeftOut, ScenarioResult, Settings
from dtengine.bdd.runner.discovery import PIPED, files_to_run, is_dmn_tests
from dtengine.bdd.runner.session import SCENARIO_RUN, RefusedFile, Session
from dtengine.bdd.support import LoadedTable, display_path
from dtengine.errors import DtengineError
from dtengine.formats.common import blanks
from dtengine.i18n import _, speak
from dtengine.model import Table
from dtengine.report import warning_texts

Send = Callable[[object], None]

_DISABLED_PLUGINS = (
    *("cacheprovider", "stepwise", "skipping", "doctest", "unittest"),  # these choose what runs
    *("terminal", "junitxml", "pastebin", "logging", "warnings"),  # and these report
    *("faulthandler", "unraisableexception", "threadexception", "debugging"),
)
# A run imports these when it needs them. From the second run on, they are imported before the fork.
_USUAL_MODULES = (
    *("pytest_bdd.plugin", "dtengine.bdd.plugin", "dtengine.bdd.steps.grids"),
    *("dtengine.formats.dojo.reader", "dtengine.grid.stepping", "dtengine.judge.adapters"),
)
_PYTEST_VARIABLES = ("PYTEST_ADDOPTS", "PYTEST_PLUGINS")
_PYTEST_OPTIONS = [
    *("--disable-plugin-autoload", "--noconftest", "-c", os.devnull),
    *("--assert=plain", "--capture=no", "--import-mode=importlib"),
    *(f"--{option}={Path(__file__).parent}" for option in ("rootdir", "confcutdir")),
    *(f"-pno:{plugin}" for plugin in _DISABLED_PLUGINS),
    *("-ppytest_bdd.plugin", "-pdtengine.bdd.plugin"),
]


class _WorkerSession(Session):
    """Binds every scenario to this module, as a user's glue code would, and sends each result."""

    __name__ = Session.NAME  # the name under which pytest registers this plugin
    has_user_steps = False

    def __init__(self, features: list[Path], settings: Settings, send: Send) -> None:
        super().__init__(settings)
        self.features, self.send = features, send
        self.assertions: dict[LoadedTable, list[Assertion]] = {}
        self.results: list[ScenarioResult] = []
        self.pending = -1  # how many scenarios have not finished; -1 until they are collected

    def report(self, result: ScenarioResult) -> None:
        if result.blame != "file" or result not in self.results:  # many features share phrases
            self.results.append(result)
            self.send(result)

    def selects(self, left_out: LeftOut, title: str, tags: Sequence[str] = ()) -> bool:
        if not (is_selected := self.resources.settings.selection.includes(title, tags)):
            self.send(left_out)
        return is_selected

    def pytest_collectstart(self, collector: pytest.Collector) -> None:
        if isinstance(collector, pytest.Module):
            tests = (test for path in self.features for test in self._tests(str(path)))
            vars(collector.obj).update({f"test_{n}": test for n, test in enumerate(tests)})

    def _tests(self, path: str) -> Iterator[object]:
        try:
            feature = self.read(path)
        except RefusedFile as refused:
            self.report(refused.result)
            return
        file = feature.file
        selected = [
            each
            for each in feature.scenarios
            if self.selects(LeftOut(file.name, each.line, each.title), each.titles, each.tags)
        ]
        lines = {line for each in selected for line in (each.heading, each.line)}
        scenarios = [each for each in file.parts("scenario") if line_of(each) in lines]
        for examples in (
            each for scenario in file.parts("scenario") for each in scenario["examples"]
        ):
            examples["tags"] = []  # pytest-bdd makes marks of these, and calls no hook
            examples["tableBody"] = [row for row in examples["tableBody"] if line_of(row) in lines]
        for scenario in scenarios:
            yield pytest_bdd.scenario(path, scenario["name"], features_base_dir="")(lambda: None)

    @pytest.hookimpl(tryfirst=True)
    def pytest_bdd_apply_tag(self) -> bool:
        """No tag becomes a mark: `@skip` must not change the result."""
        return True

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        if not session.testsfailed:
            self.pending = len(session.items)
            self.send(self.pending)

    @pytest.hookimpl(specname="pytest_runtest_makereport")
    def pytest_send_result(self, item: pytest.Item, call: pytest.CallInfo[None]) -> None:
        if call.when != "call":
            return
        run = item.stash[SCENARIO_RUN]
        result = replace(run.result, seconds=call.duration)
        if call.excinfo and result.passed:
            message = _("dtengine itself failed: {cause}", cause=call.excinfo.exconly())
            result = replace(result, passed=False, message=message)
        else:
            for loaded, assertions in run.assertions.items():
                self.assertions.setdefault(loaded, []).extend(assertions)
        self.report(result)
        self.pending -= 1


def _run(send: Send, names: list[str], piped: str | None, settings: Settings) -> None:
    files = files_to_run(names)
    settings.selection.check()
    dmn_files = [file for file in files if is_dmn_tests(file)]
    session = _WorkerSession([file for file in files if file not in dmn_files], settings, send)
    resources = session.resources
    if piped is not None:
        session.texts[str(PIPED.resolve())] = piped
    if session.features:
        resources.default_table()  # a wrong `--table` is bad usage, even if no feature needs it
        pytest.main([*_PYTEST_OPTIONS, __file__], plugins=[session])
        if session.pending:
            raise DtengineError(_("the run stopped before its end, so it has no verdict"))
    for file in dmn_files:
        for result in _dmn_results(display_path(file), resources.tables):
            left_out = LeftOut(result.file, result.line, result.name)
            if result.blame == "file" or session.selects(left_out, result.name):
                session.report(result)
    for text in warning_texts(*resources.tables):
        send(text)
    if resources.usage_errors:
        raise resources.usage_errors[0]
    if not session.results:
        raise DtengineError(_("every scenario is left out, so nothing is tested"))
    has_failures = not all(result.passed for result in session.results)
    for table in resources.solutions.summary(session.uses, has_failures):
        send(table)
    if settings.coverage is not False:
        for loaded, assertions in session.assertions.items():
            send(measure_coverage(loaded.table, assertions, only_if_quick=not settings.coverage))


def _dmn_results(file: str, tables: list[Table]) -> Iterator[ScenarioResult]:
    from dtengine.bdd.tck import run_tck

    try:
        cases = run_tck(Path(file), tables.append)
    except DtengineError as error:
        yield ScenarioResult.refusal(error)
        return
    for name, line, failure in cases:
        message, *details = (failure or "").split("\n")
        yield ScenarioResult(file, line, name, failure is None, message, tuple(details), start=line)


def _answer(request: Any, pipe: IO[bytes]) -> NoReturn:
    """Ends the process. Its status is 0 only if the whole answer is sent."""

    def send(message: object) -> None:
        pickle.dump(message, pipe)
        pipe.flush()

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt, BrokenPipeError):
        (folder, variables, sys.path[:]), language, chooser, arguments = request
        os.chdir(folder)
        os.environ.clear()
        os.environ.update({n: v for n, v in variables.items() if n not in _PYTEST_VARIABLES})
        blanks.chooser.set(chooser)
        speak(language)
        try:
            _run(send, *arguments)
        except DtengineError as error:
            send((error.message, error.position))
        send(None)
        os._exit(0)  # Python's normal exit is slow
    os._exit(1)


def main() -> NoReturn:
    requests, pipe = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # the child takes it, and we wait for the child
    with suppress(EOFError):
        for run in count():
            request = pickle.load(requests)
            for name in _USUAL_MODULES if run else ():
                import_module(name)
            gc.freeze()  # the imported code is never garbage
            if not hasattr(os, "fork") or not os.fork():
                _answer(request, pipe)
            _child, status = os.wait()
            if status:
                break
    os._exit(0)
