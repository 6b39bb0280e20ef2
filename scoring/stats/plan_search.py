"""Which references to buy for a budget. docs/planning.md explains the method.

The choice is made once on all documents, and again on each of some random halves. What those choices reach
on the other halves says how much of the winner's lead was luck.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from scoring.arrays import Booleans, Floats
from scoring.stats.meta_evaluation import JudgedTexts
from scoring.stats.resampling import SEED
from scoring.stats.uncertainty import ROUNDING

HALVINGS = 16
LARGEST_PLAN = 8
# With more plans of one size than this, each choice goes on from its own best one only.
MOST_EXTENDED = 40
SMALLEST_SHARE = 0.1


@dataclass(frozen=True)
class Offer:
    """A reference that can be bought."""

    name: str
    # The price per segment of each thing that it takes. Offers that share a purchase pay for it once.
    purchases: Mapping[str, float]
    # The metric's score of each judged text against it.
    scores: Floats


class Plan(NamedTuple):
    # Places among the offers, of those that are bought for every segment.
    whole: tuple[int, ...] = ()
    # The place of one more, which the rest of the budget buys for this share of the segments.
    partial: int | None = None
    share: float = 0


class PlanSamples(NamedTuple):
    """A plan's statistic under several weightings of the documents."""

    jackknife: Floats
    # On all documents, then on each half. A half is followed by its other half.
    by_choice: Floats


@dataclass(frozen=True)
class SearchResult:
    # Best first by their statistic on all documents, and the cheaper of equals first.
    plans: list[Plan]
    # What the first can be expected to reach on other documents. NaN if no half gives a statistic.
    held_out: float
    is_exhaustive: bool


def _halves(cluster_count: int) -> Floats:
    generator = np.random.default_rng(SEED)
    halves = []
    for _ in range(HALVINGS):
        half = generator.permutation(cluster_count) % 2
        halves += [half, 1 - half]
    return np.array(halves, float)


class PlanSearch:
    def __init__(self, judged: JudgedTexts, statistic: str, offers: Sequence[Offer]) -> None:
        self.judged = judged
        self.statistic = statistic
        self.offers = offers
        self.weights = np.vstack([judged.clusters.weights, _halves(judged.clusters.count)])
        self._samples: dict[Plan, PlanSamples] = {}

    def _price(self, places: Sequence[int]) -> float:
        purchases: dict[str, float] = {}
        for place in places:
            purchases.update(self.offers[place].purchases)
        return math.fsum(purchases.values())

    def cost(self, plan: Plan) -> float:
        """Per segment."""
        cost = self._price(plan.whole)
        if plan.partial is not None:
            cost += plan.share * (self._price([*plan.whole, plan.partial]) - cost)
        return round(cost, 9)

    def scores(self, plan: Plan) -> Floats:
        """The mean over each text's references. Of a text that has none, a metric knows only the average."""
        totals = np.zeros(len(self.judged.human))
        for place in plan.whole:
            totals += self.offers[place].scores
        counts = np.full(len(totals), len(plan.whole))
        if plan.partial is not None:
            # Evenly spread, beginning with the first segment.
            segment = self.judged.segment
            is_bought = np.ceil((segment + 1) * plan.share) > np.ceil(segment * plan.share)
            totals[is_bought] += self.offers[plan.partial].scores[is_bought]
            counts[is_bought] += 1
        means = totals / np.maximum(counts, 1)
        # In a random order, since Kendall's τ would reward ties for risking nothing.
        is_unscored = counts == 0
        jitter = np.random.default_rng(SEED).uniform(-1e-4, 1e-4, is_unscored.sum())
        means[is_unscored] = means[~is_unscored].mean() + jitter
        # Rounded, so that means which are equal on paper are tied.
        return means.round(10)

    def samples(self, plan: Plan) -> PlanSamples:
        if plan not in self._samples:
            samples = self.judged.samples(self.statistic, self.scores(plan), self.weights)
            jackknife, halves = np.split(samples, [self.judged.clusters.count + 1])
            self._samples[plan] = PlanSamples(jackknife, np.append(jackknife[0], halves))
        return self._samples[plan]

    def value(self, plan: Plan) -> float:
        """On all documents."""
        return float(self.samples(plan).jackknife[0])

    def _extensions(self, plan: Plan, budget: float) -> Iterator[Plan]:
        spent = self.cost(plan)
        for place in range(len(self.offers)):
            if place in plan.whole:
                continue
            larger = Plan(tuple(sorted([*plan.whole, place])))
            if self.cost(larger) <= budget + ROUNDING:
                yield larger
                continue
            percent = math.floor(100 * (budget - spent) / (self.cost(larger) - spent) + ROUNDING)
            if percent / 100 >= SMALLEST_SHARE:
                yield Plan(plan.whole, place, percent / 100)

    def _chosen(self, reached: Mapping[Plan, Booleans]) -> list[Plan]:
        """For each choice, the best of the plans that it has come to by itself."""
        cheapest_first = sorted(reached, key=self.cost)
        values = np.array([self.samples(plan).by_choice for plan in cheapest_first])
        is_reached = np.array([reached[plan] for plan in cheapest_first])
        merits = np.where(is_reached, np.nan_to_num(values, nan=-2), -math.inf)
        return [cheapest_first[row] for row in merits.round(9).argmax(axis=0)]

    def _narrowed(self, reached: Mapping[Plan, Booleans]) -> dict[Plan, Booleans]:
        chosen = self._chosen(reached)
        return {
            plan: reached[plan] & np.array([choice == plan for choice in chosen])
            for plan in dict.fromkeys(chosen)
        }

    def _held_out(self, chosen: Sequence[Plan]) -> float:
        """The winner's value, less what each half's own choice loses to the winner on the other half.

        Taking differences cancels what a statistic gains or loses merely by having half the documents.
        """
        winner, *on_halves = chosen
        losses = []
        for half, plan in enumerate(on_halves):
            other_half = 1 + (half ^ 1)
            loss = self.samples(winner).by_choice[other_half] - self.samples(plan).by_choice[other_half]
            if np.isfinite(loss):
                losses.append(loss)
        if not losses:
            return math.nan
        return self.value(winner) - max(0, float(np.mean(losses)))

    def search(self, budget: float, *, with_partial: bool = True) -> SearchResult:
        # For each plan, the choices that have come to it.
        reached: dict[Plan, Booleans] = {}
        smaller: dict[Plan, Booleans] = {Plan(): np.ones(1 + 2 * HALVINGS, bool)}
        is_exhaustive = True
        for _ in range(LARGEST_PLAN):
            if len(smaller) > MOST_EXTENDED:
                smaller = self._narrowed(smaller)
                is_exhaustive = False
            larger: dict[Plan, Booleans] = {}
            for plan, choices in smaller.items():
                for extension in self._extensions(plan, budget):
                    if with_partial or extension.partial is None:
                        larger[extension] = larger.get(extension, choices) | choices
            reached |= larger
            smaller = {plan: choices for plan, choices in larger.items() if plan.partial is None}
        if smaller and len(self.offers) > LARGEST_PLAN:
            is_exhaustive = False
        plans = [plan for plan, choices in reached.items() if choices[0] and np.isfinite(self.value(plan))]
        if not plans:
            return SearchResult([], math.nan, is_exhaustive)
        plans.sort(key=lambda plan: (-round(self.value(plan), 9), self.cost(plan)))
        return SearchResult(plans, self._held_out(self._chosen(reached)), is_exhaustive)
