"""Every figure that the public study's data gives."""

import csv
import io
import json
import re

import pytest

from tests.support import studies
from tests.support.studies import table


def leaves(tree, *path):
    for key, value in tree.items():
        yield from leaves(value, *path, key) if isinstance(value, dict) else [((*path, key), value)]


def analysed(data, name, kind):
    project = studies.make_project([], languages=("en", "cs"))
    studies.import_file(project, (data / "ort" / name).read_bytes(), name)
    studies.analyse(project, kind)
    return project


def test_the_rating_report(db, data):
    project, found = analysed(data, "ort_human.json", "ratings"), {}

    def take(title, name, keys, value, **only):
        rows = [row for row in table(project, name) if only.items() <= row.items()]
        found.update({(title, *(row[key] or "all" for key in keys.split())): row[value] for row in rows})

    take("counts", "counts", "name", "value")
    take("mean_by_translation", "quality", "level translation category", "mean")
    take("mean_overall_by_expertise", "quality-by-group", "level group translation", "mean", by="expertise")
    take("share_of_whole_numbers", "whole-numbers", "level", "share", category=None)
    take("category_pearson_complete_rows", "category-correlations", "level category other", "value")
    take("overall_least_squares_complete_rows", "category-weights", "level category", "weight")
    take("segment_aggregate_vs_document_pearson", "segments-to-documents", "aggregate category", "value")
    pairwise = {
        "level": "segment",
        "category": "overall",
        "expertise": "all",
        "statistic": "pairwise_pearson",
    }
    take("mean_pairwise_pearson_segment_overall", "agreement-details", "translation", "value", **pairwise)
    take("share_post_edited", "post-editing", "translation", "mean", measure="edited")
    take(
        "chrf_of_original_against_post_edit_vs_score_pearson",
        "edit-distance-correlations",
        "category",
        "value",
        metric="chrf",
    )
    agreement = {
        (row["level"], row["statistic"], row["category"]): row["value"] for row in table(project, "agreement")
    }
    found |= {
        ("krippendorff_alpha", level, name.removeprefix("alpha_"), key): value
        for (level, name, key), value in agreement.items()
    }

    expected = dict(leaves(json.loads((data / "ort/expected_ratings.json").read_text())))
    assert {key: found.get(key) for key in expected} == pytest.approx(expected, abs=1e-4)
    assert round(agreement["segment", "pairwise_pearson_pooled", "overall"], 2) == 0.46
    assert re.search(
        "Professionals put N1 1.30 points above P3. .* Laymen put N1 0.25 points above P3.",
        str(project.reports.get().sections),
    )


def test_the_reference_report(db, data):
    project, found = analysed(data, "ort_wmt.json", "references"), {}
    for row in table(project, "metric-correlations"):
        assert row["n"] == 1624
        found[row["metric"], frozenset(row["references"].split("+")), row["combine"], row["statistic"]] = row[
            "value"
        ]
    expected = json.loads((data / "ort/expected_metrics.json").read_text())
    assert (expected.pop("judgements"), expected.pop("systems")) == (
        1624,
        len({row["translation"] for row in table(project, "system-ranking")}),
    )
    for (metric, mix, statistic), value in leaves(expected):
        names, combine, *_ = [*mix.split(), "single"]
        assert found[metric, frozenset(names.split("+")), combine, statistic] == pytest.approx(
            value, abs=1e-3
        ), (metric, mix, statistic)


@pytest.mark.parametrize(("pair", "expected"), [("cs-en", 0.237), ("en-cs", 0.235)])
def test_wmt12_rankings(db, data, pair, expected):
    source, target = pair.split("-")
    rankings = list(csv.DictReader(io.StringIO((data / f"wmt12/rankings.{pair}.csv").read_text())))
    project = studies.make_project([], languages=(source, target))
    studies.import_file(project, (data / "wmt12/texts.tar.xz").read_bytes(), "texts.tar.xz")
    summary = studies.import_file(project, (data / f"wmt12/rankings.{pair}.csv").read_bytes(), "WMT12.csv")
    assert any(remark.startswith(f"{len(rankings):,} rankings") for remark in summary.remarks)
    [row] = studies.answer(
        project, metric="chrf", references=["newstest2012-ref"], judgement="WMT12", statistic="wmt12_tau"
    )
    assert row["value"] == pytest.approx(expected, abs=0.01)
