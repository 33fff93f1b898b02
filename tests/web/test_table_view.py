"""The Table view in a real browser."""

import json
import re

import pytest

from dtengine.files import write_atomically
from dtengine.formats import loads
from tests.web.files import DMN, FEES, saved, sheets, workbook
from tests.web.pages import (
    OVERFLOWING,
    append,
    checked,
    download,
    downloaded,
    enter,
    expect,
    figures,
    go_to,
    press,
    row,
    says,
    second_tab,
    set_cell,
    speak,
    upload,
)

firefox_too = pytest.mark.firefox_too


def test_a_gap_is_shown_with_its_example_and_mended(visit):
    page = visit()
    text, verdict = page.locator("#text"), page.locator("#verdict")
    expect(verdict).to_contain_text("clean")
    text.fill(text.input_value().replace("  0 0 0 1 0 * cell = dead   -- stays as it is\n", ""))
    expect(page.locator("#findings li")).to_contain_text(["a dead cell with 2 neighbours"])
    expect(page.locator("#findings .living")).to_have_count(2)
    expect(page.locator("#drawing tr.error td")).to_have_text(["0", "0", "0", "1", "0", "?"])

    press(page, "Complete")
    expect(page.locator("#notice")).to_have_text("rows added: 0 impossible, 1 missing")
    row(checked(page), 15).locator("th").click()  # the caret goes to the row's end
    page.keyboard.press("Backspace")
    page.keyboard.type("cell = dead")
    expect(verdict).to_contain_text("clean")


def test_a_files_text_stays_text_and_keeps_its_line_ends_and_byte_order_mark(visit, fees, tmp_path):
    mark = "<b id=planted>x</b>"
    text = f'name: "{mark}"\nconditions: ["{mark}?"]\nrules: |\n  1 * go -- {mark}\n'

    def as_bytes(text):
        return text.replace("\n", "\r\n").encode("utf-8-sig")

    page = checked(visit(fees))
    upload(page, saved(tmp_path, "mine.yaml", as_bytes(text)))
    for part in ("#table-name", "#drawing thead", "#drawing small", "#findings"):
        says(page, part, mark)
    expect(page.locator("#planted")).to_have_count(0)
    set_cell(page, 1, 0, "0")
    append(page, "# mine\n")
    assert download(page) == ("mine.yaml", as_bytes(text.replace("1 *", "0 *") + "# mine\n"))


@firefox_too
def test_a_dmn_file_is_completed_filled_in_and_simplified_as_itself(visit, fees, tmp_path):
    page = checked(visit(fees))
    upload(page, saved(tmp_path, "fares.dmn", DMN))
    says(page, "#table-name", "band")
    press(page, "Complete")
    says(page, "#notice", "1 missing")
    set_cell(page, 4, 1, '"adult"')
    says(page, "#whole", "all 2 decisions are clean")
    press(page, "Simplify")
    says(page, "#notice", "rows: 4 -> 3")
    name, content = download(page)
    lost = [line for line in DMN.splitlines() if line not in content.decode().splitlines()]
    assert (name, [re.search(r'id="(\w+)"', line)[1] for line in lost]) == (
        "fares.dmn",
        ["band0", "band1"],
    )
    assert b"section" not in content
    assert download(page, "dmn") == (name, content)


@firefox_too
def test_a_workbook_keeps_its_sheets_title_and_labels(visit, fees, tmp_path):
    page = checked(visit(fees))
    upload(page, saved(tmp_path, "fares.xlsx", original := workbook()))
    says(page, "#verdict", "1 error")
    assert download(page, "xlsx") == ("fares.xlsx", original)
    page.click("#drawing .gap")
    enter(page, "9")
    says(page, "#verdict", "clean")
    page.reload()
    before, after = sheets(original), sheets(download(checked(page), "xlsx")[1])
    assert (after["Notes"], after["Sheet"][:5]) == (before["Notes"], before["Sheet"])
    assert after["Sheet"][-1] == ("R3", "[18..64]", 9)


