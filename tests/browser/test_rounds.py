"""Three creators and a coordinator take a real document to an Optimal Reference Translation."""

import json

import pytest
from playwright.sync_api import expect

from annotation.consensus.models import Desk
from tests.support import studies
from tests.support.browsing import field, press, saved, start
from tests.support.panel_pages import enter
from tests.support.panels import Panel

CREATORS = ["Sample creator A", "Sample creator B", "Sample creator C"]
LATE_EDIT = "Zcela nové znění druhé věty."
# Others' actions must show within this many milliseconds. The margin is for a busy machine.
SOON = 6000


def shortest_document_with_n2(project):
    documents = {}
    for row in studies.table(project, "segments"):
        documents.setdefault(row["document"], []).append(row)
    return min((rows for rows in documents.values() if all(row["N2"] for row in rows)), key=len)


def open_round(page, project, document, starts_from):
    page.goto(studies.url("rounds", project))
    page.get_by_role("link", name="Open a round").click()
    for name in CREATORS:
        page.get_by_role("radiogroup", name=name).get_by_label("Creator", exact=True).check()
    for translation, author in zip(starts_from, CREATORS, strict=False):
        page.get_by_label(translation, exact=True).check()
        page.get_by_label(f"Author of {translation}").select_option(label=author)
    page.get_by_label("All", exact=True).uncheck()
    page.get_by_label(document).check()
    page.get_by_role("button", name="Preview the round").click()
    expect(page.locator("main")).to_contain_text("1 document,")
    page.get_by_role("button", name="Open the round").click()
    page.wait_for_selector("#live")


def type_drafts(pages, rows, likes=("N1", "N2", "P2")):
    for page, like in zip(pages, likes, strict=True):
        for row in rows:
            page.keyboard.insert_text(row[like])
            press(page, "Enter")
        page.get_by_role("button", name="Hand in").click()
        page.wait_for_url(lambda address: "/draft/" not in address)
        if page != pages[-1]:
            expect(page.locator("#sealed")).to_contain_text("Your draft is handed in")
            assert rows[1]["N1"] not in page.content()


def stage(page):
    return page.locator("#stage")


def sign(page):
    press(page, "s", "Control+Enter")
    expect(page.get_by_role("button", name="Withdraw my signature")).to_be_visible()


def discuss(a, b, c, rows):
    press(a, "1")
    expect(b.locator(".proposal")).to_contain_text(rows[0]["N1"], timeout=SOON)
    press(b, "o")
    b.keyboard.type("Too literal.")
    press(b, "Control+Enter")
    expect(b.locator(".objection")).to_have_text("You objected: Too literal.")
    press(b, "2")
    for page in (a, c):
        page.locator('.item[data-position="1"]').click()
        expect(page.locator(".objection")).to_contain_text("Too literal.", timeout=SOON)
        expect(page.locator(".proposal:visible")).to_have_count(2)
        press(page, "2")
    for page in (a, b, c):
        expect(page.locator("#guidance")).to_contain_text(f"1 of {len(rows)} segments agreed")
    press(a, "Control+a", "1")
    for page in (b, c):
        press(page, "Control+a")
        page.get_by_role("button", name=f"Back {len(rows) - 1} proposals below").click()


def edit_late(a, b, c):
    for page in (a, b, c):
        expect(stage(page)).to_have_text("Editing · pass 1 · version 1")
    sign(a)
    sign(b)
    press(c, "j", "p", "Control+a")
    c.keyboard.insert_text(LATE_EDIT)
    press(c, "Tab")
    c.keyboard.type("Reads better in context.")
    press(c, "Control+Enter")
    for page in (a, b):
        expect(page.locator("#guidance")).to_contain_text("1 proposal")
        press(page, "n", "b")
    for page in (a, b, c):
        expect(stage(page)).to_have_text("Editing · pass 2 · version 2")
        expect(page.locator("#signatures .success")).to_have_count(0)
    a.reload()
    expect(a.locator("#guidance")).to_contain_text("1 segment changed since you signed version 1")
    expect(a.locator(".paragraph")).to_have_count(1)
    expect(a.locator("#outline ins").first).to_contain_text("Zcela")
    for page in (a, b, c):
        sign(page)


