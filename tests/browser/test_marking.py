"""Marking errors and scoring on a slider, by mouse, keyboard and touch."""

import re

import pytest
from playwright.sync_api import expect

from annotation.rating.campaigns.design import Task
from annotation.rating.grid.blind_page import grid_for_rater
from tests.support import studies
from tests.support.browsing import field, press
from tests.support.marking import (
    click_word,
    drag,
    drag_over,
    grade_button,
    point_of,
    stored_spans,
    text_at,
)

SOURCE = "Die Katze schläft heute."
TEXT = "The old dog sleeps badly."
ROWS = [["source", "A"], [SOURCE, TEXT], ["Ja.", "Yes."]]
PHONE = {"viewport": {"width": 390, "height": 720}, "has_touch": True, "is_mobile": True}
# Each text, with the letters at the two ends of a drag, and what that marks by words and by letters.
AWKWARD_TEXTS = [
    ("😀👩‍🚀 flies 🇨🇿 far", "👩", "l", "👩‍🚀 flies", "👩‍🚀 fl"),
    (
        "q\u0301x\u0323\u0302y az\u0303b c",
        "x",
        "z",
        "q\u0301x\u0323\u0302y az\u0303b",
        "x\u0323\u0302y az\u0303",
    ),
    ("one 𝒜\n\ntwo\nsix ten", "w", "i", "two\nsix", "wo\nsi"),
    ("他说𠮷野家很好。", "𠮷", "家", "𠮷野家", "𠮷野家"),
    ("ผมไม่ชอบ", "ไ", "ช", "ไม่ช", "ไม่ช"),
]
HEBREW_TEXTS = [
    ("קניתי 123 ספרים ב-45.60 דולר", "2", "פ", "123 ספרים", "23 ספ"),
    ("קניתי 123 ספרים ב-45.60 דולר", "6", "ת", "קניתי 123 ספרים ב-45.60", "תי 123 ספרים ב-45.6"),
    ("גרסת GPU שָׁלוֹם 7", "P", "ל", "GPU שָׁלוֹם", "PU שָׁל"),
]


def lines(page):
    """The listed marks, without the signs that keep a quotation's direction to itself."""
    return [
        re.sub("[\u2068\u2069]", "", line).strip() for line in page.locator(".mark-line").all_text_contents()
    ]


@pytest.mark.parametrize(("language", "cases"), [("en", AWKWARD_TEXTS), ("he", HEBREW_TEXTS)])
def test_offsets_are_exact_in_any_script(site, language, cases):
    rows = [["source", "A"], *([f"Satz {number}.", case[0]] for number, case in enumerate(cases))]
    grid = site.grid(rows, protocol="esa", languages=("de", language))
    expected = []
    for position, (_, first, last, *marked) in enumerate(cases, 1):
        text = text_at(grid.page, position)
        wording = text.text_content()
        for by_letter, words in enumerate(marked):
            drag(text, wording.index(first), wording.index(last), by_letter)
            grid.type("1")
            expected.append((position, wording.index(words), wording.index(words) + len(words), words))
        grid.type("60 ")
    grid.settled()
    studies.rate(grid.work)
    exported = studies.table(grid.project, "error-spans")
    assert sorted((row["segment"], row["start"], row["end"], row["text"]) for row in exported) == sorted(
        expected
    )


def test_arrows_follow_a_text_that_runs_from_right_to_left(site):
    grid = site.grid([["source", "A"], ["Satz.", "אחת שתיים שלוש"]], protocol="esa", languages=("de", "he"))
    press(grid.page, "w", "ArrowLeft", "Shift+ArrowLeft", "2")
    assert stored_spans(grid) == [("שתיים שלוש", "major")]


def test_by_mouse_marks_overlap_resize_carry_notes_and_lie_in_the_source(site):
    grid = site.grid(ROWS, protocol="mqm")
    page, text = grid.page, text_at(grid.page)
    click_word(text, "og")
    grade_button(page, "major", "Accuracy/Mistranslation").click()
    drag_over(text, "ld do")
    page.get_by_label("Note on this mark").click()
    grid.type("2 words\nare odd")
    grade_button(page, "minor", "Style/Awkward").click()
    click_word(text_at(page, column=0), "heute")
    # The keys still belong to the open mark after a click on nothing.
    page.locator("h1").click()
    grid.type("om1")
    click_word(text, "old")
    drag(text, TEXT.index("dog"), TEXT.index("badly"))
    page.keyboard.down("Shift")
    click_word(text, "sleeps")
    page.keyboard.up("Shift")
    press(page, "Escape")
    assert stored_spans(grid, parts=("side", "text", "category", "note")) == [
        ("translation", "dog", "Accuracy/Mistranslation", ""),
        ("translation", "old dog sleeps", "Style/Awkward", "2 words\nare odd"),
        ("source", "heute", "Accuracy/Omission", ""),
    ]
    expect(field(page, "spans/1/1")).to_have_value("Penalty 7")
    expect(page.locator("#progress")).to_have_text("1 of 2 answers")
    looks = text.locator("mark").evaluate_all(
        "marks => marks.map(mark => getComputedStyle(mark).textDecorationStyle)"
    )
    assert looks == ["dotted", "solid", "dotted"]

    studies.rate(grid.work)
    reader = site.signed_in(studies.account_for(grid.project))
    reader.wait_for_url(lambda address: "sign-in" not in address)
    reader.goto(studies.url("read-work", grid.project, grid.work.key))
    expect(text_at(reader, column=0).locator("mark")).to_have_text("heute")
    click_word(text_at(reader), "The")
    assert lines(reader) == [
        "Minor “old dog sleeps” Style / Awkward 2 words\nare odd",
        "Major “dog” Accuracy / Mistranslation",
        "Minor “heute” in the source Accuracy / Omission",
    ]


