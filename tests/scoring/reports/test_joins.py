"""No report scores half of what was translated as one."""

import pytest
import sacrebleu

from scoring.rendering.tables import rows_of
from scoring.reports.experiments.lines import read_lines
from scoring.reports.study import Study
from tests.support import studies
from tests.support.joins import RUN_SOURCE, WHOLE, halves, joined_project, run_text, work_on_run
from tests.support.studies import account_client, import_file, rate, text_of, url


@pytest.fixture
def project(db):
    return joined_project()


def score_gammas_halves(project):
    rows = [["doc1", position, "Gamma", 10 * position] for position in (1, 2, 3, 4)]
    import_file(project, [["document", "segment", "translation", "score"], *rows], "outside.csv")


def texts_in_doc1(study, name):
    [translation] = [pk for pk, own in study.names.items() if own == name]
    texts = study.texts[translation].items()
    return {
        tuple(study.positions(segment)): text for segment, text in texts if study.place(segment)[0] == "doc1"
    }


def computed(project, kind, table):
    header, *rows = rows_of([project.reports.get(kind=kind)], table)
    return [dict(zip(header, row, strict=True)) for row in rows]


def test_a_run_that_was_rated_as_one_is_one_segment(project):
    rate(work_on_run(project))
    study = Study(project)
    assert list(study.sources.values())[1] == RUN_SOURCE
    for name in studies.NAMES:
        texts = texts_in_doc1(study, name)
        assert list(texts) == [(1,), (2, 3), (4,)]
        assert texts[2, 3] == run_text(name)
    assert len(study.ratings.of) == 9


def test_where_halves_were_judged_the_joined_translation_has_neither(project):
    score_gammas_halves(project)
    study = Study(project, with_outside=True)
    assert list(texts_in_doc1(study, "Beta")) == [(1,), (4,)]
    assert list(texts_in_doc1(study, "Gamma").values())[1:3] == halves("Gamma")


def test_metrics_and_errors_set_like_beside_like(project):
    score_gammas_halves(project)
    work = work_on_run(project)
    studies.enter(work, {"edit/2/1": "Edited as one."})
    for assignment in work.member.assignments.all():
        rate(assignment, lambda name, position, number: (position + len(name)) % 6)
    studies.analyse(project)

    scores = [
        row for row in computed(project, "references", "metric-scores") if row["translation"] == "Gamma"
    ]
    in_doc1 = [row for row in scores if row["document"] == "doc1"]
    against_beta = [row for row in in_doc1 if row["reference"] == "Beta" and row["level"] == "segment"]
    assert {(row["segment"], row["last_segment"]) for row in against_beta} == {(1, 1), (2, 3), (4, 4)}
    [of_run] = [row for row in against_beta if row["segment"] == 2]
    assert of_run["chrf"] == pytest.approx(sacrebleu.sentence_chrf(run_text("Gamma"), [WHOLE]).score)
    # The run is judged beside its halves, and counts once in the whole.
    of_document = [row for row in in_doc1 if (row["level"], row["judgement"]) == ("document", "outside")]
    assert {row["reference"]: row["n"] for row in of_document} == {"Alpha": 4, "Beta": 2}

    errors = [row for row in computed(project, "errors", "errors") if row["document"] == "doc1"]
    with_beta = [row for row in errors if "Beta" in (row["translation"], row["against"])]
    assert {(row["segment"], row["last_segment"]) for row in with_beta} == {(1, 1), (2, 3), (4, 4)}
    page = text_of(account_client(project).get(url("post-edits", project), {"segment": 3}))
    assert all(words in page for words in ("Segments 2–3", RUN_SOURCE, run_text("Gamma"), "Edited as one."))


def test_the_pages_of_words_and_marks_show_the_whole_run(project):
    rate(work_on_run(project, protocol="grid-spans"))
    studies.analyse(project, "errors")
    client = account_client(project)
    for name in ("error-words", "marks"):
        page = text_of(client.get(url(name, project), {"page": 2}))
        assert "Segments 2–3" in page
        assert RUN_SOURCE in page


def test_experiments_get_a_run_as_one_line(project):
    lines = list(read_lines(project, ["Beta", "Gamma"], ["doc1"]))
    assert [line.segment for line in lines] == [1, 2, 4]
    assert (lines[1].source, lines[1].texts) == (RUN_SOURCE, [WHOLE, run_text("Gamma")])
    assert len(list(read_lines(project, ["Alpha", "Gamma"], ["doc1"]))) == 4
