"""The comparison routine's error rates, on studies with a planted truth."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from scipy import stats

from scoring.stats.adjusted_means import AdjustedMeans, ScoreRows
from scoring.stats.comparison import Verdict, compare
from scoring.stats.multiple_tests import benjamini_hochberg
from scoring.stats.resampling import Clusters
from scoring.stats.standings import Standings
from scoring.stats.units import units_of
from tests.support.planted import HABITS, Planted, compare_all, error_rates


def rows_of(*scores):
    """Each is (score, translation, segment, document, rater)."""
    values, *labels = zip(*scores, strict=True)
    return ScoreRows(np.array(values, float), *map(np.array, labels))


@pytest.mark.parametrize(
    ("systems", "documents"), [(2, 3), (2, 6), (5, 8), (2, 20), (6, 20), (30, 10), (3, 200)]
)
def test_where_nothing_differs_at_most_one_study_in_twenty_claims_anything(systems, documents):
    runs = 20 if systems * documents > 200 else 60
    rates = [error_rates(Planted(systems, documents, **habits), runs) for habits in HABITS]
    claiming = sum(rate.studies_with_a_claim for rate in rates)
    assert claiming <= stats.binom.ppf(0.99, runs * len(HABITS), 0.05)


@pytest.mark.parametrize(("documents", "highest"), [(7, 1), (20, 0.97), (50, 0.97)])
def test_intervals_cover_the_planted_truth(documents, highest):
    rates = [
        error_rates(Planted(6, documents, step=0.3, **habits), 60)
        for habits in HABITS
        if habits != {"noise": "ties"}
    ]
    assert 0.93 <= np.mean([rate.differences_covered for rate in rates]) <= highest
    assert 0.93 <= np.mean([rate.means_covered for rate in rates]) <= highest


@pytest.mark.parametrize("systems", [15, 30])
def test_any_number_of_clearly_different_systems_are_all_told_apart(systems):
    comparisons = compare_all(AdjustedMeans(Planted(systems, 12, step=4).draw(1)))
    assert {comparison.verdict for comparison in comparisons} == {Verdict.BETTER}


def test_on_an_even_design_it_is_the_paired_t_test_of_documents():
    table = np.random.default_rng(1).normal(size=(12, 2, 1)) + np.random.default_rng(2).normal(
        0, 0.3, (12, 2, 4)
    )
    documents, translations, places = np.indices(table.shape).reshape(3, -1)
    rows = ScoreRows(table.ravel(), translations, 4 * documents + places, documents, 0 * documents)
    [comparison] = compare_all(AdjustedMeans(rows))
    expected = stats.ttest_rel(*table.mean(axis=2).T)
    assert comparison.p == pytest.approx(expected.pvalue)
    assert (comparison.low, comparison.high) == pytest.approx(expected.confidence_interval())


def test_the_fit_equals_least_squares_with_a_column_for_every_effect():
    rows = Planted(4, 10, step=0.5, side_by_side=False).draw(1)
    weights = 1.0 + rows.documents % 3
    design = np.hstack(
        [np.eye(labels.max() + 1)[labels] for labels in (rows.translations, rows.raters, rows.segments)]
    )
    effects = np.linalg.lstsq(design * np.sqrt(weights)[:, None], rows.scores * np.sqrt(weights))[0]
    differences = [
        comparison.difference for comparison in compare_all(AdjustedMeans(replace(rows, weights=weights)))
    ]
    assert differences == pytest.approx(
        [effects[first] - effects[second] for first, second in combinations(range(4), 2)]
    )


def test_a_lenient_rater_is_found_and_lifts_no_system():
    model = AdjustedMeans(Planted(4, 200, raters=3, side_by_side=False).draw(1))
    assert [leniency.value for leniency in model.leniencies()] == pytest.approx([-1, 0, 1], abs=0.15)
    assert not any(comparison.is_decided for comparison in compare_all(model))


def test_systems_that_each_had_a_rater_of_their_own_are_unlinked():
    rows = rows_of(
        *(
            (3 * system + document % 2, system, document, document, system)
            for system in (0, 1)
            for document in range(20)
        )
    )
    assert [comparison.verdict for comparison in compare_all(AdjustedMeans(rows))] == [Verdict.UNLINKED]


def test_a_link_through_one_document_is_too_few_however_many_each_system_has():
    generator = np.random.default_rng(1)
    systems_in = {**dict.fromkeys(range(10), (0, 1)), **dict.fromkeys(range(10, 20), (2, 3)), 20: (1, 2)}
    rows = rows_of(
        *(
            (generator.normal(-5 * system), system, 3 * document + place, document, 0)
            for document, systems in systems_in.items()
            for system in systems
            for place in range(3)
        )
    )
    comparisons = dict(zip(combinations(range(4), 2), compare_all(AdjustedMeans(rows)), strict=True))
    assert [pair for pair, comparison in comparisons.items() if comparison.is_decided] == [(0, 1), (2, 3)]
    assert comparisons[0, 3].has_too_few_documents


@pytest.mark.parametrize(("documents", "verdict"), [(5, Verdict.UNDECIDED), (6, Verdict.BETTER)])
def test_many_segments_do_not_make_up_for_few_documents(documents, verdict):
    rows = rows_of(
        *(
            (5 - system, system, segment, segment % documents, 0)
            for system in (0, 1)
            for segment in range(600)
        )
    )
    assert [comparison.verdict for comparison in compare_all(AdjustedMeans(rows))] == [verdict]


def test_the_jackknife_of_a_mean_is_the_t_interval_of_documents():
    table = np.random.default_rng(1).normal(size=(9, 5))
    mean = Clusters.by(np.repeat(np.arange(9), 5)).mean(table.ravel())
    assert (mean.low, mean.high) == pytest.approx(
        stats.ttest_1samp(table.mean(axis=1), 0).confidence_interval()
    )


def test_benjamini_hochberg_equals_scipy():
    p_values = np.random.default_rng(1).random(30) ** 3
    assert benjamini_hochberg([None, *p_values]) == pytest.approx(
        [None, *stats.false_discovery_control(p_values)]
    )


def test_ranks_and_clusters_follow_from_the_verdicts():
    rows = Planted(4, 30).draw(1)
    rows = replace(rows, scores=rows.scores + np.array([6, 3, 3, 0])[rows.translations])
    model = AdjustedMeans(rows)
    comparisons = compare(model.differences(list(combinations(range(4), 2))))
    standings = Standings(list("ABCD"), dict(zip(combinations("ABCD", 2), comparisons, strict=True)))
    assert [standings.rank_range(name) for name in "ABCD"] == [(1, 1), (2, 3), (2, 3), (4, 4)]
    assert standings.clusters() == [1, 2, 2, 3]


def test_only_a_document_that_no_file_marked_is_cut_into_runs():
    documents = np.repeat([1, 2, 3], [25, 25, 5])
    units = units_of(documents, documents > 1)
    assert np.bincount(units).tolist() == [25, 13, 12, 5]
