"""A test that calls `visit` runs in Chromium, and in Firefox too if it is marked `firefox_too`.

Firefox is slow, so it runs only if TEST_DEPTH is more than 1, as it is in CI.
"""

from contextlib import ExitStack

import pytest

from tests.seeds import DEPTH
from tests.web.browsers import Browsers
from tests.web.files import FEES, saved
from tests.web.serving import PROJECTOR

BROWSERS = pytest.StashKey[Browsers]()


def pytest_generate_tests(metafunc):
    if "browser" in metafunc.fixturenames:
        has_firefox = DEPTH > 1 and metafunc.definition.get_closest_marker("firefox_too")
        metafunc.parametrize("browser", ["chromium", "firefox"] if has_firefox else ["chromium"])


@pytest.fixture
def browsers(request, program):
    """They last for this folder only: while Playwright runs, no test can start an event loop."""
    folder = request.node.getparent(pytest.Dir)

    def close():
        folder.stash[BROWSERS].close()
        del folder.stash[BROWSERS]

    if BROWSERS not in folder.stash:
        folder.stash[BROWSERS] = Browsers(program)
        folder.addfinalizer(close)
    return folder.stash[BROWSERS]


@pytest.fixture
def visit(browsers, browser):
    """Serves a table and opens a view. The page must raise no error, and ask no other server."""

    def visit(table="life", view="table", write=False, viewport=PROJECTOR, has_touch=False):
        browsers.server.serve(table, write)
        page = browsers.page(browser, has_touch)
        stack.callback(browsers.reset, page)
        if page.viewport_size != viewport:
            page.set_viewport_size(viewport)
        page.goto(f"./#{view}")
        return page

    browsers.faults.clear()
    with ExitStack() as stack:
        yield visit
    assert browsers.faults == []


@pytest.fixture
def fees(tmp_path):
    """A file with a table of two rows."""
    return saved(tmp_path, "fees.dt", FEES)
