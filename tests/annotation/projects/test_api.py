"""Changing and deleting a project and its texts by script."""

import pytest

from annotation.projects.models import Project
from ortolan.backups.deleted_projects import deleted_projects
from tests.support import studies
from tests.support.scripts import ApiRefusal
from tests.support.studies import add_translator


def test_only_the_settings_that_are_given_change(project, api):
    before = api.get()
    assert api.patch(name="Tried", state="closed", dry_run=True)["name"] == "Tried"
    assert api.get() == before
    assert api.patch(name="Renamed", currency="EUR") == before | {"name": "Renamed", "currency": "EUR"}
    assert api.patch(highest=10)["rubric"] == before["rubric"] | {"highest": 10}
    rubric = api.patch(categories=["Fluency: It reads well."])["rubric"]
    assert ([category["key"] for category in rubric["categories"]], rubric["highest"]) == (["fluency"], 10)
    with pytest.raises(ApiRefusal, match="NUL"):
        api.patch(guidelines="a\x00")


def test_a_refused_change_leaves_the_state_as_it_was(project, api):
    studies.first_work(project)
    with pytest.raises(ApiRefusal, match="the scale are fixed"):
        api.patch(state="paused", highest=10)
    assert api.patch(state="closed", guidelines="Last words.")["state"] == "closed"
    with pytest.raises(ApiRefusal, match="is closed"):
        api.patch(guidelines="More.")
    assert api.patch(state="open", guidelines="More.")["guidelines"] == "More."
    assert "Paused the project." not in [event["text"] for event in api.rows("record/")]


def test_deleting_a_project_needs_its_name_and_keeps_a_copy(project, api):
    preview = api.delete(dry_run=True)
    assert "with 2 documents and 3 translations" in preview["effects"][0]
    for query in ({}, {"confirmation": "Another"}):
        with pytest.raises(ApiRefusal, match="409"):
            api.delete(**query)
    assert deleted_projects() == []
    api.delete(confirmation=preview["confirmation"])
    assert not Project.objects.exists()
    assert [copy.name for copy in deleted_projects()] == ["Study"]


def test_a_translation_is_described_a_field_at_a_time(project, api):
    alpha, beta, _ = api.rows("translations/")
    address = f"translations/{beta['id']}/"
    author = add_translator(project).pseudonym
    api.patch(address, authors=[author])
    with pytest.raises(ApiRefusal, match="not the output of another system"):
        api.patch(address, kind="post-edited", edited_from=alpha["id"])
    with pytest.raises(ApiRefusal, match="no translation with the id"):
        api.patch(address, kind="post-edited", edited_from=alpha["id"] + 100)
    api.patch(f"translations/{alpha['id']}/", kind="machine")
    api.patch(address, kind="post-edited", edited_from=alpha["id"])
    api.patch(address, name="Bravo")
    changes = {"name": "Bravo", "kind": "post-edited", "edited_from": alpha["id"], "authors": [author]}
    assert api.get(address) == beta | changes
    assert api.patch(address, kind="human", edited_from=None)["edited_from"] is None


@pytest.mark.parametrize(
    ("address", "effect"),
    [
        ("documents/", "Deletes doc2, with 3 segments and their translations."),
        ("translations/", "Deletes Gamma, with 6 texts."),
        ("judgement-sets/", "Deletes scores, with 2 scores."),
    ],
)
def test_what_nothing_uses_is_deleted(project, api, address, effect):
    scores = [["document", "segment", "system", "score"], ["doc1", 1, "Alpha", 80], ["doc1", 1, "Beta", 70]]
    studies.import_file(project, scores, "scores.csv")
    *kept, last = api.rows(address)
    assert api.delete(f"{address}{last['id']}/", dry_run=True) == {"effects": [effect], "confirmation": None}
    assert api.get(f"{address}{last['id']}/") == last
    api.delete(f"{address}{last['id']}/")
    assert api.rows(address) == kept


def test_the_dry_run_of_a_deletion_is_refused_as_the_real_one_would_be(project, api):
    work = studies.first_work(project)
    for is_dry_run in (True, False):
        with pytest.raises(ApiRefusal, match="is used in work"):
            api.delete(f"documents/{work.document_id}/", dry_run=is_dry_run)
