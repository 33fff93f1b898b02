"""What a user does on the page, and sees there."""

import pytest

expect = pytest.importorskip("playwright.sync_api").expect

OVERFLOWING = """parts => parts
    .filter(part => part.scrollWidth > part.clientWidth || part.scrollHeight > part.clientHeight)
    .map(part => `${part.outerHTML.slice(0, 60)} ${part.scrollWidth}x${part.scrollHeight}`
        + ` in ${part.clientWidth}x${part.clientHeight}`)"""


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def go_to(page, view):
    page.click(f"nav [href='#{view}']")
    expect(page.locator(f"#{view}-view")).to_be_visible()


def says(page, part, text):
    expect(page.locator(part)).to_contain_text(text)


def checked(page):
    """Waits until the verdict and the drawing are those of the present text."""
    expect(page.locator("#report")).to_have_attribute("aria-busy", "false")
    return page


def upload(page, path):
    with page.expect_file_chooser() as chooser:
        press(page, "Open")
    chooser.value.set_files(path)


def downloaded(page, start):
    """The name and the bytes of the file that `start()` saves."""
    if page.context.browser.browser_type.name == "firefox":
        page.evaluate("() => { window.saved = null }")
        start()
        name, content = page.wait_for_function("() => window.saved").json_value()
        return name, bytes(content)
    with page.expect_download() as saved:
        start()
    return saved.value.suggested_filename, saved.value.path().read_bytes()


def download(page, format="typed"):
    return downloaded(page, lambda: page.select_option("#download", format))


def row(page, number):
    """Row 0 is `otherwise`."""
    head = f"th:text-is('{number}')" if number else ".label"
    return page.locator("#drawing tr[data-at]", has=page.locator(head))


def enter(page, text):
    """Types in the open cell, and waits until the engine has taken it."""
    expect(page.locator("#cell")).to_be_focused()
    page.keyboard.insert_text(text)
    with page.expect_response("**/api/check"):
        page.keyboard.press("Enter")
    checked(page)


def set_cell(page, number, column, text):
    row(checked(page), number).locator(f"[data-column='{column}']").click()
    enter(page, text)


def append(page, text):
    page.locator("#text").press("Control+End")
    page.keyboard.insert_text(text)


def second_tab(page):
    other = page.context.new_page()
    other.goto(page.url)
    return other


def speak(page, language):
    expect(page.locator("nav [aria-current]")).to_be_visible()
    page.select_option("#language", language)
    expect(page.locator("html")).to_have_attribute("lang", language)


def spot(page, board, row, column):
    """Where a square is on the screen. The game's board has numbers around it."""
    box = page.locator(f"#{board}-board").bounding_box()
    side, margin = (box["width"] / 14.5, 1) if board == "game" else (box["width"] / 32, 0)
    return box["x"] + side * (margin + column - 0.5), box["y"] + side * (margin + row - 0.5)


def figures(page, view):
    return expect(page.locator(f"#{view}-view .figures b"))


def empty_grid(page, populations=1):
    figures(page, "grid").to_have_count(1 + populations)
    press(page, "Clear")
    figures(page, "grid").to_have_text(["0"] * (1 + populations))
    return page


def new_game(page, **terms):
    expect(page.locator("#headline")).to_have_text("Black to place")
    press(page, "New game")
    for name, value in {"side": "13", **terms}.items():
        page.select_option(f"[name={name}]", value)
    press(page, "Start")
    page.wait_for_function("() => localStorage['dtengine.game'].includes('[13, 13]')")
    return page
