"""The ORT study's own files, against the figures that its data gives."""

import itertools

import pandas as pd
import pytest

from tests.support import studies
from tests.support.studies import table


def load(data, *names):
    project = studies.make_project([], languages=("en", "cs"))
    return project, [studies.import_file(project, (data / "ort" / name).read_bytes(), name) for name in names]


def test_the_ratings(db, data):
    project, [first, second] = load(data, "ort_human.json", "ort_human.json")
    assert first.changes[-3:] == ["7,040 segment ratings", "880 document ratings", "55,371 scores"]
    assert (first.remarks, second.changes) == (["69 scores were left blank and stay missing."], [])
    segments, documents = (
        pd.DataFrame(table(project, f"{level}-ratings")) for level in ("segment", "document")
    )
    assert (len(segments), len(documents)) == (7040, 880)
    assert sum(each[project.rubric.keys].count().sum() for each in (segments, documents)) == 55_371


def test_the_wmt_judgements(db, data):
    project, [first, second] = load(data, "ort_wmt.json", "ort_wmt.json")
    assert "328 of 2,080 cells were not judged and stay missing." in first.remarks
    assert (project.documents.count(), second.changes) == (1, [])


@pytest.mark.parametrize("order", list(itertools.permutations(["ort_human.json", "ort_wmt.json"])))
def test_both_files_join_the_texts_that_are_there(db, data, order):
    for names, size in ((order, (20, 160)), (["translations_raw.csv", *order], (50, 579))):
        project, _ = load(data, *names)
        segments = table(project, "segments")
        assert (len({row["document"] for row in segments}), len(segments)) == size
        assert project.translations.exclude(kind="machine").count() == 4 + (len(names) == 3)
        rated = {(row["document"], row["segment"]) for row in table(project, "segment-ratings")}
        assert rated == {(row["document"], row["segment"]) for row in table(project, "judgements")}
