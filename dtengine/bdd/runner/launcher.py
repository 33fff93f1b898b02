"""Runs features without glue code, in a worker process."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from dtengine.bdd.results import Coverage, LeftOut, Run, ScenarioResult, Settings, TableUnderTest
from dtengine.errors import DtengineError
from dtengine.files import STDIN, read_text
from dtengine.formats.common import blanks
from dtengine.i18n import _, language
from dtengine.position import Position

# The worker looks for modules where this process does, and not in the user's folder.
_START = (
    "import sys; sys.path[:] = sys.argv[1:]; from dtengine.bdd.runner.worker import main; main()"
)
_SECONDS_TO_STOP = 2


def run_features(
    paths: Iterable[str | Path],
    settings: Settings = Settings(),  # noqa: B008 (it is frozen)
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Run:
    """Runs the features, and DMN test files, at these paths and in these folders.

    Each call reads every feature, table and solution again. It ignores conftest.py, pytest.ini and
    pytest plugins. A file that cannot run gives a failed result. DtengineError means bad usage:
    a path that does not exist, or no scenario at all.
    """
    results: list[ScenarioResult] = []
    coverage: list[Coverage] = []
    warnings: list[str] = []
    tables: list[TableUnderTest] = []
    left_out: list[LeftOut] = []
    names, total = [*map(str, paths)], 0
    piped = read_text(STDIN) if STDIN in names else None
    request = (names, piped, settings, language(), blanks.chooser.get())
    for message in _messages(request, settings.folder):
        match message:
            case int():
                total = message
            case ScenarioResult():
                results.append(message)
                progress(len(results), max(total, len(results)))
            case Coverage():
                coverage.append(message)
            case TableUnderTest():
                tables.append(message)
            case LeftOut():
                left_out.append(message)
            case str():
                warnings.append(message)
            case (str(text), Position() as position):
                raise DtengineError(text, position)
    return Run(tuple(results), tuple(coverage), 0, tuple(warnings), tuple(tables), tuple(left_out))


def _messages(request: object, folder: Path) -> Iterator[object]:
    """What the worker sends, up to the None that ends it."""
    command = [sys.executable, "-P", "-c", _START, *map(os.path.abspath, sys.path)]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=folder, start_new_session=True
    ) as worker:
        assert worker.stdin and worker.stdout
        try:
            pickle.dump(request, worker.stdin)
            worker.stdin.close()
            while (message := pickle.load(worker.stdout)) is not None:
                yield message
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            raise DtengineError(_("the run stopped before its end, so it has no verdict")) from None
        finally:
            worker.terminate()  # this lets it end the processes of a solution first
            with suppress(subprocess.TimeoutExpired):
                worker.wait(_SECONDS_TO_STOP)
            worker.kill()
