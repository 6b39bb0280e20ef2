import re

import pytest

from annotation.consensus.actions import rounds
from annotation.consensus.actor import Actor
from annotation.consensus.models import PanelRole
from annotation.projects.accounts import sign_up
from annotation.projects.members.leaving_out import set_left_out
from annotation.projects.members.links import issue_link, revoke_links
from annotation.projects.members.standing import Standing, available_translators, standing_of
from tests.support import studies
from tests.support.forms import click
from tests.support.studies import account_client, add_translator, text_of, url


@pytest.fixture
def people(project):
    members = [add_translator(project, f"Sample {word}") for word in ("Gone", "Excluded", "Working")]
    studies.assign(project)
    for member in members:
        issue_link(member)
        studies.rate(member.assignments.first())
    project.translations.create(name="Own").authors.set(members)
    plan = rounds.RoundPlan("Joint", list(project.documents.all()), dict.fromkeys(members, PanelRole.CREATOR))
    rounds.open_round(project, plan, Actor(coordinator="Sample"))
    revoke_links(members[0])
    set_left_out(members[1], True, "A reason.", "Sample")
    return members


def test_each_list_of_people_marks_the_revoked_and_the_left_out(project, people):
    studies.analyse(project, "ratings")
    client = account_client(project)
    round_id = project.rounds.get().pk
    own = project.translations.get(name="Own").pk
    pages = [("people",), ("raters",), ("new-round",), ("round", round_id), ("round-panel", round_id)]
    for name, *arguments in [*pages, ("texts",), ("translation", own)]:
        words = " ".join(re.sub("<[^>]*>", " ", text_of(client.get(url(name, project, *arguments)))).split())
        assert re.search(r"(?i)Sample Gone \(?link revoked", words), name
        assert re.search(r"(?i)Sample Excluded \(?left out", words), name
        assert not re.search(r"(?i)Sample Working \(?(link revoked|left out)", words), name
    listed = client.get(url("api-members", project)).json()["results"]
    assert [member["standing"] for member in listed] == ["revoked", "left-out", "available", "no-translator"]


def test_someone_revoked_comes_out_of_an_archive_revoked_until_they_get_a_link(project, people):
    copy = studies.make_project([], "Moved")
    studies.import_file(copy, studies.export(project, "archive"), "study.zip")
    assert [member.name for member in available_translators(copy)] == ["Sample Working"]
    issue_link(copy.members.get(name="Sample Gone"))
    assert [member.name for member in available_translators(copy)] == ["Sample Gone", "Sample Working"]


def test_someone_with_a_password_can_be_revoked_too(project):
    member = add_translator(project)
    user = sign_up.create_account(name="Sample", username="sample", password="x", member=member)
    theirs = studies.Client()
    theirs.force_login(user, sign_up.BACKEND)
    client = account_client(project)
    click(client, client.get(url("person", project, member.pk)), "Revoke access")
    member.refresh_from_db()
    assert standing_of(member) == Standing.REVOKED
    assert theirs.get(url("my-work", project)).status_code == 302
