from playwright.sync_api import expect

from annotation.rating.models import OutdatedRating, SegmentRating
from tests.support import studies
from tests.support.browsing import cut_off, field, press, saved, stop_catching_up
from tests.support.corrections import correct, wording


def test_what_was_typed_offline_during_a_correction_is_of_the_old_source(grid):
    old = wording(grid.project, position=1)
    grid.page.context.route("**/values/", lambda route: route.abort())
    grid.type("5,5")
    expect(grid.page.locator("#saving-state")).to_have_text("Offline")
    correct(grid.project, "Ein neuer Satz.", position=1)

    # A page drawn after the correction sends what the first has left.
    context = grid.page.context
    address = grid.page.url
    grid.page.goto("about:blank")
    later = context.new_page()
    later.goto(address)
    expect(later.locator("#saving-state")).to_have_text("Offline")
    context.unroute_all(behavior="wait")
    saved(later)
    expect(later.locator("#rows")).to_contain_text("Ein neuer Satz.")
    assert SegmentRating.objects.get().seen_source == old


def test_a_coordinator_corrects_a_rated_text_from_its_document(site):
    project = studies.make_project(studies.sample_rows(documents=1))
    work = studies.first_work(project)
    studies.rate(work)
    page = site.signed_in(studies.account_for(project))
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()
    page.goto(studies.url("document", project, work.document_id))
    page.get_by_role("link", name="Correct segment 2").click()
    page.get_by_label("Beta").fill("Two lines\nof new text.")
    page.get_by_role("button", name="Preview the correction").click()
    page.get_by_label("Have these texts rated again").check()
    page.get_by_role("button", name="Correct", exact=True).click()
    expect(page.get_by_role("status")).to_contain_text("Corrected 1 text.")
    assert wording(project, "Beta") == "Two lines\nof new text."
    assert work.columns.get(translation__name="Beta").outdated == [2]
    page.go_back()
    expect(page.get_by_role("heading", name="Correct segment 2", exact=True)).to_be_visible()
    page.reload()
    expect(page.get_by_label("Beta")).to_have_value("Two lines\nof new text.")


def read_the_correction(page):
    expect(page.locator("#corrected")).to_contain_text("Segment 1, source")
    page.get_by_role("button", name="Show the new wording").click()
    expect(page.locator("#rows")).to_contain_text("Ein neuer Satz.")
    expect(page.get_by_text("Segment 1, source: to be rated again")).to_be_visible()
    saved(page)
    expect(page.locator("#saving-problems")).to_be_empty()


def test_an_open_page_hears_of_a_correction_when_it_submits(site):
    grid = site.grid([["source", "A"], ["Ja.", "Yes."]])
    grid.type("5 5 ")
    saved(grid.page)
    stop_catching_up(grid.page)
    correct(grid.project, "Ein neuer Satz.", rate_again=True, position=1, document=grid.work.document.name)
    press(grid.page, "Control+Enter")
    expect(grid.page.locator("#corrected")).to_be_visible()
    expect(grid.page.locator("#submitting")).to_be_hidden()
    read_the_correction(grid.page)
    expect(field(grid.page, "total/1/overall")).to_have_value("5")


def test_scores_of_a_wording_that_is_to_be_rated_again_go_to_the_history(grid):
    cut_off(grid.page)
    grid.type("5,5")
    expect(grid.page.locator("#saving-state")).to_have_text("Offline")
    correct(grid.project, "Ein neuer Satz.", rate_again=True, position=1)
    grid.page.context.unroute_all(behavior="wait")
    read_the_correction(grid.page)
    assert OutdatedRating.objects.get().scores == {"spelling": 5.5}
