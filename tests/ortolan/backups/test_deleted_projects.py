import errno
import io
import zipfile
from datetime import timedelta

import pytest
from django.apps import apps
from django.core.management import call_command
from django.db import connection
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from annotation.common.bulk_writes import insert_rows
from annotation.common.errors import Refused
from annotation.consensus.actions import rounds
from annotation.consensus.actor import Actor
from annotation.consensus.models import DraftSegment, PanelRole
from annotation.projects.accounts import sign_up
from annotation.projects.members.links import find_link, issue_link
from annotation.projects.models import Judgement, Project, Segment, User
from annotation.projects.ownership import owned_models
from annotation.rating.exercises.setting_up import create_exercise
from ortolan.backups import automatic, deleted_projects
from ortolan.backups.deleted_projects import bring_back, delete_project
from ortolan.backups.writing import is_kept
from ortolan.sample.project import ensure_sample
from tests.support import services, studies
from tests.support.forms import click
from tests.support.full_project import fill_every_model
from tests.support.studies import account_client, add_translator, text_of, url

OF_THE_INSTALLATION = {"User", "Token", "Revocation", "SentForm", "Presence", "Attempts"}


@pytest.fixture(autouse=True)
def _own_data_folder(settings, tmp_path):
    settings.DATA_DIR = tmp_path


def rows_of(project_id):
    """But for what bringing a project back adds to."""
    return {
        model.__name__: list(model._base_manager.filter(**{path: project_id}).order_by("pk").values())
        for model, path in owned_models().items()
        if is_kept(model) and model.__name__ not in ("Event", "Job")
    }


def row_counts():
    return {
        model.__name__: model._base_manager.count() for model in owned_models() if model.__name__ != "Event"
    }


def test_every_model_belongs_to_a_project_or_is_known_not_to():
    ours = [model for model in apps.get_models() if model.__module__.startswith(("annotation", "scoring"))]
    assert {model.__name__ for model in ours if model not in owned_models()} == OF_THE_INSTALLATION


def test_a_project_with_every_model_filled_is_deleted_and_comes_back_whole(db):
    other = studies.make_project(name="Other")
    studies.rate(studies.first_work(other))
    fill_every_model(other)
    others_rows = rows_of(other.pk)
    counts_without = row_counts()
    project = ensure_sample()
    document = project.documents.create(name="Exercise", position=99)
    segment = document.segments.create(position=1, source="Satz.")
    translation = project.translations.first()
    translation.texts.create(segment=segment, text="A sentence.")
    create_exercise(document, "practice", range(1, 2), [translation])
    fill_every_model(project)
    before = rows_of(project.pk)
    assert all(before.values())

    copy = delete_project(project, project.name)
    connection.check_constraints()
    assert row_counts() == counts_without

    assert rows_of(bring_back(copy.path).pk) == before
    connection.check_constraints()
    assert rows_of(other.pk) == others_rows
    with pytest.raises(Refused, match="here already"):
        bring_back(copy.path)


def test_the_page_says_how_long_the_copy_is_kept_and_the_owner_brings_it_back(project):
    creators = [add_translator(project) for _ in range(2)]
    token = issue_link(creators[0])
    plan = rounds.RoundPlan(
        "Joint", list(project.documents.all()), dict.fromkeys(creators, PanelRole.CREATOR)
    )
    rounds.open_round(project, plan, Actor(coordinator="Sample"))
    creators[0].drafts.first().segments.create(position=1, wording="Still sealed.")
    client = account_client(project)
    page = client.get(url("delete-project", project))
    assert "kept for 30 days" in text_of(page)
    until = timezone.now() + timedelta(days=30)
    assert f"{until:%B %Y}. The owner can bring it back" in text_of(
        click(client, page, "Delete project", name="Study")
    )
    assert find_link(token) is None
    successor = studies.make_project([])

    owner = Client()
    user = sign_up.create_account(name="Sample Owner", username="owner", password="x", is_owner=True)
    owner.force_login(user, sign_up.BACKEND)
    [copy] = deleted_projects.deleted_projects()
    assert client.post(reverse("status"), {"bring_back": copy.path.name}).status_code == 403
    assert "Study is back" in text_of(click(owner, owner.get(reverse("status")), "Bring back"))
    assert "Bring back" not in text_of(owner.get(reverse("status")))
    back = find_link(token).member.project
    assert (successor.slug, back.slug) == ("study", "study-2")
    assert DraftSegment.objects.get().wording == "Still sealed."
    assert client.get(url("people", back)).status_code == 200


