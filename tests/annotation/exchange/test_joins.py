"""Joined segments in every format, there and back."""

import io
import json
import zipfile

import openpyxl
import pytest

from annotation.common.errors import Refused
from annotation.common.joins import JOINED
from annotation.projects.models import Judgement, Project, TranslatedSegment
from tests.support import studies
from tests.support.corrections import correct
from tests.support.files import unzipped
from tests.support.joins import RUN_SOURCE, WHOLE, halves, joined_project, joined_rows, run_text, work_on_run
from tests.support.studies import export, export_table, import_file, make_project, rate, table


@pytest.fixture
def project(db):
    return joined_project()


def stored(project):
    texts = TranslatedSegment.objects.filter(translation__project=project)
    fields = ("translation__name", "segment__document__name", "segment__position", "segment__source")
    return set(texts.values_list(*fields, "text", "is_joined"))


def by_position(name, position, number):
    return (position + len(name)) % 6


FILES = {"tmx": "a.tmx", "xliff": "a.xlf", "wmt-xml": "a.xml", "text": "a.zip", "mt-metrics-eval": "a.zip"}


@pytest.mark.parametrize(
    "name", [*FILES, "archive", "segments.csv", "segments.xlsx", "texts.csv", "texts.jsonl"]
)
def test_joined_missing_and_empty_come_back_as_they_were(project, name):
    TranslatedSegment.objects.filter(translation__name="Alpha", segment__position=3).delete()
    TranslatedSegment.objects.filter(translation__name="Gamma", segment__position=2).update(text="")
    content = export_table(project, *name.split(".")) if "." in name else export(project, name)
    file_name = name if "." in name else FILES.get(name, "a.zip")
    copy = make_project([])
    import_file(copy, content, file_name, **({"kinds": {"Gamma": "machine"}} if "segments" in name else {}))
    assert stored(copy) == stored(project)
    if name != "archive":
        import_file(project, content, file_name)
        assert stored(project) == stored(copy)


@pytest.mark.parametrize("name", ["tmx", "xliff", "wmt-xml"])
def test_other_tools_get_the_whole_source_with_the_whole_text(project, name):
    content = export(project, name).decode()
    assert f">{RUN_SOURCE}<" in content
    assert f">{WHOLE}<" in content
    assert f">{JOINED}<" not in content
    with pytest.raises(Refused, match="source is not theirs"):
        import_file(make_project([]), content.replace(f">{RUN_SOURCE}<", ">Anders.<"), FILES[name])


def test_the_toolkit_gets_a_run_as_one_line_with_its_scores(project):
    rate(work_on_run(project), by_position)
    content = export(project, "mt-metrics-eval")
    archive = zipfile.ZipFile(io.BytesIO(content))
    files = {
        path: archive.read(path).decode().splitlines() for path in archive.namelist() if "zip" not in path
    }
    assert files["sources/de-en.txt"][1] == RUN_SOURCE
    assert files["references/de-en.Beta.txt"][1] == WHOLE
    assert files["system-outputs/de-en/Gamma.txt"][1] == run_text("Gamma")
    scores = [line for line in files["human-scores/de-en.rated-overall.seg.score"] if "Gamma" in line]
    assert scores[:4] == ["Gamma\t0.0", "Gamma\t1.0", "Gamma\t3.0", "Gamma\tNone"]
    import_file(copy := make_project([]), content, "a.zip")
    rows = [row for row in table(copy, "judgements") if row["judgement"] == "rated-overall"]
    assert sorted((row["segment"], row["last_segment"]) for row in rows) == sorted(
        [(1, 1), (2, 3), (4, 4)] * 3
    )


@pytest.mark.parametrize("is_corrected", [False, True])
@pytest.mark.parametrize("name", ["csv", "jsonl", "ort-human", "archive"])
def test_ratings_of_a_run_come_back_as_one(project, name, is_corrected):
    work = work_on_run(project)
    studies.enter(work, {"edit/2/1": "Edited as one.", "comment/2": "On the run."})
    rate(work, by_position)
    if is_corrected:
        correct(project, "Corrected half.", "Alpha", position=3)
    is_table = name in ("csv", "jsonl")
    content = export_table(project, "segment-ratings", name) if is_table else export(project, name)
    file_name = {"ort-human": "a.json", "archive": "a.zip"}.get(name, f"a.{name}")
    import_file(copy := make_project([]), content, file_name)

    def ratings(of):
        rows = table(Project.objects.get(pk=of.pk), "segment-ratings")
        unordered = ({**row, "assignment": 0, "rater": ""} for row in rows)
        return sorted(unordered, key=lambda row: (row["segment"], row["translation"]))

    assert ratings(copy) == ratings(project)
    assert stored(copy) >= {text for text in stored(project) if text[1] == "doc1"}


