"""Runs features without glue code, in a worker process."""

import atexit
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue

from dtengine.bdd.results import Coverage, LeftOut, Run, ScenarioResult, Settings, TableUnderTest
from dtengine.errors import DtengineError
from dtengine.files import STDIN, read_text
from dtengine.formats.common import blanks
from dtengine.i18n import _, language
from dtengine.position import Position

_START = """
import signal, sys
signal.signal(signal.SIGINT, signal.SIG_DFL)  # on Windows it gets our Ctrl-C, and must end quietly
sys.path[:] = sys.argv[1:]  # it looks for modules where we do, and not in the user's folder
from dtengine.bdd.runner.worker import main
main()
"""
_SECONDS_TO_STOP = 2

# Most of a short run is imports, so a worker that can fork is kept for the next save.
_workers: set[subprocess.Popen[bytes]] = set()
_idle: SimpleQueue[subprocess.Popen[bytes]] = SimpleQueue()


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
    error = None
    surroundings = (settings.folder.absolute(), dict(os.environ), _search_path())
    request = (surroundings, language(), blanks.chooser.get(), (names, piped, settings))
    for message in _messages(request):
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
                error = DtengineError(text, position)
    if error:
        raise error
    return Run(tuple(results), tuple(coverage), 0, tuple(warnings), tuple(tables), tuple(left_out))


def _search_path() -> list[str]:
    return [*map(os.path.abspath, sys.path)]


def _messages(request: object) -> Iterator[object]:
    """What the worker sends, up to the None that ends it."""
    worker, is_idle = _worker(), False
    assert worker.stdin and worker.stdout
    try:
        pickle.dump(request, worker.stdin)
        worker.stdin.flush()
        while (message := pickle.load(worker.stdout)) is not None:
            yield message
        is_idle = hasattr(os, "fork")
    except (EOFError, OSError, pickle.UnpicklingError):
        raise DtengineError(_("the run stopped before its end, so it has no verdict")) from None
    finally:
        (_idle.put if is_idle else _stop)(worker)


def _worker() -> subprocess.Popen[bytes]:
    with suppress(Empty):
        if (idle := _idle.get_nowait()).poll() is None:
            return idle
    command, pipe = [sys.executable, "-P", "-c", _START, *_search_path()], subprocess.PIPE
    worker = subprocess.Popen(command, stdin=pipe, stdout=pipe, start_new_session=True)
    _workers.add(worker)
    return worker


def _stop(worker: subprocess.Popen[bytes]) -> None:
    assert worker.stdin
    _workers.discard(worker)
    with suppress(OSError), worker:
        if sys.platform == "win32":
            worker.kill()  # Windows then ends the processes of a solution too
            return
        os.killpg(worker.pid, signal.SIGTERM)  # this lets it end those first
        with suppress(OSError, subprocess.TimeoutExpired):
            worker.stdin.close()
            worker.wait(_SECONDS_TO_STOP)
        os.killpg(worker.pid, signal.SIGKILL)


@atexit.register
def _stop_all() -> None:
    """Also those at work, since a dojo may end in the middle of a run."""
    for worker in [*_workers]:
        _stop(worker)
