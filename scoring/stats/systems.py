"""Statistics of whole systems, from their segments' scores."""

from collections.abc import Callable

import numpy as np
from scipy.special import ndtr

from scoring.arrays import Floats, Integers
from scoring.stats.correlation import pearson
from scoring.stats.resampling import LEVEL, RESAMPLES, SEED, Clusters, holm

SEGMENTS_AT_ONCE = 4096


def _means(totals: Floats) -> tuple[Floats, Floats]:
    """Rounded, so that means which are equal on paper are tied whatever the order of summing."""
    counts, human, metric = np.split(totals, 3, axis=1)
    return (human / counts).round(10), (metric / counts).round(10)


def _signs(means: Floats) -> Floats:
    return np.sign(means[:, :, None] - means[:, None, :])


def _correlate(x: Floats, y: Floats) -> Floats:
    terms = [np.isfinite(x), x, y, x * x, y * y, x * y]
    return pearson(np.stack([np.nansum(term, axis=1) for term in terms], axis=1))


def _spearman(totals: Floats) -> Floats:
    return _correlate(
        *(np.where(np.isnan(each), np.nan, np.nansum(_signs(each), axis=2)) for each in _means(totals))
    )


def _accuracy(totals: Floats) -> Floats:
    first, second = np.triu_indices(totals.shape[1] // 3, 1)
    human, metric = (np.sign(each[:, first] - each[:, second]) for each in _means(totals))
    return np.asarray((human == metric).sum(axis=1) / np.isfinite(human).sum(axis=1))


BY_MEANS: dict[str, Callable[[Floats], Floats]] = {
    "system_pearson": lambda totals: _correlate(*_means(totals)),
    "system_spearman": _spearman,
    "system_pairwise_accuracy": _accuracy,
}


def soft_accuracy(totals: Floats) -> Floats:
    """With each sign-flip test in its normal limit, since tests inside resamples take a million flips."""
    shared, *human, _, total, squares = np.split(totals, 6, axis=1)
    p_human, p_metric = (
        np.where(spread > 0, ndtr(-lead / np.sqrt(spread)), 1) for lead, spread in (human, (total, squares))
    )
    return np.asarray(1 - (np.abs(p_human - p_metric) * (shared > 0)).sum(axis=1) / (shared > 0).sum(axis=1))


class Systems:
    def __init__(
        self, segment: Integers, system: Integers, clusters: Clusters, segment_clusters: Integers
    ) -> None:
        self.segment, self.system, self.clusters = segment, system, clusters
        self.by_segment = Clusters(segment_clusters, clusters.count, clusters.unit)
        self.count = int(system.max(initial=-1)) + 1

    def table(self, scores: Floats) -> Floats:
        """A row per system and a column per segment, with NaN where it was not judged."""
        table = np.full((self.count, len(self.by_segment.of)), np.nan)
        table[self.system, self.segment] = scores
        return table

    def sums(self, human: Floats, metric: Floats) -> Floats:
        places, size = self.clusters.of * self.count + self.system, self.clusters.count * self.count
        return np.hstack(
            [np.bincount(places, term, size).reshape(-1, self.count) for term in (None, human, metric)]
        )

    def _differences(self, scores: Floats) -> Floats:
        table, (first, second) = self.table(scores), np.triu_indices(self.count, 1)
        return table[first] - table[second]

    def pair_sums(self, scores: Floats) -> Floats:
        if self.count < 2:
            return np.zeros((self.clusters.count, 0))
        differences = self._differences(scores)
        known = np.nan_to_num(differences)
        return self.by_segment.sums(np.vstack([np.isfinite(differences), known, known * known]))

    def exact_soft_accuracy(self, human: Floats, metric: Floats) -> float:
        differences = np.stack([self._differences(each) for each in (human, metric)])
        differences = np.nan_to_num(differences[:, np.isfinite(differences[0]).any(axis=1)])
        generator, flipped = np.random.default_rng(SEED), np.zeros((*differences.shape[:2], RESAMPLES))
        for start in range(0, differences.shape[2], SEGMENTS_AT_ONCE):
            part = differences[:, :, start : start + SEGMENTS_AT_ONCE]
            flipped += part @ (generator.random((part.shape[2], RESAMPLES)) < 0.5)
        # Flipping some segments leaves the total as high as it was just if their differences sum to zero or
        # less.
        p_human, p_metric = (flipped <= 1e-12).mean(axis=2)
        return float(1 - np.abs(p_human - p_metric).mean()) if len(p_human) else float("nan")

    def ranking(self, scores: Floats) -> list[tuple[int, int]]:
        """Systems from best to worst, each with its cluster.

        A cluster ends where every system above is significantly better than every one below.
        """
        table = self.table(scores)
        order = np.argsort(-np.nanmean(table, axis=1), kind="stable")
        p_values = np.ones((self.count, self.count))
        for high, low in zip(*np.triu_indices(self.count, 1), strict=True):
            differences = table[order[high]] - table[order[low]]
            if np.nansum(differences) > 0:
                p_values[high, low] = self.by_segment.sign_flip(differences) or 1
        cuts = holm([float(p_values[:cut, cut:].max()) for cut in range(1, self.count)])
        numbers = np.cumsum([1, *(p is not None and p < LEVEL for p in cuts)])
        return list(zip(order.tolist(), numbers.tolist(), strict=False))