def test_judgements_of_a_run_come_back_as_one(project):
    rate(work_on_run(project, protocol="da"), by_position)
    import_file(copy := joined_project(), export_table(project, "judgements"), "a.csv")

    def judged(of):
        return [
            (row["segment"], row["last_segment"], row["translation"], row["score"])
            for row in table(of, "judgements")
        ]

    assert judged(copy) == judged(project)
    assert not import_file(copy, export_table(project, "judgements"), "a.csv").changes
    correct(copy, "Corrected half.", "Alpha", position=3)
    assert Judgement.objects.exclude(seen_text=None).get().seen_text == run_text("Alpha")


def test_a_score_for_half_of_a_joined_text_is_left_out(project):
    header = ["document", "segment", "translation", "score"]
    summary = import_file(project, [header, *(["doc1", position, "Beta", 50] for position in (1, 2, 3))])
    assert "Left out 1 score for part of a joined text: row 4." in summary.remarks
    assert [(row["segment"], row["last_segment"]) for row in table(project, "judgements")] == [(1, 1), (2, 3)]


def test_other_metrics_get_whole_pairs_only(project):
    rate(work_on_run(project))
    rate(work_on_run(project, translations=["Alpha", "Gamma"], protocol="da"))
    pairs = [row for row in table(project, "metric-pairs") if row["translation"] == "Gamma"]
    against_beta = {
        (row["segment"], row["last_segment"]): row for row in pairs if row["references"] == "Beta"
    }
    assert list(against_beta) == [(1, 1), (2, 3), (4, 4)]
    assert (against_beta[2, 3]["hypothesis"], against_beta[2, 3]["reference_text"]) == (
        run_text("Gamma"),
        WHOLE,
    )


def test_span_files_never_pass_a_run_off_as_one_segment(project):
    work = work_on_run(project, protocol="esa")
    studies.mark(work, 2, "Gamma", studies.span(run_text("Gamma"), halves("Gamma")[1]))
    rate(work)
    assert len(export(project, "appraise").splitlines()) == 6
    content = export(project, "mqm")
    assert f"{RUN_SOURCE}\t{halves('Gamma')[0]} <v>{halves('Gamma')[1]}</v>" in content.decode()
    import_file(copy := make_project([]), content, "a.tsv")
    assert [row["text"] for row in table(copy, "error-spans")] == [halves("Gamma")[1]]


def test_a_workbook_has_the_run_in_one_row(project):
    work = work_on_run(project, documents=frozenset([project.documents.first().pk]), length=3)
    book = openpyxl.load_workbook(io.BytesIO(export(project, "workbook", rater=work.member.name)))
    sheet = book["Edit1"]
    assert [sheet["A3"].value, sheet["A4"].value] == [RUN_SOURCE, JOINED]
    assert {sheet.cell(3, column).value for column in (2, 10, 18)} == set(map(run_text, studies.NAMES))
    assert {sheet.cell(4, column).value for column in (2, 10, 18)} == {None}
    for row in (2, 3, 7):
        for column in range(3, 26):
            if column % 8 != 2:
                sheet.cell(row, column, 4)
    correct(project, "Corrected half.", "Alpha", position=3)
    book.save(filled := io.BytesIO())
    import_file(project, filled.getvalue(), "back.xlsx")
    rows = {row["translation"]: row for row in table(project, "segment-ratings") if row["segment"] == 2}
    assert [(row["last_segment"], row["overall"]) for row in rows.values()] == [(3, 4)] * 3
    assert rows["Alpha"]["text"] == run_text("Alpha")


def test_a_file_cannot_rate_half_of_a_joined_text(project):
    rows = [["document", "segment", "translation", "rater", "overall"], ["doc1", 2, "Beta", "Sample", 5]]
    with pytest.raises(Refused, match="Beta has segments 2–3 as one"):
        import_file(project, rows)


@pytest.mark.parametrize(("row", "before"), [(1, None), (5, None), (3, "")])
def test_a_join_needs_a_text_before_it_in_its_document(db, row, before):
    rows = joined_rows()
    rows[row][3] = JOINED
    if before is not None:
        rows[row - 1][3] = before
    with pytest.raises(Refused, match="is joined to the segment before"):
        make_project(rows)


def test_plain_text_keeps_a_line_for_each_segment(project):
    files = unzipped(export(project, "text"))
    assert files["translations/Beta.txt"].splitlines()[1:3] == [WHOLE, ""]
    assert json.loads(files["ortolan-facts.json"])["translations/Beta.txt"]["joined_lines"] == [3]
