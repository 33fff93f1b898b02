"""In Chromium: typing in a table of 1,000 rules, and a 256x256 soup that plays.

`python -m tests.benchmarks.workbench [TABLE...]`
"""

import shutil
import sys
from itertools import product
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from playwright.sync_api import expect, sync_playwright

from dtengine.formats import FORMATS, loads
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

KEY_TARGET = 50  # milliseconds, for 19 keys in 20
# From the key's press to the end of the next frame's painting.
TIME_KEYS = """() => {
    window.delays = [];
    addEventListener("keydown", ({ timeStamp }) => requestAnimationFrame(() => {
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => delays.push(performance.now() - timeStamp);
        port2.postMessage("painted");
    }), true);
}"""


def thousand_rules(folder, format):
    rows = (
        f"  [{10 * a}..{10 * a + 9}] | {b} | {c} | - | - * price = {a + b}; days = {c}\n"
        for a, b, c in product(range(10), repeat=3)
    )
    inputs = "inputs: {weight: 0..99, zone: 0..9, size: 0..9, member: boolean, rush: boolean}\n"
    path = Path(folder, "prices" + FORMATS[format].suffixes[0])
    path.write_text(FORMATS[format].write(loads(f"{inputs}rules: |\n{''.join(rows)}", "p.yaml")))
    return path


def key_delays(browser, table, place):
    """Each word is entered, so that checks and new drawings arrive while the next is typed."""
    with served(table) as address, browser.new_page(viewport=PROJECTOR) as page:
        page.goto(address)
        expect(page.locator("#verdict")).to_contain_text("clean", timeout=60_000)
        if place == "text":
            page.check("#show-text")
            page.locator("#text").press("Control+End")
        else:
            page.click("#drawing [data-at='0'] .action")
        page.evaluate(TIME_KEYS)
        for _word in range(8):
            page.keyboard.type("#123456" if place == "text" else "123456", delay=100)
            for key in ["Enter"] if place == "text" else ["Enter", "ArrowDown"]:
                page.keyboard.press(key)
            page.wait_for_timeout(300)
        return page.evaluate("delays")


def typing(browser):
    slowest = []
    with TemporaryDirectory() as folder:
        for format, place in [("dojo", "text"), ("dojo", "cells"), ("dmn", "cells")]:
            delays = key_delays(browser, thousand_rules(folder, format), place)
            slowest.append(quantiles(delays, n=20)[-1])
            print(
                f"a key in the {place} of 1,000 rules in {format}: median {median(delays):.0f} ms,"
                f" 19 in 20 within {slowest[-1]:.0f} ms (target: {KEY_TARGET})"
            )
    return max(slowest) <= KEY_TARGET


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
        is_quick = typing(browser)
        rates = {table: frame_rate(browser, table) for table in tables}
    for table, rate in rates.items():
        print(f"{table}: {rate:.0f} frames a second (target: {TARGET}; the page's top speed: 60)")
    return is_quick and min(rates.values()) >= TARGET


if __name__ == "__main__":
    sys.exit(not main(sys.argv[1:] or ["life", "two-strains"]))
