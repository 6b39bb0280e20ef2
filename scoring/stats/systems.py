"""Statistics of whole systems, from their segments' scores.

`totals` have a row per weighting, and the columns of `Systems.sums`.
"""

from collections.abc import Callable

import numpy as np
from scipy.special import ndtr

from scoring.arrays import Floats, Integers
from scoring.stats.correlation import pearson, pearson_terms
from scoring.stats.resampling import RESAMPLES, SEED, Clusters

SEGMENTS_AT_ONCE = 4096


def _means(totals: Floats) -> tuple[Floats, Floats]:
    """The human and the metric's means. Rounded, so that those which are equal on paper are tied."""
    counts, human, metric = np.split(totals, 3, axis=1)
    return (human / counts).round(10), (metric / counts).round(10)


def _centred_ranks(means: Floats) -> Floats:
    """How many systems each is above, less how many it is below."""
    signs = np.sign(means[:, :, None] - means[:, None, :])
    return np.where(np.isnan(means), np.nan, np.nansum(signs, axis=2))


def _correlate(x: Floats, y: Floats) -> Floats:
    terms = pearson_terms(np.isfinite(x).astype(float), x, y)
    return pearson(np.stack([np.nansum(term, axis=1) for term in terms], axis=1))


def _pearson(totals: Floats) -> Floats:
    return _correlate(*_means(totals))


def _spearman(totals: Floats) -> Floats:
    human, metric = _means(totals)
    return _correlate(_centred_ranks(human), _centred_ranks(metric))


def _accuracy(totals: Floats) -> Floats:
    human, metric = _means(totals)
    first, second = np.triu_indices(human.shape[1], 1)
    human_order = np.sign(human[:, first] - human[:, second])
    metric_order = np.sign(metric[:, first] - metric[:, second])
    return np.asarray((human_order == metric_order).sum(axis=1) / np.isfinite(human_order).sum(axis=1))


BY_MEANS: dict[str, Callable[[Floats], Floats]] = {
    "system_pearson": _pearson,
    "system_spearman": _spearman,
    "system_pairwise_accuracy": _accuracy,
}


class Systems:
    """Which system and segment each score belongs to."""

    def __init__(
        self, segment: Integers, system: Integers, clusters: Clusters, segment_clusters: Integers
    ) -> None:
        self.segment = segment
        self.system = system
        self.clusters = clusters
        self.by_segment = Clusters(segment_clusters, clusters.count)
        self.count = int(system.max(initial=-1)) + 1

    def table(self, scores: Floats) -> Floats:
        """A row per system and a column per segment, with NaN where it was not judged."""
        table = np.full((self.count, len(self.by_segment.of)), np.nan)
        table[self.system, self.segment] = scores
        return table

    def sums(self, human: Floats, metric: Floats) -> Floats:
        """By cluster, three blocks with a column per system: texts, human scores, the metric's scores."""
        cells = self.clusters.of * self.count + self.system
        size = self.clusters.count * self.count
        return np.hstack(
            [np.bincount(cells, term, size).reshape(-1, self.count) for term in (None, human, metric)]
        )

    def _differences(self, scores: Floats) -> Floats:
        """A row per pair of systems, and a column per segment."""
        table = self.table(scores)
        first, second = np.triu_indices(self.count, 1)
        return table[first] - table[second]

    def _flipped_p_values(self, differences: Floats) -> Floats:
        """By real sign flips, which is affordable for the data as it is. Every call flips the same signs."""
        generator = np.random.default_rng(SEED)
        flipped = np.zeros((len(differences), RESAMPLES))
        for start in range(0, differences.shape[1], SEGMENTS_AT_ONCE):
            part = differences[:, start : start + SEGMENTS_AT_ONCE]
            flipped += part @ (generator.random((part.shape[1], RESAMPLES)) < 0.5).astype(float)
        # A flip keeps the total at least as high only if the flipped differences sum to zero or less.
        return np.asarray((flipped <= 1e-12).mean(axis=1))

    def pair_p_values(self, scores: Floats, weights: Floats) -> Floats:
        """A row per weighting and a column per pair of systems, with NaN if the two share no segment.

        Other weightings than the data's own take the test in its normal limit, which saves a million flips.
        """
        differences = self._differences(scores)
        known = np.nan_to_num(differences)
        membership = np.eye(self.clusters.count)[self.by_segment.of]
        shared, lead, squares = (
            weights @ (terms @ membership).T
            for terms in (np.isfinite(differences).astype(float), known, known * known)
        )
        p_values = np.where(squares > 0, ndtr(-lead / np.sqrt(squares)), 1)
        if (weights[0] == 1).all():
            p_values[0] = self._flipped_p_values(known)
        return np.where(shared > 0, p_values, np.nan)


def soft_accuracy(human_p_values: Floats, metric_p_values: Floats) -> Floats:
    gaps = np.abs(human_p_values - metric_p_values)
    return np.asarray(1 - np.nansum(gaps, axis=1) / np.isfinite(gaps).sum(axis=1))
