import pytest
from playwright.sync_api import expect

from annotation.rating.exercises import setting_up
from annotation.rating.models import Expectation
from tests.support import studies
from tests.support.browsing import field, press, start


def boxes(page, selector):
    return page.eval_on_selector_all(
        selector, "all => all.map(each => each.getBoundingClientRect().toJSON())"
    )


@pytest.mark.parametrize(("columns", "width"), [(4, 1366), (6, 1366), (4, 1024), (4, 768)])
def test_everything_fits_and_scores_line_up_under_headers_that_stay(site, columns, width):
    texts = ["Word " * 9 * size + "x" * 60 for size in range(1, columns + 1)]
    rows = [["source", *"ABCDEF"[:columns]], *([f"Satz {number}.", *texts] for number in range(12))]
    page = site.grid(rows, {"viewport": {"width": width, "height": 768}}).page
    press(page, *["ArrowDown"] * 8)
    assert page.evaluate(
        "[document.documentElement, sheet].every(each => each.scrollWidth <= each.clientWidth)"
    )
    cells = boxes(page, '[name^="score/9/"]')
    assert min(box["width"] for box in cells) >= 24
    assert len({box["top"] for box in cells}) == (1 if width > 768 else 2)
    expect(field(page, "score/9/1/spelling")).to_be_in_viewport(ratio=1)
    expect(page.locator("#column-heads .current")).to_be_in_viewport(ratio=1)


def test_texts_show_as_written(site):
    odd = ["007", "<b>bold</b></script>", "=1+1", "a &amp; b  c"]
    grid = site.grid([["source", "A"], *([text, text] for text in odd)])
    assert grid.page.locator(".source-text").all_text_contents() == odd
    assert [field(grid.page, f"edit/{at}/1").input_value() for at in range(1, 5)] == odd
    assert grid.page.locator("#rows b").count() == 0


def test_a_post_edit_shows_its_changes_live_and_can_be_reset_and_undone(site):
    grid = site.grid([["source", "A"], ["Die Katze schläft.", "The cat sleep."]])
    press(grid.page, "e", "ArrowLeft", "s")
    assert [grid.page.locator(f".edits {tag}").all_text_contents() for tag in ("del", "ins")] == [
        ["sleep"],
        ["sleeps"],
    ]
    assert grid.settled() == {"edit/1/1": "The cat sleeps."}
    grid.page.get_by_role("button", name="Reset").click()
    assert (grid.settled(), field(grid.page, "edit/1/1").input_value()) == ({}, "The cat sleep.")
    press(grid.page, "Control+z")
    assert grid.settled() == {"edit/1/1": "The cat sleeps."}


def test_differences_are_marked_and_a_translation_reads_as_running_text(site):
    rows = [
        ["source", "A", "B", "C"],
        ["Eins.", "A red cat.", "A red dog.", "A red dog."],
        ["Zwei.", *["It ran."] * 3],
    ]
    page = site.grid(rows).page
    press(page, "d")
    expect(page.locator("mark.alone")).to_have_text(["cat"])
    expect(page.locator("mark:not(.alone)")).to_have_text(["dog", "dog"])
    press(page, "r")
    expect(page.locator("#reader-texts p")).to_have_text(
        ["Eins. Zwei.", f"{field(page, 'edit/1/1').input_value()} It ran."]
    )
    press(page, "Escape", "?")
    expect(page.get_by_role("heading", name="Keys")).to_be_visible()
    press(page, "Escape", "g")
    expect(page.locator("#guidelines")).to_contain_text("nothing added or distorted")


def test_reading_a_translation_leaves_the_cursor_where_it_was(site):
    grid = site.grid([["source", "A", "B"], ["Ja.", "Yes.", "Yeah."]])
    grid.type("tt54")
    grid.page.get_by_role("button", name="Read as running text").last.click()
    expect(grid.page.locator("#reader [aria-pressed=true]")).to_have_text("Translation 2")
    press(grid.page, "Escape")
    expect(field(grid.page, "total/1/grammar")).to_be_focused()


