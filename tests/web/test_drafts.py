"""What is typed in a cell, and not yet in the file, while other things happen."""

from contextlib import contextmanager

from dtengine.files import write_atomically
from tests.web.files import FEES, saved
from tests.web.pages import append, checked, expect, press, row, says, second_tab, set_cell

ALIKE = "age: 0..120\nage\n< 18   * fee = 5\n18..64 * fee = 5\n>= 65  * fee = 5\n"


@contextmanager
def slow_engine(page):
    """No edit is answered until the block ends."""
    page.evaluate(
        """() => {
            const [send, held] = [fetch, new Promise((resolve) => (window.release = resolve))];
            window.fetch = (to, ...more) =>
                to === "api/edit" ? held.then(() => send(to, ...more)) : send(to, ...more);
        }"""
    )
    yield
    page.evaluate("release()")


def type_in(page, number, column, keys):
    row(page, number).locator(f"[data-column='{column}']").click()
    for at, text in enumerate(keys.split("\t")):
        if at:
            page.keyboard.press("Tab")
        page.keyboard.type(text)


def shows(page, *cells):
    expect(page.locator("#drawing tr:not(.unset, .gap) td[data-column]")).to_have_text([*cells])


def test_tab_goes_from_row_to_row_and_a_cell_is_retyped_ahead_of_the_engine(visit, fees):
    page = checked(visit(fees))
    with slow_engine(page):
        type_in(page, 1, 0, "< 16\t4\t>= 16\t8\n")
        page.keyboard.type("9\n")  # back to what the file still has
        page.keyboard.press("Enter")
        page.keyboard.press("Shift+Tab")
        page.keyboard.press("Shift+Tab")
        page.keyboard.type("3\n")
    expect(page.locator("#drawing.pending")).to_have_count(0)
    expected = "< 16 * fee = 3\n>= 16 * fee = 9"
    assert page.input_value("#text").split()[3:] == expected.split()


def test_a_refused_text_waits_while_the_next_cells_are_typed(visit, fees):
    page = checked(visit(fees))
    with slow_engine(page):
        type_in(page, 1, 0, "< (\t4\t>= 21")
    page.wait_for_function("() => document.querySelector('#text').value.includes('fee = 4')")
    page.keyboard.press("Enter")
    page.wait_for_function("() => document.querySelector('#text').value.includes('>= 21')")
    expect(page.locator("#cell[aria-invalid=true]")).to_have_value("< (")
    says(page, "#notice", "the cell < (")


def test_typing_stays_with_its_row_when_another_editor_moves_that(visit, tmp_path):
    file = saved(tmp_path, "fees.dt", ALIKE)
    page = checked(visit(file, write=True))
    type_in(page, 2, 1, "9")
    write_atomically(file, ALIKE.replace("< 18   * fee = 5\n", ""))
    says(page, "#verdict", "1 error")
    page.keyboard.press("Enter")
    shows(page, "18..64", "9", ">= 65", "5")


def test_typing_is_refused_when_another_tab_has_changed_its_row(visit, tmp_path):
    page = checked(visit(saved(tmp_path, "fees.dt", ALIKE)))
    type_in(page, 2, 1, "9")
    set_cell(second_tab(page), 2, 0, "18..60")
    says(page, "#verdict", "1 error")
    page.press("#cell", "Enter")
    says(page, "#notice", "in the meantime")
    expect(page.locator("#cell[aria-invalid=true]")).to_have_value("9")
    shows(page, "< 18", "5", "18..60", "5", ">= 65", "5")


def test_an_open_cell_is_not_saved_until_save_is_pressed(visit, fees):
    page = checked(visit(fees, write=True))
    type_in(page, 1, 1, "4")
    expect(page.locator("#saved")).to_have_text("Not saved")
    press(page, "Save")
    expect(page.locator("#saved")).to_have_text("Saved")
    assert fees.read_text(encoding="utf-8") == FEES.replace("5", "4")


def test_with_no_engine_a_changed_cell_has_no_verdict_and_is_guarded(visit, fees):
    page = checked(visit(fees))
    page.server.stop()
    type_in(page, 1, 0, "< 16\n")
    expect(page.locator("#verdict")).to_be_hidden()
    assert not page.evaluate("dispatchEvent(new Event('beforeunload', {cancelable: true}))")
    page.server.start()
    says(page, "#verdict", "1 error")
    expect(page.locator("#verdict")).to_be_visible()


def test_a_key_pressed_during_a_clash_saves_nothing_after_it(visit, fees):
    page = checked(visit(fees, write=True))
    append(page, "# mine\n")
    write_atomically(fees, theirs := FEES + "# theirs\n")
    expect(page.locator("#clash")).to_be_visible()
    page.keyboard.press("Control+s")
    press(page, "Go on with mine")
    set_cell(page, 1, 1, "4")  # comes after anything that was waiting
    assert fees.read_text(encoding="utf-8") == theirs


def test_a_page_that_outlives_its_server_says_what_the_next_one_has(visit, fees, tmp_path):
    page = checked(visit(fees, write=True))
    append(page, "# mine\n")
    page.server.serve(other := saved(tmp_path, "other.dt", ALIKE), write=True)
    says(page, "#notice", "another file")
    expect(page.locator("#text")).to_have_value(ALIKE)
    page.server.serve(other, write=False)
    says(page, "#saved", "without --write")
    press(page, "Undo")
    expect(page.locator("#text")).to_have_value(FEES + "# mine\n")
