import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from annotation.projects.members.anonymising import anonymise
from annotation.projects.members.imported_raters import known_raters
from annotation.projects.models import OutsidePostEdit, Segment

MIGRATION = ("projects", "0005_pseudonyms_for_imported_raters")


@pytest.mark.django_db
def test_the_migration_hides_the_names_that_files_gave(project):
    rater = project.members.create(name="Ann", pseudonym="Ann")
    project.events.create(actor="Sample coordinator", text=f"Counted {rater.label} in again.")
    for translation, editor in zip(project.translations.all(), ("ann", "Sample editor"), strict=False):
        OutsidePostEdit.objects.create(
            translation=translation, segment=Segment.objects.first(), editor=editor, text="Edited."
        )
    project.reports.create(kind="ratings", key="stale", sections=["Ann"])
    loader = MigrationExecutor(connection).loader
    [operation] = loader.get_migration(*MIGRATION).operations
    operation.code(loader.project_state().apps, None)

    assert dict(project.members.values_list("name", "pseudonym")) == {
        "Ann": "rater-01",
        "Sample editor": "rater-02",
    }
    assert sorted(OutsidePostEdit.objects.values_list("editor", flat=True)) == ["rater-01", "rater-02"]
    assert not project.reports.filter(key="stale").exists()
    anonymise(rater, "Sample coordinator")
    assert not project.events.filter(text__contains="Ann ").exists()
    assert known_raters(project, ["ANN"]) == {"ANN": rater}