def test_the_copy_holds_nothing_of_other_projects_and_revives_no_erased_account(project):
    studies.account_for(studies.make_project(name="Elsewhere"))
    user = studies.account_for(project)
    token = issue_link(user.memberships.get())
    copy = delete_project(project, "Study")
    with zipfile.ZipFile(copy.path) as archive:
        assert b"Elsewhere" not in b"".join(map(archive.read, archive.namelist()))
        assert len(archive.read("projects_user.jsonl").splitlines()) == 1
    user.delete()
    call_command("restore", copy.path, stderr=(said := io.StringIO()))
    assert "Brought back Study" in said.getvalue()
    assert (Project.objects.count(), User.objects.count(), find_link(token)) == (2, 1, None)


def test_a_copy_outlasts_any_number_of_backups_and_deletions_but_not_its_thirty_days(db, monkeypatch):
    copies = [delete_project(studies.make_project([]), "Study") for _ in range(16)]
    monkeypatch.setitem(automatic.KEPT, "daily", 1)
    automatic.take("daily")
    newest = automatic.take("daily")
    for now, left in ((copies[0].kept_until, copies), (copies[-1].kept_until + timedelta(seconds=1), [])):
        monkeypatch.setattr(timezone, "now", lambda now=now: now)
        deleted_projects.erase_expired()
        assert set(newest.parent.iterdir()) == {newest, *(copy.path for copy in left)}


def test_nothing_is_deleted_if_no_copy_can_be_kept(project, monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.fsync", fail)
    page = account_client(project).post(url("delete-project", project), {"name": "Study"})
    assert "No copy could be kept, so nothing was deleted" in text_of(page)
    assert (Project.objects.count(), deleted_projects.deleted_projects()) == (1, [])


def test_a_project_with_260_000_metric_scores_is_deleted(project):
    scores = project.judgement_sets.create(name="COMET", is_metric=True)
    text = (scores.pk, project.translations.first().pk, Segment.objects.first().pk)
    columns = ["judgement_set_id", "translation_id", "segment_id", "group", "score"]
    insert_rows(Judgement, columns, ((*text, group, 0.5) for group in range(260_000)))
    account_client(project).post(url("delete-project", project), {"name": "Study"})
    assert (Project.objects.count(), Judgement.objects.count()) == (0, 0)


def test_the_public_study_with_its_wmt_scores_is_deleted(db, data):
    project = studies.make_project([], languages=("en", "cs"))
    studies.import_file(project, (data / "ort/ort_wmt.json").read_bytes(), "ort_wmt.json")
    assert Judgement.objects.exists()
    delete_project(project, "Study")
    connection.check_constraints()
    assert not any(row_counts().values())


def test_a_copy_goes_into_an_empty_installation_with_its_accounts(transactional_db):
    project = studies.make_project()
    user = studies.account_for(project)
    before = rows_of(project.pk)
    copy = delete_project(project, "Study")
    User.objects.all().delete()
    call_command("restore", copy.path, stderr=io.StringIO())
    assert rows_of(project.pk) == before
    assert User.objects.get().password == user.password


UPGRADES = """
from pathlib import Path
from django.core.management import call_command
from ortolan.backups.deleted_projects import bring_back, delete_project
from ortolan.backups.writing import write_backup

def create(name):
    call_command("import", name, "texts.csv", "--source-lang", "de", "--target-lang", "en")
    call_command("invite", name, "Sample rater")
    call_command("assign", name)
    return Project.objects.get(name=name)

create("first")
study = create("study")
# The copy is from before campaigns, so its upgrade makes one, with an id that the first project has.
call_command("migrate", "rating", "0001")
write_backup(Path("copy.zip").resolve(), study)
call_command("migrate")
delete_project(study, "study")
# This rebuilds the table of documents, whose highest ids were those of the deleted project.
call_command("migrate", "projects", "0005")
create("later")
bring_back(Path("copy.zip").resolve())
for project in Project.objects.all():
    print("FOUND", project.name, project.documents.count(), project.campaigns.get().assignments.count())
"""


def test_a_copy_comes_back_after_an_upgrade(tmp_path):
    site = services.Installation(tmp_path, DATABASE_URL="")
    (site.folder / "texts.csv").write_bytes(studies.as_csv(studies.sample_rows()))
    found = [line for line in site.run("shell", "-c", UPGRADES).splitlines() if line.startswith("FOUND")]
    assert sorted(found) == [f"FOUND {name} 2 2" for name in ("first", "later", "study")]
