"""Every URL, for every kind of visitor."""

import json
import re

import pytest
from django.test import Client
from django.urls import reverse

from annotation.rating.models import Assignment, Column, ProtocolName
from tests.support import studies
from tests.support.studies import add_translator, link_client, text_of, url
from tests.support.urls import ALLOWED, INSIDERS, OUTSIDE_PROJECTS, patterns
from tests.support.world import OTHERS_WORK, PARTICIPANT_ID, PARTICIPANTS_ANSWER, World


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
        address = reverse(
            name, args=["0" * 64] * {"setup": 1, "join": 1, "arrive": 1, "reset": 2}.get(name, 0)
        )
        for visitor in ("stranger", "revoked", "outside coordinator"):
            assert "Secret study" not in text_of(world.clients[visitor].get(address, follow=True))
    assert is_turned_away(world.clients["rater"].get(reverse("new-project")))
    assert world.clients["researcher"].get(reverse("new-project")).status_code == 403


@pytest.mark.parametrize("protocol", ProtocolName.values)
def test_a_rater_gets_no_name_id_or_kind_of_a_translation_and_no_one_elses_work(db, protocol):
    world = World(protocol)
    client, seen = world.clients["rater"], []
    for assignment in world.rater.assignments.all():
        studies.rate(assignment, submit=False)
        for name in ALLOWED:
            address = world.address(name, key=assignment.key)
            seen += [client.get(address, follow=True), client.post(address, follow=True)]
    everything = "\n".join(text_of(response) + str(response.headers) for response in seen)
    # The seconds of a time can read like the other rater's score.
    everything = re.sub(r"T\d\d:\d\d:\d\d\.\d+", "", everything)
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
    assert PARTICIPANT_ID not in everything
    assert PARTICIPANTS_ANSWER not in everything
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
