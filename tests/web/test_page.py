"""The workbench in a real browser, at a projector's size."""

import json

import pytest

from tests.game.games import BOAT, DIAGONAL, in_turn
from tests.web.serving import PROJECTOR, served

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
expect.set_options(timeout=30_000)

OVERFLOWING = """parts => parts
    .filter(part => part.scrollWidth > part.clientWidth || part.scrollHeight > part.clientHeight)
    .map(part => part.id || part.outerHTML.slice(0, 80))"""


@pytest.fixture(scope="module")
def browser(program):
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program("chromium"))


@pytest.fixture(scope="module")
def address():
    with served("life") as address:
        yield address


@pytest.fixture
def page(browser, address):
    """It must raise no error, and ask nothing of any other server."""
    faults = []
    with browser.new_context(viewport=PROJECTOR, base_url=address) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda sent: address in sent.url or faults.append(sent.url))
        yield page
    assert faults == []


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def spot(page, board, row, column):
    """Where a square is on the screen. The game's board has numbers around it."""
    box = page.locator(f"#{board}-board").bounding_box()
    side, margin = (box["width"] / 14.5, 1) if board == "game" else (box["width"] / 32, 0)
    return box["x"] + side * (margin + column - 0.5), box["y"] + side * (margin + row - 0.5)


def figures(page, view):
    return expect(page.locator(f"#{view}-view .figures b"))


def empty_grid(page):
    page.goto("#grid")
    figures(page, "grid").to_have_count(2)
    press(page, "Clear")
    figures(page, "grid").to_have_text(["0", "0"])


def new_game(page, **terms):
    page.goto("#game")
    expect(page.locator("#headline")).to_have_text("Black to place")
    press(page, "New game")
    for name, value in {"side": "13", **terms}.items():
        page.select_option(f"[name={name}]", value)
    with page.expect_response("**/api/game"):
        press(page, "Start")
    page.wait_for_function("() => localStorage['dtengine.game'].includes('[13, 13]')")


def test_a_gap_is_shown_with_its_example_and_mended(page):
    page.goto("")
    text, verdict = page.locator("#text"), page.locator("#verdict")
    expect(verdict).to_contain_text("clean")
    text.fill(text.input_value().replace("  0 0 0 1 0 * cell = dead   -- stays as it is\n", ""))
    expect(page.locator("#findings li")).to_contain_text(["a dead cell with 2 neighbours"])
    expect(page.locator("#findings .living")).to_have_count(2)
    expect(page.locator("#drawing tr.error td")).to_have_text(["0", "0", "0", "1", "0", "?"])

    press(page, "Complete")
    expect(page.locator("#notice")).to_have_text("rows added: 0 impossible, 1 missing")
    page.locator("#drawing tr.error", has_text="15").click()  # the caret goes to the row's end
    page.keyboard.press("Backspace")
    page.keyboard.type("cell = dead")
    expect(verdict).to_contain_text("clean")


def test_simplify_can_be_undone_and_a_reload_loses_neither(page):
    page.goto("")
    rows = page.locator("#drawing th[scope=row]")
    expect(rows).to_have_count(15)
    page.locator("#text").press("Control+End")
    page.keyboard.type("# mine")
    typed = page.input_value("#text")
    page.reload()
    expect(page.locator("#text")).to_have_value(typed)
    press(page, "Simplify")
    expect(page.locator("#notice")).to_contain_text("proved equal")
    page.reload()
    expect(page.locator("#verdict")).to_contain_text("clean")
    assert rows.count() < 15
    press(page, "Undo")
    expect(page.locator("#text")).to_have_value(typed)


def test_files_open_and_download_and_their_text_stays_text(page, tmp_path):
    mark = "<b id=planted>x</b>"
    text = f'name: "{mark}"\nconditions: ["{mark}?"]\nrules: |\n  1 * go -- {mark}\n'
    (file := tmp_path / "mine.yaml").write_text(text)
    page.goto("")
    expect(page.locator("#verdict")).to_contain_text("clean")
    with page.expect_file_chooser() as chooser:
        press(page, "Open")
    chooser.value.set_files(file)
    for part in ("#table-name", "#drawing thead", "#drawing small", "#findings"):
        expect(page.locator(part)).to_contain_text(mark)
    expect(page.locator("#planted")).to_have_count(0)
    with page.expect_download() as saved:
        page.select_option("#download", "typed")
    assert (saved.value.suggested_filename, saved.value.path().read_text()) == ("mine.yaml", text)


def test_a_broken_table_is_neither_green_nor_run(page):
    page.goto("")
    expect(page.locator("#verdict")).to_contain_text("clean")
    page.fill("#text", page.input_value("#text").replace("1 1 - - - *", "1 1 - - *"))
    expect(page.locator("#verdict")).to_contain_text("cannot be read")
    expect(page.locator("#gutter .error")).to_have_text("11")
    page.get_by_role("link", name="Grid").click()
    expect(page.locator("#grid-refusal")).to_contain_text("life.yaml:11")


