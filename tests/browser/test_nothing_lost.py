"""Every value that is typed reaches the database exactly once, or stays before the person who typed it."""

import re

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from annotation.projects.lifecycle import set_state
from annotation.projects.models import ProjectState, Save
from annotation.rating.campaigns import reassigning
from annotation.rating.models import ProtocolName
from tests.support import studies
from tests.support.browsing import (
    cut_off,
    field,
    press,
    saved,
    shown_scores,
    silence,
    start,
    stop_catching_up,
)
from tests.support.services import eventually

TYPED = {"score/1/1/spelling": 5.5, "comment/1": "Unsent words"}


def type_some(grid):
    grid.type("5,5cUnsent words")


def times_written(name, value):
    entries = [entry for changes in Save.objects.values_list("changes", flat=True) for entry in changes]
    return sum((entry.get("field"), entry.get("new")) == (name, value) for entry in entries)


def assert_arrived_once(grid):
    assert grid.settled() == TYPED
    assert [times_written(*each) for each in TYPED.items()] == [1, 1]
    expect(field(grid.page, "comment/1")).to_have_value("Unsent words")


def state(page):
    return page.locator("#saving-state")


@pytest.mark.parametrize("parting_save_arrives", [True, False])
def test_a_reload_straight_after_typing_in_a_post_edit(grid, parting_save_arrives):
    original = field(grid.page, "edit/1/1").input_value()
    if not parting_save_arrives:
        silence(grid.page)
    grid.type("4eAdded")
    grid.page.reload()
    assert field(grid.page, "edit/1/1").input_value() == original + "Added"
    assert grid.settled() == {"score/1/1/spelling": 4, "edit/1/1": original + "Added"}
    assert times_written("edit/1/1", original + "Added") == 1


def test_a_closed_tab_delivers_even_if_it_is_never_opened_again(grid):
    type_some(grid)
    context = grid.page.context
    grid.page.close()
    eventually(lambda: grid.stored() == TYPED)
    grid.page = start(context.new_page(), grid.link)
    assert_arrived_once(grid)


def test_a_response_lost_after_the_commit(grid):
    saved(grid.page)
    grid.page.context.route("**/values/", lambda route: (route.fetch(), route.abort()))
    grid.type("5")
    expect(state(grid.page)).to_have_text("Offline")
    assert grid.stored() == {"score/1/1/spelling": 5}
    grid.type(",5cUnsent words")
    grid.page.context.unroute_all(behavior="wait")
    assert_arrived_once(grid)
    assert times_written("score/1/1/spelling", 5) == 1


@pytest.mark.parametrize("loss", ["session", "cookies"])
def test_an_expired_sign_in(grid, loss):
    Session.objects.all().delete() if loss == "session" else grid.page.context.clear_cookies()
    type_some(grid)
    expect(state(grid.page)).to_have_text("Signed out")
    assert grid.stored() == {}
    start(grid.page.context.new_page(), grid.link)
    assert_arrived_once(grid)


@pytest.mark.parametrize(("choice", "kept"), [("Keep the unsaved value", 2), ("Keep the saved value", 5)])
def test_two_tabs_never_overwrite_each_other_silently(grid, choice, kept):
    second = start(grid.page.context.new_page(), grid.link)
    second.wait_for_load_state("networkidle")
    stop_catching_up(second)
    grid.type("5")
    saved(grid.page)
    second.keyboard.type("23")
    expect(second.locator(".versions span")).to_have_text(["2", "5"])
    second.reload()
    assert grid.stored() == {"score/1/1/spelling": 5, "score/1/1/terminology": 3}
    second.get_by_role("button", name=choice).click()
    saved(second)
    grid.page.evaluate("dispatchEvent(new Event('focus'))")
    for page in (grid.page, second):
        expect(field(page, "score/1/1/spelling")).to_have_value(str(kept))
    assert grid.stored()["score/1/1/spelling"] == kept
    assert times_written("score/1/1/terminology", 3) == 1


# By protocol, the field, and two answers to it: the keys of each, and how a notice words it.
ANSWERS = {
    "grid": ("score/1/1/spelling", ("5", "5"), ("2", "2")),
    "grid-spans": ("spans/1/1", ("w2", "“.*”: major"), ("x", "No errors")),
    "da": ("score/1/1/score", ("85 ", "85"), ("7 ", "7")),
    "esa": ("spans/1/1", ("w1-2", "“.*”: minor\\sOmission: major"), (" ", "No errors")),
    "mqm": (
        "spans/1/1",
        ("wm2", "“.*”: major, Accuracy/Mistranslation"),
        ("ws1", "“.*”: minor, Style/Awkward"),
    ),
}


