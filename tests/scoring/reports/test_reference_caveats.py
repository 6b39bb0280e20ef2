"""The reference reports name the real cause, and claim no lead that is only the raters' severity."""

import random

import pytest

from annotation.projects.models import Judgement
from scoring.reports.references.conclusions import ON_RAW_SCORES
from scoring.reports.references.human import judgements_of, without_severity
from scoring.reports.study import Study
from tests.scoring.reports.test_reference_conclusions import rows_where, sections_of
from tests.support import studies
from tests.support.reference_studies import WORDS, add_scores, planted_references

WRONG_WORDS = {"Best": 0.1, "Mid": 0.45, "Worst": 0.8}
CHAINED = {"Best": ["anna"], "Mid": ["anna", "ben"], "Worst": ["ben"]}


def study_with_raters(raters_of, leniency):
    """The worse a system is, the more it is like the reference Bad. Ben scores `leniency` higher."""
    generator = random.Random(1)
    rows = [["document", "segment", "source", "refGood", "refBad", "system", "hypothesis", "rater", "score"]]
    for number in range(28):
        good = generator.sample(WORDS, 10)
        bad = generator.sample(WORDS, 10)
        segment = [f"doc{number // 2}", number % 2 + 1, f"Satz {number}.", " ".join(good), " ".join(bad)]
        for system, share in WRONG_WORDS.items():
            words = [pair[generator.random() < share] for pair in zip(good, bad, strict=True)]
            quality = 3 * sum(map(str.__eq__, words, good))
            for rater in raters_of[system]:
                score = quality + generator.randint(0, 4) + (leniency if rater == "ben" else 0)
                rows.append([*segment, system, " ".join(words), rater, score])
    project = studies.make_project([])
    studies.import_file(project, rows, "People.csv")
    return project


def test_a_lenient_rater_does_not_reverse_the_verdict_on_references(db):
    project = study_with_raters(CHAINED, leniency=40)
    sections = sections_of(project)
    assert "less each rater’s severity: refGood is better than refBad." in sections["alone"]["sentence"]
    assert sections["alone"]["displays"][0]["rows"][0][-2] == "refGood is better"
    [raw] = rows_where(project, "reference-pairs", metric="bleu", second_metric="bleu")
    assert (raw["first"], raw["verdict"]) == ("refBad", "better")
    assert sections["mixes"]["sentence"] == sections["number"]["sentence"] == ON_RAW_SCORES
    assert "By BLEU against refGood: Best" in sections["systems"]["sentence"]
    assert sections_of(project, "metrics")["more"]["sentence"] == ON_RAW_SCORES
    studies.answer(
        project, metric="bleu", references=["refBad"], other_references=["refGood"], judgement="People"
    )
    assert project.reports.exclude(key="").get().sections[0]["sentence"].endswith(ON_RAW_SCORES)


def test_a_section_repeats_its_own_comparison_though_the_headline_holds(db, monkeypatch):
    monkeypatch.setattr("scoring.reports.references.alone.adjusted_order", lambda trial: None)
    sections = sections_of(study_with_raters(CHAINED, leniency=40))
    assert sections["number"]["sentence"] == ON_RAW_SCORES


def test_raters_who_are_alike_leave_the_findings_as_they_are(db):
    sections = sections_of(study_with_raters(CHAINED, leniency=0))
    assert not any("severity" in section["sentence"] for section in sections.values())


@pytest.mark.parametrize("raters", [["anna", "ben"], ["anna"]])
def test_nothing_is_repeated_where_all_texts_had_the_same_raters(db, raters):
    project = study_with_raters(dict.fromkeys(WRONG_WORDS, raters), leniency=40)
    [human] = judgements_of(Study(project, with_outside=True))
    assert without_severity(human) is None


def test_correlations_are_said_to_pool_unlinked_groups(db):
    project = study_with_raters({"Best": ["anna"], "Mid": ["anna"], "Worst": ["ben"]}, leniency=40)
    sections = sections_of(project) | sections_of(project, "metrics")
    for key in ("alone", "mixes", "number", "more"):
        assert "The correlations pool groups" in sections[key]["sentence"]


def test_systems_are_not_scored_against_a_reference_of_two_documents(db):
    project = planted_references({"Full": 0.9, "Tiny": 0}, documents=16, covers={"Tiny": 2})
    sections = sections_of(project)
    assert "By BLEU against Full: " in sections["systems"]["sentence"]
    [dot] = sections["alone"]["figures"][0]["panels"][0]["dots"]
    [[_, _, _, _, difference, *_]] = sections["alone"]["displays"][0]["rows"]
    assert dot["value"] == difference["value"] != 0


def test_a_partial_reference_is_said_to_be_partial(db):
    project = planted_references({"Full": 0.9, "Part": 0}, covers={"Part": 7})
    sections = sections_of(project)
    assert "By BLEU against Part, on only 7 of the 20 judged documents: " in sections["systems"]["sentence"]
    texts = rows_where(project, "metric-correlations", references="Part")[0]["n"]
    assert sections["number"]["sentence"].startswith(f"{texts} judged texts have two references")
    assert "with Part that would be less than half" in sections["number"]["sentence"]


def test_mixes_blame_scores_that_are_all_the_same(db):
    project = planted_references({"Ay": 0.1, "Bee": 0.3}, documents=14)
    Judgement.objects.update(score=3)
    assert (
        sections_of(project)["mixes"]["sentence"]
        == "No mix can be judged. The human scores are all the same."
    )


def test_two_references_need_a_third_text(db):
    names = ["Ay", "Bee"]
    generator = random.Random(1)
    rows = [["document", "source", *names]]
    for number in range(16):
        texts = [" ".join(generator.choices(WORDS[:12], k=10)) for _ in names]
        rows.append([f"doc{number // 2}", f"Satz {number}.", *texts])
    project = studies.make_project(rows)
    add_scores(project, [(segment, name, segment % 5) for segment in range(16) for name in names])
    sections = sections_of(project)
    assert "Ay and Bee cannot be compared, since no third translation" in sections["alone"]["sentence"]
    assert sections["number"]["sentence"] == "No judged text has two references."
