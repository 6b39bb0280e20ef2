"""How well a metric agrees with people, by the statistics of docs/methods.md.

Higher is better on both sides.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from scoring.arrays import Floats, Integers
from scoring.stats import systems
from scoring.stats.correlation import dense_ranks, kendall, pearson, pearson_terms, spearman
from scoring.stats.pairs import better_and_worse, pairs_within
from scoring.stats.resampling import Clusters
from scoring.stats.uncertainty import Estimate, Measured

BY_RANK = {"kendall_b": kendall, "spearman": spearman}

# They move in steps as documents come and go, so they need the bootstrap.
STEPWISE = ("system_spearman", "system_pairwise_accuracy", "system_soft_pairwise_accuracy")


def _ratio(sums: Floats) -> Floats:
    return sums[:, 0] / sums[:, 1]


def _standardised(scores: Floats) -> Floats:
    return (scores - scores.mean()) / (scores.std() or 1)


def _deviations(scores: Floats) -> Floats:
    """Standardised, and exactly zero for constant scores, whose mean may be off by a rounding error."""
    return _standardised(scores) if np.ptp(scores) > 0 else np.zeros(len(scores))


@dataclass(frozen=True)
class Sampled:
    """A statistic, with what it takes to compare it with another on the same texts."""

    # On the data as it is, then under each other weighting of the documents.
    samples: Floats
    measured: Measured
    estimate: Estimate


@dataclass
class JudgedTexts:
    """Cells that people have judged: one system's text of one segment each."""

    segment: Integers
    system: Integers
    human: Floats
    clusters: Clusters
    # The better and the worse cell of each pair in a ranking. Without it, each segment is one ranking.
    ranked: tuple[Integers, Integers] | None = None

    def __post_init__(self) -> None:
        self.segment = dense_ranks(self.segment)
        self.system = dense_ranks(self.system)
        self.human_ranks = dense_ranks(self.human)

    def with_clusters(self, clusters: Clusters) -> "JudgedTexts":
        return replace(self, clusters=clusters)

    @cached_property
    def pairs(self) -> tuple[Integers, Integers, Floats]:
        """Every two cells of a segment, and the sign of the human difference."""
        first, second = pairs_within(self.segment)
        return first, second, np.sign(self.human[first] - self.human[second])

    @cached_property
    def segment_clusters(self) -> Integers:
        return self.clusters.of[np.unique(self.segment, return_index=True)[1]]

    @cached_property
    def systems(self) -> systems.Systems:
        return systems.Systems(self.segment, self.system, self.clusters, self.segment_clusters)

    def _by_segment(self, terms: Floats) -> Floats:
        """Sums of terms that are one per pair."""
        first, _, _ = self.pairs
        return np.bincount(self.segment[first], terms, len(self.segment_clusters)).astype(float)

    def _mean_of_segments(self, values: Floats) -> Floats:
        return self.clusters.sums(
            [np.nan_to_num(values), np.isfinite(values).astype(float)], self.segment_clusters
        )

    def _kendall_by_segment(self, scores: Floats) -> Floats:
        first, second, human = self.pairs
        metric = np.sign(scores[first] - scores[second])
        untied = self._by_segment(np.abs(human)) * self._by_segment(np.abs(metric))
        return self._mean_of_segments(self._by_segment(human * metric) / np.sqrt(untied))

    def _accuracy_by_segment(self, scores: Floats) -> Floats:
        """Gaps up to a threshold count as ties. The threshold is the lowest that does best."""
        first, second, human = self.pairs
        gaps = scores[first] - scores[second]
        pair_counts = self._by_segment(np.ones(len(first)))
        # What calling a pair a tie gains, summed in the order in which a growing threshold reaches the pairs.
        gains = ((human == 0).astype(float) - (np.sign(gaps) == human)) / pair_counts[self.segment[first]]
        thresholds, places = np.unique(np.append(np.abs(gaps), 0), return_inverse=True)
        gained = np.bincount(places[:-1], gains, len(thresholds)).cumsum()
        threshold = thresholds[np.argmax(gained >= gained.max() - 1e-12)]
        is_right = np.where(np.abs(gaps) <= threshold, 0, np.sign(gaps)) == human
        return self._mean_of_segments(self._by_segment(is_right) / pair_counts)

    def _wmt12(self, scores: Floats) -> Floats:
        better, worse = self.ranked or better_and_worse(*self.pairs)
        votes = np.where(scores[better] > scores[worse], 1.0, -1.0)
        return self.clusters.sums([votes, np.ones(len(votes))], self.clusters.of[better])

    @cached_property
    def _bootstrapped_human_p_values(self) -> Floats:
        return self.systems.pair_p_values(self.human, self.clusters.bootstrap_weights)

    def _soft_accuracy(self, scores: Floats, weights: Floats) -> Floats:
        if weights is self.clusters.bootstrap_weights:
            human = self._bootstrapped_human_p_values
        else:
            human = self.systems.pair_p_values(self.human, weights)
        return systems.soft_accuracy(human, self.systems.pair_p_values(scores, weights))

    def _additive(self, statistic: str, scores: Floats) -> tuple[Floats, Callable[[Floats], Floats]]:
        """Sums by cluster, and how their totals give the statistic."""
        match statistic:
            case "pearson":
                terms = pearson_terms(np.ones(len(scores)), _deviations(scores), _deviations(self.human))
                return self.clusters.sums(terms), pearson
            case "kendall_b_by_segment":
                return self._kendall_by_segment(scores), _ratio
            case "acc_eq_by_segment":
                return self._accuracy_by_segment(scores), _ratio
            case "wmt12_tau":
                return self._wmt12(scores), _ratio
        return self.systems.sums(self.human, scores), systems.BY_MEANS[statistic]

    def samples(self, statistic: str, scores: Floats, weights: Floats) -> Floats:
        """The statistic under each row of cluster weights."""
        if len(scores) < 3:
            return np.full(len(weights), np.nan)
        if statistic in BY_RANK:
            return BY_RANK[statistic](scores, self.human_ranks, self.clusters.of, weights)
        with np.errstate(invalid="ignore", divide="ignore"):
            if statistic == "system_soft_pairwise_accuracy":
                return self._soft_accuracy(scores, weights)
            sums, finish = self._additive(statistic, scores)
            return finish(weights @ sums)

    def resampled(self, statistic: str, scores: Floats) -> Floats:
        """The statistic on the data as it is, then under each other weighting of the documents."""
        weights = self.clusters.bootstrap_weights if statistic in STEPWISE else self.clusters.weights
        return self.samples(statistic, scores, weights)

    def _why_undefined(self, statistic: str, scores: Floats) -> str:
        if len(scores) < 3:
            return "Fewer than three judged texts."
        if np.ptp(self.human) == 0:
            return "The human scores are all the same."
        if np.ptp(scores) == 0:
            return "The metric’s scores are all the same."
        if "system" in statistic:
            return "Too few systems with different scores."
        return "No segment has texts to compare."

    def summarise(self, statistic: str, scores: Floats, samples: Floats) -> Sampled:
        undefined = "" if np.isfinite(samples[0]) else self._why_undefined(statistic, scores)
        lowest = 0 if statistic.endswith("accuracy") or statistic.startswith("acc") else -1
        measured = self.clusters.measure(samples, len(scores))
        return Sampled(samples, measured, measured.estimate(undefined, lowest, highest=1))

    def sampled(self, statistic: str, scores: Floats) -> Sampled:
        return self.summarise(statistic, scores, self.resampled(statistic, scores))

    def estimate(self, statistic: str, scores: Floats) -> Estimate:
        return self.sampled(statistic, scores).estimate

    def difference(self, first: Sampled, second: Sampled) -> Measured:
        """For `compare`, which gives the verdict."""
        return self.clusters.measure(first.samples - second.samples, len(self.human))
