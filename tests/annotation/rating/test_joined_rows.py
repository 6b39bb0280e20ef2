"""Where a translation joins segments, they are one row in every column."""

import json

import pytest
from django.http import QueryDict

from annotation.common.errors import Refused
from annotation.projects.save_protocol import SaveBatch
from annotation.rating.campaigns.design import Task
from annotation.rating.campaigns.reassigning import reassign
from annotation.rating.exercises.forms import ExpectationsForm
from annotation.rating.grid import submitting
from annotation.rating.grid.blind_page import grid_for_rater
from annotation.rating.models import OutdatedRating, ProtocolName, SegmentRating
from tests.support import pools, studies
from tests.support.corrections import correct, number_of
from tests.support.joins import RUN_SOURCE, WHOLE, halves, joined_project, joined_rows, run_text, work_on_run
from tests.support.studies import NAMES, add_translator, rate, table


@pytest.fixture
def project(db):
    return joined_project()


def page_of(assignment):
    assignment.refresh_from_db()
    return grid_for_rater(assignment.member.project, assignment)


def rows_of(assignment):
    return [(row["position"], row["last_position"]) for row in page_of(assignment)["segments"]]


@pytest.mark.parametrize("protocol", ProtocolName.values)
def test_a_run_is_one_row_and_one_rating_in_every_column(project, protocol):
    work = work_on_run(project, protocol=protocol)
    assert rows_of(work) == [(1, 1), (2, 3), (4, 4)]
    row = page_of(work)["segments"][1]
    assert row["source"] == RUN_SOURCE
    assert sorted(row["texts"]) == sorted(map(run_text, NAMES))
    [answer] = studies.enter(work, {"comment/3": "On half of it."})
    assert answer["outcome"] == "refused"
    rate(work)
    assert work.status == "submitted"
    assert sorted(SegmentRating.objects.values_list("position", flat=True)) == [1, 1, 1, 2, 2, 2, 4, 4, 4]
    rows = table(project, "segment-ratings" if protocol.startswith("grid") else "judgements")
    assert sorted((row["segment"], row["last_segment"]) for row in rows) == sorted(
        [(1, 1), (2, 3), (4, 4)] * 3
    )


def test_a_campaign_without_the_join_keeps_segments_apart(project):
    work = work_on_run(project, translations=["Alpha", "Gamma"])
    assert rows_of(work) == [(1, 1), (2, 2), (3, 3), (4, 4)]


def test_every_screen_of_a_pool_has_the_same_rows_whoever_is_on_it(project):
    pool = pools.make_pool(project, per_screen=2, raters_per_passage=2, length=2)
    drawn = pools.drain(pool, [add_translator(project) for _ in range(3)])
    in_doc1 = [work for work in drawn if work.document.name == "doc1"]
    assert any("Beta" not in pools.shown(work) for work in in_doc1)
    assert {tuple(rows_of(work)) for work in in_doc1} == {((1, 1), (2, 3))}


def test_a_joined_reference_stands_whole_in_place_of_the_source(project):
    beta = project.translations.get(name="Beta")
    task = Task(protocol="da", reference_id=beta.pk, hides_source=True)
    work = work_on_run(project, translations=["Alpha", "Gamma"], task=task)
    row = page_of(work)["segments"][1]
    assert (row["source"], row["reference"], row["last_position"]) == (None, WHOLE, 3)


def test_a_span_may_lie_across_the_seam(project):
    work = work_on_run(project, protocol="esa")
    first, second = halves("Gamma")
    words = f"{first.split()[-1]} {second.split()[0]}"
    assert studies.mark(work, 2, "Gamma", studies.span(run_text("Gamma"), words))["outcome"] == "saved"
    rate(work)
    [row] = table(project, "error-spans")
    assert (row["segment"], row["last_segment"], row["text"]) == (2, 3, words)


@pytest.mark.parametrize(
    ("design", "passages"),
    [({"length": 2}, [(1, 3)]), ({"start": 3}, [(2, 4)]), ({"start": 3, "length": 1}, [(2, 3)])],
)
def test_no_passage_cuts_a_run(project, design, passages):
    work = work_on_run(project, **design)
    assert [(work.first_segment, work.last_segment)] == passages


