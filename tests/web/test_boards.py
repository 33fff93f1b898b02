"""The Grid and Game views in a real browser."""

import json

import pytest

from dtengine.game import Player, PlayerType
from dtengine.game.saving import SavedGame, as_text
from tests.game.games import BOAT, DIAGONAL, in_turn, opened
from tests.web.files import saved
from tests.web.pages import (
    checked,
    downloaded,
    empty_grid,
    enter,
    expect,
    figures,
    go_to,
    new_game,
    press,
    row,
    says,
    second_tab,
    spot,
    upload,
)

firefox_too = pytest.mark.firefox_too


def draw(page, *squares):
    for square in squares:
        page.mouse.click(*spot(page, "grid", *square))


def test_a_grid_is_drawn_stepped_and_explained(visit):
    page = empty_grid(visit(view="grid"))
    page.mouse.move(*spot(page, "grid", 5, 4))
    page.mouse.down()
    page.mouse.move(*spot(page, "grid", 5, 7), steps=1)  # a quick stroke skips no square
    page.mouse.up()
    figures(page, "grid").to_have_text(["0", "4"])
    expect(page.locator("#grid-table .lit")).to_contain_text("underpopulation")
    press(page, "Step")
    figures(page, "grid").to_have_text(["1", "6"])
    page.mouse.move(*spot(page, "grid", 5, 4))
    expect(page.locator("#why")).to_contain_text("5,4: a dead cell with 3 neighbours")
    expect(page.locator("#grid-table .lit")).to_contain_text("born")
    draw(page, (20, 4), (20, 5), (20, 6))  # so the generations that were sent ahead are wrong
    press(page, "Step")
    figures(page, "grid").to_have_text(["2", "9"])
    page.reload()
    figures(page, "grid").to_have_text(["2", "9"])


def test_two_strains_run_and_a_click_sprinkles(visit):
    page = empty_grid(visit("two-strains", "grid"), 2)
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


def test_a_game_is_played_step_by_step_and_outlasts_a_reload_and_a_file(visit, tmp_path, root, cli):
    page = new_game(visit(view="game"), white="human")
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

    file = saved(tmp_path, *downloaded(page, lambda: press(page, "Save")))
    assert json.loads(file.read_bytes())["moves"][0] == [1, 2]
    resumed = cli("play", "--resume", file, "--format", "json", input="quit\n")
    assert json.loads(resumed.stdout)["generation"] == 1

    upload(page, root / "tests/format1/game.json")  # which the terminal saved
    expect(page.locator("#standing")).to_have_class("card over")
    page.uncheck("#stepwise")
    upload(page, file)
    expect(page.locator("#next")).to_be_enabled()
    figures(page, "game").to_have_text(["1", "5", "3"])


def test_the_keyboard_alone_plays_the_computer(visit):
    page = visit(view="game")
    expect(page.locator("#headline")).to_have_text("Black to place")
    page.get_by_label("Light or dark").press("Tab")  # the board comes next after the header
    expect(page.locator("#game-board")).to_be_focused()
    for key in ("ArrowUp", "Shift+ArrowLeft", "Enter"):
        page.keyboard.press(key)
    figures(page, "game").to_have_text(["0", "1", "1"])
    expect(page.locator("#square")).to_have_text("12,8: Black")
    page.locator("#undo-move").press("Enter")
    figures(page, "game").to_have_text(["0", "0", "0"])


@firefox_too
def test_two_tabs_draw_on_one_grid_and_play_one_game(visit):
    page = empty_grid(visit(view="grid"))
    other = second_tab(page)
    figures(other, "grid").to_have_text(["0", "0"])
    draw(other, (2, 2))
    figures(page, "grid").to_have_text(["0", "1"])
    says(page, "#notice", "another tab")
    page.bring_to_front()
    draw(page, (9, 9))
    figures(other, "grid").to_have_text(["0", "2"])

    go_to(page, "game")
    new_game(page, white="human")
    other.bring_to_front()
    go_to(other, "game")
    figures(other, "game").to_have_text(["0", "0", "0"])
    other.mouse.click(*spot(other, "game", 1, 1))
    figures(page, "game").to_have_text(["0", "1", "0"])
    page.bring_to_front()
    page.mouse.click(*spot(page, "game", 5, 5))
    figures(other, "game").to_have_text(["0", "1", "1"])


