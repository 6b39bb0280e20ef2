"""Inviting, changing, shutting out and anonymising people by script."""

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from annotation.projects.models import Role
from tests.support import studies
from tests.support.scripts import ApiRefusal, Script
from tests.support.studies import add_translator, rate


def opens(link):
    return Client().get(link).status_code == 200


def test_only_the_details_that_are_given_change(api):
    invited = api.post("members/", name="Sample A", expertise="student", rate=12.5, email="a@example.org")
    address = f"members/{invited['id']}/"
    before = api.get(address)
    assert api.patch(address, rate=20, dry_run=True)["rate"] == 20
    assert api.patch(address, name="Sample B") == before | {"name": "Sample B", "effects": []}
    cleared = api.patch(address, rate=None, expertise=None)
    assert (cleared["rate"], cleared["expertise"], cleared["email"]) == (None, "", "a@example.org")
    with pytest.raises(ApiRefusal, match="not an e-mail address"):
        api.patch(address, email="a@")
    assert opens(invited["link"])
    assert "needs a new link" in api.patch(address, roles=["researcher"])["effects"][0]
    assert not opens(invited["link"])


def test_a_rater_is_left_out_for_a_reason_and_counted_in_again(project, api):
    work = studies.first_work(project)
    rate(work)
    address = f"members/{work.member_id}/"
    with pytest.raises(ApiRefusal, match="Give the reason"):
        api.patch(address, name="Sample renamed", is_left_out=True)
    assert api.get(address)["name"] == work.member.name
    assert api.patch(address, is_left_out=True, reason="Too fast.")["standing"] == "left-out"
    assert api.rows("ratings/segments/") == []
    api.patch(address, is_left_out=False)
    assert len(api.rows("ratings/segments/")) == 9


def test_a_roster_is_previewed_and_then_invited_and_mailed(project, api, settings, mailoutbox):
    body = {"roster": "Sample A, a@example.org, student\nSample B", "expertise": "layman", "send": True}
    with pytest.raises(ApiRefusal, match="sends no e-mail"):
        api.post("members/roster/", **body)
    settings.SENDS_EMAIL = True
    preview = api.post("members/roster/", **body, dry_run=True)["members"]
    assert [(row["expertise"], row["link"]) for row in preview] == [("student", None), ("layman", None)]
    assert (project.members.count(), mailoutbox) == (1, [])
    invited = api.post("members/roster/", **body)
    first = invited["members"][0]
    assert invited["delivery"] == {"sent": [first["pseudonym"]], "failed": {}}
    assert first["link"] in mailoutbox[0].body
    assert opens(first["link"])


def test_a_roster_reads_the_members_once_however_long_it_is(api):
    def reads(letters):
        with CaptureQueriesContext(connection) as queries:
            api.post("members/roster/", roster="\n".join(f"Sample {letter}" for letter in letters))
        return sum(query["sql"].startswith("SELECT") for query in queries)

    assert reads("ABCDEFGH") == reads("IJ")


def test_a_link_is_renewed_and_revoked(api):
    invited = api.post("members/", name="Sample A")
    address = f"members/{invited['id']}/link/"
    renewed = api.post(address)
    api.delete(address, dry_run=True)
    assert api.post(address, dry_run=True)["link"] is None
    assert (opens(invited["link"]), opens(renewed["link"])) == (False, True)
    api.delete(address)
    assert not opens(renewed["link"])


def test_someone_with_a_password_is_reset_parted_from_it_or_shut_out(project, api):
    reset, parted, revoked = (Script(project, Role.RESEARCHER) for _ in range(3))
    assert api.post(f"members/{reset.member.pk}/password-reset/", dry_run=True) == {"link": None}
    api.post(f"members/{parted.member.pk}/link/", remove_password=True, dry_run=True)
    assert reset.get() == parted.get()
    link = api.post(f"members/{reset.member.pk}/password-reset/")["link"]
    assert "new password" in studies.text_of(Client().get(link, follow=True)).lower()
    with pytest.raises(ApiRefusal, match="Add remove_password"):
        api.post(f"members/{parted.member.pk}/link/")
    assert not api.post(f"members/{parted.member.pk}/link/", remove_password=True)["has_password"]
    api.delete(f"members/{revoked.member.pk}/link/")
    for script in (reset, parted, revoked):
        with pytest.raises(ApiRefusal, match="401"):
            script.get()


@pytest.mark.parametrize(
    ("method", "action", "body", "said"),
    [
        ("PATCH", "", {"roles": ["researcher"]}, "lock yourself out"),
        ("DELETE", "", b"", "lock yourself out"),
        ("DELETE", "link/", b"", "lock yourself out"),
        ("POST", "link/", {"remove_password": True}, "lock yourself out"),
        ("POST", "password-reset/", {}, "your own password"),
        ("POST", "anonymise/", {}, "Ask another coordinator"),
    ],
)
def test_coordinators_cannot_lock_themselves_out(api, method, action, body, said):
    with pytest.raises(ApiRefusal, match=said):
        api.call(method, f"members/{api.member.pk}/{action}", body)
    assert api.get(f"members/{api.member.pk}/")["roles"] == ["coordinator"]


def test_anonymising_erases_only_what_its_dry_run_has_shown(project, api):
    work = studies.first_work(project, add_translator(project, "Quirina Sample"))
    studies.enter(work, {"comment/1": "Quirina Sample wrote this.", "comment/2": "Ask Zorbo."})
    address = f"members/{work.member_id}/anonymise/"
    narrow = api.post(address, dry_run=True)
    wide = api.post(address, spellings=["Zorbo"], dry_run=True)
    for confirmation in (None, narrow["confirmation"]):
        with pytest.raises(ApiRefusal, match="409"):
            api.post(address, spellings=["Zorbo"], confirmation=confirmation)
    keys = {mention["spelling"]: mention["key"] for mention in wide["mentions"]}
    erase = {keys["Quirina Sample"]: False}
    api.post(address, spellings=["Zorbo"], erase=erase, confirmation=wide["confirmation"])
    pseudonym = work.member.pseudonym
    assert api.get(f"members/{work.member_id}/")["name"] == pseudonym
    comments = studies.values_of(work)
    assert (comments["comment/1"], comments["comment/2"]) == (
        "Quirina Sample wrote this.",
        f"Ask {pseudonym}.",
    )
