import krippendorff
import numpy as np
import pytest

from scoring.stats.agreement import RatedUnits, of_the_mean, order_agreement
from scoring.stats.resampling import Clusters


def panel_of(table, clusters=None):
    unit, rater = np.indices(table.shape).reshape(2, -1)
    return RatedUnits.of(
        unit, rater, table.ravel(), Clusters.by(unit if clusters is None else clusters[unit])
    )


@pytest.mark.parametrize("seed", range(5))
def test_alpha_and_its_resamples_equal_the_krippendorff_package_on_uneven_designs(seed):
    generator = np.random.default_rng(seed)
    table = (generator.integers(0, 5, (30, 1)) + generator.integers(0, 5, (30, 5))) / 2
    table[generator.random(table.shape) < 0.5] = np.nan
    panel = panel_of(table, np.arange(30) // 3)
    for level, samples in (("interval", panel.alpha_interval()), ("ordinal", panel.alpha_ordinal())):
        drawn = [
            np.repeat(table, np.repeat(weights, 3).astype(int), axis=0)
            for weights in panel.clusters.weights[:4]
        ]
        assert samples[:4] == pytest.approx(
            [krippendorff.alpha(each.T, level_of_measurement=level) for each in drawn], abs=1e-9
        )


def test_icc_equals_the_analysis_of_variance_on_a_complete_design():
    table = np.random.default_rng(1).normal(np.arange(8)[:, None] * 0.4 + np.arange(4) * 0.3)
    n, k = table.shape
    centred = table - table.mean()
    units = k * centred.mean(1).var(ddof=1)
    raters = n * centred.mean(0).var(ddof=1)
    error = ((centred**2).sum() - units * (n - 1) - raters * (k - 1)) / ((n - 1) * (k - 1))
    single, count = panel_of(table).icc
    assert single[0] == pytest.approx((units - error) / (units + (k - 1) * error + k * (raters - error) / n))
    assert of_the_mean(single, count)[0] == pytest.approx((units - error) / (units + (raters - error) / n))


def test_icc_recovers_the_true_variances_when_most_ratings_are_missing():
    generator = np.random.default_rng(1)
    table = (
        generator.normal(0, 2**0.5, (2000, 1))
        + generator.normal(0, 1, 200)
        + generator.normal(0, 1, (2000, 200))
    )
    table[generator.random(table.shape) < 0.98] = np.nan
    assert panel_of(table).icc[0][0] == pytest.approx(0.5, abs=0.04)


def test_order_agreement_passes_over_ties():
    scores = np.array([3, 2, 1, 1, 5, 4, 4, 4, 4.0])
    sheet, translation = np.divmod(np.arange(9), 3)
    samples, cases = order_agreement(sheet * 0, sheet, translation, scores, Clusters.by(sheet * 0))
    assert (samples[0], cases) == (pytest.approx(1 / 3), 3)
