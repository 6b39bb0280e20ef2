import os
import shutil
from contextlib import nullcontext

import pytest
from django.conf import settings as django_settings
from hypothesis import HealthCheck, Phase
from hypothesis import settings as hypothesis_settings
from playwright.sync_api import Error as PlaywrightError
from playwright.sync_api import sync_playwright

from tests.support import services
from tests.support.browsing import CHROMIUM_ARGUMENTS, Browser, chromium_path

hypothesis_settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
    # Shrinking an example that fills a database takes minutes.
    phases=[Phase.explicit, Phase.generate],
)
hypothesis_settings.load_profile("seeded")
# Playwright runs an event loop in the tests' thread, which Django would take for async code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"


def pytest_addoption(parser):
    parser.addoption("--postgresql", action="store_true", help="start PostgreSQL and test on it")


@pytest.fixture(scope="session", autouse=True)
def postgresql(request):
    with services.PostgreSQL() if request.config.getoption("--postgresql") else nullcontext() as server:
        services.Installation.postgresql = server
        yield server


@pytest.fixture(scope="module", autouse=True)
def _no_dead_rows(postgresql):
    """Tables full of rolled-back rows are taken to stay empty, and a query on them can then take minutes."""
    if postgresql:
        postgresql.vacuum("test_ortolan")


@pytest.fixture(autouse=True)
def _no_earlier_backups():
    """The copy of a project that one test has deleted would be on the next one's Status page."""
    shutil.rmtree(django_settings.DATA_DIR / "backups", ignore_errors=True)


@pytest.fixture(scope="session")
def django_db_modify_db_settings(postgresql):
    if postgresql:
        import environ
        from django.db import connections

        database = connections.settings["default"]
        database.update(environ.Env.db_url_config(postgresql.url), OPTIONS={})
        database["TEST"]["NAME"] = None
        connections["default"] = connections.create_connection("default")


@pytest.fixture(scope="session")
def data():
    if not (services.DATA / "ort").is_dir():
        pytest.skip("The public data is not here. Name its folder in ORTOLAN_TEST_DATA.")
    return services.DATA


@pytest.fixture(scope="session")
def chromium():
    path = chromium_path()
    with sync_playwright() as playwright:
        try:
            launched = playwright.chromium.launch(executable_path=path, args=CHROMIUM_ARGUMENTS)
        except PlaywrightError as error:
            pytest.skip(f"Chromium does not start: {error.message.splitlines()[0]}")
        yield launched


@pytest.fixture
def browser(chromium):
    opened = Browser(chromium)
    yield opened
    opened.close()
    assert opened.faults == []


@pytest.fixture
def project(db):
    """Two documents of three segments, with the translations Alpha, Beta and Gamma."""
    from tests.support.studies import make_project

    return make_project()


@pytest.fixture
def api(project):
    """A coordinator's script."""
    from tests.support.scripts import Script

    return Script(project)
