"""Statistics of whole systems, from their segments' scores.

`totals` have a row per weighting, and the columns of `Systems.sums` or of `Systems.pair_sums`.
"""

from collections.abc import Callable
from itertools import combinations

import numpy as np
from scipy.special import ndtr

from scoring.arrays import Floats, Integers
from scoring.stats.adjusted_means import AdjustedMeans, ScoreRows
from scoring.stats.comparison import compare
from scoring.stats.correlation import pearson, pearson_terms
from scoring.stats.resampling import RESAMPLES, SEED, Clusters
from scoring.stats.standings import Standings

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


def _normal_p_value(lead: Floats, squares: Floats) -> Floats:
    return np.where(squares > 0, ndtr(-lead / np.sqrt(squares)), 1)


def soft_accuracy(totals: Floats) -> Floats:
    """With each sign-flip test in its normal limit, since tests inside resamples take a million flips."""
    shared_segments, human_lead, human_squares, _, metric_lead, metric_squares = np.split(totals, 6, axis=1)
    gaps = np.abs(_normal_p_value(human_lead, human_squares) - _normal_p_value(metric_lead, metric_squares))
    is_compared = shared_segments > 0
    return np.asarray(1 - np.where(is_compared, gaps, 0).sum(axis=1) / is_compared.sum(axis=1))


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

    def pair_sums(self, scores: Floats) -> Floats:
        """By cluster, three blocks with a column per pair of systems: segments, differences, squares."""
        if self.count < 2:
            return np.zeros((self.clusters.count, 0))
        differences = self._differences(scores)
        known = np.nan_to_num(differences)
        return self.by_segment.sums(np.vstack([np.isfinite(differences), known, known * known]))

    def exact_soft_accuracy(self, human: Floats, metric: Floats) -> float:
        """By real sign flips, which is affordable for the data as it is."""
        # By side, pair of systems and segment.
        differences = np.stack([self._differences(human), self._differences(metric)])
        differences = np.nan_to_num(differences[:, np.isfinite(differences[0]).any(axis=1)])
        generator = np.random.default_rng(SEED)
        flipped = np.zeros((*differences.shape[:2], RESAMPLES))
        for start in range(0, differences.shape[2], SEGMENTS_AT_ONCE):
            part = differences[:, :, start : start + SEGMENTS_AT_ONCE]
            flipped += part @ (generator.random((part.shape[2], RESAMPLES)) < 0.5)
        # A flip keeps the total at least as high only if the flipped differences sum to zero or less.
        p_human, p_metric = (flipped <= 1e-12).mean(axis=2)
        return float(1 - np.abs(p_human - p_metric).mean()) if len(p_human) else float("nan")

    def ranking(self, scores: Floats) -> list[tuple[int, int]]:
        """Systems from best to worst, each with its cluster."""
        rows = ScoreRows(scores, self.system, self.segment, self.clusters.of, np.zeros_like(self.system))
        model = AdjustedMeans(rows)
        order = np.argsort([-(mean.value or 0) for mean in model.means()], kind="stable").tolist()
        pairs = list(combinations(order, 2))
        names = [(str(first), str(second)) for first, second in pairs]
        comparisons = dict(zip(names, compare(model.differences(pairs)), strict=True))
        return list(zip(order, Standings(list(map(str, order)), comparisons).clusters(), strict=True))