def test_by_keyboard_alone_from_the_first_mark_to_the_submission(site):
    grid = site.grid(ROWS, protocol="mqm")
    page = grid.page
    grid.type("/b")
    expect(text_at(page).locator("mark.open")).to_have_text("old")
    press(page, "Shift+A", *"mis")
    expect(page.locator(".category:visible .category-name")).to_have_text(["Omission", "Mistranslation"])
    expect(page.locator("#mark-category")).to_have_text("Accuracy/Mistranslation")
    press(page, "Tab", *"no 1", "Escape", "2", "b", "Control+Enter", "Control+Enter")
    expect(page.locator(".findings li")).to_have_text(
        [re.compile("Segment 1, Translation 1: 1 mark to grade"), re.compile("2, .*: marks or “No errors”")]
    )
    press(page, "Enter", "F2", "Space", "Space", "Space")
    assert stored_spans(grid, parts=("text", "severity", "note")) == [
        ("old dog", "major", "no 1"),
        ("badly", "major", ""),
    ]
    press(page, "Control+Enter")
    expect(page.get_by_text("is submitted. Thank you.")).to_be_visible()
    assert [row["penalty"] for row in studies.table(grid.project, "judgements")] == [10, 0]


@pytest.mark.parametrize("protocol", ["esa", "mqm"])
def test_by_touch_alone_on_a_phone(site, protocol):
    grid = site.grid(ROWS, PHONE, protocol)
    page, text = grid.page, text_at(grid.page)
    for word in ("old", "dog"):
        page.touchscreen.tap(*point_of(text, word))
        expect(text.locator("mark.open")).to_contain_text(word)
    expect(text_at(page, column=0)).to_be_in_viewport(ratio=1)
    page.get_by_label("End later").tap()
    grade_button(page, "major", "Fluency/Grammar" if protocol == "mqm" else "").tap()
    if protocol == "esa":
        page.locator(".slider:visible").tap()
    page.get_by_role("button", name="Next", exact=True).tap()
    page.get_by_role("button", name="No errors").tap()
    if protocol == "esa":
        field(page, "score/2/1/score").tap()
        for digit in "95":
            page.locator(f"#keypad [data-character='{digit}']").tap()
    assert stored_spans(grid) == [("old dog sleeps", "major")]
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.get_by_role("button", name="Submit").tap()
    expect(page.get_by_text("is submitted. Thank you.")).to_be_visible()


def test_a_slider_has_no_score_until_it_is_touched(site):
    grid = site.grid(ROWS, protocol="da")
    page = grid.page
    press(page, "Tab", "ArrowUp", "e", "Escape", "Control+Enter")
    expect(page.locator("#submitting-title")).to_have_text("2 scores are still missing")
    press(page, "Escape")
    track = page.locator(".track").first.bounding_box()
    page.mouse.click(track["x"] + track["width"] / 2, track["y"])
    assert grid.settled() == {"score/1/1/score": 50}
    page.mouse.down()
    page.mouse.move(track["x"] - 200, track["y"] + 40, steps=3)
    page.mouse.up()
    expect(field(page, "score/1/1/score")).to_have_value("0")
    press(page, "Control+z", "Tab", *"580")
    expect(page.locator("#remark")).to_have_text("580 is not between 0 and 100.")
    expect(page.locator(".slider.set")).to_have_count(1)
    press(page, "Backspace", "Tab")
    assert grid.settled() == {"score/1/1/score": 50, "score/2/1/score": 58}
    assert page.locator("[name^='edit/'], [name^='total/']").count() == 0


def test_a_post_edit_makes_marks_that_outlast_a_reload_and_go_with_undo(site):
    grid = site.grid(ROWS, protocol="esa")
    page = grid.page
    page.get_by_role("button", name="Edit").first.click()
    press(page, *["Backspace"] * 6, *"well.", "Home", "Delete", "Delete", "Delete", "A")
    page.reload()
    expect(field(page, "spans/1/1")).to_have_value("2 to grade")
    press(page, "Space", "1", "2")
    assert lines(page) == ["Minor “The” → “A”", "Major “badly” → “well”"]
    assert stored_spans(grid, parts=("correction", "origin")) == [("A", "rater"), ("well", "rater")]
    press(page, *["Control+z"] * 4)
    assert grid.settled() == {}


