"""Requests that arrive at the same moment, on whichever database the tests run on."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from annotation.consensus.actions import proposals
from annotation.consensus.models import Stage
from tests.support import studies
from tests.support.panels import Panel
from tests.support.studies import account_client, link_client

pytestmark = pytest.mark.parametrize("attempt", range(3))


@pytest.fixture
def panel(transactional_db):
    return Panel(studies.make_project()).agree()


def at_once(panel, *requests):
    """Each is who, what and with which body. Returns the answers in the same order."""
    clients = [
        account_client(panel.project) if who is None else link_client(panel.members[who])
        for who, _, _ in requests
    ]
    barrier = threading.Barrier(len(requests))

    def send(client, request):
        try:
            barrier.wait()
            return client.post(panel.url(f"api-{request[1]}"), request[2], "application/json")
        finally:
            connection.close()

    with ThreadPoolExecutor(len(requests)) as pool:
        return list(pool.map(send, clients, requests))


def test_signing_against_the_adoption_of_an_edit(panel, attempt):
    proposal = panel.propose(panel.creators[0], "Edited.")
    proposals.back(panel.text, panel.creators[1], [proposal])
    signing, backing = at_once(panel, (2, "sign", {"version": 1}), (2, "back", {"proposals": [proposal]}))
    assert backing.status_code == 200
    assert signing.status_code == 200 or "now version 2" in signing.json()["detail"]
    assert (panel.wordings()[1], panel.text.signatures.filter(version=2).count()) == ("Edited.", 0)


def test_publishing_against_a_late_edit(panel, attempt):
    edit = {
        "position": 1,
        "wording": "Late.",
        "reason": "Better.",
        "replaces": panel.sign().text.proposals.first().pk,
    }
    answers = at_once(panel, (None, "publish", {"version": 1}), (0, "propose", edit))
    assert sorted(each.status_code for each in answers) == [200, 409]
    assert panel.text.stage == (Stage.PUBLISHED if answers[0].status_code == 200 else Stage.EDITING)


def test_two_adoptions_at_once(panel, attempt):
    one, two, three = panel.creators
    first = panel.propose(one, "First.")
    second = panel.propose(two, "Second.")
    proposals.back(panel.text, three, [first, second])
    answers = at_once(panel, (1, "back", {"proposals": [first]}), (0, "back", {"proposals": [second]}))
    [loser] = [each for each in answers if each.status_code != 200]
    assert (loser.status_code, loser.json()["detail"]) == (
        409,
        "Another proposal for segment 1 was adopted first.",
    )
    assert (panel.wordings()[1], panel.text.version) == ("Second." if loser is answers[0] else "First.", 2)
    assert panel.text.proposals.filter(fate="superseded").get().wording in ("First.", "Second.")


@pytest.mark.parametrize(
    "click",
    [
        (0, "comment", {"body": "Once.", "key": "same"}),
        (0, "sign", {"version": 1}),
        (None, "publish", {"version": 1, "optimal": False}),
    ],
)
def test_a_double_click(panel, attempt, click):
    before = panel.text.history.count()
    answers = at_once(panel, click, click)
    assert sorted(each.status_code for each in answers) == [200, 409]
    assert any(word in str([each.json() for each in answers]) for word in ("already", "has been published"))
    assert panel.text.history.count() == before + 1
