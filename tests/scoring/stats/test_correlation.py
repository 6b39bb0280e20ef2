import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from scoring.stats.correlation import correlate, resampled_correlations
from scoring.stats.resampling import Clusters

JUDGES = (stats.kendalltau, stats.pearsonr, stats.spearmanr)


@pytest.mark.filterwarnings("ignore:An input array is constant")
@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 9), st.integers(0, 5)), min_size=6, max_size=40))
def test_the_data_and_its_resamples_agree_with_scipy(rows):
    x, y, documents = np.array(rows, float).T
    clusters = Clusters.choose(documents)
    samples, weights = resampled_correlations(x, y, clusters), clusters.resample(lambda each: each)
    for sample, weight in zip(samples[:4], weights.astype(int), strict=False):
        drawn = [np.repeat(each, weight[clusters.of]) for each in (x, y)]
        if len(drawn[0]) > 1:
            assert sample == pytest.approx(
                [judge(*drawn).statistic for judge in JUDGES], nan_ok=True, abs=1e-9
            )


def test_what_is_undefined_is_missing_and_says_why():
    found = correlate(np.arange(5.0), np.full(5, 6.0), Clusters.choose(np.arange(5)))["pearson"]
    assert (found.value, found.note) == (None, "The human scores are all the same.")