def test_in_a_long_text_the_open_mark_and_the_post_edit_are_in_view(site):
    grid = site.grid([["source", "A"], [SOURCE * 90, f"{TEXT} " * 150 + "Finis"]], protocol="esa")
    page = grid.page
    press(page, "e")
    expect(field(page, "edit/1/1")).to_be_in_viewport()
    press(page, "Backspace", "Escape")
    expect(page.locator("mark.open")).to_have_text("Finis")
    expect(page.locator("mark.open")).to_be_in_viewport(ratio=0.9)
    press(page, "1", "w")
    expect(page.locator("mark.open")).to_have_text("The")
    for element in ("mark.open", "#mark-panel", ".slider"):
        expect(page.locator(element)).to_be_in_viewport(ratio=0.9)


def test_suggestions_wait_for_the_rater(site):
    project = studies.make_project(ROWS)
    edited = studies.first_work(project)
    studies.enter(edited, {"edit/1/1": "The old cat sleeps well.", "edit/2/1": "No."})
    studies.rate(edited)
    task = Task("esa", suggesting="post-edits", percent_unsuggested=0)
    grid = site.grid_of(studies.first_work(project, task=task))
    page = grid.page
    expect(text_at(page).locator("mark")).to_have_text(["dog", "badly"])
    expect(field(page, "spans/1/1")).to_have_value("2 suggested")
    click_word(text_at(page), "badly")
    assert grid.settled() == {}
    page.get_by_role("button", name="Remove").click()
    grade_button(page, "major").click()
    assert stored_spans(grid, parts=("text", "severity", "origin")) == [("dog", "major", "suggested")]
    assert stored_spans(grid, position=2) is None


@pytest.mark.parametrize("hides_source", [False, True])
def test_a_reference_stands_beside_the_source_or_in_its_place(site, hides_source):
    project = studies.make_project([["source", "A", "Model"], [SOURCE, TEXT, "The cat sleeps today."]])
    task = Task("mqm", reference_id=project.translations.get(name="Model").pk, hides_source=hides_source)
    page = site.grid_of(studies.first_work(project, translations=["A"], task=task)).page
    shown = ["The cat sleeps today."] if hides_source else [SOURCE, "The cat sleeps today."]
    expect(page.locator(".source-text")).to_have_text(shown)
    press(page, "r")
    expect(page.locator("#reader-texts p").first).to_have_text(shown[0])


def test_practice_shows_the_expected_marks_beside_the_raters(site, settings):
    settings.ALLOWED_HOSTS += ["testserver"]
    rows = [
        ["document", *ROWS[0]],
        *([document, *row] for document in ("first", "second") for row in ROWS[1:]),
    ]
    project = studies.make_project(rows)
    [translation] = project.translations.all()
    practice = studies.add_exercise(
        project.documents.first(), "practice", range(1, 3), [translation], protocol="esa"
    )
    expected = {
        f"errors-1-{translation.pk}": "major: dog\nminor: badly",
        f"errors-2-{translation.pk}": "none",
    }
    studies.account_client(project).post(studies.url("exercise", project, practice.pk), expected)
    grid = site.grid_of(studies.first_work(project, protocol="esa"))
    page = grid.page
    assert grid_for_rater(project, grid.work)["feedback"] == []
    drag_over(text_at(page), "old dog")
    grid.type("160 t")
    press(page, "Control+Enter")
    expect(page.locator("#feedback-summary")).to_have_text("Marks as expected: 2 of 3.")
    expect(page.locator(".feedback mark")).to_have_text(["dog", "badly"])
    first, second = page.locator(".feedback").all()
    expect(first).to_contain_text(
        re.compile("✓ Found: Major .*dog.* \\(you said minor\\)✗ Missed: Minor .*badly")
    )
    expect(second).to_contain_text("✓ No errors, as expected")


@pytest.mark.parametrize(
    ("protocol", "present", "absent"),
    [
        ("da", ["slider", "Flawless"], ["No errors", "Edit the", "Pragmatics"]),
        ("esa", ["slider", "No errors", "Minor, major"], ["penalty", "Find the category"]),
        ("mqm", ["Find the category", "minor 0.10"], ["slider", "top score"]),
        ("grid-spans", ["No errors", "Pragmatics"], ["slider", "Find the category"]),
    ],
)
def test_hints_guidelines_and_keys_fit_the_protocol(db, protocol, present, absent):
    work = studies.first_work(studies.make_project(), protocol=protocol)
    response = studies.link_client(work.member).get(studies.url("grid", work.member.project, work.key))
    help_texts = studies.text_of(response).partition('id="page-data"')[0]
    assert [words for words in present + absent if words in help_texts] == present
