"""Rankings of the public evaluations, against the figures in their README."""

import io

import numpy as np
import pytest
from django.core.management import call_command

from annotation.projects.lifecycle import project_called
from scoring.reports.judgements import JudgedScores, imported_scores
from scoring.reports.ranking.results import rank
from scoring.reports.study import Study
from tests.support import studies
from tests.support.studies import table


def ranked(path, *options):
    call_command("import", "study", path, *options, stdout=io.StringIO(), stderr=io.StringIO())
    project = project_called("study")
    studies.analyse(project, "ranking")
    return project


def means(project, name, *translations):
    by_translation = {row["translation"]: row["mean"] for row in table(project, name)}
    return [by_translation[translation] for translation in translations]


def test_wmt24(db, data):
    project = ranked(data / "wmt24")
    assert means(project, "ranking", "refA", "Claude-3.5", "IKUN-C") == pytest.approx(
        [94.3367, 93.6061, 79.6094], abs=1e-4
    )
    assert means(project, "ranking-equal-domains", "refA", "ONLINE-W", "IKUN-C") == pytest.approx(
        [93.88, 92.82, 72.59], abs=0.005
    )
    verdicts = [row["verdict"] for row in table(project, "ranking-pairs")]
    assert len(verdicts) == 120
    assert verdicts.count("better") >= 60
    assert sum(row["p"] < 0.05 for row in table(project, "ranking-wmt")) == 103
    assert len(table(project, "rater-severity")) == 61

    [judged] = imported_scores(Study(project, with_outside=True))
    numbers, names = judged.rows["translation"].factorize()
    documents = judged.rows["unit"].to_numpy()
    generator = np.random.default_rng(1)
    claiming = 0
    for _ in range(100):
        shuffles = np.array([generator.permutation(len(names)) for _ in range(documents.max() + 1)])
        shuffled = judged.rows.assign(translation=names[shuffles[documents, numbers]])
        pairs = rank(JudgedScores(judged.kind, shuffled)).standings.pairs()
        claiming += any(comparison.is_decided for _, _, comparison in pairs)
    assert claiming <= 5


def test_five_ted_talks_give_penalties_and_no_verdict(db, data):
    project = ranked(data / "mqm/mqm_ted_ende.tsv", "--source-lang=en", "--target-lang=de")
    assert means(project, "ranking", "ref", "Facebook-AI", "Nemo") == pytest.approx(
        [0.9115, 1.0560, 2.1408], abs=1e-4
    )
    assert {(row["verdict"], row["p"]) for row in table(project, "ranking-pairs")} == {("undecided", None)}