def test_a_grid_is_drawn_stepped_and_explained(page):
    empty_grid(page)
    page.mouse.move(*spot(page, "grid", 5, 4))
    page.mouse.down()
    page.mouse.move(*spot(page, "grid", 5, 7), steps=1)  # a quick stroke skips no square
    page.mouse.up()
    figures(page, "grid").to_have_text(["0", "4"])
    expect(page.locator("#grid-table .lit")).to_contain_text("underpopulation")
    press(page, "Step")
    figures(page, "grid").to_have_text(["1", "6"])
    page.reload()
    figures(page, "grid").to_have_text(["1", "6"])
    page.mouse.move(*spot(page, "grid", 5, 4))
    expect(page.locator("#why")).to_contain_text("5,4: a dead cell with 3 neighbours")
    expect(page.locator("#grid-table .lit")).to_contain_text("born")


def test_drawing_between_steps_changes_what_comes_next(page):
    empty_grid(page)
    press(page, "Step")
    figures(page, "grid").to_have_text(["1", "0"])
    for column in (4, 5, 6):
        page.mouse.click(*spot(page, "grid", 5, column))
    press(page, "Step")
    press(page, "Step")
    figures(page, "grid").to_have_text(["3", "3"])


def test_two_strains_run_and_a_click_sprinkles(page):
    empty_grid(page)
    page.select_option("#examples", "two-strains")
    figures(page, "grid").to_have_count(3)
    press(page, "Clear")
    figures(page, "grid").to_have_text(["0", "0", "0"])
    page.select_option("#tool", "sprinkle")
    for place in (8, 16, 24):
        page.mouse.click(*spot(page, "grid", place, place))
    figures(page, "grid").not_to_have_text(["0", "0", "0"])
    page.select_option("#patterns", "two-strains")
    figures(page, "grid").to_have_text(["0", "5", "5"])
    press(page, "Run")
    page.wait_for_function("() => document.getElementById('grid-generation').textContent > 2")
    press(page, "Pause")
    expect(page.locator("#grid-chart polyline")).to_have_count(2)


def test_a_game_is_played_to_its_end_with_the_mouse(page):
    new_game(page, white="human")
    page.check("#stepwise")
    first, *others = in_turn(BOAT, DIAGONAL)
    page.mouse.click(*spot(page, "game", *first), click_count=2)
    expect(page.locator("#notice")).to_have_text("1,2 is taken; choose an empty square")
    for square in others:
        page.mouse.click(*spot(page, "game", *square))
    press(page, "Next generation")
    figures(page, "game").to_have_text(["1", "5", "3"])
    page.reload()
    figures(page, "game").to_have_text(["1", "5", "3"])
    page.uncheck("#stepwise")
    expect(page.locator("#headline")).to_have_text("Black wins")

    with page.expect_download() as saved:
        press(page, "Save")
    assert json.loads(saved.value.path().read_text())["moves"][0] == [1, 2]
    page.locator("#replay").fill("3")
    figures(page, "game").to_have_text(["0", "2", "1"])
    expect(page.locator("#replay")).to_have_value("3")


def test_the_keyboard_alone_plays_the_computer(page):
    page.goto("#game")
    expect(page.locator("#headline")).to_have_text("Black to place")
    page.get_by_label("Light or dark").press("Tab")  # the board comes next after the header
    expect(page.locator("#game-board")).to_be_focused()
    for key in ("ArrowUp", "Shift+ArrowLeft", "Enter"):
        page.keyboard.press(key)
    figures(page, "game").to_have_text(["0", "1", "1"])
    expect(page.locator("#square")).to_have_text("12,8: Black")
    page.locator("#undo-move").press("Enter")
    figures(page, "game").to_have_text(["0", "0", "0"])


def test_a_game_saved_in_the_terminal_opens(page, root):
    new_game(page)
    with page.expect_file_chooser() as chooser:
        press(page, "Open")
    chooser.value.set_files(root / "tests/format1/game.json")
    expect(page.locator("#standing")).to_have_class("card over")


@pytest.mark.parametrize("language", ["en", "pt", "es"])
def test_no_view_scrolls_on_a_projector(page, language):
    page.goto("")
    expect(page.locator("#drawing table")).to_be_visible()
    with page.expect_navigation():
        page.select_option("#language", language)
    expect(page.locator("html")).to_have_attribute("lang", language)
    for view, last in [("table", "#drawing td"), ("grid", "#grid-table td"), ("game", "polyline")]:
        page.click(f"nav [href='#{view}']")
        expect(page.locator(f"#{view}-view {last}").first).to_be_attached()
        assert page.locator("html, main, .bar, .rules").evaluate_all(OVERFLOWING) == []
