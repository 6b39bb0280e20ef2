"""Each protocol on the server: its fields, what it refuses, and what becomes of its answers."""

import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.common.errors import Incomplete, Refused
from annotation.corrections.changes import TextCorrection
from annotation.corrections.correcting import correct_texts
from annotation.projects.members.anonymising import anonymise
from annotation.projects.models import Save, Segment
from annotation.rating.campaigns.design import Task, design_of
from annotation.rating.campaigns.saved_designs import save_campaign
from annotation.rating.grid import submitting
from annotation.rating.grid.blind_page import grid_for_rater
from annotation.rating.judgements import own_judged_texts
from annotation.rating.models import Assignment
from annotation.rating.protocols.spans import is_in_place, spans_from_edit
from annotation.rating.protocols.typology import WMT_TYPOLOGY
from tests.support import studies
from tests.support.studies import add_translator, first_work, mark, rate, span

SOURCE = "Der 👩‍🚀 sagt ja."
ALPHA = "The 👩‍🚀 sàys no,\nשלום 12 你好."
BETA = "The astronaut says yes."


@pytest.fixture
def project(db):
    rows = [["document", "source", "Alpha", "Beta", "Model"], ["doc1", SOURCE, ALPHA, BETA, "She agrees."]]
    return studies.make_project(rows)


def page_of(work):
    work.refresh_from_db()
    return grid_for_rater(work.member.project, work)


def judged_by_name(project):
    return {judged.translation: judged for judged in own_judged_texts(project)}


@pytest.mark.parametrize(
    ("protocol", "kinds"),
    [
        ("grid", {"score", "total", "edit"}),
        ("grid-spans", {"score", "total", "edit", "spans"}),
        ("da", {"score"}),
        ("esa", {"score", "edit", "spans"}),
        ("mqm", {"edit", "spans"}),
    ],
)
def test_a_protocol_has_its_fields_and_guidelines(project, protocol, kinds):
    work = first_work(project, protocol=protocol)
    fields = submitting.own_sheet(work.member, work.key).fields
    assert {key.split("/")[0] for key in fields} == kinds | {"comment", "minutes", "active"}
    assert ("No errors" in page_of(work)["guidelines"]) == ("spans" in kinds)
    rate(work)
    assert bool(studies.table(project, "segment-ratings")) == protocol.startswith("grid")
    assert {(row["counted"], row["short"]) for row in studies.table(project, "coverage")} == {(1, 0)}


@pytest.mark.parametrize(
    ("marked", "reason"),
    [
        ({"start": 9, "end": 14, "text": "sàys"}, "is not at that place"),
        ({"start": 0, "end": 99, "text": ALPHA}, "is not at that place"),
        ({"start": 3}, "is not at that place"),
        ({"severity": "critical"}, "no severity"),
        ({"category": "Style/Awkward"}, "no category"),
        ({"side": "source"}, "cannot be marked in the source"),
        ({"note": "\x00"}, "NUL"),
        ({"colour": "red"}, "no error spans"),
    ],
)
def test_a_span_that_does_not_fit_is_refused(project, marked, reason):
    assert reason in mark(first_work(project, protocol="esa"), 1, "Alpha", marked)["reason"]


def test_no_errors_is_an_answer_and_an_ungraded_span_is_not(project):
    work = first_work(project, protocol="mqm")
    mark(work, 1, "Alpha", span(ALPHA, "no"))
    mark(work, 1, "Beta")
    with pytest.raises(Incomplete, match="2 answers are still missing"):
        submitting.submit(work.member, work.key)


def test_the_penalty_is_computed_and_ranks_as_a_penalty(project):
    work = first_work(project, protocol="mqm")
    errors = [
        span(ALPHA, "no", "major", category="Accuracy/Mistranslation"),
        span(ALPHA, ",", category="Fluency/Punctuation"),
        span(SOURCE, "ja", category="Accuracy/Omission", side="source"),
    ]
    assert mark(work, 1, "Alpha", *errors)["outcome"] == "saved"
    rate(work)
    studies.analyse(project, "ranking")
    ranking = [
        (row["judgement"], row["translation"], row["mean"]) for row in studies.table(project, "ranking")
    ]
    assert ranking[-1] == ("Campaign 1", "Alpha", 6.1)
    design = design_of(work.campaign)
    save_campaign(
        work.campaign, replace(design, task=Task("mqm", WMT_TYPOLOGY.replace("Major: 5", "Major: 10")))
    )
    assert judged_by_name(project)["Alpha"].score == -11.1
    with pytest.raises(Refused, match="no severity or category can be removed"):
        save_campaign(work.campaign, replace(design, task=Task("mqm", WMT_TYPOLOGY.replace("Other\n", ""))))
    with pytest.raises(Refused, match="the protocol stays MQM"):
        save_campaign(work.campaign, replace(design, task=Task("esa")))


@pytest.mark.parametrize("is_submitted", [False, True])
def test_after_a_correction_every_span_points_at_the_words_that_were_marked(project, is_submitted):
    work = first_work(project, protocol="mqm")
    marks = [span(ALPHA, "你好", category="Other"), span(SOURCE, "sagt", category="Other", side="source")]
    mark(work, 1, "Alpha", *marks)
    rate(work, submit=is_submitted)
    segment = Segment.objects.get()
    alpha = project.translations.get(name="Alpha")
    correct_texts(
        project,
        [TextCorrection(segment.pk, alpha.pk, "A " + ALPHA), TextCorrection(segment.pk, None, "A " + SOURCE)],
    )
    [shown] = page_of(work)["segments"]
    assert (shown["source"], ALPHA in shown["texts"]) == (SOURCE, True)
    if not is_submitted:
        assert mark(work, 1, "Alpha", *marks, span(ALPHA, "12", category="Other"))["outcome"] == "saved"
        rate(work)
    judged = judged_by_name(project)["Alpha"]
    assert all(
        is_in_place(each, judged.source if each.side == "source" else judged.text) for each in judged.spans
    )


