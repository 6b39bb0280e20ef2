"""How well a metric agrees with people, by the statistics of docs/methods.md.

Higher is better on both sides.
"""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from scoring.arrays import Floats, Integers
from scoring.stats import systems
from scoring.stats.correlation import dense_ranks, kendall, pearson, spearman
from scoring.stats.pairs import pairs_within
from scoring.stats.resampling import Clusters, Estimate, p_value

BY_RANK = {"kendall_b": kendall, "spearman": spearman}

# Resampled statistics by a digest of all that they depend on. One more rated document leaves most of a
# report's inputs as they were, and a worker stays alive between jobs.
_remembered: dict[bytes, Floats] = {}
MOST_REMEMBERED = 4096


def _ratio(sums: Floats) -> Floats:
    return sums[:, 0] / sums[:, 1]


def _standardised(scores: Floats) -> Floats:
    return (scores - scores.mean()) / (scores.std() or 1)


@dataclass(frozen=True)
class MetricComparison:
    first: Estimate
    second: Estimate
    difference: Estimate
    p: float | None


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
        self.segment, self.system = dense_ranks(self.segment), dense_ranks(self.system)
        self.human_ranks = dense_ranks(self.human)

    @cached_property
    def pairs(self) -> tuple[Integers, Integers, Floats]:
        """Within segments, each with the sign of the human difference."""
        first, second = pairs_within(self.segment)
        return first, second, np.sign(self.human[first] - self.human[second])

    @cached_property
    def segment_clusters(self) -> Integers:
        return self.clusters.of[np.unique(self.segment, return_index=True)[1]]

    @cached_property
    def systems(self) -> systems.Systems:
        return systems.Systems(self.segment, self.system, self.clusters, self.segment_clusters)

    def _by_segment(self, terms: Floats) -> Floats:
        return np.bincount(self.segment[self.pairs[0]], terms, len(self.segment_clusters)).astype(float)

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
        first, second, human = self.pairs
        gaps, pair_counts = scores[first] - scores[second], self._by_segment(np.ones(len(first)))
        # What calling a pair a tie gains, summed in the order in which a growing threshold reaches the pairs.
        gains = ((human == 0).astype(float) - (np.sign(gaps) == human)) / pair_counts[self.segment[first]]
        thresholds, places = np.unique(np.append(np.abs(gaps), 0), return_inverse=True)
        gained = np.bincount(places[:-1], gains, len(thresholds)).cumsum()
        threshold = thresholds[np.argmax(gained >= gained.max() - 1e-12)]
        is_right = np.where(np.abs(gaps) <= threshold, 0, np.sign(gaps)) == human
        return self._mean_of_segments(self._by_segment(is_right) / pair_counts)

    def _wmt12(self, scores: Floats) -> Floats:
        if self.ranked is None:
            first, second, human = self.pairs
            better, worse = (
                np.where(human > 0, first, second)[human != 0],
                np.where(human > 0, second, first)[human != 0],
            )
        else:
            better, worse = self.ranked
        votes = np.where(scores[better] > scores[worse], 1.0, -1.0)
        return self.clusters.sums([votes, np.ones(len(votes))], self.clusters.of[better])

    def _additive(self, statistic: str, scores: Floats) -> tuple[Floats, Callable[[Floats], Floats]]:
        """Sums by cluster, and how their totals give the statistic."""
        match statistic:
            case "pearson":
                x, y = (
                    _standardised(scores) * (np.ptp(scores) > 0),
                    _standardised(self.human) * (np.ptp(self.human) > 0),
                )
                return self.clusters.sums([np.ones(len(x)), x, y, x * x, y * y, x * y]), pearson
            case "kendall_b_by_segment":
                return self._kendall_by_segment(scores), _ratio
            case "acc_eq_by_segment":
                return self._accuracy_by_segment(scores), _ratio
            case "wmt12_tau":
                return self._wmt12(scores), _ratio
            case "system_soft_pairwise_accuracy":
                return np.hstack(
                    [self.systems.pair_sums(each) for each in (self.human, scores)]
                ), systems.soft_accuracy
        return self.systems.sums(self.human, scores), systems.BY_MEANS[statistic]

    def samples(self, statistic: str, scores: Floats, weights: Floats) -> Floats:
        """The statistic under each row of cluster weights."""
        if len(scores) < 3:
            return np.full(len(weights), np.nan)
        if statistic in BY_RANK:
            return BY_RANK[statistic](scores, self.human_ranks, self.clusters.of, weights)
        with np.errstate(invalid="ignore", divide="ignore"):
            sums, finish = self._additive(statistic, scores)
            found = finish(weights @ sums)
        if statistic == "system_soft_pairwise_accuracy" and (weights[0] == 1).all():
            found[0] = self.systems.exact_soft_accuracy(self.human, scores)
        return found

    @cached_property
    def _digest(self) -> bytes:
        parts = self.segment, self.system, self.human, self.clusters.of, *(self.ranked or ())
        sizes = np.array([self.clusters.count, *map(len, parts)])
        return hashlib.sha256(b"".join(each.tobytes() for each in (sizes, *parts))).digest()

    def _once(self, compute: Callable[..., Floats], statistic: str, *scores: Floats) -> Floats:
        parts = self._digest, statistic.encode(), bytes([len(scores)]), *(each.tobytes() for each in scores)
        key = hashlib.sha256(b"".join(parts)).digest()
        found = _remembered.pop(key, None)
        _remembered[key] = found = compute(statistic, *scores) if found is None else found
        if len(_remembered) > MOST_REMEMBERED:
            del _remembered[next(iter(_remembered))]
        return found.copy()

    def resampled(self, statistic: str, scores: Floats) -> Floats:
        """The statistic on the data as it is, then on each resample."""
        return self._once(partial(self.samples, weights=self.clusters.weights), statistic, scores)

    def _why_undefined(self, statistic: str, scores: Floats) -> str:
        if len(scores) < 3:
            return "Fewer than three judged texts."
        if np.ptp(self.human) == 0 or np.ptp(scores) == 0:
            return f"The {'human' if np.ptp(self.human) == 0 else 'metric’s'} scores are all the same."
        return (
            "Too few systems with different scores."
            if "system" in statistic
            else "No segment has texts to compare."
        )

    def summarise(self, statistic: str, scores: Floats, samples: Floats) -> Estimate:
        undefined = "" if np.isfinite(samples[0]) else self._why_undefined(statistic, scores)
        return self.clusters.estimate(samples, len(scores), undefined)

    def estimate(self, statistic: str, scores: Floats) -> Estimate:
        return self.summarise(statistic, scores, self.resampled(statistic, scores))

    def _permuted_differences(self, statistic: str, first: Floats, second: Floats) -> Floats:
        swaps, of, count = self.clusters.swaps, self.clusters.of, self.clusters.count
        one, other = np.hstack([1 - swaps, swaps]), np.hstack([swaps, 1 - swaps])
        first, second = _standardised(first), _standardised(second)
        if statistic in BY_RANK:
            stacked = np.append(first, second), np.tile(self.human_ranks, 2), np.append(of, of + count)
            both = BY_RANK[statistic](*stacked, np.vstack([one, other]))
            return both[: len(swaps)] - both[len(swaps) :]
        with np.errstate(invalid="ignore", divide="ignore"):
            (sums, finish), (other_sums, _) = (
                self._additive(statistic, first),
                self._additive(statistic, second),
            )
            return finish(one @ np.vstack([sums, other_sums])) - finish(other @ np.vstack([sums, other_sums]))

    def compare(self, statistic: str, first: Floats, second: Floats) -> MetricComparison:
        """The interval is from paired resamples, and the p-value from swapping the two cluster by cluster."""
        one, other = (self.resampled(statistic, each) for each in (first, second))
        is_defined = np.isfinite(one[0] - other[0])
        return MetricComparison(
            self.summarise(statistic, first, one),
            self.summarise(statistic, second, other),
            self.summarise(statistic, second if np.isfinite(one[0]) else first, one - other),
            p_value(self._once(self._permuted_differences, statistic, first, second)) if is_defined else None,
        )
