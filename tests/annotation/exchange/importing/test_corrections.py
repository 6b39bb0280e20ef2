"""Files that correct a project, and files from before a correction."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from annotation.common.errors import Refused
from annotation.projects.members.anonymising import anonymise
from annotation.projects.models import Correction, Judgement
from tests.support import studies
from tests.support.corrections import correct, wording, work_on
from tests.support.studies import (
    as_csv,
    export_table,
    import_file,
    make_project,
    sample_rows,
    table,
    text_of,
    url,
)

MQM = (
    "system\tdoc\tseg_id\trater\tsource\ttarget\tcategory\tseverity\n"
    "MT\tnews\t1\tr1\tEin Hund.\tA <v>dgo</v> barks.\tFluency\tMajor\n"
    "MT\tnews\t2\tr1\tEine <v>Kaze</v>.\tA cat.\tAccuracy/Omission\tMinor\n"
)


def corrected_rows():
    rows = sample_rows()
    rows[2][1] = "Satz zwei in Text 1."
    return rows


def without_documents(rows):
    return [row[1:] for row in rows]


def only_the_row(rows):
    return [["document", "segment", "source"], ["doc1", "2", rows[2][1]]]


def a_passage(rows):
    return [rows[0], *rows[2:4]]


@pytest.mark.parametrize("shape", [list, without_documents, only_the_row, a_passage])
def test_a_source_with_a_typo_is_corrected_and_the_old_file_still_fits(project, shape):
    with pytest.raises(Refused, match=r"but segment 2 of doc1 reads .*\(--correct\)"):
        import_file(project, shape(corrected_rows()))
    assert import_file(project, shape(corrected_rows()), correct=True).changes == ["1 replaced source"]
    assert import_file(project, shape(corrected_rows())).changes == []
    for choices in ({}, {"correct": True}):
        summary = import_file(project, shape(sample_rows()), **choices)
        assert summary.changes == []
        assert "1 wording from before a correction" in summary.remarks[-1]
    assert wording(project) == "Satz zwei in Text 1."
    import_file(project, shape(sample_rows()), correct=True, revert=True)
    assert wording(project) == "Satz 2 in Text 1."


def test_a_lone_line_is_corrected_in_its_namesake(db):
    project = make_project([["source", "A"], ["Tpyo.", "One."]])
    import_file(project, [["source", "A"], ["Typo.", "One."]], correct=True)
    assert [row["source"] for row in table(project, "segments")] == ["Typo."]


def test_one_of_two_equal_sources_is_corrected_and_then_the_other(db):
    def rows(*sources):
        return [["document", "source"], *(["doc1", source] for source in sources)]

    project = make_project(rows("Jaa.", "Mitte.", "Jaa."))
    import_file(project, rows("Ja.", "Mitte.", "Jaa."), correct=True)
    import_file(project, rows("Ja.", "Mitte.", "Ja."), correct=True)
    assert list(Correction.objects.values_list("segment__position", flat=True)) == [1, 3]


def test_segments_that_have_shifted_are_no_corrections(project):
    rows = sample_rows()
    shifted = [rows[0], rows[1], ["doc1", "Eingefügt.", "a", "b", "c"], rows[2]]
    with pytest.raises(Refused, match="The source reads"):
        import_file(project, shifted, correct=True)
    assert not Correction.objects.exists()


def test_a_late_translation_may_come_with_the_old_source_and_an_old_text_under_another_name(project):
    correct(project, "Neu.")
    correct(project, "New.", "Beta")
    rows = sample_rows(names=["Alpha", "Second", "Gamma", "Delta"])
    assert import_file(project, rows).changes == ["1 translation", "6 translated segments"]
    assert (wording(project), wording(project, "Beta")) == ("Neu.", "New.")


@pytest.mark.parametrize(("rate_again", "counted"), [(False, 9), (True, 8)])
def test_ratings_in_a_late_file_are_of_the_wording_that_it_has(project, rate_again, counted):
    studies.rate(studies.first_work(project))
    ratings = export_table(project, "segment-ratings")
    document = table(project, "segment-ratings")[0]["document"]
    other = make_project(name="Other")
    old = wording(other, "Beta", document=document)
    correct(other, "New.", "Beta", rate_again=rate_again, document=document)
    import_file(other, ratings)
    rows = table(other, "segment-ratings")
    assert len(rows) == counted
    earlier = [row for row in rows if row["corrected_text"]] + table(other, "outdated-ratings")
    assert [row["text"] for row in earlier] == [old]
    assert import_file(other, ratings).changes == []


def marked_words(project):
    return [row["text"] for row in table(project, "error-spans")]


def correct_the_news(project, rate_again=False):
    correct(project, "Listen, a dog barks.", "MT", rate_again, document="news", position=1)
    correct(project, "Nur eine Katze.", rate_again=rate_again, document="news")


def test_error_spans_keep_their_words(db):
    project = make_project([])
    import_file(project, MQM, "mqm.tsv")
    correct_the_news(project)
    assert marked_words(project) == ["dgo", "Kaze"]
    assert import_file(project, MQM, "mqm.tsv").changes == []
    import_file(project, MQM.replace("r1", "r2"), "mqm.tsv")
    assert marked_words(project) == ["dgo", "Kaze"] * 2
    assert table(project, "judgements")[0]["seen_text"] == "A dgo barks."
    assert import_file(project, export_table(project, "judgements"), "judgements.csv").changes == []


def test_judgements_that_are_not_kept_give_way_to_new_ones(db):
    project = make_project([])
    import_file(project, MQM, "mqm.tsv")
    correct_the_news(project, rate_again=True)
    assert (table(project, "judgements"), Judgement.objects.count()) == ([], 2)
    import_file(project, MQM, "mqm.tsv")
    assert table(project, "judgements") == []
    anew = MQM.replace("A <v>dgo</v>", "<v>Listen</v>, a dog").replace(
        "Eine <v>Kaze</v>", "<v>Nur</v> eine Katze"
    )
    import_file(project, anew, "mqm.tsv")
    assert marked_words(project) == ["Listen", "Nur"]


def test_spans_without_their_text_ask_which_wording_they_are_of(project):
    spans = '"[{""start_i"":0,""end_i"":2,""severity"":""major""}]"'
    scores = f"sample,Beta,1,TGT,deu,eng,50,doc1,False,{spans},1700000000,1700000010\n"
    old = wording(project, "Beta")
    correct(project, "Quite new.", "Beta")
    with pytest.raises(Refused, match="--wording first"):
        import_file(project, scores, "scores.csv", first_item=0)
    import_file(project, scores, "scores.csv", first_item=0, wording="first")
    assert marked_words(project) == [old[:3]]


@pytest.mark.parametrize("translation", ["Alpha", "Beta"])
def test_a_metric_can_score_a_corrected_text_or_reference_anew(project, translation):
    scores = "metric,references,segment,system,score\nX,Alpha,1,Beta,0.1\nX,Alpha,2,Beta,{}\n"
    import_file(project, scores.format(0.5))
    correct(project, "New.", translation, rate_again=True)
    assert [row["score"] for row in table(project, "outside-metric-scores")] == [0.1]
    assert import_file(project, scores.format(0.7)).changes == ["1 replaced metric score"]
    assert [row["score"] for row in table(project, "outside-metric-scores")] == [0.1, 0.7]


@pytest.fixture
def rater(project):
    member = studies.add_translator(project, "Sample Žofie")
    studies.assign(project)
    studies.rate(work_on(member))
    return member


def test_the_page_offers_previews_and_makes_a_correction(project, rater):
    client = studies.account_client(project)
    file = SimpleUploadedFile("texts.csv", as_csv(corrected_rows()))
    address = client.post(url("upload", project), {"file": file}).url
    assert "Preview it as a correction" in text_of(client.get(address))
    page = text_of(client.post(address, {"correct": ""}, follow=True))
    assert "Satz <ins>zwei</ins> in" in page
    assert f"Given back to {rater.name}" in page
    assert not Correction.objects.exists()
    client.post(address, {"correct": "on", "ratings": "again", "confirm": ""})
    assert work_on(rater).status == "started"
    assert Correction.objects.get().actor.startswith("Sample account")


def test_the_api_and_the_command_preview_a_correction(project, rater, tmp_path, capsys):
    content = as_csv(corrected_rows())
    address = url("api-imports", project) + "?name=texts.csv&dry_run=true"
    client = studies.account_client(project)
    assert client.post(address, content, "text/csv").json()["may_correct"]
    assert (
        "give the option correct"
        in client.post(f"{address}&rate_again", content, "text/csv").json()["detail"]
    )
    [summary] = client.post(f"{address}&correct", content, "text/csv").json()["files"]
    assert summary["corrections"]["texts"][0]["ratings"] == {rater.pseudonym: 3}
    (path := tmp_path / "texts.csv").write_bytes(content)
    call_command("import", project.slug, str(path), "--correct", "--rate-again")
    printed = capsys.readouterr().out
    assert (
        f"source, rated by {rater.pseudonym}:\n    - Satz 2 in Text 1.\n    + Satz zwei in Text 1." in printed
    )
    assert work_on(rater).status == "started"


def test_the_audit_log_names_files_until_their_person_is_anonymised(project, rater):
    import_file(project, sample_rows(documents=3), "from_zofie.csv")
    import_file(project, sample_rows(documents=4), "late.csv")
    studies.enter(work_on(rater, "doc2"), {"comment/1": "Begun."})
    workbook = studies.export(project, "workbook", rater=rater.name)
    studies.enter(work_on(rater, "doc2"), {"score/1/1/overall": 3})
    import_file(project, workbook, "zs.xlsx", accept_unfinished=True)

    def files():
        events = project.events.filter(text__startswith="Imported").order_by("id")
        return [event.text.partition(" from ")[2] for event in events][1:]

    assert files() == [
        "the file “from_zofie.csv”.",
        "the file “late.csv”.",
        f"the workbook “zs.xlsx” of {rater.label}.",
    ]
    anonymise(rater, "Sample coordinator")
    assert files() == [
        f"the file “from_{rater.pseudonym}.csv”.",
        "the file “late.csv”.",
        f"a workbook of {rater.pseudonym}.",
    ]


@pytest.mark.parametrize("has_history", [True, False])
def test_our_judgements_table_brings_the_wordings_that_were_judged(db, has_history):
    project = make_project([])
    import_file(project, MQM, "mqm.tsv")
    other = make_project([], name="Other")
    if has_history:
        import_file(other, export_table(project, "segments"))
        correct_the_news(other)
    correct_the_news(project)
    if not has_history:
        import_file(other, export_table(project, "segments"))
    judgements = export_table(project, "judgements")
    import_file(other, judgements, "judgements.csv")
    seen = [(row["seen_source"], row["seen_text"]) for row in table(other, "judgements")]
    assert seen == [(row["seen_source"], row["seen_text"]) for row in table(project, "judgements")]
    assert import_file(other, judgements, "judgements.csv").changes == []
