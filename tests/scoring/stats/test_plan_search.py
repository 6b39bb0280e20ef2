import numpy as np
import pytest
from scipy.stats import kendalltau

from scoring.stats.plan_search import Offer, Plan, PlanSearch
from scoring.stats.rater_noise import SingleScores, kendall_ceiling
from tests.support.planted_plans import planted_search

UNEQUAL = {"junk": (1, 6), "fair": (1, 0.8), "also fair": (1, 0.8), "fine": (3, 0.1), "dear junk": (2, 6)}


@pytest.mark.parametrize(("budget", "planted"), [(2, Plan((1, 2))), (3, Plan((3,)))])
def test_the_planted_plan_is_found(budget, planted):
    for seed in range(10):
        search = planted_search(seed, UNEQUAL)
        result = search.search(budget)
        assert result.plans[0] == planted
        assert result.held_out == pytest.approx(search.value(planted), abs=0.03)
        assert all(search.cost(plan) <= budget for plan in result.plans)


def test_the_held_out_value_is_not_inflated_when_all_references_are_equal():
    inflation = []
    for seed in range(60):
        search = planted_search(seed, dict.fromkeys("ABCDEFGH", (1, 2)), documents=12)
        result = search.search(1)
        # They are equal, so any one of them is worth their mean.
        truth = np.mean([search.value(plan) for plan in result.plans])
        inflation.append([search.value(result.plans[0]) - truth, result.held_out - truth])
    where_chosen, held_out = np.mean(inflation, axis=0)
    assert where_chosen > 0.04
    assert abs(held_out) < 0.01


def test_what_is_left_of_the_budget_buys_a_reference_for_some_segments():
    search = planted_search(1, {"fair": (1, 0.6), "fine": (4, 0.2)})
    best = search.search(3).plans[0]
    assert (best, search.cost(best)) == (Plan((0,), partial=1, share=0.5), 3)
    fair, fine = (offer.scores for offer in search.offers)
    expected = np.where(search.judged.segment % 2 == 0, (fair + fine) / 2, fair)
    assert search.value(best) == pytest.approx(kendalltau(expected, search.judged.human).statistic)


def test_covering_fewer_segments_is_worth_less():
    search = planted_search(1, {"fine": (4, 0.2)})
    values = [search.value(search.search(budget).plans[0]) for budget in (1, 2, 3, 4)]
    assert values == sorted(set(values))
    assert search.search(0.3).plans == []


def test_a_translation_is_paid_for_once_with_its_post_edit():
    planted = planted_search(1, {"P": (2, 1), "edited": (0, 1)})
    plain, edited = planted.offers
    offers = [plain, Offer("edited", {"P": 2, "editing": 0.5}, edited.scores)]
    search = PlanSearch(planted.judged, "kendall_b", offers)
    assert [search.cost(Plan(places)) for places in ((0,), (1,), (0, 1))] == [2, 2.5, 2.5]


def test_among_many_references_the_good_ones_are_still_found():
    references = {f"junk {number}": (1, 8) for number in range(12)} | dict.fromkeys("ABCD", (1, 1.5))
    result = planted_search(1, references).search(4)
    assert (result.plans[0], result.is_exhaustive) == (Plan((12, 13, 14, 15)), False)


def test_the_ceiling_is_what_true_quality_reaches_with_uneven_and_lenient_raters():
    generator = np.random.default_rng(1)
    quality = generator.normal(size=3000)
    leniency = generator.normal(size=6)
    texts, raters = np.nonzero(generator.random((len(quality), len(leniency))) < 0.4)
    fair_scores = quality[texts] + generator.normal(size=len(texts))
    ceiling = kendall_ceiling(SingleScores(fair_scores + leniency[raters], texts, raters, texts // 50))
    rated = np.unique(texts)
    means = np.bincount(texts, fair_scores)[rated] / np.bincount(texts)[rated]
    assert ceiling.value == pytest.approx(kendalltau(quality[rated], means).statistic, abs=0.025)
    assert ceiling.low < ceiling.value < ceiling.high


def test_there_is_no_ceiling_without_repeated_scores():
    texts = np.arange(100)
    ceiling = kendall_ceiling(SingleScores(texts / 7, texts, texts % 3, texts // 10))
    assert (ceiling.value, "more than once" in ceiling.note) == (None, True)
