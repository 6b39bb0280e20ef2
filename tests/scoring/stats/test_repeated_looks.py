import numpy as np
import pytest

from scoring.stats.repeated_looks import Watched
from scoring.stats.uncertainty import Measured


def share_ever_claiming(kind, shift):
    """With a look after each of 6 to 150 documents."""
    differences = np.random.default_rng(1).normal(shift, 1, (300, 150))
    counts = np.arange(1, 151)
    means = differences.cumsum(axis=1) / counts
    variances = ((differences**2).cumsum(axis=1) - counts * means**2) / np.maximum(counts - 1, 1)
    errors = np.sqrt(np.maximum(variances, 0) / counts)
    return np.mean(
        [
            any(kind(mean[n], n, error[n], n).p_against_zero() < 0.05 for n in range(5, 150))
            for mean, error in zip(means.tolist(), errors.tolist(), strict=True)
        ]
    )


def test_looking_after_every_document_keeps_false_claims_within_the_level():
    assert share_ever_claiming(Watched, 0) <= 0.05
    assert share_ever_claiming(Measured, 0) > 0.25
    assert share_ever_claiming(Watched, 0.4) > 0.9


@pytest.mark.parametrize("freedom", [5, 12.5, 299])
def test_the_interval_ends_where_the_test_decides(freedom):
    low, _ = Watched(0, 1, 2, freedom).interval()
    assert Watched(low, 1, 2, freedom).p_against_zero() == pytest.approx(0.05)


def test_too_few_degrees_of_freedom_give_neither():
    difference = Watched(100, 1, 1, 2)
    assert (difference.p_against_zero(), difference.interval()) == (None, (None, None))
