"""Every page, in both themes, against WCAG 2.2 AA as far as axe-core can tell."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from annotation.consensus.models import RoundText
from annotation.projects.models import User
from ortolan.sample.project import ensure_sample
from ortolan.sample.round import GUEST_CREATOR
from tests.support.browsing import press, start
from tests.support.studies import account_for, sample_rows, url
from tests.support.urls import ALLOWED
from tests.support.world import World

RULES = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]}


def violations(page):
    # A click returns once the next page has begun to arrive, and half a page has no heading yet.
    page.wait_for_load_state()
    # The themes differ only in their colours.
    is_dark = page.evaluate("matchMedia('(prefers-color-scheme: dark)').matches")
    rules = {"runOnly": ["color-contrast", "link-in-text-block"]} if is_dark else RULES
    found = Axe().run(page, options=rules | {"resultTypes": ["violations"]}).response["violations"]
    return [
        (page.url, each["id"], node["html"][:120], node["failureSummary"])
        for each in found
        for node in each["nodes"][:2]
    ]


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_coordinators_pages(site, theme):
    world = World()
    page, found = site.signed_in(User.objects.get(is_owner=True), color_scheme=theme), []
    for address in [
        *(world.address(name) for name in ALLOWED),
        "/",
        "/new/",
        "/password/",
        "/tokens/",
        "/sign-in/",
        "/forgotten/",
        "/status/",
        "/absent/",
    ]:
        response = page.request.get(address)
        is_page = response.headers["content-type"].startswith("text/html") and not address.endswith(".html")
        if is_page and response.status in (200, 404):
            page.goto(address)
            found += violations(page)
    assert found == []


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_translators_pages(site, theme):
    grid = site.grid(device={"color_scheme": theme})
    page, found = grid.page, []
    for keys in (
        ["5", "t", "e", "x", "Escape", "d", "9"],
        ["4", ",", "5"],
        ["Home", "t"],
        ["?"],
        ["g"],
        ["r"],
        ["Control+Enter"],
        ["l"],
    ):
        press(page, *keys)
        found += violations(page)
        press(page, "Escape")
    page.context.set_offline(True)
    press(page, "1")
    page.wait_for_selector("#saving-problems .notice")
    found += violations(page)
    page.context.set_offline(False)
    start(page, grid.link).get_by_role("link", name="My work").click()
    found += violations(page)
    page.goto(grid.link)
    assert [*found, *violations(page)] == []


@pytest.mark.parametrize("theme", ["light", "dark"])
@pytest.mark.parametrize(("protocol", "category"), [("esa", ""), ("mqm", "m")])
def test_marks_their_panel_and_sliders(site, theme, protocol, category):
    page = site.grid(sample_rows(documents=1, segments=1), {"color_scheme": theme}, protocol).page
    press(page, "/", "a", *category, "1", "c", *category, "2", "b")
    found = violations(page)
    press(page, "Escape", "Escape", "x", "5", "Escape", "Control+z", "?")
    assert [*found, *violations(page)] == []


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_panels_pages(site, theme):
    project = ensure_sample()
    page, found = site.browser.device(base_url=site.address, color_scheme=theme), []
    page.goto(site.link(project.members.get(name=GUEST_CREATOR)))
    page.get_by_role("button", name="Start").click()
    for keys in (["j", "p", "x"], ["Escape", "t"], ["Escape", "?"]):
        press(page, *keys)
        found += violations(page)
    texts = [(text.round_id, text.pk) for text in RoundText.objects.all()]
    addresses = [url(name, project, *text) for text in texts for name in ("round-text", "round-record")]
    for address in [*addresses, url("my-work", project), url("protect", project)]:
        page.goto(address)
        found += violations(page)
    page = site.signed_in(account_for(project), color_scheme=theme)
    page.goto(url("round", project, texts[0][0]))
    assert [*found, *violations(page)] == []
