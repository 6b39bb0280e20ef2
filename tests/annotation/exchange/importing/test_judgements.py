"""Storing judgements, from bundles that are made here so that no format stands in between."""

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.common.errors import Refused
from annotation.exchange.formats.bundle import (
    Bundle,
    FileDocument,
    FileJudgement,
    FileJudgementSet,
    FilePostEdit,
    FileSegment,
    FileSpan,
    NamedJudgement,
)
from annotation.exchange.formats.choices import Choices
from annotation.exchange.importing.bundles import import_bundles
from annotation.exchange.importing.spans import fitted
from annotation.exchange.tables.registry import TABLES
from annotation.projects.members.anonymising import anonymise
from annotation.projects.members.leaving_out import set_left_out
from annotation.projects.models import ErrorSpan, Project, Role
from annotation.projects.texts.translations import remove_text
from ortolan.backups.deleted_projects import delete_project
from tests.support import studies
from tests.support.files import unzipped, zipped
from tests.support.studies import account_client, export, import_file, make_project, table, text_of, url

MQM = FileJudgementSet("MQM", is_penalty=True)
RANKINGS = "srcIndex,system1Id,system2Id,system1rank,system2rank\n"
SCORES = "segment,system,score\n"


def annotated(text="It rain today.", domain="news"):
    first = FileSegment("row 1", "Es regnet heute.", {"Small": text, "Ref": "It rains today."})
    second = FileSegment("row 2", "Er kommt.", {"Small": "", "Ref": "He comes."})
    start = text.index("rain")
    spans = (FileSpan("major", start, start + 4, category="Grammar"), FileSpan("minor", 10, 15, True))
    judgements = [
        FileJudgement(first, "Small", -6, "Sample Ann", spans),
        FileJudgement(first, "Small", -0.0, "Sample Bob"),
        FileJudgement(second, "Small", -25, "Sample Bob", (FileSpan("major"),)),
    ]
    return Bundle(
        "annotations",
        [FileDocument("letter", [first, second], domain=domain)],
        {"Small": "machine", "Ref": None},
        judgements={MQM: judgements},
        post_edits=[FilePostEdit(first, "Ref", "Sample Ann", "student", "It is raining today.")],
    )


def store(project, bundle, **choices):
    return import_bundles(project, [("errors.tsv", bundle)], Choices(**choices))[0]


def cells(project, name, *columns):
    return [tuple(row[column] for column in columns) for row in table(project, name)]


@pytest.fixture
def judged(db):
    project = make_project([])
    store(project, annotated())
    return project


def test_raters_penalties_spans_and_domains_reach_the_tables(judged):
    assert cells(judged, "judgements", "segment", "rater", "score", "penalty") == [
        (1, "rater-01", -6, 6),
        (1, "rater-02", 0, 0),
        (2, "rater-02", -25, 25),
    ]
    assert cells(judged, "error-spans", "rater", "side", "start", "end", "text", "category", "origin") == [
        ("rater-01", "translation", 3, 7, "rain", "Grammar", "rater"),
        ("rater-01", "source", 10, 15, "heute", None, "rater"),
        ("rater-02", "translation", None, None, None, None, "rater"),
    ]
    assert cells(judged, "documents", "document", "domain") == [("letter", "news")]
    assert cells(judged, "outside-post-edits", "editor") == [("rater-01",)]
    assert (2, "Small", "") in cells(judged, "texts", "segment", "translation", "text")


def test_a_raters_name_reaches_coordinators_only(judged):
    for name, registered in TABLES.items():
        if not registered.outstanding_jobs and not registered.has_names:
            assert b"Sample Ann" not in studies.export_table(judged, name)
    researcher = account_client(judged, Role.RESEARCHER)
    assert "Sample Ann" not in text_of(researcher.get(url("api-members", judged)))
    people = text_of(account_client(judged).get(url("people", judged)))
    assert "2 without a role" in people
    assert "Sample Ann" in people


def test_the_same_file_adds_nothing_even_once_its_rater_is_anonymised(judged):
    assert store(judged, annotated()).changes == []
    anonymise(judged.members.get(name="Sample Ann"), "Sample coordinator")
    assert store(judged, annotated()).changes == []
    assert "Sample Ann" not in "".join(unzipped(export(judged, "archive")).values())