def rate_blind(site, project, document, best):
    """An outsider rates the first three segments, and prefers the column whose second row reads `best`."""
    outsider = studies.add_translator(project)
    documents = studies.ids([project.documents.get(name=document)])
    studies.assign(project, [outsider], ["ORT", "P2", "P3"], documents=documents, length=3)
    page = start(site.browser.device(), site.link(outsider))
    assert "ORT" not in page.content()
    rows = json.loads(page.locator("#page-data").text_content())["segments"]
    shown = rows[1]["texts"]
    assert best in shown
    assert all(shown)
    # A score for each row, and one for the passage as a whole.
    for of_best in (6, 5, 6, 6)[: len(rows) + 1]:
        scores = [of_best if text == best else 4 + number % 2 for number, text in enumerate(shown)]
        page.keyboard.type("".join(f"{score} " for score in scores))
    press(page, "Control+Enter")
    page.wait_for_url("**/work/")
    studies.analyse(project, "ratings", "references")
    return studies.table(project, "segment-ratings")


def texts_scored_against_the_ort(project):
    return {row["n"] for row in studies.table(project, "metric-correlations") if row["references"] == "ORT"}


@pytest.mark.parametrize("starts_from", [(), ("N1", "N2")], ids=["typed drafts", "N1 and N2"])
def test_from_drafts_to_a_reference(site, data, starts_from):
    project = studies.make_project((data / "ort/translations_raw.csv").read_bytes(), languages=("en", "cs"))
    rows = shortest_document_with_n2(project)
    creators = [studies.add_translator(project, name) for name in CREATORS]
    coordinator = site.signed_in(studies.account_for(project))
    open_round(coordinator, project, rows[0]["document"], starts_from)
    pages = [enter(site, member) for member in creators]
    if not starts_from:
        type_drafts(pages, rows)
    for page in pages:
        expect(stage(page)).to_have_text("Discussion")
    discuss(*pages, rows)
    edit_late(*pages)

    expect(coordinator.get_by_role("region", name="Converged")).to_contain_text("Changes per pass: 1 → 0")
    coordinator.get_by_role("button", name="Publish", exact=True).click()
    coordinator.get_by_role("link", name="Record").click()
    expect(coordinator.locator("h3 .chip")).to_have_text(["Met"] * 3)
    final = [rows[0]["N2"], LATE_EDIT, *(row["N1"] for row in rows[2:])]
    assert [row["text"] for row in studies.table(project, "consensus-texts")] == final

    rate_blind(site, project, rows[0]["document"], best=LATE_EDIT)
    quality = {
        row["translation"]: row["mean"]
        for row in studies.table(project, "quality")
        if row["level"] == "document"
    }
    assert max(quality, key=quality.get) == "ORT"
    assert texts_scored_against_the_ort(project) == {6}


def draft_with_a_join(page, rows):
    """Puts the second and third sentence into the second box, and leaves the third box empty."""
    joined = f"{rows[1]['N1'].rstrip('.')}; {rows[2]['N1']}"
    for wording in [rows[0]["N1"], joined, "", *(row["N1"] for row in rows[3:])]:
        page.keyboard.insert_text(wording)
        press(page, "Enter")
    page.get_by_role("button", name="Hand in").click()
    page.get_by_role("button", name="Join: this text translates segments 2–3").click()
    expect(page.locator("#sealed")).to_contain_text("Your draft is handed in")
    return joined


