"""Results, tables and exports after a correction whose ratings were kept."""

import pytest

from annotation.projects.members.anonymising import anonymise
from annotation.projects.models import Correction, OutsidePostEdit
from annotation.rating.grid.submitting import submit
from scoring.reports.errors.cases import against_post_edits
from scoring.reports.study import Study
from tests.support import studies
from tests.support.corrections import correct, number_of, wording, work_on
from tests.support.studies import account_client, export, export_table, import_file, make_project, table, url

WORDINGS = (
    "document",
    "segment",
    "translation",
    "source",
    "text",
    "post_edit",
    "corrected_source",
    "corrected_text",
)


@pytest.fixture
def old(project):
    """Beta's first wording. One rater edited it and one left it, and a third saw the corrections."""
    raters = [studies.add_translator(project) for _ in range(3)]
    studies.assign(project)
    text = wording(project, "Beta")
    editing, leaving, late = map(work_on, raters)
    studies.rate(editing, submit=False)
    studies.enter(editing, {f"edit/2/{number_of(editing, 'Beta')}": f"{text} Indeed."})
    submit(editing.member, editing.key)
    studies.rate(leaving)
    studies.analyse(project, "ratings")
    project.before = table(project, "post-editing")
    correct(project, "Something quite different.", "Beta")
    correct(project, "Neu.")
    project.late = late
    return text


def wordings(project):
    return sorted(tuple(str(row[name]) for name in WORDINGS) for row in table(project, "segment-ratings"))


def test_edit_distances_and_errors_stay_relative_to_the_wording_seen(project, old):
    studies.analyse(project, "ratings")
    assert project.before
    assert table(project, "post-editing") == project.before
    edited = [case for case in against_post_edits(Study(project)) if case.references != (case.text,)]
    assert [(case.text, case.references) for case in edited] == [(old, (f"{old} Indeed.",))]
    page = account_client(project).get(url("post-edits", project), {"document": "doc1", "segment": 2})
    assert f'data-original="{old}"' in studies.text_of(page)


def test_tables_and_the_api_say_which_wording_was_rated(project, old):
    studies.rate(project.late)
    rows = [
        row
        for row in table(project, "segment-ratings")
        if (row["segment"], row["translation"]) == (2, "Beta")
    ]
    new = "Something quite different."
    assert [(row["text"], row["post_edit"], row["corrected_text"]) for row in rows] == [
        (old, f"{old} Indeed.", new),
        (old, old, new),
        (new, new, None),
    ]
    listed = account_client(project).get(url("api-segment-ratings", project)).json()["results"]
    assert [row["seen_text"] for row in listed if row["seen_text"]] == [old, old]


@pytest.mark.parametrize("name", ["segment-ratings.csv", "ort-human", "archive"])
def test_mixed_wordings_survive_a_round_trip(project, old, name):
    studies.rate(project.late)
    content = export_table(project, "segment-ratings") if name.endswith(".csv") else export(project, name)
    copy = make_project([], "Copy")
    import_file(copy, content, name)
    assert wordings(copy) == wordings(project)
    assert wording(copy) == "Neu."
    if name != "archive":
        assert import_file(project, content, name).changes == []


def test_an_archive_keeps_the_history(project, old):
    correct(project, "Once more.", "Beta", rate_again=True)
    copy = make_project([], "Copy")
    import_file(copy, export(project, "archive"), "project.zip")
    assert [row["text"] for row in table(copy, "outdated-ratings")] == [old, old]
    assert table(copy, "corrections") == table(project, "corrections")


def test_metric_scores_are_of_the_corrected_text(project, old):
    studies.rate(project.late, lambda name, position, number: position + len(name) % 3)
    studies.analyse(project, "references")
    before = table(project, "metric-scores")
    correct(project, wording(project, "Alpha"), "Beta")
    studies.analyse(project, "references")
    assert table(project, "metric-scores") != before


def test_a_post_edit_from_elsewhere_knows_its_wording(project):
    text = project.translations.get(name="Beta").texts.get(
        segment__position=2, segment__document__name="doc1"
    )
    OutsidePostEdit.objects.create(
        translation=text.translation, segment=text.segment, editor="x", text="Edit."
    )
    correct(project, "New.", "Beta")
    assert table(project, "outside-post-edits")[0]["seen_text"] == text.text


def test_anonymising_erases_who_corrected(project):
    member = studies.add_translator(project, "Sample coordinator")
    correct(project, "Neu.")
    anonymise(member, "Sample owner")
    assert Correction.objects.get().actor == member.pseudonym
