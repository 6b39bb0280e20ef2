from playwright.sync_api import expect

from tests.support import pools, studies
from tests.support.browsing import saved


def score_and_submit(page):
    """Low and different scores, which notice the practice's faults and raise no doubts."""
    page.wait_for_selector("#rows input:focus")
    for index in range(page.locator('#rows input[name^="score/"]').count()):
        page.keyboard.type(str(20 + 5 * index))
        page.keyboard.press("Tab")
    saved(page)
    page.get_by_role("button", name="Submit", exact=True).click()


def test_from_an_open_link_through_consent_practice_and_two_passages_to_the_code(site):
    project = pools.many_translations(count=3, lengths=(1, 1, 1, 1))
    translations = list(project.translations.all())
    studies.add_exercise(
        project.documents.last(), "practice", range(1, 2), translations, protocol="da", with_faults=True
    )
    pools.make_pool(project)
    coordinator = site.signed_in(studies.account_for(project))
    coordinator.get_by_role("button", name="Sign out").wait_for()
    coordinator.goto(studies.url("open-links", project))
    coordinator.get_by_role("link", name="Make an open link").click()
    terms = {
        "Name": "Sample crowd",
        "Places": "5",
        "Passages for each person": "2",
        "Consent text": "This is a sample study.\n\nYour ratings are published under a pseudonym.",
        "Questions": "Native language? | German | Other",
        "Pass mark of the practice, in percent": "100",
        "Completion code": "SAMPLE42",
        "Return address": "https://example.org/complete?cc={code}",
    }
    for label, value in terms.items():
        coordinator.get_by_label(label, exact=True).fill(value)
    coordinator.get_by_role("button", name="Make the link").click()
    address = coordinator.get_by_label("For a class").input_value()
    coordinator.get_by_role("link", name="See who joins").click()

    page = site.browser.device()
    page.goto(f"{address}?PROLIFIC_PID=5f0asample")
    page.get_by_label("I agree to take part").check()
    page.get_by_label("German").check()
    page.get_by_role("button", name="Start").click()
    expect(page.get_by_text("This is practice")).to_be_visible()
    score_and_submit(page)
    page.get_by_role("link", name="Go on to the real work").click()
    for done in range(2):
        expect(page.get_by_text(f"You have submitted {done} of 2 passages.")).to_be_visible()
        page.get_by_role("button", name="Next passage").click()
        score_and_submit(page)
    page.get_by_role("button", name="Finish and get my code").click()
    expect(page.get_by_label("Your completion code")).to_have_value("SAMPLE42")
    back = page.get_by_role("link", name="Return to example.org")
    expect(back).to_have_attribute("href", "https://example.org/complete?cc=SAMPLE42")

    page.goto(address)
    page.get_by_role("button", name="Continue").click()
    expect(page.get_by_label("Your completion code")).to_have_value("SAMPLE42")
    coordinator.reload()
    expect(coordinator.get_by_role("row", name="5f0asample")).to_contain_text("Finished")