@firefox_too
def test_an_unreadable_decision_hides_no_other(visit, tmp_path):
    broken = DMN.replace("<outputEntry><text>9</text></outputEntry>", "")
    page = visit(saved(tmp_path, "fares.dmn", broken))
    expect(page.locator("#decisions span")).to_have_text(["1 error", "cannot be read"])
    set_cell(page, 3, 0, ">= 18")
    expect(page.locator("#decisions span")).to_have_text(["clean", "cannot be read"])
    page.click("#decisions .error")
    says(page, "#findings", "the rule fare1 has 0")
    expect(page.locator("#drawing td")).to_have_count(0)
    page.get_by_role("button", name="line").click()
    expect(page.locator("#text")).to_be_focused()


@firefox_too
def test_typing_and_simplify_are_undone_and_redone_and_a_reload_loses_neither(visit, tmp_path):
    page = checked(visit(saved(tmp_path, "fees.dt", first := FEES.replace("9", "5"))))
    text = page.locator("#text")
    press(page, "Simplify")
    says(page, "#notice", "proved equal")
    simplified = text.input_value()
    append(page, "# mine")
    page.reload()
    expect(text).to_have_value(simplified + "# mine")
    press(page, "Undo")
    expect(text).to_have_value(simplified)
    text.press("Control+z")
    expect(text).to_have_value(first)
    page.reload()
    press(checked(page), "Redo")
    expect(text).to_have_value(simplified)
    text.press("Control+Shift+z")
    expect(text).to_have_value(simplified + "# mine")


@firefox_too
def test_two_tabs_edit_one_text(visit, fees):
    page = checked(visit(fees))
    other = checked(second_tab(page))
    append(other, "# one\n")
    says(page, "#notice", "another tab")
    page.bring_to_front()
    append(page, "# two\n")
    expect(other.locator("#text")).to_have_value(FEES + "# one\n# two\n")


@firefox_too
def test_a_staircase_is_read_whatever_was_in_the_editor_and_new_has_formats(visit):
    page = checked(visit())
    page.fill("#text", "")
    page.fill("#text", text := "Raining?\n| Cold?\n1 - * stay\n0 1 * coat\n0 0 * go\n")
    says(page, "#drawing", "coat")
    says(page, "#verdict", "clean")
    assert download(page) == ("life.dt", text.encode())
    page.select_option("#new", "dmn")
    says(page, "#drawing", "member")
    name, content = download(page)
    assert (name, len(loads(content, name)[0].rules)) == ("table.dmn", 3)


@firefox_too
def test_a_text_is_checked_once_the_server_is_back_and_a_broken_one_is_not_run(visit):
    page = visit()
    says(page, "#verdict", "clean")
    page.server.stop()
    page.fill("#text", text := page.input_value("#text").replace("1 1 - - - *", "1 1 - - *"))
    says(page, "#offline", "does not answer")
    expect(page.locator("#report")).to_have_attribute("aria-busy", "true")
    assert download(page) == ("life.yaml", text.encode())
    page.server.start()
    says(page, "#verdict", "cannot be read")
    expect(page.locator("#offline")).to_be_empty()
    says(page, "#gutter .error", "1 1 - - *")
    page.get_by_role("link", name="Grid").click()
    says(page, "#grid-refusal", "life.yaml:11")


def test_the_keyboard_edits_cell_after_cell_and_a_refused_text_comes_back(visit, fees):
    page = checked(visit(fees))
    page.locator("#drawing").press("ArrowDown")
    page.keyboard.type("< 16")
    page.keyboard.press("Tab")
    page.keyboard.type("4\n")  # with no wait for the engine
    expect(page.locator("#text")).to_have_value(re.compile(r"< 16 +\* fee = 4\n"))
    row(checked(page), 2).locator("td").first.click()
    page.keyboard.type(">= (\n")
    expect(page.locator("#cell[aria-invalid=true]")).to_have_value(">= (")
    says(page, "#notice", "the cell >= (")
    enter(page, "16)")
    says(page, "#verdict", "clean")


def test_a_slow_click_on_the_next_cell_outlasts_the_redrawing(visit, fees):
    page = checked(visit(fees))
    row(page, 1).locator(".action").click()
    page.keyboard.type("4")
    row(page, 2).locator(".action").click(delay=300)
    expect(page.locator("#cell")).to_have_value("9")
    expect(page.locator("#text")).to_have_value(FEES.replace("5", "4"))


