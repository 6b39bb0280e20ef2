import re

import pytest
from django.test import Client

from annotation.projects.members.anonymising import anonymise
from annotation.projects.models import Revocation
from annotation.rating.models import Campaign, OpenLink, Participant
from annotation.rating.open_links import saved_links
from ortolan.backups.revoking_again import before_restore, revoke_again
from tests.support import pools, studies
from tests.support.files import unzipped
from tests.support.open_links import address, join, make_link
from tests.support.studies import account_client, table, text_of, url

TERMS = {
    "name": "Crowd",
    "places": 3,
    "expires_at": "2999-01-01T10:00",
    "joins_per_network": 5,
    "pay_unit": "hour",
}


@pytest.fixture
def finished(pool):
    """Someone from Prolific who has their code."""
    _, token = make_link(
        pool, passages=1, consent="Sample terms.", questions="Town?", rate=2, pay_unit="document"
    )
    visitor = join(token, PROLIFIC_PID="5f0a77e1", SESSION_ID="s9x1", consents="on", answer_1="Sampleton")
    studies.enter(visitor.work, {"comment/1": "My id is 5f0a77e1."})
    visitor.work_through()
    return Participant.objects.get()


def test_a_link_is_made_changed_renewed_revoked_and_deleted(project, pool):
    client = account_client(project)
    made = client.post(url("new-open-link", project), {**TERMS, "campaign": pool.pk})
    first_address = made.context["address"]
    assert first_address + "?PROLIFIC_PID={{%PROLIFIC_PID%}}&amp;" in text_of(made)
    link = OpenLink.objects.get()
    assert first_address.split("/")[-2] not in str(list(OpenLink.objects.values()))
    client.post(url("change-open-link", project, link.pk), {**TERMS, "places": 7})
    assert "0 of 7" in text_of(client.get(url("open-links", project)))
    assert project.events.last().text == "In the open link Crowd, changed: places."
    second_address = client.post(url("renew-open-link", project, link.pk)).context["address"]
    assert [Client().get(each).status_code for each in (first_address, second_address)] == [404, 200]
    client.post(url("revoke-open-link", project, link.pk))
    assert Client().get(second_address).status_code == 404
    assert "has an open link" in text_of(client.post(url("delete-campaign", project, pool.pk), follow=True))
    client.post(url("delete-open-link", project, link.pk))
    assert not OpenLink.objects.exists()


@pytest.mark.parametrize(
    ("changed", "cause"),
    [
        ({"return_address": "javascript:alert(1)"}, "is not one like"),
        ({"return_address": "//example.org"}, "is not one like"),
        ({"return_address": "https://"}, "is not one like"),
        ({"completion_code": "a&b"}, "only letters"),
        ({"completion_code": "A", "stop_code": "A"}, "must differ"),
        ({"expires_at": "2001-01-01T10:00"}, "in the past"),
        ({"places": 0}, "greater than or equal to 1"),
        ({"questions": "Age?\nAge?"}, "Two questions are the same"),
        ({"questions": "Age? | | old"}, "a choice that is empty"),
        ({"practice_percent": 80}, "no practice"),
        ({"failed_checks_to_stop": 1}, "no attention check"),
    ],
)
def test_the_page_and_the_api_refuse_the_same_terms(project, pool, changed, cause):
    client = account_client(project)
    terms = TERMS | changed
    assert cause in text_of(client.post(url("new-open-link", project), {**terms, "campaign": pool.pk}))
    body = {**terms, "campaign": pool.name, "expires_at": f"{terms['expires_at']}:00Z"}
    assert cause in client.post(url("api-open-links", project), body, "application/json").json()["detail"]
    assert not OpenLink.objects.exists()


def test_a_link_needs_a_pool_and_a_money_budget_needs_a_rate(project):
    client = account_client(project)
    Campaign.objects.create(project=project, name="Plain")
    pools.make_pool(project, budget=pools.budget(100, "money"))
    for campaign, cause in (("Plain", "has no pool"), ("Pool", "give a rate")):
        body = {**TERMS, "campaign": campaign, "expires_at": "2999-01-01T10:00:00Z"}
        assert cause in client.post(url("api-open-links", project), body, "application/json").json()["detail"]


def test_the_api_makes_and_changes_a_link(project, pool):
    client = account_client(project)
    body = {
        "campaign": "pool",
        "name": "Crowd",
        "places": 2,
        "expires_at": "2999-01-01T10:00:00Z",
        "rate": 9.5,
    }
    made = client.post(url("api-open-links", project), body, "application/json").json()
    for _ in range(2):
        join(made["link"].split("/")[-2])
    one = url("api-open-link", project, made["id"])
    assert client.get(one).json()["why_closed"] == "All places are taken."
    assert "2 places are taken" in client.patch(one, {"places": 1}, "application/json").json()["detail"]
    assert client.patch(one, {"expires_at": None}, "application/json").status_code == 400
    changed = client.patch(one, {"places": 3}, "application/json").json()
    assert (changed["joined"], changed["places"], changed["rate"], changed["why_closed"]) == (2, 3, 9.5, None)
    assert client.delete(one).status_code == 400
    assert client.delete(url("api-open-link-address", project, made["id"])).status_code == 204
    assert Client().get(made["link"]).status_code == 404


def test_the_page_and_the_table_have_what_paying_needs(project, finished):
    page = text_of(account_client(project).get(url("open-link", project, finished.link_id)))
    for words in ("1 of 10 places taken: 1 finished", "5f0a77e1", "Sampleton", "Given", finished.code):
        assert words in page
    [row] = table(project, "participants")
    expected = {
        "participant_id": "5f0a77e1",
        "SESSION_ID": "s9x1",
        "status": "finished",
        "code": finished.code,
    }
    assert row.items() >= (expected | {"passages": 1, "pay": 2, "answer: Town?": "Sampleton"}).items()
    assert not re.search("5f0a77e1|Sampleton", " ".join(project.events.values_list("text", flat=True)))


def test_an_archive_has_participants_but_no_address(project, finished):
    content = studies.export(project, "archive")
    assert finished.link.token_hash not in "".join(unzipped(content).values())
    studies.import_file(copy := studies.make_project([]), content, "a.zip")
    assert table(copy, "participants") == table(project, "participants")
    assert saved_links.links_of(copy).get().token_hash is None


def test_anonymising_erases_id_answers_and_code(project, finished):
    anonymise(finished.member, "Sample")
    everything = "".join(unzipped(studies.export(project, "archive")).values())
    assert not re.search(f"5f0a77e1|s9x1|Sampleton|{finished.code}", everything)
    assert table(project, "judgements")


def test_restoring_a_backup_revives_no_address(pool):
    link, token = make_link(pool)
    backed_up = link.token_hash
    saved_links.revoke_link(link)
    before = before_restore()
    Revocation.objects.all().delete()
    OpenLink.objects.update(token_hash=backed_up)
    assert revoke_again(before) == ["Revoked again: 1 open link."]
    assert Client().get(address(token)).status_code == 404