def test_a_join_goes_from_a_draft_to_a_rated_reference_with_one_creator_on_a_slow_line(site, data):
    project = studies.make_project((data / "ort/translations_raw.csv").read_bytes(), languages=("en", "cs"))
    rows = shortest_document_with_n2(project)
    creators = [studies.add_translator(project, name) for name in CREATORS]
    coordinator = site.signed_in(studies.account_for(project))
    open_round(coordinator, project, rows[0]["document"], ())
    pages = [enter(site, member, delay) for member, delay in zip(creators, (0, 0, 1500), strict=True)]
    joiner, second, slow = pages
    joined = draft_with_a_join(joiner, rows)
    type_drafts([second, slow], rows, likes=("N2", "P2"))

    for page in pages:
        page.locator('.item[data-position="3"]').click()
        expect(page.locator(".draft").first).to_contain_text("Segments 2–3 as one")
        press(page, "1")
        if page == slow:
            press(page, "1")
        expect(page.locator("#undo")).to_contain_text("segments 2–3")
    for page in pages:
        expect(page.locator("#guidance")).to_contain_text(f"2 of {len(rows)} segments agreed")
        press(page, "Control+a", "2")
    for page in pages:
        expect(stage(page)).to_have_text("Editing · pass 1 · version 1")
        expect(page.locator("#outline")).to_contain_text(joined)
        sign(page)
    coordinator.get_by_role("button", name="Publish", exact=True).click()
    expect(coordinator.locator("main")).to_contain_text("It can now be rated")
    coordinator.get_by_role("link", name="Record").click()
    expect(coordinator.locator("h3 .chip")).to_have_text(["Met"] * 3)
    final = [rows[0]["N2"], joined, "", *(row["N2"] for row in rows[3:])]
    published = project.translations.get(name="ORT").texts.order_by("segment__position")
    assert list(published.values_list("text", "is_joined")) == [(text, not text) for text in final]

    ratings = rate_blind(site, project, rows[0]["document"], best=joined)
    assert {(row["segment"], row["last_segment"]) for row in ratings} == {(1, 1), (2, 3)}
    assert texts_scored_against_the_ort(project) == {4}


def test_typing_survives_the_others_actions_a_lost_race_and_a_reload(site):
    panel = Panel(studies.make_project()).agree()
    page = enter(site, panel.members[2])
    press(page, "p", "Control+a")
    page.keyboard.type("My own ")
    panel.adopt("Theirs.")
    expect(page.locator(".working")).to_contain_text("Theirs.", timeout=SOON)
    page.keyboard.type("words.")
    press(page, "Tab")
    page.keyboard.type("Shorter.")
    press(page, "Control+Enter")
    expect(page.locator("#remark")).to_contain_text("changed while you wrote")
    page.reload()
    expect(page.locator("#wording")).to_have_value("My own words.")
    page.get_by_role("button", name="Propose", exact=True).dblclick()
    expect(page.locator(".proposal:visible")).to_contain_text("You proposed: Shorter.")
    saved(page)
    assert (len(panel.open_proposals()), Desk.objects.get().unsent) == (1, {})


def test_a_proposal_from_pieces_a_thread_on_quoted_words_and_a_term(site):
    rows = [
        ["source", "Alpha", "Beta"],
        ["Der alte Hund.", "The old dog.", "An aged hound."],
        ["Ja.", "Yes.", "Yes."],
    ]
    panel = Panel(studies.make_project(rows))
    page = enter(site, panel.members[0])

    def select(words):
        page.locator("#detail").get_by_text(words, exact=True).select_text()

    for words in ("The old dog", "An aged hound"):
        select(words)
        page.get_by_role("button", name="Add selected words").click()
    expect(page.locator("#wording")).to_have_value("The old dog An aged hound")
    page.get_by_role("button", name="Discard").click()
    select("An aged hound")
    press(page, "c")
    page.keyboard.type("Too <b>poetic</b>?")
    press(page, "Control+Enter")
    expect(page.locator(".thread")).to_contain_text(["An aged hound"])
    expect(page.locator(".thread .text")).to_have_text("Too <b>poetic</b>?")
    press(page, "x", "t")
    page.get_by_label("Term in the source").fill("Hund")
    page.get_by_label("Its translation").fill("dog")
    press(page, "Enter")
    expect(page.locator("#term-list")).to_contain_text("Hund → dog")
    press(page, "Escape", "2", "i")
    expect(page.get_by_role("button", name="Agree 1 identical")).to_have_count(0)
    page.locator('.item[data-position="1"]').click()
    expect(page.locator("#detail")).to_contain_text("Departs from Hund → dog")
    expect(page.locator("#detail")).to_contain_text("1 resolved thread")


def test_a_draft_survives_a_reload_while_offline_typing_is_unsent(site):
    panel = Panel(studies.make_project(), drafts=())
    page = enter(site, panel.members[0])
    page.evaluate("window.fetch = () => new Promise(() => {}); undefined")
    page.keyboard.type("First.\nSecond, half")
    page.reload()
    expect(field(page, "text/2")).to_have_value("Second, half")
    saved(page)
    assert sorted(
        panel.text.drafts.get(author=panel.members[0]).segments.values_list("wording", flat=True)
    ) == ["First.", "Second, half"]
