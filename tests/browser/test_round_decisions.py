"""In a panel's room, only what is meant becomes a decision, and nothing that is typed gets lost."""

import pytest
from playwright.sync_api import expect

from annotation.consensus.actions import drafting, proposals, threads
from annotation.consensus.actions.terms import add_term
from annotation.consensus.reading.working_text import signers
from tests.support import studies
from tests.support.browsing import field, press, saved
from tests.support.panel_pages import enter, select_from
from tests.support.panels import Panel

ROWS = [
    ["source", "Alpha", "Beta"],
    ["Der alte Hund schläft.", "The old dog sleeps.", "An aged hound is asleep."],
    ["Er ist müde.", "He is tired.", "It is weary."],
    ["Der Tag war lang.", "The day was long.", "It has been a long day."],
]
HOLD_ACTIONS = """() => {
    const send = fetch;
    const gate = new Promise((resolve) => (window.openGate = resolve));
    window.fetch = async (url, options) => {
        if (options.method === "POST") await gate;
        return send(url, options);
    };
}"""


@pytest.fixture
def panel(site):
    return Panel(studies.make_project(ROWS), creators=2)


def test_a_second_click_on_a_slow_line_takes_nothing_unseen_and_the_first_can_be_undone(site, panel):
    proposals.take_draft(panel.text, panel.creators[1], "Draft 1", [1, 2, 3])
    page = enter(site, panel.members[0])
    page.evaluate(HOLD_ACTIONS)
    take = page.get_by_role("button", name="Take this").first
    take.click()
    expect(page.locator("#under-way")).to_have_text("Sending your choice of Draft 1 for segment 1…")
    take.click()
    press(page, "1", "b")
    expect(page.locator("#remark")).to_contain_text("was still being sent")
    page.evaluate("openGate()")
    expect(page.locator("#detail h2")).to_have_text("Segment 2")
    expect(page.locator("#under-way")).to_be_empty()
    assert list(panel.wordings()) == [1]

    page.get_by_role("button", name="Undo your backing in segment 1").click()
    expect(page.locator("#guidance")).to_have_text("0 of 3 segments agreed.")
    expect(page.get_by_role("button", name="I back this")).to_be_visible()


def test_keys_are_text_while_a_note_is_open_and_each_note_keeps_its_own(site, panel):
    own, other = panel.agree().sign().creators
    panel.propose(other, "The old dog dozes.")
    threads.comment(panel.text, other, "What do you think?", 1)
    page = enter(site, own.member)
    press(page, "2")
    expect(page.locator("#remark")).to_contain_text("press again to propose Draft 2")
    select_from(page, "#detail .working", "old", "dog")
    press(page, "b", "2")
    expect(page.locator("#remark")).to_contain_text("while words are selected")
    page.get_by_role("button", name="Object…").click()
    page.keyboard.type("Too ")
    page.locator("#detail .proposal ins").dblclick()
    page.keyboard.type("bland 2")
    expect(page.locator("#note")).to_have_value("Too bland 2")

    page.get_by_role("button", name="Propose a text").click()
    page.locator("#wording").fill("The old dog naps.")
    page.locator("#note").fill("Shorter.")
    page.get_by_role("button", name="Reply…").click()
    expect(page.locator("#note")).to_have_value("")
    page.keyboard.type("Never mind.")
    page.get_by_role("button", name="Discard").click()
    expect(page.locator("#unsent button")).to_have_count(2)
    saved(page)
    assert (signers(panel.text), panel.text.version) == ({own.member.pk}, 1)

    page.get_by_role("button", name="Your unsent proposal").click()
    expect(page.locator("#note")).to_have_value("Shorter.")
    press(page, "Control+Enter")
    difference = page.locator(".proposal .difference")
    expect(difference.locator("del")).to_have_text("dozes")
    expect(difference.locator("ins")).to_have_text("naps")
    expect(page.locator("#unsent button")).to_have_text(["Your unsent objection: “Too bland 2”"])


