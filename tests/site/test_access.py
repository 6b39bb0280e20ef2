"""Every URL, for every kind of visitor."""

import json
import re

import pytest
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from annotation.consensus.actions import rounds
from annotation.consensus.actor import Actor
from annotation.consensus.models import PanelRole
from annotation.exchange.formats.choices import Choices
from annotation.exchange.formats.files import File
from annotation.exchange.importing import uploads
from annotation.exchange.models import UploadStep
from annotation.projects.accounts import sign_up
from annotation.projects.members.links import revoke_links
from annotation.projects.models import Kind, Role, Translation
from annotation.rating.exercises.setting_up import create_exercise
from annotation.rating.models import Assignment, Column
from tests.support import studies
from tests.support.studies import account_client, add_translator, link_client, text_of, url

COORDINATOR, ANALYST, RATER = {"coordinator", "owner"}, {"coordinator", "owner", "researcher"}, {"rater"}
INSIDERS = ANALYST | RATER
# Who may use each URL of a project. A URL that is missing here fails the first test.
ALLOWED = {
    "overview": INSIDERS,
    **dict.fromkeys(["my-work", "next-work", "grid", "values", "submit"], RATER),
    **dict.fromkeys(["results", "report-status", "recompute", "downloads", "download"], ANALYST),
    **dict.fromkeys(["try-grid", "delete-project", "settings", "set-state", "record"], COORDINATOR),
    **dict.fromkeys(
        ["texts", "document", "remove-document", "translation", "remove-translation"], COORDINATOR
    ),
    **dict.fromkeys(
        ["upload", "preview", "people", "invite-many", "person", "new-link", "revoke-link"], COORDINATOR
    ),
    **dict.fromkeys(
        ["leave-out", "remove-person", "assignments", "hand-out", "remind", "raters"], COORDINATOR
    ),
    **dict.fromkeys(["member-assignments", "take-back", "reassign", "read-work", "reopen"], COORDINATOR),
    **dict.fromkeys(["delete-work", "exercises", "exercise", "delete-exercise"], COORDINATOR),
    **dict.fromkeys(["protect", "digest", "draft", "api-inbox", "api-draft", "api-desk"], RATER),
    **dict.fromkeys(["rounds", "round", "api-rounds", "api-round"], ANALYST),
    **dict.fromkeys(["round-text", "round-record", "round-plain-text"], INSIDERS),
    **dict.fromkeys(["api-round-text", "api-round-record", "api-round-plain-text"], INSIDERS),
    **dict.fromkeys(["new-round", "round-panel", "round-machine", "delete-round", "publish"], COORDINATOR),
    **dict.fromkeys(["api-round-panel", "api-round-machine", "api-publish", "api-reopen"], COORDINATOR),
    **dict.fromkeys(["api-hand-in", "api-propose", "api-take-draft", "api-agree-identical"], RATER),
    **dict.fromkeys(["api-back", "api-object", "api-retract", "api-sign", "api-unsign"], RATER),
    **dict.fromkeys(["api-comment", "api-resolve", "api-add-term", "api-remove-term"], RATER),
    **dict.fromkeys(
        ["references", "ask", "post-edits", "report-figure", "report-latex", "report-table"], ANALYST
    ),
    **dict.fromkeys(
        ["report-html", "report-zip", "api-reports", "api-report", "api-jobs", "api-members"], ANALYST
    ),
    **dict.fromkeys(["api-documents", "api-translations", "api-segments", "api-assignments"], ANALYST),
    **dict.fromkeys(["api-segment-ratings", "api-document-ratings", "api-tables", "api-table"], ANALYST),
    **dict.fromkeys(["more-metrics", "errors", "error-words", "methods", "report-data"], ANALYST),
    **dict.fromkeys(["tuning-set", "tuning-files", "reachability", "oracle-steps"], ANALYST),
    **dict.fromkeys(["add-phrase-table", "remove-phrase-table", "api-phrase-tables"], ANALYST),
    "api-project": INSIDERS,
    **dict.fromkeys(["anonymise", "api-record"], COORDINATOR),
    **dict.fromkeys(["api-imports", "api-import", "remove-scores"], COORDINATOR),
    **dict.fromkeys(["export", "api-file"], ANALYST),
}
OUTSIDE_PROJECTS = {
    "api-projects",
    "tokens",
    "api-docs",
    "api-schema",
    "health",
    "home",
    "new-project",
    "setup",
    "join",
    "sign-in",
    "sign-out",
    "password",
    "forgotten",
    "reset",
    "status",
}
OTHERS_WORK = "a remark by the other rater"


def patterns(resolver=None):
    for pattern in (resolver or get_resolver()).url_patterns:
        yield from patterns(pattern) if isinstance(pattern, URLResolver) else [pattern]


