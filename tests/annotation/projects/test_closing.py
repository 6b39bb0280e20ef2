"""What a closed project refuses and allows. tests/site/test_forms.py presses every button of one."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from annotation.common.errors import Refused
from annotation.consensus.models import Stage
from annotation.projects.lifecycle import ProjectDetails, change_project, set_state
from annotation.projects.models import Project, ProjectState
from tests.support import studies
from tests.support.forms import click
from tests.support.panels import Panel
from tests.support.studies import account_client, add_translator, text_of, url


def close(project):
    set_state(project, ProjectState.CLOSED, "Sample")


def test_no_import_gets_in_by_the_api_or_a_command(project, tmp_path):
    close(project)
    content = studies.as_csv(studies.sample_rows(3))
    answer = account_client(project).post(
        url("api-imports", project), {"file": SimpleUploadedFile("a.csv", content)}
    )
    assert "The project is closed" in text_of(answer)
    (tmp_path / "a.csv").write_bytes(content)
    with pytest.raises(Refused, match="closed"):
        call_command("import", project.slug, tmp_path / "a.csv")
    assert project.documents.count() == 2


def test_a_coordinator_can_publish_while_it_is_paused_but_not_once_it_is_closed(project):
    Panel(project).agree()
    round = project.rounds.get()
    text = round.texts.first()
    client = account_client(project)

    def publish():
        body = {"version": text.version, "optimal": False}
        return client.post(url("api-publish", project, round.pk, text.pk), body, "application/json")

    close(project)
    assert "The project is closed" in text_of(publish())
    assert not round.texts.filter(stage=Stage.PUBLISHED).exists()
    set_state(project, ProjectState.PAUSED, "Sample")
    assert publish().status_code == 200


def test_its_name_and_currency_can_change_but_not_its_guidelines(project):
    close(project)
    change_project(project, ProjectDetails("Renamed", "de", "en", currency="EUR"))
    with pytest.raises(Refused, match="closed"):
        change_project(project, ProjectDetails("Again", "de", "en", guidelines="New."))
    assert Project.objects.get().name == project.name == "Renamed"


def test_people_can_be_revoked_and_erased_and_it_can_be_downloaded_and_deleted(project):
    member = add_translator(project, "Jitka Vzorová")
    studies.enter(studies.first_work(project, member), {"comment/1": "Jitka here."})
    close(project)
    client = account_client(project)
    client.post(url("revoke-link", project, member.pk))
    assert project.members.filter(is_revoked=True).exists()
    client.post(url("anonymise", project, member.pk))
    assert member.assignments.get(status="started").comments.get().text == "rater-01 here."
    assert client.get(url("export", project, "archive")).status_code == 200
    client.post(url("delete-project", project), {"name": "Study"})
    assert not Project.objects.exists()


def test_reopening_leads_back_to_the_page(project):
    close(project)
    client = account_client(project)
    page = click(client, client.get(url("texts", project)), "Reopen the project")
    assert page.request["PATH_INFO"] == url("texts", project)
    assert "is closed" not in text_of(page)
