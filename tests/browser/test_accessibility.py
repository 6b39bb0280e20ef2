"""Every page, in both themes, against WCAG 2.2 AA as far as axe-core can tell."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from annotation.projects.models import User
from tests.support.browsing import press, start
from tests.test_access import ALLOWED, World

RULES = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]}


def violations(page):
    found = Axe().run(page, options=RULES).response["violations"]
    return [
        (page.url, each["id"], node["html"][:120], node["failureSummary"])
        for each in found
        for node in each["nodes"][:2]
    ]


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_coordinators_pages(site, theme):
    world = World()
    page, found = site.signed_in(User.objects.get(memberships__roles=["coordinator"]), color_scheme=theme), []
    for address in [
        *(world.address(name) for name in ALLOWED),
        "/",
        "/new/",
        "/password/",
        "/sign-in/",
        "/absent/",
    ]:
        response = page.request.get(address)
        if response.headers["content-type"].startswith("text/html") and response.status in (200, 404):
            page.goto(address)
            found += violations(page)
    assert found == []


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_translators_pages(site, theme):
    grid = site.grid(device={"color_scheme": theme})
    page, found = grid.page, []
    for keys in (["5", "t", "e", "x", "Enter", "d", "9"], ["?"], ["g"], ["r"], ["Control+Enter"], []):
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
