"""Ridge regression of people's percentiles on features, cross-validated by document."""

from typing import NamedTuple

import numpy as np

from scoring.arrays import Floats, Integers
from scoring.stats.correlation import dense_ranks, percentiles

FOLDS = 10
INNER_FOLDS = 5
# For each text, on standardised features.
PENALTIES = (0.003, 0.01, 0.03, 0.1, 0.3, 1, 3)
MIDDLE_PERCENTILE = 50


class Fit(NamedTuple):
    # Of the features as they were given.
    weights: Floats
    intercept: float


def _standardised(features: Floats) -> tuple[Floats, Floats]:
    """Also the spread that each was divided by. A constant feature becomes 0."""
    spreads = features.std(axis=0)
    spreads[spreads < 1e-9] = np.inf
    return (features - features.mean(axis=0)) / spreads, spreads


def _solutions(features: Floats, target: Floats) -> Floats:
    """A column of weights for each penalty."""
    products = features.T @ features / len(target)
    moments = features.T @ (target - target.mean()) / len(target)
    identity = np.eye(len(products))
    return np.column_stack([np.linalg.solve(products + penalty * identity, moments) for penalty in PENALTIES])


def _weights(features: Floats, human: Floats, documents: Integers) -> Floats:
    """Under the penalty that predicts best across these documents alone."""
    target = percentiles(human) - MIDDLE_PERCENTILE
    folds = dense_ranks(documents) % INNER_FOLDS
    errors = np.zeros(len(PENALTIES))
    for fold in np.unique(folds):
        is_held_out = folds == fold
        predictions = features[is_held_out] @ _solutions(features[~is_held_out], target[~is_held_out])
        errors += ((predictions - target[is_held_out, None]) ** 2).sum(axis=0)
    return _solutions(features, target)[:, errors.argmin()]


def fit(features: Floats, human: Floats, documents: Integers) -> Fit:
    standardised, spreads = _standardised(features)
    weights = _weights(standardised, human, documents) / spreads
    return Fit(weights, float(MIDDLE_PERCENTILE - features.mean(axis=0) @ weights))


def held_out_scores(features: Floats, human: Floats, documents: Integers) -> Floats:
    """Each text's score from weights that have seen no human score of its document. It takes three.

    All folds share one centre. One of their own would be low just where the held-out documents are good.
    """
    standardised, _ = _standardised(features)
    folds = dense_ranks(documents) % FOLDS
    scores = np.zeros(len(human))
    for fold in np.unique(folds):
        is_seen = folds != fold
        weights = _weights(standardised[is_seen], human[is_seen], documents[is_seen])
        scores[~is_seen] = MIDDLE_PERCENTILE + standardised[~is_seen] @ weights
    # Rounded, so that equal texts stay tied whatever the order of summing.
    return scores.round(9)
