"""One rater's journey, the same in each engine."""

import json

import pytest

from annotation.projects.rubric import Rubric
from tests.support import other_browsers, studies
from tests.support.browsing import press

ROWS = [["source", "A"], ["Die Katze schläft.", "The cat sleeps."], ["Ja.", "Yes."]]


@pytest.fixture(params=["chromium", "firefox", "webkit"])
def page(request, site, tmp_path):
    if request.param == "chromium":
        page = site.browser.device()
        page.press = lambda *keys: press(page, *keys)
        yield page
    else:
        with getattr(other_browsers, request.param)(tmp_path) as page:
            yield page


def wait_for(page, selector, text=""):
    element = f"document.querySelector({json.dumps(selector)})"
    page.wait_for_function(
        f"() => document.readyState === 'complete' && {element}?.textContent.includes({json.dumps(text)})"
    )


def click(page, selector):
    wait_for(page, selector)
    page.click(selector)


def test_rate_edit_slip_reload_submit_and_take_back(site, page):
    project = studies.make_project(ROWS, rubric=Rubric.from_lines("Meaning\nStyle\nOverall"))
    work = studies.first_work(project)
    page.goto(site.link(work.member))
    click(page, "main button.primary")
    wait_for(page, "#rows input.current")
    assert page.evaluate("document.querySelectorAll('.bench-notices .notice:not([hidden])').length") == 0

    page.press(*"5.75m4,5 e", "Enter", *"pokud ano", "Escape", *"c1. wrong tense", "Tab", *"743")
    wait_for(page, "#remark", "743 is not between 0 and 6.")
    page.press("Escape", "3")
    click(page, "[name='edit/2/1']")
    page.press("End", *" indeed", "Control+Enter")
    for key in (
        "[data-character='2']",
        "[data-action=point]",
        "[data-character='5']",
        "[data-action=repeat]",
    ):
        click(page, f"#keypad {key}")
    page.press(*"5 ")
    click(page, "[name='score/1/1/meaning']")
    page.press("t")
    wait_for(page, "#outcome", "Replaced 3 scores")
    page.reload()
    click(page, "#outcome button")
    click(page, "#minutes")
    page.press(*"45 min")
    wait_for(page, "#saving-state", "Saved")
    click(page, "[data-action=submit]")
    wait_for(page, "main", "is submitted. Thank you.")

    values = studies.values_of(work)
    scores = [value for name, value in values.items() if name.startswith(("score/", "total/"))]
    assert scores == [5.75, 4.5, 4.5, 3, 2.5, 2.5, 5, 5, 5]
    texts = [values[name] for name in ("edit/1/1", "comment/1", "edit/2/1")]
    assert texts == ["The cat sleeps.\npokud ano", "1. wrong tense", "Yes. indeed"]
    assert (values["minutes"], work.status) == (45, "submitted")

    click(page, "form[action$='/retract/'] button")
    wait_for(page, "#rows input.current")
    work.refresh_from_db()
    assert work.status == "started"


def test_mark_by_mouse_and_by_keys_and_slide(site, page):
    work = studies.first_work(studies.make_project([ROWS[0], ["Ja.", "😀 " + "sleeps" * 12]]), protocol="esa")
    page.goto(site.link(work.member))
    click(page, "main button.primary")
    wait_for(page, "#rows input.current")
    click(page, ".markable")
    page.press("2", "/", "a", "1")
    click(page, ".slider")
    wait_for(page, "#progress", "2 of 2")
    wait_for(page, "#saving-state", "Saved")
    values = studies.values_of(work)
    spans = [(span["start"], span["end"], span["severity"]) for span in json.loads(values["spans/1/1"])]
    assert spans == [(2, 74, "major"), (0, 1, "minor")]
    assert 45 <= values["score/1/1/score"] <= 55
