import logging
import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from annotation.projects.lifecycle import set_state
from annotation.projects.models import Attempts, ProjectState
from annotation.projects.throttles import WINDOW_MINUTES, forget_old_attempts
from annotation.rating.campaigns.saved_designs import set_finished
from annotation.rating.models import OpenLink, Participant
from annotation.rating.open_links import saved_links
from annotation.rating.open_links.joining import Application, wording_digest
from annotation.rating.open_links.joining import join as admit
from ortolan.serving.logs import TokenHidingFormatter
from tests.support import pools, studies
from tests.support.open_links import address, join, make_link, send_form
from tests.support.studies import text_of, url

QUESTIONS = "Native language? | Czech | Other\nAnything else? (optional)"
MTURK = {"workerId": "A1SAMPLE", "hitId": "H1", "assignmentId": "X1", "turkSubmitTo": "https://www.mturk.com"}


def test_fetching_the_link_changes_nothing(pool):
    _, token = make_link(pool, consent="We keep <b>ratings</b>.", questions=QUESTIONS)
    with CaptureQueriesContext(connection) as queries:
        page = text_of(Client().get(address(token, PROLIFIC_PID="5f0a")))
    assert [query for query in queries if re.match("INSERT|UPDATE|DELETE", query["sql"])] == []
    assert all(words in page for words in ("We keep &lt;b&gt;ratings", "Native language?", "5f0a"))
    assert not re.search("S0|Sample class|Pool", page)


def test_joining_gives_a_new_pseudonym_and_the_first_passage(project, pool):
    studies.add_translator(project, "Rater-02")
    _, token = make_link(pool, consent="Sample terms.", questions=QUESTIONS, expertise="student", rate=9)
    client = Client()
    response = send_form(client, token, PROLIFIC_PID="5f0a", SESSION_ID="s1", consents="on", answer_1="Czech")
    participant = Participant.objects.get()
    member = participant.member
    assert response.url == url("grid", project, member.assignments.get().key)
    assert (member.name, member.participant_id, member.expertise, member.rate) == (
        "rater-03",
        "5f0a",
        "student",
        9,
    )
    assert participant.answers == {"Native language?": "Czech"}
    assert (participant.consent, participant.submission) == ("Sample terms.", {"SESSION_ID": "s1"})
    assert client.get(response.url).status_code == 200


@pytest.mark.parametrize(
    "changed",
    [
        {"consents": ""},
        {"answer_1": "Klingon"},
        {"answer_1": ""},
        {"answer_2": "x" * 1001},
        {"answer_2": "\0"},
        {"participant_id": ""},
        {"participant_id": "two words"},
        {"participant_id": "", "PROLIFIC_PID": "{{%PROLIFIC_PID%}}"},
        {"wording": "of an earlier text"},
    ],
)
def test_no_one_joins_without_consent_answers_and_id(project, pool, changed):
    _, token = make_link(pool, consent="Sample terms.", questions=QUESTIONS, needs_id=True)
    entries = {"consents": "on", "answer_1": "Czech", "participant_id": "s123"}
    assert send_form(Client(), token, **entries | changed).status_code in (200, 400)
    assert not project.members.exists()
    assert join(token, **entries).member.participant_id == "s123"


def test_a_full_expired_or_revoked_link_admits_no_one_but_lets_its_people_back(project, pool):
    link, token = make_link(pool, places=1)
    visitor = join(token)

    def is_turned_away(words):
        assert visitor.client.get(url("grid", project, visitor.work.key)).status_code == 200
        return words in text_of(send_form(Client(), token)) and Participant.objects.count() == 1

    assert is_turned_away("All places are taken")
    OpenLink.objects.update(places=5, expires_at=timezone.now())
    assert is_turned_away("This link has expired")
    assert send_form(visitor.client, token).url == url("grid", project, visitor.work.key)
    saved_links.revoke_link(link)
    assert is_turned_away("This link does not work")


def test_no_one_joins_a_study_that_has_no_work_for_them(project):
    pool = pools.make_pool(project, budget=pools.budget(9))
    _, token = make_link(pool)
    assert "no work left" not in text_of(Client().get(address(token)))
    join(token).work_through()
    assert "no work left" in text_of(Client().get(address(token)))
    assert "no work to give just now" in text_of(send_form(Client(), token))
    set_state(project, ProjectState.PAUSED, "Sample")
    assert "paused" in text_of(send_form(Client(), token))
    set_state(project, ProjectState.OPEN, "Sample")
    set_finished(pool, True)
    assert "This study has ended" in text_of(send_form(Client(), token))
    assert project.members.count() == 1


