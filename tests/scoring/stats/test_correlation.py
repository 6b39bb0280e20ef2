import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from scoring.stats.comparison import compare
from scoring.stats.meta_evaluation import JudgedTexts
from scoring.stats.multiple_tests import holm
from scoring.stats.resampling import Clusters
from tests.support.planted import correlation_error_rates

JUDGES = {"kendall_b": stats.kendalltau, "pearson": stats.pearsonr, "spearman": stats.spearmanr}


def study(segments=60, systems=4, seed=1):
    generator = np.random.default_rng(seed)
    segment, system = np.divmod(np.arange(segments * systems), systems)
    human = generator.normal(system * 0.5, 1).round(1)
    return JudgedTexts(segment, system, human, Clusters.by(segment // 3)), generator


@pytest.mark.filterwarnings("ignore:An input array is constant")
@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 9), st.integers(0, 30)), min_size=6, max_size=60))
def test_the_data_and_its_resamples_agree_with_scipy(rows):
    x, y, documents = np.array(rows, float).T
    clusters = Clusters.by(documents)
    judged = JudgedTexts(np.arange(len(x)), np.zeros(len(x), int), y, clusters)
    for name, judge in JUDGES.items():
        for sample, weights in zip(
            judged.samples(name, x, clusters.bootstrap_weights[:3]),
            clusters.bootstrap_weights.astype(int),
            strict=False,
        ):
            drawn = [np.repeat(each, weights[clusters.of]) for each in (x, y)]
            if len(drawn[0]) > 2:
                assert sample == pytest.approx(judge(*drawn).statistic, nan_ok=True, abs=1e-9)


@settings(max_examples=40)
@given(
    st.lists(
        st.lists(st.tuples(st.integers(0, 2), st.integers(0, 6)), min_size=2, max_size=4),
        min_size=2,
        max_size=5,
    )
)
def test_statistics_within_segments_equal_their_definitions(segments):
    segment, system, human, metric = np.array(
        [(at, key, *cell) for at, row in enumerate(segments) for key, cell in enumerate(row)]
    ).T
    judged = JudgedTexts(segment, system, human.astype(float), Clusters.by(segment))
    pairs = [
        [(np.sign(a[0] - b[0]), a[1] - b[1]) for a, b in itertools.combinations(row, 2)] for row in segments
    ]
    accuracy = max(
        np.mean([np.mean([sign == (abs(gap) > tie) * np.sign(gap) for sign, gap in own]) for own in pairs])
        for tie in range(7)
    )
    assert judged.estimate("acc_eq_by_segment", metric.astype(float)).value == pytest.approx(accuracy)
    votes = [1 if sign * gap > 0 else -1 for own in pairs for sign, gap in own if sign]
    assert judged.estimate("wmt12_tau", metric.astype(float)).value == (
        pytest.approx(np.mean(votes)) if votes else None
    )


def test_soft_accuracy_equals_sign_flips_done_one_by_one():
    judged, generator = study(12, 3)
    metric = judged.human + generator.normal(0, 2, 36)
    signs = np.array(list(itertools.product([1, -1], repeat=12)))

    def p_values(scores):
        leads = [scores[one::3] - scores[other::3] for one, other in itertools.combinations(range(3), 2)]
        return np.array([(signs @ lead >= lead.sum() - 1e-12).mean() for lead in leads])

    expected = 1 - np.abs(p_values(judged.human) - p_values(metric)).mean()
    assert judged.estimate("system_soft_pairwise_accuracy", metric).value == pytest.approx(expected, abs=0.02)
    assert judged.estimate("system_spearman", metric).value == pytest.approx(
        stats.spearmanr(*(each.reshape(12, 3).mean(0) for each in (judged.human, metric))).statistic
    )


@pytest.mark.parametrize("statistic", ["kendall_b", "pearson", "spearman", "wmt12_tau", "acc_eq_by_segment"])
def test_a_real_lead_is_significant_and_equal_metrics_rarely_are(statistic):
    judged, generator = study()

    def noisy(spread, scale=1):
        return scale * (judged.human + generator.normal(0, spread, len(judged.human)))

    def p_value(first, second):
        difference = judged.difference(judged.sampled(statistic, first), judged.sampled(statistic, second))
        return compare([difference])[0].p

    assert p_value(noisy(0.5), noisy(3, 100)) < 0.01
    assert sum(p_value(noisy(1), noisy(1, 100)) < 0.05 for _ in range(200)) <= 20


@pytest.mark.parametrize("documents", [6, 20, 60])
def test_equal_references_rarely_get_a_verdict_and_intervals_hold_the_truth(documents):
    rates = correlation_error_rates(documents, runs=400)
    # The bounds allow for the error of 400 runs.
    assert rates.with_a_claim <= 0.07
    for covered in (rates.taus_covered, rates.differences_covered):
        assert 0.93 <= covered <= (0.98 if documents >= 20 else 1)


def test_holm():
    assert holm([0.01, None, 0.04, 0.03]) == pytest.approx([0.03, None, 0.06, 0.06])


def test_what_is_undefined_is_missing_and_says_why():
    found = JudgedTexts(np.arange(5), np.zeros(5, int), np.full(5, 5.7), Clusters.by(np.arange(5))).estimate(
        "pearson", np.arange(5.0)
    )
    assert (found.value, found.note) == (None, "The human scores are all the same.")