@firefox_too
def test_the_grid_and_the_game_go_on_once_the_server_is_back(visit):
    page = new_game(visit(view="game"), white="human")
    page.mouse.click(*spot(page, "game", 1, 1))
    figures(page, "game").to_have_text(["0", "1", "0"])
    page.goto("#grid")
    page.reload()  # so that only the storage has the game
    figures(page, "grid").to_have_count(2)
    page.locator("#speed").press("End")
    press(page, "Run")
    page.server.stop()
    says(page, "#offline", "does not answer")
    stalled = int(page.inner_text("#grid-generation"))
    page.server.start()
    page.wait_for_function(
        "n => document.getElementById('grid-generation').textContent > n + 8", arg=stalled
    )
    page.server.stop()
    go_to(page, "game")
    says(page, "#offline", "does not answer")
    page.server.start()
    figures(page, "game").to_have_text(["0", "1", "0"])


@firefox_too
def test_a_narrow_page_stays_still_under_the_pen(visit):
    page = empty_grid(visit(view="grid", viewport={"width": 700, "height": 600}))
    board = page.locator("#grid-board")
    board.scroll_into_view_if_needed()
    before = board.bounding_box()
    draw(page, (5, 5), (5, 6))
    figures(page, "grid").to_have_text(["0", "2"])
    says(page, "#grid-table .lit", "underpopulation")
    assert board.bounding_box() == before


@firefox_too
def test_a_drawing_outlasts_a_smaller_grid_fewer_states_and_clear(visit):
    page = empty_grid(visit("two-strains", "grid"), 2)
    page.select_option("#tool", "2")
    draw(page, (1, 1), (16, 16))
    figures(page, "grid").to_have_text(["0", "0", "2"])
    page.select_option("#grid-size", "8,8")
    figures(page, "grid").to_have_text(["0", "0", "1"])
    page.select_option("#examples", "life")
    figures(page, "grid").to_have_text(["0", "1"])
    page.select_option("#grid-size", "32,32")
    figures(page, "grid").to_have_text(["0", "2"])
    page.select_option("#examples", "two-strains")
    figures(page, "grid").to_have_text(["0", "0", "2"])
    empty_grid(page, 2).reload()
    press(page, "Undo")
    figures(page, "grid").to_have_text(["0", "0", "2"])


@firefox_too
def test_a_click_on_the_slider_stops_no_game_and_the_past_is_marked(visit, tmp_path):
    page = visit(view="game")
    expect(page.locator("#headline")).to_have_text("Black to place")
    game = opened(BOAT, DIAGONAL, size=(13, 13))
    for _generation in range(6):
        game = game.step()
    record = as_text(SavedGame(game, dict.fromkeys(Player, PlayerType.HUMAN), stepping=True))
    upload(page, saved(tmp_path, "game.json", record))
    expect(page.locator("#next")).to_be_enabled()
    box = page.locator("#replay").bounding_box()
    page.uncheck("#stepwise")
    page.mouse.click(box["x"] + box["width"] - 6, box["y"] + box["height"] / 2, delay=500)
    expect(page.locator("#headline")).to_have_text("Black wins")
    page.locator("#replay").press("Home")
    expect(page.locator(".past #headline")).to_have_text("An earlier position")
    figures(page, "game").to_have_text(["0", "0", "0"])
    page.locator("#replay").fill("3")
    figures(page, "game").to_have_text(["0", "2", "1"])
    expect(page.locator("#replay")).to_have_value("3")
    press(page, "Back to the game")
    expect(page.locator("#headline")).to_have_text("Black wins")
    expect(page.locator(".past")).to_have_count(0)


def test_a_finger_draws_plays_and_edits(visit):
    page = empty_grid(visit(view="grid", has_touch=True, viewport={"width": 800, "height": 1000}))
    before = page.locator("#grid-board").bounding_box()
    screen = page.context.new_cdp_session(page)
    for type, row_number in [("touchStart", 12), ("touchMove", 8), ("touchMove", 3)]:
        x, y = spot(page, "grid", row_number, 5)
        screen.send("Input.dispatchTouchEvent", {"type": type, "touchPoints": [{"x": x, "y": y}]})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    figures(page, "grid").to_have_text(["0", "10"])
    assert page.locator("#grid-board").bounding_box() == before

    page.tap("nav [href='#game']")
    new_game(page, white="human").locator("#game-board").scroll_into_view_if_needed()
    page.touchscreen.tap(*spot(page, "game", 3, 3))
    figures(page, "game").to_have_text(["0", "1", "0"])

    page.tap("nav [href='#table']")
    row(checked(page), 5).locator(".action").tap()
    enter(page, "dead")
    assert "0 - - - 1 * cell = dead" in page.input_value("#text")
