"""What a rater needs is in view together, on any screen."""

import pytest
from playwright.sync_api import expect

from annotation.projects.rubric import Rubric
from tests.support import studies
from tests.support.browsing import field, press

PHONE = {"viewport": {"width": 390, "height": 720}, "has_touch": True, "is_mobile": True}
LAPTOP = {"viewport": {"width": 1366, "height": 650}}


def rows_of(words, segments):
    texts = [f"{name} " + "slovíčko " * words for name in "ABCD"]
    return [["source", *"ABCD"], *([f"{number}. " + "word " * words, *texts] for number in range(segments))]


def expect_in_view_together(page):
    """The cursor's scores whole, and of its source and its text as much as their boxes hold."""
    row = page.locator(".shown-row")
    version = row.locator(".version", has=page.locator("input.current"))
    for part in (row.locator(".source .wording"), version.locator(".wording"), version.locator(".scores")):
        expect(part).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize("device", [PHONE, LAPTOP], ids=["phone", "laptop"])
def test_a_first_visit_shows_three_keys_wherever_the_cursor_starts(site, device):
    grid = site.grid(rows_of(20, 9), device)
    grid.type("t" * 30)
    grid.page.reload()
    keys = grid.page.locator("#first-keys")
    expect(keys).to_be_in_viewport(ratio=1)
    expect(keys.locator("kbd")).to_have_count(4)  # The digits are shown as a range.
    keys.get_by_role("button", name="Hide").click()
    grid.page.reload()
    expect(keys).to_be_hidden()


@pytest.mark.parametrize(
    ("device", "words"),
    [(PHONE, 25), (PHONE, 150), (LAPTOP, 150)],
    ids=["phone", "phone-long", "laptop-long"],
)
def test_the_source_one_translation_and_its_scores_are_in_view_together(site, device, words):
    page = site.grid(rows_of(words, 2), device).page
    for _ in range(8):
        expect_in_view_together(page)
        expect(page.locator("#rows textarea:visible")).to_have_count(2)
        press(page, "t")
    assert page.locator(".toolbar").bounding_box()["height"] < 50
    assert page.evaluate("document.documentElement.scrollWidth") == device["viewport"]["width"]
    assert field(page, "total/1/style").bounding_box()["width"] >= 44


@pytest.mark.parametrize("width", [1366, 1024])
def test_long_paragraphs_side_by_side_leave_the_scores_in_view(site, width):
    page = site.grid(rows_of(150, 3), {"viewport": {"width": width, "height": 650}}).page
    page.get_by_role("button", name="One at a time").click()
    expect(page.locator(".shown-row textarea:visible")).to_have_count(5)
    for _ in range(3):
        expect_in_view_together(page)
        press(page, *"tttt")


def test_no_meaning_is_clipped_and_no_two_heads_are_alike(site):
    meaning = "Terms are those of the field, and stay the same throughout. " * 5
    rubric = Rubric.from_lines(f"Term accuracy: {meaning}\nTerm consistency: Short.")
    page = site.grid(
        studies.sample_rows(1, 1, ["A"]), {"viewport": {"width": 1024, "height": 768}}, rubric=rubric
    ).page
    expect(page.locator(".meaning.current")).to_be_in_viewport(ratio=1)
    expect(page.locator("#column-heads .scores span")).to_have_text(["TeAc", "TeCo"])


def test_tips_on_a_phone_leave_the_room_to_the_texts(site):
    grid = site.grid(rows_of(150, 2), PHONE)
    page = grid.page
    assert page.locator("#first-keys").bounding_box()["height"] < 60
    grid.type("t4.5")
    expect(page.locator("#outcome")).to_contain_text("One decimal ends a score.")
    expect(page.get_by_role("button", name="Add a second decimal", exact=True)).to_be_in_viewport(ratio=1)
    expect(page.locator("#remark")).to_be_empty()
    expect(page.locator("#first-keys")).to_be_hidden()


def test_the_whole_journey_by_touch_alone_on_a_phone(site):
    rows = [["source", "A", "B"], ["Ja.", "Yes.", "Yeah."], ["Nein.", "No.", "Nope."]]
    grid = site.grid(rows, PHONE, rubric=Rubric.from_lines("Meaning\nOverall"))
    page = grid.page

    def tap(*names):
        for name in names:
            page.get_by_role("button", name=name, exact=True).first.tap()

    tap("More", "Guidelines", "Close")
    tap("5", "4", "Decimal point", "5", "3", "Decimal point", "2", "5", "Make it 3.25", "Repeat")
    tap("7", "Top", "Clear it", "Previous segment", "Translation 2")
    field(page, "edit/1/2").tap()
    page.keyboard.insert_text(" Sure.")
    edited = field(page, "edit/1/2").input_value()
    field(page, "comment/1").tap()
    page.keyboard.insert_text("Too casual.")
    tap("Next segment", "Top", "0", "Undo", "Top", "Top", "5", "5", "Decimal point", "5")
    page.get_by_label("Minutes spent").tap()
    page.keyboard.insert_text("12")
    tap("Submit")
    expect(page.get_by_role("button", name="Take it back")).to_be_in_viewport()
    stored = grid.stored()
    scores = [value for name, value in stored.items() if name.startswith(("score/", "total/"))]
    assert scores == [5, 4.5, 3.25, 3.25, 6, 6, 6, 6, 6, 6, 5, 5.5]
    assert (stored["edit/1/2"], stored["comment/1"], stored["minutes"]) == (edited, "Too casual.", 12)
    assert "Sure." in edited
    assert grid.work.status == "submitted"
