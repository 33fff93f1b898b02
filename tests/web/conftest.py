"""Real browsers. A test that is marked `firefox_too` runs in both; the others run in Chromium."""

from contextlib import ExitStack

import pytest

from tests.conftest import unavailable
from tests.web.serving import PROJECTOR, Server

# Firefox tells Playwright of no download, so the page notes what it hands to the browser.
NOTE_DOWNLOADS = """
    const [blobs, makeUrl] = [new Map(), URL.createObjectURL];
    URL.createObjectURL = (blob) => {
        const url = makeUrl(blob);
        blobs.set(url, blob);
        return url;
    };
    HTMLAnchorElement.prototype.click = async function () {
        window.saved = [this.download, [...await blobs.get(this.href).bytes()]];
    };
"""


def pytest_generate_tests(metafunc):
    if "browser" in metafunc.fixturenames:
        others = ["firefox"] if metafunc.definition.get_closest_marker("firefox_too") else []
        metafunc.parametrize("browser", ["chromium", *others], indirect=True)


@pytest.fixture(scope="module")
def launch(program):
    """For one module: while Playwright runs, no other test could start an event loop."""
    try:
        from playwright.sync_api import expect, sync_playwright
    except ImportError:
        unavailable("playwright is not installed")
    expect.set_options(timeout=30_000)
    running = {}

    def launch(name):
        if name == "firefox" and name not in running:  # the system's own, through WebDriver BiDi
            path = program("firefox-esr")
            running[name] = driver.firefox.launch(channel="moz-firefox", executable_path=path)
        elif name not in running:
            running[name] = driver.chromium.launch(executable_path=program("chromium"))
        return running[name]

    with sync_playwright() as driver:
        yield launch
        for browser in running.values():
            browser.close()


@pytest.fixture
def browser(request, launch):
    return launch(request.param)


@pytest.fixture
def visit(browser):
    """Serves a table and opens a view. The page must raise no error, and ask no other server."""
    faults = []

    def visit(table="life", view="table", write=False, **options):
        server = Server(table, write)
        stack.callback(server.stop)
        options = {"viewport": PROJECTOR, "base_url": server.address} | options
        context = stack.enter_context(browser.new_context(**options))
        if browser.browser_type.name == "firefox":
            context.add_init_script(NOTE_DOWNLOADS)
        context.on("weberror", lambda fault: faults.append(fault.error))
        context.on("request", lambda sent: server.address in sent.url or faults.append(sent.url))
        page = context.new_page()
        page.server = server
        page.goto(f"#{view}")
        return page

    with ExitStack() as stack:
        yield visit
    assert faults == []
