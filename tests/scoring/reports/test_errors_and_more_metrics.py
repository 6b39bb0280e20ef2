import csv
import io
import json
import sys

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.projects.models import Role
from scoring.errors.terrorcat import TerrorCatModel
from scoring.metrics.scorers import Embedding, Scorer
from tests.support import studies
from tests.support.studies import account_client, analyse, table, text_of, url

NAMES = ("Alpha", "Beta", "Gamma", "Delta")


class Length(Scorer):
    name, label = "length", "Length"
    asked = []

    def score(self, sources, hypotheses, references):
        self.asked.append(len(hypotheses))
        return [-text.count("x") for text in hypotheses]


def rated(name="Study", documents=10, languages=("de", "en")):
    project = studies.make_project(studies.sample_rows(documents, 3, NAMES), name, languages)
    studies.assign(project, [member := studies.add_translator(project)])
    for assignment in member.assignments.all():
        studies.enter(
            assignment, {f"edit/1/{assignment.columns.get(translation__name='Delta').number}": "Quite new."}
        )
        studies.rate(assignment, lambda name, position, number: 6 - NAMES.index(name))
    return project


def values(project, metric, statistic="wmt12_tau"):
    rows = table(project, "metric-correlations")
    return {
        row["references"]: row["value"]
        for row in rows
        if (row["metric"], row["statistic"]) == (metric, statistic)
    }


def test_errors_against_the_best_translation_and_against_post_edits(db):
    analyse(project := rated(), "errors")
    rates = {
        (row["against"], row["translation"]): row["rate"]
        for row in table(project, "error-profiles")
        if row["class"] == "hjerson_lexical"
    }
    assert [rates["Alpha", name] for name in NAMES[1:]] == pytest.approx([10, 20, 30])
    assert rates["post-edit", "Delta"] > rates["post-edit", "Beta"] == 0
    assert len(table(project, "errors")) == 30 * 3 + 30 * 4
    links = {
        (row["against"], row["class"], row["category"]): row["value"]
        for row in table(project, "error-correlations")
    }
    assert links["Alpha", "hjerson_lexical", "overall"] == pytest.approx(-1)
    client = account_client(project, Role.RESEARCHER)
    assert "The furthest from Alpha is Delta" in text_of(client.get(url("errors", project)))
    assert 'lexical-word" title="Wrong word">x1y0</mark>' in text_of(
        client.get(url("error-words", project), {"page": 2})
    )


def test_errors_need_no_ratings_and_take_the_chosen_references_and_tags(project):
    client, rows = account_client(project), studies.sample_rows()[1:]
    tagged = "\n\n".join(
        "\n".join(f"{at}\t{word}\t_\tNOUN" + "\t_" * 6 for at, word in enumerate(text.split(), 1))
        for row in rows
        for text in row[2:]
    )
    chosen = {"references": project.translations.exclude(name="Beta").values_list("pk", flat=True)}
    for content, said in (
        (tagged[:300].rpartition("\n")[0], "The CoNLL-U files lack"),
        (tagged, "are from CoNLL-U files"),
    ):
        client.post(
            url("methods", project), {**chosen, "conllu": SimpleUploadedFile("a.conllu", content.encode())}
        )
        analyse(project, "errors")
        assert said in text_of(client.get(url("errors", project)))
    assert {(row["translation"], row["against"]) for row in table(project, "errors")} == {
        ("Beta", "Alpha+Gamma")
    }
    assert "a.conllu: line 1" in text_of(
        client.post(url("methods", project), {"conllu": SimpleUploadedFile("a.conllu", b"1 x")})
    )


def test_terrorcat_stands_beside_the_others_and_its_model_can_be_taken_away(db):
    analyse(project := rated(), "references", "metrics")
    assert (
        values(project, "terrorcat")["Alpha"]
        == values(project, "terrorcat+")["Alpha"]
        == values(project, "chrf")["Alpha"]
        == 1
    )
    client, report = account_client(project), project.reports.get(kind="metrics")
    page = text_of(client.get(url("more-metrics", project)))
    assert "pip install unbabel-comet" in page
    assert "with documents held out in turn" in page
    assert TerrorCatModel.from_json(
        client.get(url("report-data", project, report.pk, "weights-1-terrorcat")).json()
    ).weights


def test_too_little_to_train_on_is_said_and_other_projects_data_can_help(db):
    small, other, foreign = rated("Small", 1), rated("Other", languages=("fr", "en")), rated("Not mine")
    client = account_client(small)
    other.members.create(
        name="Sample", pseudonym="x", roles=["researcher"], user=small.members.exclude(user=None).get().user
    )
    assert foreign.name not in text_of(client.get(url("methods", small)))
    for choices, is_trained in (
        ({"scope": "pair"}, False),
        ({"scope": "target"}, True),
        ({"scope": "all", "left_out": f"{other.pk}:"}, False),
    ):
        client.post(url("methods", small), choices)
        analyse(small, "metrics")
        assert bool(values(small, "terrorcat")) == is_trained
        assert ("needs at least 20 pairs" in text_of(client.get(url("more-metrics", small)))) != is_trained


def test_a_metric_is_one_small_class_and_scores_each_text_once(db, monkeypatch):
    monkeypatch.setenv("ORTOLAN_METRICS", f"{__name__}:Length")
    project = rated(documents=2)
    account_client(project).post(url("methods", project), {"metrics": "length"})
    analyse(project, "metrics", "metrics")
    assert (values(project, "length")["Beta"], Length.asked) == (1, [6 * 4 * 3])


def test_the_embedding_metric_encodes_each_text_once():
    class Counting(Embedding):
        def encode(self, texts):
            self.encoded = texts
            return [np.array([1.0, 0.0] if "a" in text else [0.0, 1.0]) for text in texts]

    assert (scorer := Counting()).score([""] * 3, ["a", "b", "a"], ["ab", "a", "ab"]) == [1, 0, 1]
    assert scorer.encoded == ["a", "b", "ab"]


def test_a_comet_that_fails_is_named_and_stops_nothing(db, monkeypatch):
    monkeypatch.setenv("ORTOLAN_COMET", f"{sys.executable} -c 'raise SystemExit(\"No such model.\")'")
    client = account_client(project := rated(documents=2))
    client.post(url("methods", project), {"metrics": "comet"})
    analyse(project, "metrics")
    assert "ended with code 1. No such model." in text_of(client.get(url("more-metrics", project)))


def test_export_the_pairs_and_import_the_scores(db):
    project = rated(documents=2)
    header, *rows = csv.reader(io.StringIO(studies.export_table(project, "metric-pairs").decode("utf-8-sig")))
    studies.import_file(
        project,
        [[*header, "metric", "score"], *([*row, "Mine", row[5].count("x")] for row in rows)],
        lower_is_better=True,
    )
    free = [
        {"metric": "QE", "segment": at, "system": name, "score": NAMES.index(name)}
        for at in range(1, 7)
        for name in NAMES
    ]
    studies.import_file(project, "\n".join(map(json.dumps, free)), "qe.jsonl")
    analyse(project, "metrics")
    assert (values(project, "Mine"), values(project, "QE")) == (dict.fromkeys(NAMES, 1), {None: -1})
