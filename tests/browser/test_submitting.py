"""Submit sends what any tab holds, submits only what the page shows, and tells the truth about it."""

import pytest
from playwright.sync_api import expect

from annotation.rating.campaigns.reopening import reopen
from tests.support import studies
from tests.support.browsing import cut_off, field, press, saved, silence, start, stop_catching_up


@pytest.fixture
def scored(site):
    grid = site.grid([["source", "A"], ["Ja.", "Yes."]])
    grid.type("5 5 ")
    saved(grid.page)
    return grid


def status(grid):
    grid.work.refresh_from_db()
    return grid.work.status


def expect_submitted(page):
    expect(page.get_by_text("is submitted. Thank you.")).to_be_visible()


def test_an_edit_from_a_tab_that_was_closed_offline_is_sent(scored):
    page = scored.page
    other = start(page.context.new_page(), scored.link)
    cut_off(page)
    silence(other)
    other.keyboard.type("e Indeed.")
    other.close()
    expect(page.locator("#saving-state")).to_have_text("Offline")
    page.context.unroute_all(behavior="wait")
    expect(field(page, "edit/1/1")).to_have_value("Yes. Indeed.")
    press(page, "Control+Enter")
    expect_submitted(page)
    assert (scored.stored()["edit/1/1"], status(scored)) == ("Yes. Indeed.", "submitted")


def test_values_from_another_device_are_shown_before_they_are_submitted(scored):
    page = scored.page
    stop_catching_up(page)
    studies.enter(scored.work, {"score/1/1/style": 4})
    press(page, "Control+Enter")
    expect(page.locator(".findings li")).to_contain_text(["Segment 1, Translation 1, Style: 4"])
    expect(field(page, "score/1/1/style")).to_have_value("4")
    assert status(scored) == "started"
    page.get_by_role("button", name="Submit with these").click()
    expect_submitted(page)


def test_a_page_whose_work_was_finished_elsewhere_catches_up_and_leads_on(grid):
    grid.page.wait_for_load_state("networkidle")
    stop_catching_up(grid.page)
    studies.rate(grid.work)
    press(grid.page, "Control+Enter")
    expect(grid.page.locator("#closed")).to_contain_text("has been submitted")
    expect(field(grid.page, "total/3/overall")).to_have_value("5")
    grid.page.get_by_role("link", name="Go on").click()
    expect_submitted(grid.page)


def test_a_lost_answer_is_asked_for_again(scored):
    page = scored.page
    is_losing = True

    def lose_answers(route):
        response = route.fetch()
        route.abort() if is_losing else route.fulfill(response=response)

    page.route("**/submit/?digest=*", lose_answers)
    page.get_by_role("button", name="Submit").click()
    expect(page.locator("#submitting")).to_contain_text("no answer has come to say whether it is submitted")
    assert status(scored) == "submitted"
    is_losing = False
    expect_submitted(page)


def test_the_page_is_busy_while_it_submits_and_takes_no_keys(scored):
    silence(scored.page)
    press(scored.page, "Control+Home", "Control+Enter")
    expect(scored.page.locator("#submitting[aria-busy=true]")).to_contain_text("Submitting…")
    scored.type("1")
    expect(field(scored.page, "score/1/1/spelling")).to_have_value("5")


def test_nothing_is_submitted_while_a_change_cannot_be_sent(scored):
    cut_off(scored.page)
    press(scored.page, "Control+Home", "4", "Control+Enter")
    expect(scored.page.locator("#submitting")).to_contain_text("Not submitted yet")
    assert status(scored) == "started"


def test_a_submission_is_taken_back_and_changed(scored):
    page = scored.page
    page.get_by_role("button", name="Submit").click()
    page.get_by_role("button", name="Take it back").click()
    expect(field(page, "score/1/1/spelling")).to_be_focused()
    scored.type("4")
    assert (scored.settled()["score/1/1/spelling"], status(scored)) == (4, "started")


def test_the_last_seconds_go_before_the_submission_and_nothing_after(scored):
    page = scored.page
    page.evaluate("""() => {
        const send = window.fetch;
        window.fetch = (address, options) => {
            if (options?.method === "POST") sessionStorage.lastPost = address;
            return send(address, options);
        };
    }""")
    page.get_by_role("button", name="Submit").click()
    expect_submitted(page)
    assert "/submit/" in page.evaluate("sessionStorage.lastPost")
    assert studies.values_of(scored.work)["active"] > 0


def test_a_rater_is_asked_to_add_rework_to_the_minutes_stated(site):
    work = studies.first_work(studies.make_project([["source", "A"], ["Ja.", "Yes."]]))
    studies.enter(work, {"minutes": 6})
    studies.rate(work)
    reopen(work, "Sample coordinator")
    studies.enter(work, {"active": 121})
    grid = site.grid_of(work)
    press(grid.page, "Control+Enter")
    expect(grid.page.locator("#submitting")).to_contain_text("You stated 6 minutes")
    grid.page.get_by_role("button", name="Add").click()
    expect_submitted(grid.page)
    assert grid.stored()["minutes"] >= 9


def test_minutes_far_below_the_measured_time_are_questioned(site):
    work = studies.first_work(studies.make_project([["source", "A"], ["Ja.", "Yes."]]))
    studies.enter(work, {"active": 240})
    grid = site.grid_of(work)
    page = grid.page
    grid.type("tt")
    page.get_by_label("Minutes spent").fill("1.30")
    press(page, "Control+Enter")
    expect(page.locator("#submitting")).to_contain_text("You stated 1.3 minutes")
    page.get_by_role("button", name="Change the minutes").click()
    expect(page.get_by_label("Minutes spent")).to_be_focused()
    press(page, "Control+Enter")
    page.get_by_role("button", name="Submit with the measured time").click()
    expect_submitted(page)
    assert "minutes" not in grid.stored()
