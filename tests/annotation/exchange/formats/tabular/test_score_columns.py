"""Scores land on the text that was judged, in the right direction, with their rater or metric."""

import json

import pytest

from annotation.common.errors import Refused
from annotation.exchange.formats.choices import ColumnRole
from annotation.projects.models import Judgement
from tests.support.files import json_lines
from tests.support.imported import imported
from tests.support.studies import import_file, make_project, table

TEXTS = "document,source,A,B\nd1,Es regnet.,It rains.,It rain.\nd1,Sie geht.,She goes.,She go.\n"

pytestmark = pytest.mark.django_db


@pytest.fixture
def project():
    project = make_project([])
    import_file(project, TEXTS)
    return project


def stored(project, *fields):
    judgements = Judgement.objects.filter(judgement_set__project=project).order_by("pk")
    return list(judgements.values_list(*fields, "score"))


@pytest.mark.parametrize(
    ("header", "right", "wrong"),
    [
        ("hypothesis", "It  rains.", "She goes."),
        ("target", "It <v>rains</v>.", "It is wet."),
        ("source", "Es regnet.", "Sie geht."),
    ],
)
def test_a_text_beside_a_score_must_be_the_projects(project, header, right, wrong):
    with pytest.raises(Refused, match=f"row 2: The .* is “{wrong}” here"):
        import_file(project, f"segment,system,{header},score\n1,A,{wrong},90\n")
    import_file(project, f"segment,system,{header},score\n1,A,{right},90\n")
    assert stored(project, "segment__position") == [(1, 90)]


def test_a_ranked_text_must_be_the_projects(project):
    with pytest.raises(Refused, match="row 3: The text of B is “She go"):
        import_file(project, "segment,system,mt,rank\n1,A,It rains.,1\n1,B,She go.,2\n")


@pytest.mark.parametrize("document", ["", "d,"])
def test_scores_find_the_segments_of_a_test_set_by_their_ids(document):
    project = make_project([])
    common = {"lp": "de-en", "document_id": "d", "target": "Yes."}
    lines = [
        common | {"segment_id": number, "is_bad_source": number == 2, "source": f"Satz {number}."}
        for number in (1, 2, 3)
    ]
    import_file(project, json_lines(*lines), "de-en.jsonl")
    header = f"{document and 'document,'}segment_id,system,score\n"
    summary = import_file(project, f"{header}{document}2,target,20\n{document}3,target,30\n")
    assert stored(project, "segment__source") == [("Satz 3.", 30)]
    assert "Left out 1 score for ids that no segment here has: row 2." in summary.remarks


def test_each_metric_goes_its_own_way(project):
    rows = "1,A,TER,55\n1,A,MetricX-24,-5\n1,A,COMET-MQM,0.5\n1,A,BERTScore,0.7\n"
    summary = import_file(project, "segment,system,metric,score\n" + rows)
    assert stored(project, "judgement_set__is_penalty") == [
        (True, -55),
        (True, -5),
        (False, 0.5),
        (False, 0.7),
    ]
    assert "penalties in “TER” and “MetricX-24”" in " ".join(summary.remarks)


def test_each_named_set_goes_its_own_way(project):
    import_file(project, "segment,system,criterion,score\n1,A,mqm,5\n1,A,fluency,4\n")
    assert stored(project, "judgement_set__name") == [("mqm", -5), ("fluency", 4)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("error_counts.csv", "segment,system,score\n1,A,5\n"),
        ("rated.csv", "segment,system,score,severity\n1,A,5,major\n"),
    ],
)
def test_a_hint_at_penalties_is_asked_about(project, name, content):
    with pytest.raises(Refused, match="--column score=penalty or --column score=score"):
        import_file(project, content, name)
    import_file(project, content, name, lower_is_better=True)
    assert stored(project) == [(-5,)]


def test_a_column_for_each_rater_is_one_set_without_their_names():
    project = make_project([])
    content = "source,mt,score_anna,score_ben\nEr kam.,He came.,40,50\n"
    roles = {}
    for column in ("score_anna", "score_ben"):
        with pytest.raises(Refused, match=f"Answer with --column {column}=rater-score"):
            import_file(project, content, roles=roles)
        roles[column] = ColumnRole.RATER_SCORE
    import_file(project, content, roles=roles)
    assert stored(project, "judgement_set__name", "rater__name") == [
        ("texts", "anna", 40),
        ("texts", "ben", 50),
    ]
    assert "anna" not in str(table(project, "judgements"))


def test_each_column_of_scores_is_asked_about():
    content = "source,system,mt,Adequacy,Fluency\nEr kam.,X,He came.,4,5\n"
    with pytest.raises(Refused, match="What is in “Fluency”"):
        import_file(make_project([]), content, roles={"Adequacy": ColumnRole.SCORE})


