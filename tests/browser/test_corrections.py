from playwright.sync_api import expect

from annotation.rating.models import SegmentRating
from tests.support import studies
from tests.support.browsing import saved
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