def test_a_comment_is_on_the_words_as_selected_and_loose_ends_are_named_when_signing(site, panel):
    own, other = panel.agree().sign().creators
    panel.adopt("He is weary.", 2)
    page = enter(site, own.member)
    expect(page.locator("#outline .sentence del")).to_have_text("tired")
    page.locator("#filter").select_option("all")
    select_from(page, ".paragraph > :last-child", "is ", "The day")
    threads.comment(panel.text, other, "And the title?")
    threads.comment(panel.text, other, "Weary?", 2)
    expect(page.locator("#outline .chip")).to_have_text("1 thread")
    press(page, "c")
    page.keyboard.type("Join these?")
    press(page, "Control+Enter")
    expect(page.locator(".thread blockquote")).to_have_text("is weary. The day")
    thread = panel.text.threads.last()
    assert (thread.position, thread.last_position) == (2, 3)

    page.locator('.sentence[data-position="1"]').last.click()
    press(page, "p")
    page.keyboard.type(" Still.")
    press(page, "Escape")
    page.locator("#filter").select_option("waiting")
    expect(page.locator("#outline")).to_contain_text("The whole document")
    expect(page.locator("#outline .sentence .chip").first).to_have_text("Unsent")
    page.locator("#filter").select_option("changed")
    page.get_by_role("button", name="I have nothing better").click()
    expect(page.locator("#loose-ends li")).to_have_text(
        [
            "Your unsent proposal on segment 1",
            "1 open thread on the whole document",
            "2 open threads on segments 2, 2–3",
        ]
    )
    press(page, "Control+Enter")
    expect(page.locator("#filter")).to_have_value("all")
    expect(page.locator("#outline")).to_contain_text("The day was long.")


def test_two_selected_segments_are_proposed_as_one_and_separated_again(site, panel):
    own, other = panel.agree().creators
    page = enter(site, own.member)
    press(page, "Shift+ArrowDown", "p")
    expect(page.locator("#wording")).to_have_value("The old dog sleeps. He is tired.")
    page.locator("#wording").fill("The tired old dog sleeps.")
    page.locator("#note").fill("One thought.")
    press(page, "Control+Enter")
    expect(page.locator(".proposal:visible")).to_contain_text("Segments 1–2 as one")
    proposals.back(panel.text, other, panel.open_proposals())
    expect(page.locator("#detail h2")).to_have_text("Segments 1–2, as one")

    page.get_by_role("button", name="Separate").click()
    page.locator("#wording").fill("The dog sleeps.")
    page.get_by_label("Proposed text of segment 2").fill("He is old and tired.")
    page.locator("#note").fill("Two after all.")
    press(page, "Control+Enter")
    expect(page.locator(".proposal:visible")).to_contain_text("Segments 1 and 2 apart")
    proposals.back(panel.text, other, panel.open_proposals())
    assert list(panel.wordings().values()) == ["The dog sleeps.", "He is old and tired.", "The day was long."]


def test_on_a_phone_a_draft_shows_terms_is_taken_back_and_stays_readable(site):
    panel = Panel(studies.make_project(ROWS), creators=2, drafts=())
    own, other = panel.creators
    add_term(panel.round, other, "Hund", "hound")
    page = enter(site, own.member, viewport={"width": 375, "height": 667})
    questions = []
    page.on("dialog", lambda dialog: questions.append(dialog.message))
    expect(page.locator(".draft-row .chip")).to_have_text("Hund → hound")
    page.keyboard.type("The hound sleeps,\nbeing tired.\nLong day.")
    field(page, "text/2").click()
    page.get_by_role("button", name="Join to segment 1").click()
    expect(field(page, "text/1")).to_have_value("The hound sleeps, being tired.")
    page.get_by_role("button", name="Hand in").click()
    expect(page.locator("#sealed")).to_contain_text("Your draft is handed in")
    page.get_by_role("button", name="Take it back").click()
    page.get_by_role("button", name="Separate").click()
    page.keyboard.type("Truly.")
    panel.write_draft(other, "Another draft of segment {}, which takes more than one line on a phone.")
    drafting.hand_in(panel.text, other)
    page.get_by_role("button", name="Hand in").click()
    expect(page.locator(".draft")).to_have_count(2)
    assert ["You can take it back" in question for question in questions] == [True, False]
    detail = page.locator("#detail")
    assert detail.evaluate("pane => pane.scrollHeight <= pane.clientHeight")

    proposals.take_draft(panel.text, other, "Draft 2", [1])
    expect(detail.locator(".proposal, .draft").first).to_contain_text("I back this")
    page.get_by_role("button", name="Object…").click()
    send = page.locator("#send").bounding_box()
    assert send["y"] + send["height"] <= page.locator(".statusbar").bounding_box()["y"]
    press(page, "Escape")
    panel.agree()
    expect(page.locator(".sentence:visible").first).to_contain_text("The hound sleeps")