def test_hebrew_that_starts_with_a_latin_word_runs_right_to_left(site):
    page = site.grid([["source", "A"], ["Google said so.", "Google אמרה כך."]], languages=("en", "he")).page
    assert field(page, "edit/1/1").evaluate(
        "each => [getComputedStyle(each).direction, each.closest('[lang]').lang]"
    ) == ["rtl", "he"]
    assert page.locator(".source-text").evaluate("each => getComputedStyle(each).direction") == "ltr"


def test_japanese_is_typed_with_an_input_method_and_compared_by_character(site):
    grid = site.grid([["source", "A"], ["I like cats.", "私は猫が好き"]], languages=("en", "ja"))
    devtools = grid.page.context.new_cdp_session(grid.page)

    def compose(*stages):
        for text in stages:
            devtools.send(
                "Input.imeSetComposition",
                {"text": text, "selectionStart": len(text), "selectionEnd": len(text)},
            )
            grid.settled()
        devtools.send(
            "Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229}
        )
        devtools.send("Input.insertText", {"text": stages[-1]})

    press(grid.page, "e")
    compose("ｄ", "で", "です")
    expect(grid.page.locator(".edits ins")).to_have_text(["です"])
    press(grid.page, "Escape")
    devtools.send("Input.imeSetComposition", {"text": "５", "selectionStart": 1, "selectionEnd": 1})
    devtools.send("Input.insertText", {"text": "５"})
    assert grid.settled() == {"edit/1/1": "私は猫が好きです", "score/1/1/spelling": 5}
    compose("４", "４。", "４。５")
    assert grid.settled()["score/1/1/terminology"] == 4.5
    compose("ｔ", "と", "とても")
    expect(grid.page.locator("#remark")).to_contain_text("“とても” is no score")
    assert len(grid.settled()) == 3


def test_practice_ends_with_feedback_and_leads_on(site):
    project = studies.make_project()
    alpha = project.translations.first()
    exercise = studies.add_exercise(project.documents.first(), "practice", range(1, 2), [alpha])
    ranges = {"style": [2, 3], "overall": [6, 6]}
    setting_up.set_expectations(
        exercise,
        [Expectation(exercise=exercise, position=1, translation=alpha, ranges=ranges, feedback="Stiff.")],
    )
    page = start(site.browser.device(), site.link(studies.first_work(project).member))
    press(page, "t", "t", "Control+Enter")
    expect(page.locator(".feedback")).to_have_text("✗ Style: expected 2 to 3✓ Overall: expected 6Stiff.")
    expect(page.locator("#feedback-summary")).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("link", name="Go on")).to_be_in_viewport(ratio=1)
    page.get_by_role("link", name="Go on").click()
    expect(page.get_by_role("heading", name="doc2")).to_be_visible()


def test_the_dashboard_follows_the_work_without_a_reload(site, grid):
    page = site.signed_in(studies.account_for(grid.project))
    page.goto(studies.url("assignments", grid.project))
    grid.type("ttt")
    page.get_by_role("link", name="25%").click()
    expect(page.locator("#column-heads bdi")).to_have_text(
        [f"{column.number}: {column.translation.name}" for column in grid.work.columns.all()]
    )
    expect(field(page, "score/1/3/overall")).to_have_value("6")


def test_a_researcher_sees_post_edits_as_tracked_changes(site):
    project = studies.make_project([["source", "Alpha"], ["Die Tür ist rot.", "The door is <b>blue</b>."]])
    work = studies.first_work(project)
    studies.enter(work, {"edit/1/1": "The door is <b>red</b>."})
    studies.rate(work)
    page = site.signed_in(studies.account_for(project, "researcher"))
    page.goto(studies.url("post-edits", project))
    expect(page.locator("td del")).to_have_text(["blue"])
    expect(page.locator("td ins")).to_have_text(["red"])
    expect(page.locator("td.text")).to_have_text("The door is <b>bluered</b>.")
