"""The API of a real server: the manual's examples, its page, and requests made up from its schema."""

import subprocess
import sys
from pathlib import Path

import pytest
import requests
from playwright.sync_api import expect

from tests.support import services
from tests.support.browsing import create_owner
from tests.support.manual import AWKWARD_TEXTS, python_examples
from tests.support.studies import as_csv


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


# Engine is the better one, unless the rater is the careless Sample B.
RATING = """
from annotation.rating.models import Assignment
from tests.support.studies import rate
for work in Assignment.objects.filter(member__project__slug="news").exclude(member__name="Sample C").open():
    is_careless = work.member.name == "Sample B"
    rate(work, lambda name, position, number: 6 if is_careless else {"Agency": 3, "Engine": 5}[name])
"""


def test_the_manuals_examples_and_the_browsable_page(site, monkeypatch):
    rows = [
        [f"doc{number // 2}", f"Satz {number}.", text, "It is so."]
        for number, text in enumerate(AWKWARD_TEXTS)
    ]
    (site.folder / "texts.csv").write_bytes(as_csv([["document", "source", "Agency", "Engine"], *rows]))
    monkeypatch.chdir(site.folder)
    examples = [example.replace("http://127.0.0.1:8000", site.url) for example in python_examples("api.md")]
    reading, *setting_up, mending, ranking, deleting = examples
    names = {"TOKEN": site.token}
    exec(reading, names)
    assert names["ratings"].groupby("translation")["overall"].mean().idxmax() == "Careful"

    exec("\n".join(setting_up), names)
    for example in (mending, ranking):
        site.run("shell", "-c", RATING)
        exec(example, names)
    overall = [
        (row["translation"], row["mean"], row["n"])
        for row in names["ranking"]
        if row["judgement"] == "overall"
    ]
    assert overall == [("Engine", 5, 16), ("Agency", 3, 16)]
    exec(deleting, names)
    members = names["call"]("GET", "projects/news/members/")["results"]
    assert [member["name"] for member in members[1:]] == ["Sample A", "Sample B", "Sample D"]

    exec(reading.replace("/demo/", "/news/"), names)
    assert set(names["ratings"]["text"]) == {*AWKWARD_TEXTS, "It is so."}
    site.page.get_by_role("link", name="the API").click()
    expect(site.page.get_by_text("List your projects")).to_be_visible()


# Real names, or nearly every request would end at "not found". Deletions are real but rolled back, and a
# project that is closed would refuse all that follows, so the one that is changed is another.
SCHEMATHESIS = """
[parameters]
slug = "demo"
table = "segment-ratings"
extension = "csv"
round_id = 1
text_id = 1
report_id = 1
document_id = 1
translation_id = 1
member_id = {member_id}
campaign_id = 2
handout_id = 1
assignment_id = 1
exercise_id = 1
link_id = 1

[phases.coverage]
unexpected-methods = []

[[operations]]
include-method = "DELETE"
parameters = {{ "query.dry_run" = "true" }}

[[operations]]
include-operation-id = "change_project"
parameters = {{ slug = "spare" }}
"""


def test_schemathesis_finds_no_server_error(site):
    headers = {"Authorization": f"Bearer {site.token}"}

    def create(address, **body):
        answer = requests.post(f"{site.url}/api/v1/projects/{address}", json=body, headers=headers)
        assert answer.status_code == 201, answer.text
        return answer.json()

    create("", name="Spare", source_language="de", target_language="en")
    member = create("demo/members/", name="Sample A")
    [(document,)] = site.query("SELECT name FROM projects_document WHERE id = 1")
    create("demo/exercises/", purpose="practice", document=document, translations=["Careful"])
    create("demo/assignments/", campaign="Pool", pool=True, protocol="da")
    create("demo/open-links/", campaign="Pool", name="Class", places=5, expires_at="2100-01-01T00:00:00Z")
    (site.folder / "schemathesis.toml").write_text(SCHEMATHESIS.format(member_id=member["id"]))
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{site.url}/api/v1/schema.json"]
    command += ["--seed", "1", "-H", f"Authorization: Bearer {site.token}", "--max-examples", "5"]
    command += ["--checks", "not_a_server_error,status_code_conformance,response_schema_conformance"]
    command += ["--phases", "coverage,fuzzing", "--max-redirects", "0"]
    result = subprocess.run(command, cwd=site.folder, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout.partition("WARNINGS")[0][-6000:]
    assert "Traceback" not in site.log.read_text()
