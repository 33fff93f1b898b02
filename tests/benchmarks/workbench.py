"""A 256x256 soup, playing in Chromium: `python -m tests.benchmarks.workbench [TABLE...]`."""

import shutil
import sys

from playwright.sync_api import expect, sync_playwright

from tests.web.serving import PROJECTOR, served

TARGET = 30  # frames a second
SECONDS = 4

# A frame counts only if the browser painted it, and it showed a new generation.
COUNT_FRAMES = """seconds => new Promise(done => {
    const [shown, start] = [new Set(), performance.now()];
    const frame = (now) => {
        shown.add(document.getElementById("grid-generation").textContent);
        if (now - start < 1000 * seconds) requestAnimationFrame(frame);
        else done((shown.size - 1) * 1000 / (now - start));
    };
    requestAnimationFrame(frame);
})"""


def frame_rate(browser, table):
    with served(table) as address, browser.new_page(viewport=PROJECTOR) as page:
        page.goto(f"{address}#grid")
        expect(page.locator("#grid-generation")).to_have_text("0")
        page.select_option("#grid-size", "256,256")
        page.click("#random")
        page.locator("#speed").press("End")
        page.click("#run")
        return max(page.evaluate(COUNT_FRAMES, SECONDS) for _run in range(3))


def main(tables):
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        rates = {table: frame_rate(browser, table) for table in tables}
    for table, rate in rates.items():
        print(f"{table}: {rate:.0f} frames a second (target: {TARGET}; the page's top speed: 60)")
    return min(rates.values()) >= TARGET


if __name__ == "__main__":
    sys.exit(not main(sys.argv[1:] or ["life", "two-strains"]))