def test_an_invited_member_whom_a_file_names_is_known_to_it_for_good(db):
    project = make_project([])
    member = studies.add_translator(project, "Sample Ann")
    assert f"Among its raters are this project's own {member.label}." in store(project, annotated()).remarks
    anonymise(member, "Sample coordinator")
    assert store(project, annotated()).changes == []


def test_tables_pass_over_a_rater_who_is_left_out(judged):
    set_left_out(judged.members.get(name="Sample Ann"), True, "Too quick.", "Sample coordinator")
    assert cells(judged, "judgements", "rater") == [("rater-02",), ("rater-02",)]
    assert cells(judged, "error-spans", "rater") == [("rater-02",)]
    assert table(judged, "outside-post-edits") == []
    address = url("api-table", judged, "judgements", "csv") + "?left_out=true"
    assert b"rater-01" in b"".join(account_client(judged).get(address).streaming_content)


def test_our_own_pseudonyms_stay_and_no_name_takes_one_of_them(project):
    scores = FileJudgementSet("DA")
    named = [NamedJudgement("", scores, None, 1, "Alpha", 5, rater=name) for name in ("Cy", "rater-01", "CY")]
    store(project, Bundle("scores", [], {}, named_judgements=named))
    assert cells(project, "judgements", "rater") == [("rater-02",), ("rater-01",), ("rater-02",)]


def test_spans_follow_their_words_into_a_text_that_is_spaced_differently(db):
    project = make_project(
        [["document", "source", "Small"], ["letter", "Es regnet heute.", "It   rain today."]]
    )
    store(project, annotated())
    assert cells(project, "error-spans", "start", "text")[0] == (5, "rain")


@given(st.lists(st.text("abé😀", min_size=1), min_size=1), st.data())
def test_a_span_selects_the_same_words_however_the_text_is_spaced_or_composed(words, data):
    first = data.draw(st.integers(0, len(words) - 1))
    last = data.draw(st.integers(first, len(words) - 1))
    marked = " ".join(words)
    start = sum(len(word) + 1 for word in words[:first])
    span = FileSpan("minor", start, start + len(" ".join(words[first : last + 1])))
    stored = unicodedata.normalize("NFD", " \n".join(words))
    moved = fitted(span, marked, stored)
    assert stored[moved.start : moved.end] == unicodedata.normalize(
        "NFD", " \n".join(words[first : last + 1])
    )


def test_spans_that_end_past_their_text_are_cut_and_counted(judged):
    spans = (FileSpan("minor", 9, 99), FileSpan("minor", 50, 60))
    named = [NamedJudgement("row 1", FileJudgementSet("ESA"), "LETTER", 1, "Ref", 80, spans=spans)]
    summary = store(judged, Bundle("scores", [], {}, named_judgements=named))
    assert "2 error spans end past the text, and so will end with it." in summary.remarks
    assert cells(judged, "error-spans", "end", "text")[-2:] == [(15, "today."), (None, None)]


def test_a_later_file_fills_in_raters_and_domains_but_changes_neither(db):
    project = make_project([])
    bare = annotated(domain="")
    bare.judgements[MQM] = [FileJudgement(old.segment, "Small", old.score) for old in bare.judgements[MQM]]
    store(project, bare)
    store(project, annotated())
    assert cells(project, "judgements", "rater") == [("rater-01",), ("rater-02",), ("rater-02",)]
    assert len(table(project, "error-spans")) == 3
    summary = store(project, annotated(domain="speech"))
    assert "The file gives another domain to letter. The project's stays." in summary.remarks
    assert project.documents.get().domain == "news"


def test_a_named_set_is_never_contradicted(judged):
    changed = annotated()
    changed.judgements[MQM][0].score = -1
    with pytest.raises(Refused, match=r"“Small” has the score 1.0 here and 6.0 in MQM"):
        store(judged, changed)


