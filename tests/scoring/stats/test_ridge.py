import numpy as np
import pytest
from scipy.stats import kendalltau, rankdata

from scoring.stats import ridge
from scoring.stats.correlation import percentiles


def uneven_documents(generator):
    return np.repeat(np.arange(14), generator.integers(3, 30, 14))


def test_percentiles_share_ties():
    values = np.array([3.0, 1, 3, 2, 3])
    assert percentiles(values) == pytest.approx(100 * (rankdata(values) - 0.5) / 5)


def test_the_planted_feature_gets_the_weight_and_a_constant_one_none():
    generator = np.random.default_rng(1)
    documents = uneven_documents(generator)
    features = generator.normal(size=(len(documents), 4))
    features[:, 3] = 7
    human = features[:, 0] + generator.normal(0, 0.3, len(documents))
    fitted = ridge.fit(features, human, documents)
    assert fitted.weights[0] > 10 * np.abs(fitted.weights[1:]).max()
    assert (fitted.weights[3], np.mean(fitted.intercept + features @ fitted.weights)) == (
        0,
        pytest.approx(50),
    )
    assert kendalltau(ridge.held_out_scores(features, human, documents), human).statistic > 0.75


def test_a_documents_own_judgements_do_not_move_its_scores():
    generator = np.random.default_rng(1)
    documents = uneven_documents(generator)
    features = generator.normal(size=(len(documents), 5))
    human = features[:, 0] + generator.normal(size=len(documents))
    is_own = documents == 3
    before = ridge.held_out_scores(features, human, documents)
    after = ridge.held_out_scores(features, np.where(is_own, -9 * human, human), documents)
    assert (before[is_own] == after[is_own]).all()
    assert (before[~is_own] != after[~is_own]).any()


def test_features_that_know_nothing_reach_nothing():
    values = []
    for seed in range(30):
        generator = np.random.default_rng(seed)
        documents = uneven_documents(generator)
        human = generator.normal(size=14)[documents] + generator.normal(size=len(documents))
        features = generator.normal(size=(len(documents), 30))
        values.append(kendalltau(ridge.held_out_scores(features, human, documents), human).statistic)
    assert abs(np.mean(values)) < 0.03
