"""Post-edits, comments and minutes in a real text box. tests/static has the rules that need no page."""

from playwright.sync_api import expect

from tests.support.browsing import cursor, field, press

ROWS = [["source", "A"], ["Die Katze schläft.", "The cat sleeps."], ["Ja.", "Yes."]]
CLIPBOARD = {"permissions": ["clipboard-read", "clipboard-write"]}


def paste(page, text):
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    press(page, "Control+v")


def texts(grid):
    return {name: value for name, value in grid.settled().items() if not name.startswith("score/")}


def test_enter_breaks_the_line_and_scoring_goes_on_where_it_was(site):
    grid = site.grid(ROWS)
    grid.type("te\nPokud ano")
    press(grid.page, "Tab")
    grid.type("cSee:\n1. wrong tense")
    press(grid.page, "Control+Enter")
    grid.type("4")
    field(grid.page, "edit/1/1").click()
    press(grid.page, "Control+End", "!", "Escape", "3")
    assert texts(grid) == {"edit/1/1": "The cat sleeps.\nPokud ano!", "comment/1": "See:\n1. wrong tense"}
    scores = [value for name, value in grid.stored().items() if name.startswith("score/")]
    assert scores == [6] * 7 + [4, 3]
    expect(grid.page.locator("#submitting")).to_be_hidden()


def test_a_text_too_long_is_refused_whole_and_one_pasted_unchanged_is_no_edit(site):
    grid = site.grid(ROWS, CLIPBOARD)
    press(grid.page, "e", "Control+a")
    paste(grid.page, "x" * 24_895)
    expect(grid.page.locator("#remark")).to_contain_text("24,895 characters, and the limit is 20,000")
    expect(field(grid.page, "edit/1/1")).to_have_value("The cat sleeps.")
    paste(grid.page, "The cat sleeps.\r\n")
    expect(field(grid.page, "edit/1/1")).to_have_value("The cat sleeps.\n")
    assert (texts(grid), grid.page.locator(".edits").count()) == ({}, 0)
    press(grid.page, "Escape")
    expect(field(grid.page, "edit/1/1")).to_have_value("The cat sleeps.")


def test_reset_leaves_the_caret_in_the_text_where_undo_takes_it_back(site):
    grid = site.grid(ROWS)
    press(grid.page, "e", "ArrowLeft", *" on")
    grid.page.get_by_role("button", name="Reset").click()
    assert (texts(grid), cursor(grid.page)) == ({}, "edit/1/1")
    press(grid.page, "Control+z", *"ly")
    assert texts(grid) == {"edit/1/1": "The cat sleeps only."}


def test_minutes_are_read_as_people_write_them_or_the_page_does_not_say_saved(grid):
    page = grid.page
    minutes = page.get_by_label("Minutes spent")
    minutes.press_sequentially("45 min")
    assert grid.settled() == {"minutes": 45}
    minutes.fill("٥٠")
    minutes.blur()
    expect(minutes).to_have_value("50")
    minutes.fill("1 day")
    expect(page.locator("#minutes-refusal")).to_contain_text("“1 day” is not a time")
    expect(page.locator("#saving-state")).to_have_text("Not saved")
    field(page, "score/1/1/spelling").click()
    grid.type("t" * 12)
    press(page, "Control+Enter")
    expect(page.locator("#submitting")).to_contain_text("First mend or clear the minutes")
    press(page, "Escape")
    minutes.fill("1:30")
    assert grid.settled()["minutes"] == 90