def test_the_same_rater_can_have_a_text_in_another_protocol(project):
    rater = add_translator(project)
    for protocol in ("grid", "esa", "esa", "grid-spans"):
        studies.assign(project, protocol=protocol)
    assert list(rater.assignments.order_by("pk").values_list("protocol", flat=True)) == ["grid", "esa"]


@pytest.mark.parametrize("hides_source", [False, True])
def test_a_reference_stands_beside_the_source_or_in_its_place(project, hides_source):
    task = Task("mqm", reference_id=project.translations.get(name="Model").pk, hides_source=hides_source)
    with pytest.raises(Refused, match="cannot also be rated"):
        first_work(project, task=task)
    page = page_of(first_work(project, translations=["Alpha", "Beta"], task=task))
    assert page["segments"][0]["reference"] == "She agrees."
    assert ("sagt" in json.dumps(page), "source" in page["protocol"]["spans"]["sides"]) == (
        not hides_source,
    ) * 2


def test_imported_spans_are_suggested_but_for_a_share_of_the_work(db):
    header = "system\tdoc\tseg_id\trater\tsource\ttarget\tcategory\tseverity\tcomment\n"
    rows = [
        f"Alpha\td{n}\t{n}\tsample\tSatz {n}.\tA <v>bad</v> text {n}.\tStyle/Odd\tMajor\tSecret.\n"
        for n in range(1, 11)
    ]
    project = studies.make_project([])
    studies.import_file(project, header + "".join(rows), "marks.tsv")
    add_translator(project)
    studies.assign(
        project, task=Task("mqm", suggesting="imported", suggestion_set_id=project.judgement_sets.get().pk)
    )
    offered = [page_of(work)["segments"][0]["suggestions"][0] for work in Assignment.objects.all()]
    assert offered.count(None) == 2
    [suggested] = next(filter(None, offered))
    expected = {"text": "bad", "severity": "major", "category": "", "note": "", "origin": "suggested"}
    assert expected.items() <= suggested.items()


def test_the_projects_post_edits_are_suggested_as_spans(project):
    edited = first_work(project)
    number = edited.columns.get(translation__name="Beta").number
    studies.enter(edited, {f"edit/1/{number}": "The woman in space says yes now."})
    rate(edited)
    work = first_work(
        project, translations=["Beta"], task=Task("esa", suggesting="post-edits", percent_unsuggested=0)
    )
    [suggestions] = page_of(work)["segments"][0]["suggestions"]
    assert [(each["text"], each["correction"]) for each in suggestions] == [
        ("astronaut", "woman in space"),
        ("", "now"),
    ]


@given(*[st.text("ab ,\n你é\u0301😀ש1", max_size=20)] * 2)
def test_spans_from_an_edit_lie_on_their_words(text, post_edit):
    spans = spans_from_edit(text, post_edit)
    assert all(is_in_place(each, text) for each in spans)
    assert spans or "".join(text.split()) == "".join(post_edit.split())


def test_anonymising_erases_a_name_in_a_note_and_leaves_the_marked_words(project):
    work = first_work(project, add_translator(project, "Sample Astronaut"), protocol="esa")
    mark(work, 1, "Beta", span(BETA, "astronaut", note="Sample Astronaut doubts this."))
    rate(work)
    anonymise(work.member, "Sample")
    [row] = studies.table(project, "error-spans")
    assert (row["text"], row["note"]) == ("astronaut", f"{work.member.pseudonym} doubts this.")
    assert "Sample Astronaut" not in str(list(Save.objects.values("changes")))


def test_a_file_of_ratings_does_not_land_in_the_same_raters_esa_work(project):
    work = first_work(project, protocol="esa")
    rows = [["document", "translation", "rater", "overall"], ["doc1", "Alpha", work.member.name, 4]]
    studies.import_file(project, rows)
    assert (studies.values_of(work), studies.table(project, "document-ratings")[0]["overall"]) == ({}, 4)


def test_post_edits_made_in_esa_are_shown_and_suggested_and_none_is_refused(project):
    task = Task("mqm", suggesting="post-edits", percent_unsuggested=0)
    with pytest.raises(Refused, match="no submitted or imported post-edits"):
        first_work(project, task=task)
    edited = first_work(project, translations=["Beta"], protocol="esa")
    studies.enter(edited, {"edit/1/1": "The pilot says yes."})
    rate(edited)
    [suggestions] = page_of(first_work(project, translations=["Beta"], task=task))["segments"][0][
        "suggestions"
    ]
    assert [each["correction"] for each in suggestions] == ["pilot"]
    assert "The pilot says" in studies.text_of(
        studies.account_client(project).get(studies.url("post-edits", project))
    )


def test_a_source_issue_is_no_error_of_the_translation(project):
    work = first_work(project, translations=["Beta"], protocol="mqm")
    mark(work, 1, "Beta", span(SOURCE, "ja", category="Source issue", side="source"))
    rate(work)
    studies.analyse(project, "spans")
    assert [row["errors"] for row in studies.table(project, "span-rates")] == [0]