@pytest.mark.parametrize("protocol", ProtocolName.values)
def test_an_outage_and_then_a_second_tab_in_every_protocol(site, protocol):
    name, (first_keys, first_words), (second_keys, second_words) = ANSWERS[protocol]
    grid = site.grid(studies.sample_rows(documents=1, segments=1), protocol=protocol)
    second = start(grid.page.context.new_page(), grid.link)
    second.wait_for_load_state("networkidle")
    stop_catching_up(second)

    grid.page.route("**/values/", lambda route: route.abort())
    grid.type(first_keys)
    expect(state(grid.page)).to_have_text("Offline")
    shown = field(grid.page, name).input_value()
    assert grid.stored() == {}
    grid.page.unroute_all(behavior="wait")
    grid.page.reload()
    first_value = grid.settled()[name]
    expect(field(grid.page, name)).to_have_value(shown)
    assert times_written(name, first_value) == 1

    second.keyboard.type(second_keys)
    versions = [re.compile(f"^{words}$") for words in (second_words, first_words)]
    expect(second.locator(".versions span")).to_have_text(versions)
    assert grid.stored() == {name: first_value}
    second.get_by_role("button", name="Keep what I typed here").click()
    saved(second)
    grid.page.evaluate("dispatchEvent(new Event('focus'))")
    expect(field(grid.page, name)).to_have_value(field(second, name).input_value())
    assert grid.stored()[name] != first_value


def test_unsent_marks_are_shown_in_words_on_any_page(site):
    grid = site.grid(protocol="esa")
    cut_off(grid.page)
    grid.type("-a word is lost")
    press(grid.page, "Escape", "2")
    reassigning.reassign(grid.work.member.assignments.all(), studies.add_translator(grid.project), "Sample")
    grid.page.context.unroute_all(behavior="wait")
    grid.page.reload()
    expect(grid.page.locator(".unsent dd")).to_have_text(["Omission: major, note: a word is lost"])


def test_two_tabs_that_both_typed_offline(grid):
    second = start(grid.page.context.new_page(), grid.link)
    cut_off(second)
    grid.type("5,5")
    second.keyboard.type("cUnsent words")
    expect(state(second)).to_have_text("Offline")
    third = start(grid.page.context.new_page(), grid.link)
    second.context.unroute_all(behavior="wait")
    saved(grid.page)
    saved(second)
    grid.page = third
    assert_arrived_once(grid)


def test_text_typed_while_the_project_was_paused_is_shown_and_sent_later(grid):
    grid.page.wait_for_load_state("networkidle")
    cut_off(grid.page)
    type_some(grid)
    set_state(grid.project, ProjectState.PAUSED, "Sample")
    grid.page.context.unroute_all(behavior="wait")
    expect(grid.page.locator(".unsent dd")).to_have_text(["5.5", "Unsent words"])
    set_state(grid.project, ProjectState.OPEN, "Sample")
    grid.page.evaluate("dispatchEvent(new Event('focus'))")
    assert_arrived_once(grid)


def test_text_for_work_that_was_reassigned_is_shown_until_it_is_discarded(grid):
    cut_off(grid.page)
    type_some(grid)
    reassigning.reassign(grid.work.member.assignments.all(), studies.add_translator(grid.project), "Sample")
    grid.page.context.unroute_all(behavior="wait")
    for visit in (lambda: None, grid.page.reload, grid.page.get_by_role("link", name="Go to my work").click):
        visit()
        expect(grid.page.locator(".unsent")).to_contain_text("doc1: Segment 1, commentUnsent words")
    assert not Save.objects.exists()
    grid.page.on("dialog", lambda dialog: dialog.accept())
    grid.page.get_by_role("button", name="Discard").click()
    assert grid.page.evaluate("localStorage.length") == 0


def test_one_persons_outbox_is_never_sent_or_shown_as_anothers(site, grid):
    silence(grid.page)
    type_some(grid)
    other = studies.first_work(grid.project)
    start(grid.page, site.link(other.member))
    grid.type("1")
    saved(grid.page)
    assert "Unsent" not in grid.page.content()
    assert ({**studies.values_of(other), "active": 0}, grid.stored()) == (
        {"score/1/1/spelling": 1, "active": 0},
        {},
    )
    start(grid.page, grid.link)
    assert_arrived_once(grid)