def test_comets_output_is_a_metrics():
    project = make_project([])
    segment = {"src": "Er kam.", "mt": "He come.", "ref": "He came.", "COMET": 0.8}
    content = json.dumps({"out/small.en": [segment]})
    with pytest.raises(Refused, match="Answer with --column COMET=metric-score"):
        import_file(project, content, "comet.json")
    import_file(project, content, "comet.json", roles={"COMET": ColumnRole.METRIC_SCORE})
    [row] = table(project, "outside-metric-scores")
    assert (row["metric"], row["references"], row["translation"], row["score"]) == (
        "COMET",
        "ref",
        "small",
        0.8,
    )
    assert not table(project, "judgements")


@pytest.mark.parametrize(
    "content",
    [
        "segment,B,A\n1,20,80\n",
        "segment,source,B,A\n1,Es regnet.,20,80\n",
        "document,source,B score,A,B,score_A\nd1,Es regnet.,20,It rains.,It rain.,80\n",
        "segment,system,score\n1,out/B.txt,20\n1,out/A.en,80\n",
        "segment,system,is_attention_check,score\n1,B,0,20\n1,A,0,80\n2,A,1,3\n",
        '"system score seg_id"\n"B"\t"20 1"\n"A"\t"80 1"\n',
    ],
    ids=["matrix", "matrix with source", "wide", "paths", "attention check", "quoted together"],
)
def test_other_ways_to_score_two_translations(project, content):
    import_file(project, content, "scores.tsv")
    assert stored(project, "translation__name") == [("B", 20), ("A", 80)]
    assert project.documents.count() == 1


def test_a_flag_that_may_mark_controls_is_asked_about(project):
    content = "segment,system,failed_qc,score\n1,A,no,80\n2,A,yes,3\n"
    with pytest.raises(Refused, match="--column failed_qc=item-type"):
        import_file(project, content)
    import_file(project, content, roles={"failed_qc": ColumnRole.ITEM_TYPE})
    assert stored(project) == [(80,)]


@pytest.mark.parametrize("people", [("Anna Roth", "Ben L."), ("anna@example.org", "ben@example.org")])
def test_people_beside_scores_are_asked_about(people):
    content = "source,mt,score,xy\nEr kam.,He came.,1,{}\nSie kam.,She came.,2,{}\n".format(*people)
    with pytest.raises(Refused, match="Answer with --column xy=rater"):
        import_file(make_project([]), content)


@pytest.mark.parametrize(("header", "cell"), [("answer", "He come."), ("response", "good")])
def test_with_one_system_a_second_text_may_be_its_output(header, cell):
    content = f"model,source,target,{header},score\nX,Er kam.,He came.,{cell},70\n"
    with pytest.raises(Refused, match="Which column holds the text of the row’s system"):
        import_file(make_project([]), content)


def test_a_wide_table_may_have_a_row_for_each_rater():
    project = make_project([])
    import_file(project, "source,A,A score,rater\nEr kam.,He came.,2,anna\nEr kam.,He came.,3,ben\n")
    assert stored(project, "segment__position", "rater__name") == [(1, "anna", 2), (1, "ben", 3)]


def test_words_beside_a_score_are_no_translation_by_default():
    with pytest.raises(Refused, match="--column why=note"):
        import_file(make_project([]), "source,mt,score,why\nEr kam.,He come.,2,The verb is wrong.\n")


@pytest.mark.parametrize("cell", ["[70, 80]", "OK BAD OK", '[{"start": 1, "severity": "minor"}]'])
def test_data_in_a_cell_is_listed_as_ignored(cell):
    summary = import_file(make_project([]), [["src", "mt", "score", "xy"], ["Er kam.", "He come.", 2, cell]])
    assert "Ignored: “xy”." in summary.remarks


def test_a_decimal_comma_in_every_row_does_not_hide_the_header(project):
    with pytest.raises(Refused, match="separator needs quotes"):
        import_file(project, "segment,system,score\n1,A,0,5\n")


def test_ranks_beside_texts_are_rankings(db):
    content = (
        "segment,source,system,hypothesis,rater,rank\n"
        "1,Es regnet.,A,It rains.,anna,1\n1,Es regnet.,B,It rain.,anna,2\n"
        "1,Es regnet.,A,It rains.,ben,2\n1,Es regnet.,B,It rain.,ben,1\n"
        "2,Sie geht.,A,She goes.,anna,1\n2,Sie geht.,B,She go.,anna,-1\n"
    )
    ranked, remarks = imported({"ranks.csv": content}, languages=("de", "en"))
    judgement_set = ranked.judgement_sets.get()
    assert judgement_set.is_ranking
    assert not judgement_set.is_penalty
    stored = Judgement.objects.filter(judgement_set=judgement_set).order_by("group", "translation__name")
    assert list(stored.values_list("group", "score")) == [(1, -1), (1, -2), (2, -2), (2, -1)]
    assert any("fewer than two translations" in remark for remark in remarks)