class World:
    def __init__(self):
        # Ids that no page holds by chance.
        filler = studies.make_project([], "Elsewhere")
        self.project = project = studies.make_project([], "Secret study")
        for key, name in enumerate(studies.NAMES, 7_654_321):
            Translation.objects.create(pk=key, project=project, name=name, kind=Kind.POST_EDITED)
        studies.import_file(project, studies.sample_rows(documents=3))
        project.is_sample = True
        project.save()
        exercise = create_exercise(
            project.documents.last(), "check", range(1, 4), list(project.translations.all())
        )
        self.rater, self.other = add_translator(project), add_translator(project, "Sample colleague")
        studies.assign(project)
        for assignment in self.other.assignments.all():
            studies.enter(assignment, {"comment/1": OTHERS_WORK, "edit/1/1": OTHERS_WORK})
            studies.rate(assignment, lambda *_: 4.37)
        studies.analyse(project, "ratings")
        project.reports.update(settings=project.reports.get().settings | {"files": {"quality-1": {}}})
        panel = dict.fromkeys([self.rater, self.other], PanelRole.CREATOR)
        plan = rounds.Plan("Joint text", list(project.documents.all()), panel)
        self.round = rounds.open_round(project, plan, Actor(coordinator="Sample"))
        upload = uploads.receive(project, [(1, File.of("more.csv", studies.as_csv(studies.sample_rows())))])
        uploads.ask(upload, UploadStep.PREVIEW, Choices())
        self.arguments = {
            "round_id": self.round.pk,
            "text_id": self.round.texts.first().pk,
            "key": self.rater.assignments.first().key,
            "member_id": self.other.pk,
            "document_id": project.documents.first().pk,
            "translation_id": project.translations.first().pk,
            "upload_id": upload.pk,
            "export": "tmx",
            "set_id": project.judgement_sets.create(name="Outside").pk,
            "exercise_id": exercise.pk,
            "report_id": project.reports.get(kind="ratings").pk,
            "table_id": project.phrase_tables.create(name="table", size=0, content=b"").pk,
            "part": "quality-1",
            "image": "svg",
            "table": "quality",
            "extension": "csv",
        }
        self.exceptions = {
            name: {"report_id": project.reports.create(kind=kind, key=kind).pk}
            for name, kind in (("tuning-files", "inputs"), ("oracle-steps", "oracle"))
        }
        revoked, owner = add_translator(project), Client()
        user = sign_up.create_account(
            name="Sample Owner", username="owner", password=studies.PASSWORD, is_owner=True
        )
        owner.force_login(user, sign_up.BACKEND)
        self.filler = filler
        self.clients = {
            "stranger": Client(),
            "revoked": link_client(revoked),
            "outside rater": link_client(add_translator(filler)),
            "outside coordinator": account_client(filler, *Role.values),
            "rater": link_client(self.rater),
            "researcher": account_client(project, Role.RESEARCHER),
            "coordinator": account_client(project),
            "owner": owner,
        }
        revoke_links(revoked)

    def address(self, name, project=None, **changed):
        [pattern] = [each for each in patterns() if each.name == name]
        known = self.arguments | self.exceptions.get(name, {}) | changed
        arguments = {key: known[key] for key in pattern.pattern.converters}
        return reverse(name, kwargs={"slug": (project or self.project).slug, **arguments})


@pytest.fixture
def world(db):
    return World()


def test_every_url_is_listed():
    names = [pattern.name for pattern in patterns()]
    assert sorted(names) == sorted([*ALLOWED, *OUTSIDE_PROJECTS])


def is_turned_away(response):
    return response.status_code in (401, 403, 404) or response.get("Location", "").startswith("/sign-in/")


@pytest.mark.parametrize(
    "visitor", ["stranger", "revoked", "outside rater", "outside coordinator", *sorted(INSIDERS)]
)
def test_each_url_answers_only_its_roles(world, visitor):
    client = world.clients[visitor]
    for name, allowed in ALLOWED.items():
        address = world.address(name)
        if visitor in allowed:
            assert client.get(address).status_code in (200, 302, 405), name
            assert not is_turned_away(client.get(address)), name
            continue
        for response in (client.get(address), client.post(address, {"name": "Secret study"})):
            assert is_turned_away(response) or response.status_code == 405, name
            assert not re.search("Satz|Alpha|colleague|doc1", text_of(response)), name
            if visitor not in INSIDERS:
                assert response.status_code != 403, name
                assert "Secret study" not in text_of(response), name