def test_the_type_is_the_largest_that_fits_whatever_it_was_before(visit, fees):
    page = checked(visit(fees))
    table, sizes = page.locator("#drawing table"), []
    for count in (12, 2, 30, 12):
        page.fill("#text", f"n: 0..{count - 1}\nn\n" + "".join(f"{n} * a\n" for n in range(count)))
        expect(checked(page).locator("#drawing th[scope=row]:not(:empty)")).to_have_count(count)
        sizes.append(table.evaluate("table => parseFloat(getComputedStyle(table).fontSize)"))
    assert sizes[1] > sizes[0] == sizes[3] > sizes[2]


def test_otherwise_is_set_and_rows_are_copied_and_deleted(visit, tmp_path):
    page = visit(saved(tmp_path, "fares.dmn", DMN))
    set_cell(page, 0, 1, '"adult"')
    says(page, "#verdict", "clean")
    row(page, 3).locator("th").click()
    press(page, "Copy row")
    says(page, "#findings", "overlap")
    press(page, "Delete row")
    says(page, "#verdict", "clean")
    band = loads(download(page)[1], "fares.dmn")[0]
    assert (len(band.rules), band.otherwise.text) == (3, 'band = "adult"')


def test_each_decision_has_its_verdict_and_an_input_lights_its_rows(visit, tmp_path):
    page = visit(f"{saved(tmp_path, 'fares.dmn', DMN)}::fare")
    expect(page.locator("#whole.error")).to_have_text("errors in 1 of 2 decisions")
    expect(page.locator("#decisions button")).to_have_text(["band1 error", "farecleanfed by band"])
    page.get_by_label("age", exact=True).fill("14")
    says(page, "#answer", re.compile('fare = 5.*band = "child", by row 2'))
    expect(page.locator("#drawing .lit th")).to_have_text("1")
    page.click("#decisions .error")
    says(page, "#verdict", "band: 1 error")
    expect(page.locator("#drawing .lit th")).to_have_text("2")
    press(page, "Try")
    says(page, "#answer.warning", "no row matches")
    assert 18 <= int(page.input_value("[name=age]")) < 65
    expect(page.locator("#drawing .lit")).to_have_count(0)


def test_a_long_table_is_drawn_in_part_edited_anywhere_and_printed_whole(visit, tmp_path):
    rules = "".join(f"{n} * fee = {n}\n" for n in range(300))
    page = checked(visit(saved(tmp_path, "long.dt", f"n: 0..299\nn\n{rules}")))
    rows = page.locator("#drawing tr[data-at]")
    assert rows.count() < 100
    page.click("#try summary")
    page.fill("[name=n]", "250")
    expect(page.locator("#drawing .lit")).to_be_in_viewport()
    set_cell(page, 251, 1, "7")
    says(page, "#answer", "fee = 7")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.dispatch_event("#drawing", "scroll")  # which redraws it
    page.emulate_media(media="print")
    expect(rows.locator("visible=true")).to_have_count(300)
    expect(page.locator("#verdict")).to_be_visible()
    expect(page.locator("button:visible, select:visible, textarea:visible")).to_have_count(0)
    assert page.locator("#drawing, #drawn").evaluate_all(OVERFLOWING) == []


def test_a_table_that_cannot_be_edited_says_so_and_offers_a_copy(visit, shared):
    page = visit(shared / "corpus/sheets/camunda/test6.xlsx")
    says(page, "#read-only", "can be read, but not edited")
    press(page, "Edit a copy")
    expect(page.locator("#file")).to_have_text("test6.dt")
    expect(checked(page).locator("#drawing")).to_contain_class("editable")


@firefox_too
def test_a_file_is_saved_and_followed_and_a_clash_loses_neither_side(visit, fees):
    page = checked(visit(fees, write=True))
    text = page.locator("#text")
    append(page, "# one\n")
    expect(page.locator("#saved")).to_have_text("Not saved")
    text.press("Control+s")
    expect(page.locator("#saved")).to_have_text("Saved")
    assert fees.read_text(encoding="utf-8") == FEES + "# one\n"

    write_atomically(fees, theirs := FEES + "# two\n")
    expect(text).to_have_value(theirs)

    append(page, "# mine\n")
    mine = text.input_value()
    write_atomically(fees, theirs := FEES + "# three\n")
    assert downloaded(page, lambda: page.click("#download-theirs"))[1] == theirs.encode()
    press(page, "Go on with mine")
    press(page, "Undo")
    expect(text).to_have_value(theirs)
    press(page, "Redo")
    expect(text).to_have_value(mine)
    assert fees.read_text(encoding="utf-8") == theirs
    press(page, "Save")
    expect(page.locator("#saved")).to_have_text("Saved")
    assert fees.read_text(encoding="utf-8") == mine


