import threading

import pytest
import waitress
from django.core.wsgi import get_wsgi_application

from annotation.common import site_address
from annotation.projects.members.links import issue_link
from tests.support import studies
from tests.support.browsing import PASSWORD, saved, start


@pytest.fixture(scope="session")
def web_server():
    """In the tests' own process and on their database, so that they can set a study up and look into it."""
    server = waitress.create_server(get_wsgi_application(), host="127.0.0.1", port=0)
    threading.Thread(target=server.run, daemon=True).start()
    return f"http://127.0.0.1:{server.effective_port}"


@pytest.fixture
def site(transactional_db, web_server, browser, settings):
    settings.ALLOWED_HOSTS = ["127.0.0.1", "testserver"]
    return Site(web_server, browser)


class Site:
    def __init__(self, address, browser):
        self.address, self.browser = address, browser

    def link(self, member):
        return site_address.link_address(self.address, issue_link(member, replace=False))

    def grid(self, rows=None, device=None, protocol="grid", **details):
        """A rater's page, on the first cell of their only document."""
        project = studies.make_project(rows or studies.sample_rows(documents=1), **details)
        return self.grid_of(studies.first_work(project, protocol=protocol), device)

    def grid_of(self, work, device=None):
        return Grid(self, work, device or {})

    def signed_in(self, user, **device):
        page = self.browser.device(base_url=self.address, **device)
        page.goto("/sign-in/")
        page.get_by_label("User name").fill(user.username)
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Sign in").click()
        return page


class Grid:
    def __init__(self, site, work, device):
        self.project, self.work = work.member.project, work
        self.link = site.link(self.work.member)
        self.page = start(site.browser.device(**device), self.link)
        self.type = self.page.keyboard.type

    def stored(self):
        return {name: value for name, value in studies.values_of(self.work).items() if name != "active"}

    def settled(self):
        saved(self.page)
        return self.stored()


@pytest.fixture
def grid(site):
    return site.grid()
