import gc
import os
import shutil
import signal
from collections import Counter
from pathlib import Path

import pytest
from click.testing import CliRunner

from dtengine.cli.main import dtengine
from dtengine.i18n import speaking
from tests.seeds import DEPTH

pytest_plugins = ["pytester"]

# A shell starts its background jobs with Ctrl-C ignored, and our subprocesses would inherit that.
if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_modifyitems(config, items):
    """Of each test that is marked `sampled`, TEST_DEPTH cases in every four are run."""
    seen, kept, dropped = Counter(), [], []
    for item in items:
        number = seen[test := item.nodeid.partition("[")[0]]
        seen[test] += 1
        is_dropped = item.get_closest_marker("sampled") and number % 4 >= DEPTH
        (dropped if is_dropped else kept).append(item)
    items[:] = kept
    config.hook.pytest_deselected(items=dropped)


def pytest_terminal_summary(terminalreporter):
    if DEPTH < 4:
        terminalreporter.line("Slow tests ran a sample of their cases. TEST_DEPTH=4 runs them all.")


def pytest_collection_finish():
    """As in the `dtengine` command: scanning for garbage so often would take much of the time."""
    gc.freeze()
    gc.set_threshold(100_000)


def unavailable(reason):
    """Skips on a developer's machine, and fails in CI, which must have everything."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(autouse=True)
def english(monkeypatch):
    monkeypatch.setenv("LANGUAGE", "en")
    with speaking("en"):
        yield


@pytest.fixture(autouse=True, scope="session")
def cache_folder(tmp_path_factory):
    """Compiled grid tables stay out of the user's own cache."""
    os.environ["DTENGINE_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(autouse=True, scope="session")
def quick_pytest():
    """Many tests start another pytest, which needs none of these plugins."""
    names = ("xdist.looponfail", "anyio", "cacheprovider", "unraisableexception")
    os.environ["PYTEST_ADDOPTS"] = " ".join(f"-p no:{name}" for name in names)


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parent.parent


@pytest.fixture(scope="session")
def shared():
    """The folder of other people's files, which are not part of this project."""
    if not os.environ.get("DTENGINE_SHARED"):
        unavailable("DTENGINE_SHARED does not name the folder that holds sources/ and corpus/")
    return Path(os.environ["DTENGINE_SHARED"]).resolve()


@pytest.fixture(scope="session")
def program():
    """Finds a program that the test needs, as in `program("bgolly")`."""
    return lambda name: shutil.which(name) or unavailable(f"{name} is not installed")


@pytest.fixture
def cli():
    """Runs a command in this process; the result has `exit_code`, `stdout` and `stderr`."""

    def run(*arguments, input=None):
        return CliRunner().invoke(dtengine, [*map(str, arguments)], input, catch_exceptions=False)

    return run