def test_a_browser_that_keeps_nothing_says_so_and_still_saves(grid):
    grid.page.evaluate("Storage.prototype.setItem = () => { throw new Error('Full') }; undefined")
    cut_off(grid.page)
    type_some(grid)
    expect(grid.page.locator("#saving-problems")).to_contain_text("leave this page open")
    grid.page.context.unroute_all(behavior="wait")
    assert_arrived_once(grid)


def test_blocked_storage_is_said_at_once_and_stops_nothing(site):
    page = site.browser.device()
    page.add_init_script("""for (const name of ["localStorage", "sessionStorage"]) {
        Object.defineProperty(window, name, {get() { throw new DOMException("Denied", "SecurityError") }});
    }""")
    work = studies.first_work(studies.make_project())
    start(page, site.link(work.member))
    expect(page.locator("#saving-problems")).to_contain_text("storage is blocked or full")
    page.get_by_role("button", name="Switch between light and dark").click()
    page.keyboard.type("d5")
    saved(page)
    page.reload()
    expect(field(page, "score/1/1/spelling")).to_have_value("5")


def test_a_damaged_change_is_shown_and_the_others_are_sent(grid):
    silence(grid.page)
    grid.type("45")
    grid.page.evaluate("""() => {
        const [key, json] = Object.entries(localStorage).find(([, json]) => json.includes("terminology"));
        localStorage.removeItem(key);
        localStorage.setItem(key + "0", json.slice(0, -20));
        // This tab still holds the change whole, and would store it again.
        Storage.prototype.setItem = () => {};
    }""")
    page = start(grid.page.context.new_page(), grid.link)
    expect(page.locator("#saving-problems")).to_contain_text(
        "1 unsent change in this browser’s storage cannot"
    )
    expect(state(page)).to_have_text("Not saved")
    page.get_by_role("button", name="Discard").click()
    saved(page)
    assert grid.stored() == {"score/1/1/spelling": 4}


@pytest.mark.parametrize(("choice", "kept"), [("Keep all that I typed here", 6), ("Keep all the others", 3)])
def test_many_conflicts_are_settled_at_once(grid, choice, kept):
    grid.page.wait_for_load_state("networkidle")
    stop_catching_up(grid.page)
    cut_off(grid.page)
    studies.rate(grid.work, lambda *_: 3, submit=False)
    grid.type("tt")
    grid.page.context.unroute_all(behavior="wait")
    expect(grid.page.locator("#saving-problems .notice")).to_have_text(
        [re.compile("^14 values were also changed")]
    )
    expect(field(grid.page, "total/3/overall")).to_have_value("3")
    grid.page.get_by_role("button", name=choice).click()
    assert grid.settled()["score/1/2/overall"] == kept
    assert shown_scores(grid.page) == [str(kept)] * 7


@pytest.mark.parametrize(
    ("script", "remark"),
    [
        ("delete Array.prototype.toSpliced", "This browser is too old for this page"),
        ("Object.defineProperty(navigator, 'vendor', {value: 'Apple Computer, Inc.'})", "after a week"),
    ],
)
def test_a_browsers_limits_are_said_where_they_matter(grid, script, remark):
    grid.page.add_init_script(script)
    cut_off(grid.page)
    grid.page.reload()
    expect(grid.page.get_by_text(remark)).to_be_visible()


def test_a_page_whose_script_did_not_arrive_says_so(grid):
    expect(grid.page.locator("#failed-to-start")).to_be_hidden()
    grid.page.route("**/grid/entry*.js", lambda route: route.abort())
    grid.page.reload()
    expect(grid.page.get_by_text("This page did not load fully")).to_be_visible()


def test_active_time_leaves_out_idle_and_hidden_time(site):
    page = site.browser.device()
    page.clock.set_fixed_time(0)
    work = studies.first_work(studies.make_project())
    start(page, site.link(work.member))

    def at(seconds, hidden=None):
        page.clock.set_fixed_time(seconds)
        if hidden is None:
            return press(page, "ArrowRight")
        return page.evaluate(
            """(value) => {
                Object.defineProperty(document, "hidden", {value, configurable: true});
                document.dispatchEvent(new Event("visibilitychange", {bubbles: true}));
            }""",
            hidden,
        )

    for moment in [(30,), (1000,), (1020,), (1025, True), (1085, False), (1090,), (1090, True)]:
        at(*moment)
    eventually(lambda: studies.values_of(work).get("active", 0) >= 60)
    assert (studies.values_of(work), work.status) == ({"active": 60}, "assigned")
