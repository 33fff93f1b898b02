"""Real browsers. A browser and a tab are slow to start, so the tests share them, and one server."""

import shutil
from contextlib import ExitStack
from functools import cache

from tests.conftest import unavailable
from tests.web.serving import Server

# Less work in the browser's own window, and fewer processes. The page sees no difference.
CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-features=RenderDocument,WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI",
]
FIREFOX_PREFERENCES = {
    "browser.chrome.site_icons": False,
    "browser.newtab.preload": False,
    "dom.ipc.processCount": 1,
    "dom.ipc.processPrelaunch.enabled": False,
    "extensions.webextensions.remote": False,
    "fission.autostart": False,
    "places.history.enabled": False,
    "ui.prefersReducedMotion": 1,
}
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


class Browsers(ExitStack):
    def __init__(self, program):
        super().__init__()
        try:
            from playwright.sync_api import expect, sync_playwright
        except ImportError:
            unavailable("playwright is not installed")
        expect.set_options(timeout=30_000)
        self.program, self.driver = program, self.enter_context(sync_playwright())
        self.server = Server()
        self.callback(self.server.stop)
        self.faults = []  # errors in a page, and requests to any other server
        self.launch, self.page = cache(self._launch), cache(self._page)

    def _launch(self, name):
        if name == "firefox":
            browser = self.driver.firefox.launch(
                channel="moz-firefox",  # the system's own, through WebDriver BiDi
                executable_path=self.program("firefox-esr"),
                firefox_user_prefs=FIREFOX_PREFERENCES,
            )
        else:
            # The shell is the same engine with no window around it, so it is quicker.
            path = shutil.which("chromium-headless-shell") or self.program("chromium")
            browser = self.driver.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS)
        return self.enter_context(browser)

    def _page(self, name, has_touch):
        address, note = self.server.address, self.faults.append
        context = self.launch(name).new_context(base_url=address, has_touch=has_touch)
        if name == "firefox":
            context.add_init_script(NOTE_DOWNLOADS)
        context.on("weberror", lambda fault: note(fault.error))
        context.on("request", lambda sent: address in sent.url or note(sent.url))
        page = context.new_page()
        page.server = self.server
        return page

    def reset(self, page):
        """Leaves nothing of one test for the next."""
        for other in page.context.pages[1:]:
            other.close()
        if not self.server.thread.is_alive():
            self.server.start()
        page.bring_to_front()
        page.goto("icon.svg")  # it has the workbench's storage, and no script that writes there
        page.evaluate("localStorage.clear()")
        page.mouse.move(0, 0)
        if page.context.browser.browser_type.name == "chromium":
            page.emulate_media(media="null")
