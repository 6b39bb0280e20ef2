import ast
import inspect
from collections import Counter
from pathlib import Path

import pytest
from django.core.management import call_command
from django.test import Client
from django.urls import reverse

from annotation.common.api_bodies import Body
from annotation.projects.models import Project
from tests.support import studies
from tests.support.scripts import ApiRefusal, Script, check_against_schema, client_of, schema
from tests.support.services import CHECKOUT
from tests.support.studies import account_for, text_of, url
from tests.support.urls import ALLOWED, patterns
from tests.support.world import World


def script(project, *roles):
    return client_of(account_for(project, *roles))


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


def test_no_two_bodies_share_a_name_in_the_schema():
    def descendants(model):
        return {model}.union(*map(descendants, model.__subclasses__()))

    assert "nullable" not in str(schema())
    names = Counter(model.__name__ for model in descendants(Body))
    assert [name for name, count in names.items() if count > 1] == []


def test_every_answer_is_as_the_schema_says(db):
    world = World("esa")
    answered = set()
    for name, allowed in ALLOWED.items():
        # Other tests open the ZIP, whose figures take long to draw.
        if name.startswith("api-") and name != "api-report-zip":
            for visitor in allowed - {"owner"}:
                response = world.clients[visitor].get(world.address(name))
                if response.status_code != 405:
                    check_against_schema(response)
                    answered.add(name)
    assert len(answered) > 40


def changes():
    """Each method that changes something in a project, with its URL."""
    for pattern in patterns():
        if pattern.name in ALLOWED and pattern.name.startswith("api-"):
            for method in ("post", "patch", "delete"):
                if hasattr(pattern.callback.view_class, method):
                    yield method.upper(), pattern


# They ask for analyses, and change no text, person or work.
OPEN_TO_RESEARCHERS = {
    "api-reports",
    "api-recompute",
    "api-study-size",
    "api-methods",
    "api-conllu",
    "api-phrase-tables",
    "api-phrase-table",
}


def test_only_those_of_the_right_role_and_project_change_anything(db):
    world = World()
    for method, pattern in changes():

        def status(visitor, project=None, name=pattern.name, method=method):
            return world.clients[visitor].generic(method, world.address(name, project)).status_code

        is_a_panels = ALLOWED[pattern.name] == {"rater"}
        assert (status("researcher") == 403) != (pattern.name in OPEN_TO_RESEARCHERS), (method, pattern.name)
        assert is_a_panels or status("rater") == 403, (method, pattern.name)
        assert status("outside coordinator") == 404, (method, pattern.name)
        if pattern.pattern.converters:
            assert status("outside coordinator", world.filler) == 404, (method, pattern.name)


def calls_with_an_actor(path):
    """The functions that a module tells who is acting, as every change of state must be told."""
    actors = {"access.actor", "actor", "viewer.as_coordinator()"}
    for node in ast.walk(ast.parse(Path(path).read_text())):
        if isinstance(node, ast.Call):
            arguments = [*node.args, *(keyword.value for keyword in node.keywords)]
            if actors.intersection(map(ast.unparse, arguments)):
                yield ast.unparse(node.func).rpartition(".")[2]


def names_in(path):
    nodes = ast.walk(ast.parse(path.read_text()))
    return {
        ast.unparse(node).rpartition(".")[2] for node in nodes if isinstance(node, ast.Name | ast.Attribute)
    }


PAGES_ONLY = {
    # Signs the browser in to the sample.
    "creator_token",
    # For several translations, what `describe_translation` does for one.
    "state_kind",
    # Rolled back by the function. The API does that with any dry run.
    "preview_round",
    # A page's revoking of a link alone is part of `revoke_access`.
    "revoke_links",
}


def test_every_change_that_a_page_makes_is_made_by_the_api_too():
    """A new button needs an endpoint that calls the same function."""
    views = [
        pattern.callback
        for pattern in patterns()
        if pattern.name in ALLOWED and not pattern.name.startswith("api-")
    ]
    page_modules = {inspect.getfile(inspect.unwrap(view)) for view in views}
    by_pages = {name for path in page_modules for name in calls_with_an_actor(path)}
    api_modules = [
        path
        for package in ("annotation", "scoring", "ortolan")
        for pattern in ("**/api*.py", "**/api/*.py")
        for path in (CHECKOUT / package).glob(pattern)
    ]
    assert len(by_pages) > 40
    assert by_pages.difference(*map(names_in, api_modules)) == PAGES_ONLY


def test_a_misplaced_dry_run_is_refused_and_not_passed_over(project):
    api = Script(project)
    member = studies.add_translator(project)
    document = f"documents/{project.documents.first().pk}/"
    with pytest.raises(ApiRefusal, match=r"400 .* cannot have “dryrun”"):
        api.delete(document, dryrun="true")
    with pytest.raises(ApiRefusal, match="400 A DELETE has no body"):
        api.call("DELETE", document, {"dry_run": True})
    with pytest.raises(ApiRefusal, match=r"400 .* cannot have “dry_run”"):
        api.call("POST", "assignments/", {}, dry_run="true")
    with pytest.raises(ApiRefusal, match="400 dry_run: Extra"):
        api.post("members/", name="Sample A", dry_run=True)
    assert (project.documents.count(), member.assignments.count(), project.members.count()) == (2, 0, 2)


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
