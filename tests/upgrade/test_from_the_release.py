"""Release 0.1.0 itself stores work, and the present code takes over its data folder and its address."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.formats.tables import FIRST_TABLES, assert_whole, exported_tables
from tests.support.browsing import press, saved, shown_scores, start
from tests.support.services import CHECKOUT, Installation

RELEASE = "56ca71a"
PROJECTS = ("demo", "study")
EVERYTHING = ("--include-unfinished", "--include-left-out")


@pytest.fixture(scope="module")
def released_program(tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    files = subprocess.run(["git", "archive", RELEASE], cwd=CHECKOUT, check=True, capture_output=True).stdout
    subprocess.run(["tar", "-x"], input=files, cwd=folder, check=True)
    return [sys.executable, str(folder / "manage.py")]


@pytest.fixture
def site(released_program, tmp_path):
    with Installation(tmp_path, released_program) as site:
        site.run("migrate")
        script = Path(__file__).with_name("work_in_every_state.py").read_text()
        printed = site.run("shell", "-v0", "-c", f"exec({script!r}, {{}})")
        site.links = json.loads(printed.splitlines()[-1])
        yield site


def upgrade(site):
    site.kill()
    site.program = [sys.executable, str(CHECKOUT / "manage.py")]


def all_tables(site):
    return {project: exported_tables(site, project, FIRST_TABLES, *EVERYTHING) for project in PROJECTS}


def test_the_database_its_backup_and_its_archives_open_whole(site, tmp_path_factory):
    before = all_tables(site)
    # As the changelog says, reopened work keeps its pay. The release did not count that document.
    before["study"]["pay"][0].update(documents=2, segments=6)
    states = "select status, count(*) from rating_assignment group by status order by status"
    assignments = site.query(states)
    assert [status for status, _ in assignments] == ["assigned", "started", "submitted", "withdrawn"]
    site.run("backup", site.folder / "backup.zip")
    for project in PROJECTS:
        site.run("export", project, "archive", "-o", site.folder / f"{project}.zip")

    upgrade(site)
    restored = Installation(tmp_path_factory.mktemp("restored"))
    restored.run("restore", site.folder / "backup.zip")
    imported = Installation(tmp_path_factory.mktemp("imported"))
    for project in PROJECTS:
        imported.run("import", project, site.folder / f"{project}.zip")

    for installation in (site, restored, imported):
        after = all_tables(installation)
        for project in PROJECTS:
            assert_whole(before[project], after[project])
        assert installation.query(states) == assignments


@pytest.mark.parametrize("page_is", ["left open", "closed"])
def test_changes_that_a_browser_had_not_sent_arrive(site, browser, page_is):
    site.serve()
    page = start(browser.device(), f"{site.url}/join/{site.links['link']}/")
    grid = page.url
    press(page, "1")
    saved(page)
    upgrade(site)
    press(page, "2", "3", "c")
    page.keyboard.type("Typed during the upgrade")
    page.wait_for_selector("#saving-problems .notice")
    if page_is == "closed":
        page.goto("about:blank")

    site.serve()
    if page_is == "closed":
        page.goto(grid)
    saved(page)

    other = start(browser.device(), f"{site.url}/join/{site.links['link']}/")
    other.goto(grid)
    other.wait_for_selector("#rows input")
    assert shown_scores(other)[:4] == ["1", "2", "3", ""]
    assert site.query("select 1 from rating_comment where text = 'Typed during the upgrade'")
    assert other.goto(f"{site.url}/join/{site.links['revoked_link']}/").status >= 400
