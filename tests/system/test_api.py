"""The API of a real server: the manual's example, its page, and requests made up from its schema."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support import services
from tests.support.browsing import create_owner


@pytest.fixture
def site(tmp_path, browser):
    with services.Installation(tmp_path) as site:
        site.serve("--demo")
        site.page = page = browser.device()
        create_owner(page, site.printed_link("setup"))
        page.get_by_role("link", name="API").click()
        page.get_by_label("What is it for?").fill("Tests")
        page.get_by_role("button", name="Create token").click()
        site.token = page.get_by_label("Your new token").input_value()
        yield site


def test_the_manuals_example_and_the_browsable_page(site):
    [example] = re.findall(r"```python\n(.*?)```", (services.CHECKOUT / "docs/api.md").read_text(), re.DOTALL)
    names = {"TOKEN": site.token}
    exec(example.replace("http://127.0.0.1:8000", site.url), names)
    assert len(example.strip().replace("\n\n", "\n").splitlines()) == 3
    assert names["ratings"].groupby("translation")["overall"].mean().idxmax() == "Careful"
    site.page.get_by_role("link", name="the API").click()
    expect(site.page.get_by_text("List the segment ratings")).to_be_visible()


def test_schemathesis_finds_no_server_error(site):
    # Real names, or nearly every request would end at "not found".
    (site.folder / "schemathesis.toml").write_text(
        '[parameters]\nslug = "demo"\nround_id = 1\ntext_id = 1\nreport_id = 1\n'
        'table = "segment-ratings"\nextension = "csv"\n'
    )
    command = [
        Path(sys.executable).with_name("schemathesis"),
        "run",
        f"{site.url}/api/v1/schema.json",
        "--seed",
        "1",
    ]
    command += [
        "-H",
        f"Authorization: Bearer {site.token}",
        "--checks",
        "not_a_server_error",
        "--max-examples",
        "10",
    ]
    result = subprocess.run(
        [*command, "--phases", "coverage,fuzzing", "--max-redirects", "0"],
        cwd=site.folder,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout[-6000:]
    assert "Traceback" not in site.log.read_text()