def test_a_clash_is_found_after_a_reload_and_an_example_is_never_saved(visit, fees):
    page = checked(visit(fees, write=True))
    append(page, "# mine\n")
    page.goto("about:blank")
    fees.write_text(theirs := FEES + "# theirs\n", encoding="utf-8")
    page.goto("")
    press(page, "Take the one on the disk")
    expect(page.locator("#text")).to_have_value(theirs)
    press(page, "Undo")
    expect(page.locator("#text")).to_have_value(FEES + "# mine\n")
    page.select_option("#examples", "life")
    says(page, "#saved", "not the file")
    expect(page.locator("#save")).to_be_disabled()
    fees.write_text(FEES + "# meanwhile\n", encoding="utf-8")
    press(page, "Undo")
    expect(page.locator("#clash")).to_be_visible()


def test_a_feeder_in_another_file_is_followed_too(visit, fees, tmp_path):
    text = "inputs: {fee: from fees.dt}\nrules: |\n  5 * cheap\n  9 * dear\n"
    page = visit(saved(tmp_path, "word.yaml", text), write=True)
    says(page, "#verdict", "clean")
    write_atomically(fees, FEES.replace("9", "10"))
    says(page, "#findings", "fed: fee = 10")


def test_what_the_first_release_stored_opens_whole(visit, root):
    page = checked(visit())
    given = {"file": "life.yaml", "text": page.input_value("#text"), "choice": 0}
    stored = {
        "given": given,
        "source": given | {"text": given["text"] + "# mine\n"},
        "earlier": [{"file": "fees.dt", "text": FEES, "choice": 0}],
        "grid": {"size": [8, 8], "cells": "111".ljust(64, "0"), "generation": 4, "seed": 1},
        "history": [[3], [3]],
        "game": (root / "tests/format1/game.json").read_text(encoding="utf-8"),
    }
    items = {f"dtengine.{k}": json.dumps({"format": 1, "value": v}) for k, v in stored.items()}
    page.evaluate("items => { localStorage.clear(); Object.assign(localStorage, items) }", items)
    page.reload()
    expect(page.locator("#text")).to_have_value(stored["source"]["text"])
    go_to(page, "grid")
    figures(page, "grid").to_have_text(["4", "3"])
    go_to(page, "game")
    expect(page.locator("#standing")).to_have_class("card over")
    go_to(page, "table")
    press(page, "Undo")
    expect(page.locator("#text")).to_have_value(FEES)


@firefox_too
def test_nothing_is_cut_or_covered_on_a_small_projector(visit):
    check_layout(visit, "pt", (1024, 768))


def test_nothing_is_cut_or_covered_on_a_wide_projector(visit):
    check_layout(visit, "es", (1280, 720))


def check_layout(visit, language, size):
    page = visit(viewport=dict(zip(("width", "height"), size, strict=True)))
    speak(page, language)
    parts = page.locator("html, main, .bar, .bar > *, .rules, #why, #standing, footer")
    for view, last in [("grid", "#grid-table td"), ("game", "polyline"), ("table", "#drawing td")]:
        go_to(page, view)
        expect(page.locator(f"#{view}-view {last}").first).to_be_attached()
        assert parts.evaluate_all(OVERFLOWING) == []
    append(page, "# " + "a long line " * 12)
    checked(page).click("#simplify")
    expect(page.locator("#notice")).not_to_be_empty()
    verdict, notice = (checked(page).locator(p).bounding_box() for p in ("#verdict", "#notice"))
    assert verdict["y"] + verdict["height"] <= notice["y"]
    assert page.locator("#text").evaluate("text => text.scrollWidth <= text.clientWidth")
    assert parts.evaluate_all(OVERFLOWING) == []