def test_a_coordinator_cannot_reach_our_objects_through_their_own_project(world):
    client = world.clients["outside coordinator"]
    for pattern in patterns():
        if pattern.name in ALLOWED and pattern.pattern.converters.keys() - {"table", "extension", "export"}:
            address = world.address(pattern.name, world.filler)
            for response in (
                client.get(address),
                client.post(address, studies.batch([("minutes", None, 1)]), "application/json"),
            ):
                assert response.status_code in (404, 405) or pattern.name == "preview", pattern.name
                assert "Satz" not in text_of(response)


def test_pages_outside_projects_tell_strangers_nothing(world):
    for name in OUTSIDE_PROJECTS:
        address = reverse(name, args=["0" * 64] * {"setup": 1, "join": 1, "reset": 2}.get(name, 0))
        for visitor in ("stranger", "revoked", "outside coordinator"):
            assert "Secret study" not in text_of(world.clients[visitor].get(address, follow=True))
    assert is_turned_away(world.clients["rater"].get(reverse("new-project")))
    assert world.clients["researcher"].get(reverse("new-project")).status_code == 403


def test_a_rater_gets_no_name_id_or_kind_of_a_translation_and_no_one_elses_work(world):
    client, seen = world.clients["rater"], []
    for assignment in world.rater.assignments.all():
        studies.rate(assignment, submit=False)
        for name in ALLOWED:
            address = world.address(name, key=assignment.key)
            seen += [client.get(address, follow=True), client.post(address, follow=True)]
    everything = "\n".join(text_of(response) + str(response.headers) for response in seen)
    assert "Satz 1 in Text 1." in everything
    for secret in (
        *studies.NAMES,
        "765432",
        "post-edited",
        OTHERS_WORK,
        "4.37",
        "Sample colleague",
        "ttention",
    ):
        assert secret not in everything


def test_a_rater_cannot_open_or_change_anothers_work(world):
    theirs = world.other.assignments.first()
    Assignment.objects.update(status="started")
    for name in ("grid", "values", "submit"):
        address = world.address(name, key=theirs.key)
        body = studies.batch([("comment/1", OTHERS_WORK, "mine")])
        assert world.clients["rater"].post(address, body, "application/json").status_code == 404
        assert OTHERS_WORK not in text_of(world.clients["rater"].get(address))
    assert studies.values_of(theirs)["comment/1"] == OTHERS_WORK


def test_what_a_rater_is_sent_does_not_depend_on_which_translation_stands_where(project):
    assignment = studies.first_work(project)
    studies.rate(assignment, lambda name, position, number: number, submit=False)
    client = link_client(assignment.member)

    def sent():
        data = client.get(url("grid", project, assignment.key)).context["data"]
        return json.dumps(
            {**data, "segments": [{**each, "texts": sorted(each["texts"])} for each in data["segments"]]}
        )

    before = sent()
    columns = list(assignment.columns.values_list("pk", "translation"))
    for key, _ in columns:
        spare = project.translations.create(name=f"spare {key}")
        Column.objects.filter(pk=key).update(translation=spare)
    for (key, _), (_, translation) in zip(columns, columns[::-1], strict=True):
        Column.objects.filter(pk=key).update(translation=translation)
    assert sent() == before


def test_researchers_see_pseudonyms_only(world):
    from annotation.exchange.tables.registry import TABLES

    client = world.clients["researcher"]
    addresses = [world.address(name) for name, allowed in ALLOWED.items() if "researcher" in allowed]
    addresses += [world.address("download", table=name) for name in TABLES]
    for name in ("archive", "workbook"):
        assert (
            client.get(world.address("export", export=name), {"rater": world.rater.name}).status_code == 404
        )
    addresses.append(world.address("export", export="ort-human"))
    everything = "".join(text_of(client.get(address)) for address in addresses)
    assert world.other.pseudonym in everything
    assert "Sample colleague" not in everything
    assert "Sample colleague" in text_of(
        world.clients["coordinator"].get(world.address("download", table="pay"))
    )


def test_a_save_needs_the_csrf_token_even_without_an_account(world):
    client = Client(enforce_csrf_checks=True)
    client.cookies = world.clients["rater"].cookies
    body = studies.batch([("minutes", None, 3)])
    assert client.post(world.address("values"), body, "application/json").status_code == 403
    client.get(world.address("grid"))
    headers = {"X-CSRFToken": client.cookies["ortolan_csrf"].value}
    assert client.post(world.address("values"), body, "application/json", headers=headers).status_code == 200


def test_a_translator_who_is_not_on_the_panel_gets_nothing_of_a_round(world):
    client = link_client(add_translator(world.project))
    for pattern in patterns():
        if "round_id" in pattern.pattern.converters:
            address = world.address(pattern.name)
            for response in (client.get(address), client.post(address, {}, "application/json")):
                assert response.status_code in (403, 404, 405), pattern.name
                assert "Satz" not in text_of(response)