def test_lower_is_better_makes_penalties(project):
    import_file(project, SCORES + "1,Alpha,3\n", "errors.csv", lower_is_better=True)
    import_file(project, SCORES + "1,Alpha,3\n", "marks.csv")
    assert cells(project, "judgements", "score", "penalty") == [(-3, 3), (3, None)]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (RANKINGS + "1,Alpha,Beta,1,2\n", RANKINGS + "1,Beta,Gamma,2,1\n"),
        (SCORES + "1,Alpha,90\n2,Alpha,80\n", SCORES + "1,Alpha,10\n2,Alpha,80\n"),
    ],
)
def test_two_files_of_one_name_stay_apart_and_neither_is_added_twice(project, first, second):
    import_file(project, first, "batch.csv")
    before = table(project, "judgements")
    assert "a set of their own, “batch (2)”" in " ".join(import_file(project, second, "batch.csv").remarks)
    assert table(project, "judgements")[:2] == before
    assert cells(project, "judgements", "judgement")[2:] == [("batch (2)",)] * 2
    assert [import_file(project, content, "batch.csv").changes for content in (first, second)] == [[], []]


def test_a_file_that_has_grown_adds_only_its_new_rankings_wherever_they_stand(project):
    import_file(project, RANKINGS + "1,Alpha,Beta,1,2\n", "rankings.csv")
    import_file(project, RANKINGS + "1,Beta,Gamma,2,1\n1,Alpha,Beta,1,2\n", "rankings.csv")
    assert cells(project, "judgements", "judgement", "translation", "score", "ranking") == [
        ("rankings", "Alpha", -1, 1),
        ("rankings", "Beta", -2, 1),
        ("rankings", "Beta", -2, 2),
        ("rankings", "Gamma", -1, 2),
    ]


def test_an_archive_carries_it_all(judged):
    copy = make_project([])
    import_file(copy, export(judged, "archive"))
    for name in ("judgements", "error-spans", "documents", "texts", "outside-post-edits"):
        assert table(copy, name) == table(judged, name)
    assert store(copy, annotated()).changes == []


def test_an_archive_of_format_1_gets_pseudonyms_and_domains(judged):
    files = unzipped(export(judged, "archive"))
    for name, old, new in [
        ("ortolan-project.json", '"format": 2', '"format": 1'),
        ("members.jsonl", "rater-01", "Sample Ann"),
        ("outside-post-edits.jsonl", "rater-01", "Sample editor"),
        ("documents.jsonl", '"domain":"news","notes":{}', '"notes":{"domain":"news"}'),
    ]:
        assert old in files[name]
        files[name] = files[name].replace(old, new)
    copy = make_project([])
    import_file(copy, zipped(files))
    assert dict(copy.members.values_list("name", "pseudonym")) == {
        "Sample Ann": "rater-03",
        "Sample Bob": "rater-02",
        "Sample editor": "rater-04",
    }
    assert cells(copy, "outside-post-edits", "editor") == [("rater-04",)]
    assert list(copy.documents.values_list("domain", "notes")) == [("news", {})]


def test_removing_a_rater_says_what_goes_and_takes_only_that(judged):
    client = account_client(judged)
    address = url("remove-person", judged, judged.members.get(name="Sample Ann").pk)
    told = "1 imported judgement and 1 imported post-edit"
    assert told in text_of(client.get(address))
    client.post(address, {"confirmed": told})
    assert cells(judged, "error-spans", "rater") == [("rater-02",)]
    assert table(judged, "outside-post-edits") == []


def test_a_set_or_a_project_goes_with_its_spans(judged):
    remove_text(judged.judgement_sets.get())
    assert not ErrorSpan.objects.exists()
    store(judged, annotated())
    delete_project(judged, judged.name)
    assert not Project.objects.exists()


def test_the_pages_show_penalties_raters_domains_and_empty_outputs(judged):
    client = account_client(judged)
    texts = text_of(client.get(url("texts", judged)))
    for words in ("Human penalties: lower is better", "1 empty output", "<bdi>news</bdi>", "Error spans"):
        assert words in texts
    assert "Empty output" in text_of(client.get(url("document", judged, judged.documents.get().pk)))
    assert client.get(url("api-documents", judged)).json()["results"][0]["domain"] == "news"
