"""Every reader of ratings passes over the same ones."""

import io
import json
import zipfile

import pytest

from annotation.projects.models import Judgement, OutsidePostEdit
from annotation.rating.exercises.rater_checks import rater_checks
from annotation.rating.models import Column, SegmentRating
from scoring.reports.experiments.lines import read_lines
from scoring.reports.study import Study
from tests.support.studies import account_client, add_translator, assign, export, rate, table, url

ALL_TEXTS = {
    (document, position, name)
    for document in ("doc1", "doc2")
    for position in (1, 2, 3)
    for name in ("Alpha", "Beta", "Gamma")
}


@pytest.fixture
def rater(project):
    member = add_translator(project)
    assign(project)
    for assignment in member.assignments.all():
        rate(assignment)
    return member


def name_as_author(project, rater):
    project.translations.get(name="Beta").authors.add(rater)
    return {text for text in ALL_TEXTS if text[2] == "Beta"}


def mark_as_repeat(project, rater):
    Column.objects.filter(translation__name="Alpha", assignment__document__name="doc2").update(is_repeat=True)
    return {("doc2", position, "Alpha") for position in (1, 2, 3)}


def mark_as_outdated(project, rater):
    Column.objects.filter(translation__name="Gamma", assignment__document__name="doc1").update(
        outdated=[1, 3]
    )
    return {("doc1", 1, "Gamma"), ("doc1", 3, "Gamma")}


def retire(project, rater):
    project.documents.filter(name="doc1").update(is_retired=True)
    return {text for text in ALL_TEXTS if text[0] == "doc1"}


def texts_in(rows):
    return {(row["document"], row["segment"], row["translation"]) for row in rows}


@pytest.mark.parametrize("change", [name_as_author, mark_as_repeat, mark_as_outdated, retire])
def test_every_reader_passes_over_the_same_ratings(project, rater, change):
    counted = ALL_TEXTS - change(project, rater)
    columns = {(document, name) for document, _, name in counted}
    client = account_client(project)

    assert texts_in(table(project, "segment-ratings")) == counted
    assert {(row["document"], row["translation"]) for row in table(project, "document-ratings")} == columns
    assert texts_in(client.get(url("api-segment-ratings", project)).json()["results"]) == counted
    assert len(client.get(url("api-document-ratings", project)).json()["results"]) == len(columns)
    study = Study(project)
    rated = study.ratings.of[["segment", "translation"]].itertuples(index=False)
    assert {(*study.place(segment), study.names[translation]) for segment, translation in rated} == counted
    assert len(study.documents.of) == len(columns)
    assert rater_checks(project)[0]["texts"] == len(counted)
    with zipfile.ZipFile(io.BytesIO(export(project, "mt-metrics-eval"))) as layout:
        (scores,) = (name for name in layout.namelist() if name.endswith("rated-overall.seg.score"))
        assert layout.read(scores).decode().count("5.0") == len(counted)
    exported = json.loads(export(project, "ort-human"))
    texts = [text for work in exported for line in work["lines"] for text in line["translations"].values()]
    assert sum(text["rating"].get("overall") == 5 for text in texts) == len(counted)
    assert SegmentRating.objects.count() == len(ALL_TEXTS)


def test_imported_work_follows_the_same_rule(project, rater):
    judgement_set = project.judgement_sets.create(name="DA")
    for translation in project.translations.all():
        for text in translation.texts.all():
            place = {"translation": translation, "segment": text.segment}
            Judgement.objects.create(judgement_set=judgement_set, score=50, rater=rater, **place)
            OutsidePostEdit.objects.create(editor=rater.pseudonym, text="Edited.", **place)
    counted = ALL_TEXTS - name_as_author(project, rater) - retire(project, rater)

    assert texts_in(table(project, "judgements")) == counted
    assert texts_in(table(project, "outside-post-edits")) == counted
    assert texts_in(table(project, "metric-pairs")) == counted
    study = Study(project, with_outside=True)
    assert len(study.judgements) == len(study.outside_edits) == len(counted)


def test_a_retired_document_is_not_scored_before_anything_is_judged(project):
    retire(project, None)
    assert set(Study(project).sources.values()) == {f"Satz {number} in Text 2." for number in (1, 2, 3)}
    assert {line.document for line in read_lines(project, ["Alpha"], [])} == {"doc2"}
