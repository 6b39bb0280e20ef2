from datetime import timedelta

import pytest
from django.utils import timezone

from annotation.projects.lifecycle import set_state
from annotation.projects.models import ProjectState
from annotation.rating.campaigns import reopening
from annotation.rating.grid import submitting
from annotation.rating.models import Assignment
from tests.support import studies
from tests.support.studies import first_work, link_client, text_of, url

OFFER = "Take it back"


def page_of(work, name, *arguments):
    address = url(name, work.member.project, *arguments)
    return text_of(link_client(work.member).get(address, follow=True))


def retract(work):
    address = url("retract-submission", work.member.project, work.key)
    response = link_client(work.member).post(address, follow=True)
    work.refresh_from_db()
    return text_of(response)


@pytest.fixture
def submitted(project):
    work = first_work(project)
    studies.rate(work)
    return work


def test_only_the_values_that_a_page_has_seen_are_submitted(project):
    work = first_work(project)
    studies.rate(work, submit=False)
    client = link_client(work.member)
    address = url("submit", project, work.key)
    stale = client.get(address).json()
    studies.enter(work, {"comment/1": "From another device."})
    assert client.post(f"{address}?digest={stale['digest']}", {}, "application/json").status_code == 409
    fresh = client.get(address).json()
    assert fresh["values"] == {**stale["values"], "comment/1": "From another device."}
    studies.enter(work, {"active": 15})
    assert client.post(f"{address}?digest={fresh['digest']}", {}, "application/json").status_code == 200


def test_the_next_page_the_document_and_my_work_offer_to_take_it_back(submitted):
    address = url("retract-submission", submitted.member.project, submitted.key)
    client = link_client(submitted.member)
    for page in (("next-work",), ("my-work",), ("grid", submitted.key)):
        response = client.get(url(page[0], submitted.member.project, *page[1:]), follow=True)
        assert address in response.content.decode()


def test_retracted_work_is_open_and_neither_counted_nor_done(submitted):
    values = studies.values_of(submitted)
    for _ in range(2):
        assert OFFER not in retract(submitted)
    assert (submitted.status, submitted.submitted_at) == ("started", None)
    assert studies.values_of(submitted) == values
    assert not Assignment.objects.counted().exists()


def test_work_that_was_reopened_stays_done_once_when_its_second_submission_is_retracted(submitted):
    first_time = submitted.submitted_at
    reopening.reopen(submitted, "Sample")
    submitting.submit(submitted.member, submitted.key)
    retract(submitted)
    assert (submitted.status, submitted.submitted_at) == ("started", first_time)


def test_a_closed_sheet_says_who_can_open_it_now(submitted):
    assert "you can take it back" in submitting.own_sheet(submitted.member, submitted.key).closed
    Assignment.objects.update(retractable_until=timezone.now())
    assert "Your coordinator can reopen it" in submitting.own_sheet(submitted.member, submitted.key).closed


def test_the_offer_ends_after_ten_minutes(submitted):
    assert submitted.retractable_until - submitted.submitted_at == timedelta(minutes=10)
    Assignment.objects.update(retractable_until=timezone.now())
    assert OFFER not in page_of(submitted, "my-work")
    assert "can no longer be taken back" in retract(submitted)
    assert submitted.status == "submitted"


def test_nothing_is_retracted_in_a_closed_project(project, submitted):
    set_state(project, ProjectState.CLOSED, "Sample")
    retract(submitted)
    assert submitted.status == "submitted"


def test_someone_named_as_an_author_since_cannot_retract(submitted):
    submitted.columns.first().translation.authors.add(submitted.member)
    retract(submitted)
    assert submitted.status == "submitted"


def test_nobody_retracts_anothers_work(project, submitted):
    client = link_client(studies.add_translator(project))
    assert client.post(url("retract-submission", project, submitted.key)).status_code == 404


@pytest.mark.parametrize(("purpose", "status"), [("practice", "submitted"), ("check", "started")])
def test_practice_is_final_and_a_check_is_like_any_work(project, purpose, status):
    translations = list(project.translations.all())
    exercise = studies.add_exercise(project.documents.first(), purpose, range(1, 2), translations)
    work = first_work(project).member.assignments.get(exercise=exercise)
    studies.rate(work)
    assert (OFFER in page_of(work, "my-work")) == (purpose == "check")
    retract(work)
    assert work.status == status