def test_coming_back_resumes_but_an_id_alone_opens_nothing(project, pool):
    _, token = make_link(pool)
    _, other_token = make_link(pool, "Second class")
    visitor = join(token, PROLIFIC_PID="5F0A")
    grid = url("grid", project, visitor.work.key)
    assert "Welcome back" in text_of(visitor.client.get(address(token, PROLIFIC_PID="5F0A")))
    assert send_form(visitor.client, other_token).url == grid
    stranger = Client()
    for link_token in (token, other_token):
        assert "Welcome back" not in text_of(stranger.get(address(link_token, PROLIFIC_PID="5F0A")))
        assert send_form(stranger, link_token, PROLIFIC_PID="5f0a").status_code == 409
    assert stranger.get(grid).url.startswith("/sign-in/")
    assert Participant.objects.count() == 1


def test_two_people_can_take_turns_at_one_browser(pool):
    _, token = make_link(pool)
    first = join(token, PROLIFIC_PID="first")
    second_grid = send_form(first.client, token, PROLIFIC_PID="second").url
    assert first.work.key not in second_grid
    assert first.work.key in send_form(first.client, token, PROLIFIC_PID="first").url


def test_a_personal_link_goes_on_in_another_browser(project, pool):
    visitor = join(make_link(pool)[1])
    page = visitor.client.post(url("participation", project))
    elsewhere = Client()
    assert elsewhere.post(page.context["personal_link"], follow=True).context["assignment"] == visitor.work
    assert elsewhere.get(url("protect", project)).status_code == 403


def test_mturk_frames_a_page_that_opens_the_study_and_takes_the_code(pool):
    _, token = make_link(pool)
    framed = Client().get(address(token, **MTURK))
    assert "X-Frame-Options" not in framed
    assert "frame-ancestors https://*.mturk.com" in framed["Content-Security-Policy"]
    assert 'action="https://www.mturk.com/mturk/externalSubmit"' in text_of(framed)
    own_tab = Client().get(framed.context["own_tab"])
    assert "frame-ancestors 'none'" in own_tab["Content-Security-Policy"]
    assert "A1SAMPLE" in text_of(own_tab)
    elsewhere = Client().get(address(token, **MTURK | {"turkSubmitTo": "https://example.org"}))
    assert "example.org" not in text_of(elsewhere)
    assert elsewhere["X-Frame-Options"] == "DENY"


def test_a_preview_on_mturk_takes_no_place(pool):
    _, token = make_link(pool)
    preview = {"assignmentId": "ASSIGNMENT_ID_NOT_AVAILABLE", "hitId": "H1"}
    for response in (
        Client().get(address(token, **preview, turkSubmitTo=MTURK["turkSubmitTo"])),
        send_form(Client(), token, **preview),
    ):
        assert "This is a preview" in text_of(response)
        assert "<button" not in text_of(response)
    assert not Participant.objects.exists()


def test_a_class_of_100_behind_one_address_gets_in(pool):
    link, _ = make_link(pool, places=100)
    for _ in range(100):
        admit(link, Application(wording_digest(link)), "192.0.2.1")
    assert Participant.objects.count() == 100


@pytest.mark.parametrize("networks", [["192.0.2.1"] * 3, ["2001:db8::1", "2001:db8::2", "2001:db8::3"]])
def test_joins_and_tried_ids_are_throttled_by_network(pool, networks):
    _, token = make_link(pool, joins_per_network=2)
    codes = [send_form(Client(), token, network, PROLIFIC_PID="5f0a").status_code for network in networks]
    assert codes == [302, 409, 429]
    assert networks[0] not in str(list(Attempts.objects.values()))
    join(token, network="192.0.2.99")
    Attempts.objects.update(since=timezone.now() - timedelta(minutes=WINDOW_MINUTES, seconds=1))
    join(token, network=networks[0])
    forget_old_attempts()
    assert Attempts.objects.count() == 1


def test_the_log_has_neither_token_nor_id(pool):
    _, token = make_link(pool)
    record = logging.makeLogRecord({"msg": f"Conflict: {address(token, PROLIFIC_PID='5f0a')}"})
    assert TokenHidingFormatter().format(record) == "Conflict: /join/***"