def test_a_late_translation_is_given_its_run_whole(project):
    document = project.documents.first().pk
    earlier, later = add_translator(project), add_translator(project)
    design = {"raters_per_passage": 1, "documents": frozenset([document])}
    studies.assign(project, [earlier], ["Alpha", "Gamma"], length=2, **design)
    rate(earlier.assignments.get())
    studies.assign(project, [earlier, later], **design)
    with_beta = project.translations.get(name="Beta").columns.all()
    assert sorted(row.start for column in with_beta for row in column.assignment.rows) == [1, 2, 4]


def test_a_translation_that_lacks_half_lacks_the_row(db):
    rows = joined_rows()
    rows[3][2] = ""
    work = work_on_run(joined_project(rows=rows), allow_gaps=True)
    assert page_of(work)["segments"][1]["texts"][number_of(work, "Alpha") - 1] is None
    rate(work)
    assert work.status == "submitted"


def test_reassigned_work_keeps_its_rows(project):
    work = work_on_run(project)
    successor = add_translator(project)
    project.translations.get(name="Beta").authors.add(successor)
    reassign(work.member.assignments.all(), successor, "Sample")
    assert rows_of(successor.assignments.get(document__name="doc1")) == [(1, 1), (2, 3), (4, 4)]


def test_an_exercise_has_whole_runs(project):
    translations = list(project.translations.all())
    exercise = studies.add_exercise(project.documents.first(), "check", range(1, 3), translations)
    assert exercise.passage == range(1, 4)
    assert [row.positions for row in ExpectationsForm(QueryDict(), exercise).rows] == ["1", "2–3"]
    assert set(exercise.expectations.values_list("position", flat=True)) == {1, 2}
    work = work_on_run(project)
    assert rows_of(work) == [(1, 1), (2, 3)]
    rate(work)


def test_a_rating_keeps_the_whole_wording_that_it_saw(project):
    work = work_on_run(project)
    rate(work)
    correct(project, "Corrected half.", "Alpha", position=3)
    correct(project, "Neuer Satz.", position=3)
    [row] = [
        row
        for row in table(project, "segment-ratings")
        if (row["segment"], row["translation"]) == (2, "Alpha")
    ]
    assert (row["source"], row["text"]) == (RUN_SOURCE, run_text("Alpha"))
    assert row["corrected_text"] == f"{halves('Alpha')[0]} Corrected half."
    notes = page_of(work)["corrections"]
    assert [(note["position"], note["new"]) for note in notes] == [
        (2, row["corrected_source"]),
        (2, row["corrected_text"]),
    ]


def test_correcting_the_second_half_has_the_run_rated_again(project):
    work = work_on_run(project)
    rate(work)
    correct(project, "Corrected half.", "Alpha", rate_again=True, position=3)
    outdated = OutdatedRating.objects.get()
    assert (outdated.position, outdated.source, outdated.text) == (2, RUN_SOURCE, run_text("Alpha"))
    assert outdated.column.outdated == [2]


def test_a_page_that_is_behind_saves_what_it_saw_of_the_run(project):
    work = work_on_run(project, protocol="esa")
    number = number_of(work, "Alpha")
    correct(project, "Corrected half.", "Alpha", position=3)
    spans = json.dumps([studies.span(run_text("Alpha"), halves("Alpha")[1])])
    batch = studies.batch([(f"spans/2/{number}", None, spans)]) | {"last_correction": 0}
    reply = submitting.save_changes(work.member, work.key, SaveBatch.model_validate(batch))
    assert reply["answers"][0]["outcome"] == "saved"
    assert [(place["position"], place["column"]) for place in reply["corrections"]] == [(2, number)]
    assert SegmentRating.objects.get().seen_text == run_text("Alpha")


def test_a_correction_neither_joins_nor_separates(project):
    with pytest.raises(Refused, match="cannot join or separate"):
        correct(project, "A text of its own.", "Beta", position=3)
