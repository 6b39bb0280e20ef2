import pytest
from django.core.management import call_command
from django.test import Client
from django.urls import reverse

from annotation.projects.accounts.api_tokens import issue_token
from annotation.projects.models import Project
from tests.support import studies
from tests.support.studies import account_for, text_of, url


def script(project, *roles):
    return Client(
        True, headers={"Authorization": f"Bearer {issue_token(account_for(project, *roles), 'Test')}"}
    )


def everything(client, address, **query):
    page = client.get(address, {"limit": 4, **query}).json()
    while page["next"]:
        following = client.get(page["next"]).json()
        page = {**following, "results": page["results"] + following["results"]}
    return page["results"]


def test_the_schema_is_valid(tmp_path):
    call_command("spectacular", validate=True, fail_on_warn=True, file=tmp_path / "schema")
    assert "/api/v1/projects/{slug}/tables/{table}.{extension}" in (tmp_path / "schema").read_text()


def test_a_study_is_set_up_and_read_by_script(project):
    client = script(project)
    made = client.post(
        reverse("api-projects"),
        {"name": "New", "source_language": "de", "target_language": "English"},
        "application/json",
    )
    project = Project.objects.get(slug=made.json()["slug"])
    assert (
        client.post(url("api-imports", project), studies.as_csv(studies.sample_rows()), "text/csv").json()[
            "files"
        ][0]["added"]["segment"]
        == 6
    )
    for name, expertise in (("Sample A", "student"), ("Sample B", "layman")):
        assert (
            "/join/"
            in client.post(
                url("api-members", project), {"name": name, "expertise": expertise}, "application/json"
            ).json()["link"]
        )
    assert (
        client.post(
            url("api-assignments", project), {"translations": ["alpha", "Beta"]}, "application/json"
        ).json()["created"]
        == 4
    )
    for member in project.members.exclude(expertise=""):
        studies.rate(member.assignments.get(document__name="doc1"), lambda name, position, number: position)

    assert [each["texts"].keys() for each in everything(client, url("api-segments", project))] == [
        set(studies.NAMES)
    ] * 6
    assert len(everything(client, url("api-assignments", project), status="submitted")) == 2
    assert len(everything(client, url("api-segment-ratings", project))) == 12
    rows = everything(client, url("api-segment-ratings", project), expertise="layman", translation="Beta")
    assert sorted((row["segment"], row["scores"]["style"], row["rater"]) for row in rows) == [
        (at, at, "rater-02") for at in (1, 2, 3)
    ]
    assert (
        text_of(
            client.get(url("api-table", project, "document-ratings", "jsonl"), {"rater": "rater-01"})
        ).count("\n")
        == 2
    )

    assert {each["kind"] for each in everything(client, url("api-jobs", project), state="queued")} == {
        "ratings",
        "ranking",
        "references",
        "errors",
        "spans",
        "metrics",
    }
    assert "still being computed" in client.get(url("api-table", project, "quality", "csv")).json()["detail"]
    asked = client.post(
        url("api-reports", project), {"scope": {"expertise": ["student"]}}, "application/json"
    ).json()
    studies.analyse(project, "ratings", "requests")
    report = client.get(url("api-report", project, asked["id"])).json()
    assert (report["status"]["state"], report["tables"]["quality"][0]["n"]) == ("done", 3)
    assert "segment,Alpha,spelling,2.0," in text_of(client.get(url("api-table", project, "quality", "csv")))


@pytest.mark.parametrize("name", ["api-members", "api-assignments", "api-imports", "api-rounds"])
def test_researchers_read_but_do_not_write(project, name):
    assert script(project, "researcher").post(url(name, project), {}, "application/json").status_code == 403


@pytest.mark.parametrize(
    "query", [{"limit": "-1"}, {"rater": "a\x00"}, {"expertise": "wizard"}, {"unfinished": "maybe"}]
)
def test_bad_filters_are_named(project, query):
    answer = script(project).get(url("api-segment-ratings", project), query)
    assert (answer.status_code, answer.json()["detail"].split()[0]) == (400, *query)


def test_a_browser_session_needs_the_csrf_token(project):
    client = Client(True)
    client.cookies = studies.account_client(project).cookies
    assert client.get(url("api-members", project)).status_code == 200
    assert client.post(url("api-members", project), {"name": "Sample"}, "application/json").status_code == 403
