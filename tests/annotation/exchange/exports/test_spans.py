"""Scores and error spans leave in other tools' files, and come back the same."""

import csv
import io
import json
import zipfile
from collections import Counter

import openpyxl
import pytest

from annotation.common.errors import Refused
from annotation.corrections.changes import TextCorrection
from annotation.corrections.correcting import correct_texts
from annotation.projects.models import Segment
from tests.support import studies
from tests.support.studies import account_client, export, first_work, mark, rate, span, table, text_of, url

SOURCE = "Der 👩‍🚀 sagt ja."
ALPHA = "The 👩‍🚀 sàys no, שלום 12 你好."
ROWS = [
    ["document", "source", "Alpha", "Beta"],
    ["doc1", SOURCE, ALPHA, "The astronaut says yes."],
    ["doc1", "Sie geht.", "She goes.", "She is leaving."],
]
ERRORS = {
    "esa": [span(ALPHA, "no", "major"), span(ALPHA, "שלום 12"), {"severity": "minor"}],
    "mqm": [
        span(ALPHA, "no", "major", category="Accuracy/Mistranslation"),
        span(ALPHA, ",", category="Fluency/Punctuation"),
        span(SOURCE, "ja", category="Accuracy/Omission", side="source"),
    ],
}


def study(protocol, raters=1):
    project = studies.make_project(ROWS)
    people = [studies.add_translator(project) for _ in range(raters)]
    studies.assign(project, protocol=protocol)
    for number, person in enumerate(people):
        work = person.assignments.get()
        mark(work, 1, "Alpha", *ERRORS[protocol][number:])
        rate(work, lambda name, position, _: 40 + 10 * position + len(name))
    return project


def contents(project):
    errors = ("segment", "translation", "side", "start", "end", "text", "severity", "category")
    return (
        Counter(tuple(row[name] for name in errors) for row in table(project, "error-spans")),
        Counter(
            (row["segment"], row["translation"], row["score"], row["penalty"])
            for row in table(project, "judgements")
        ),
    )


def test_the_tables_have_a_campaigns_spans_penalties_and_remarks(db):
    project = studies.make_project(ROWS)
    work = first_work(project, protocol="mqm")
    mark(work, 1, "Alpha", *ERRORS["mqm"][:2], ERRORS["mqm"][2] | {"note": "Gone.", "origin": "suggested"})
    studies.enter(work, {"comment/2": "Fine."})
    rate(work)
    rows = [
        (row["judgement"], row["text"], row["origin"], row["note"]) for row in table(project, "error-spans")
    ]
    assert rows == [
        ("Campaign 1", "no", "rater", None),
        ("Campaign 1", ",", "rater", None),
        ("Campaign 1", "ja", "suggested", "Gone."),
    ]
    assert [row["penalty"] for row in table(project, "judgements")] == [6.1, 0, 0, 0]
    assert [row["comment"] for row in table(project, "judgement-remarks")] == ["Fine.", "Fine."]


@pytest.mark.parametrize(
    ("protocol", "raters", "name", "file_name", "choices"),
    [
        ("mqm", 2, "mqm", "marks.tsv", {}),
        ("mqm", 2, "mt-metrics-eval", "set.zip", {}),
        ("esa", 1, "mt-metrics-eval", "set.zip", {}),
        ("esa", 2, "appraise", "scores.csv", {"first_item": 0}),
        ("esa", 2, "archive", "project.zip", {}),
    ],
)
def test_an_export_reads_back_the_same(db, protocol, raters, name, file_name, choices):
    project = study(protocol, raters)
    copy = studies.make_project(ROWS if name == "appraise" else [], "Copy")
    studies.import_file(copy, export(project, name), file_name, **choices)
    assert contents(copy) == contents(project)


def test_appraises_offsets_are_utf16_units_with_their_end(db):
    [row, *_] = csv.reader(io.StringIO(export(study("esa"), "appraise").decode()))
    assert row[1:9] == ["Alpha", "0", "TGT", "de", "en", "55", "doc1", "False"]
    assert [(each["start_i"], each["end_i"]) for each in json.loads(row[9])] == [
        (15, 16),
        (19, 25),
        ("missing", "missing"),
    ]


def test_no_export_points_at_other_words_after_a_correction(db):
    project = study("esa")
    alpha = project.translations.get(name="Alpha")
    correct_texts(
        project, [TextCorrection(Segment.objects.first().pk, alpha.pk, "Quite another text, and longer.")]
    )
    assert "sàys <v>no</v>," in export(project, "mqm").decode()
    assert b"start_i" not in export(project, "appraise")
    with zipfile.ZipFile(io.BytesIO(export(project, "mt-metrics-eval"))) as archive:
        assert archive.read("human-scores/de-en.Campaign_1.seg.rating").count(b'"start": 0, "end": 0') == 3


def test_with_several_judgements_one_is_chosen(db):
    project = study("mqm")
    studies.assign(project, protocol="esa")
    with pytest.raises(Refused, match="choose from “Campaign 1” and “Campaign 2”"):
        export(project, "mqm")
    client = account_client(project)
    assert text_of(client.get(url("downloads", project))).count('name="judgement"') == 3
    assert "<v>no</v>" in text_of(client.get(url("export", project, "mqm"), {"judgement": "campaign 1"}))


def test_the_public_mqm_file_leaves_as_it_came(data, db):
    project, copy = (
        studies.make_project([], languages=("en", "de")),
        studies.make_project([], "Copy", ("en", "de")),
    )
    studies.import_file(project, (data / "mqm" / "mqm_ted_ende.tsv").read_bytes(), "ted.tsv")
    studies.import_file(copy, export(project, "mqm"), "ted.tsv")
    assert contents(copy) == contents(project)


def test_a_workbook_says_that_it_cannot_hold_spans(db):
    project = studies.make_project(ROWS)
    rater = first_work(project, protocol="esa").member
    with pytest.raises(Refused, match="cannot hold error spans"):
        export(project, "workbook", rater=rater.name)
    studies.assign(project)
    book = openpyxl.load_workbook(io.BytesIO(export(project, "workbook", rater=rater.name)))
    assert "so 1 assignment must be done in the browser" in str(list(book["Guidelines"].values))
