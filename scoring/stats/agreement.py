"""How well raters agree, on any design, under many weightings of clusters at once."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from scoring.arrays import Floats, Integers
from scoring.kernels import ALWAYS_COMPILED, Kernel
from scoring.stats.correlation import dense_ranks, middle_ranks, pearson, pearson_terms, weight_batches
from scoring.stats.pairs import pairs_within
from scoring.stats.resampling import Clusters

MOST_RESAMPLED_PAIRS = 3000


def _ordinal_disagreement(
    ranks: Integers, starts: Integers, clusters: Integers, weights: Floats, observed: Floats, expected: Floats
) -> None:
    """The ordinal distance is the squared gap between middle ranks, which each weighting moves.

    The scores are sorted by unit, and `starts` has each unit's first. `weights` is one of `weight_batches`.
    """
    sample_count = weights.shape[1]
    middles = middle_ranks(ranks, clusters, weights, expected)
    total = np.empty(sample_count)
    squares = np.empty(sample_count)
    for unit in range(len(starts) - 1):
        total[:] = squares[:] = 0
        size = starts[unit + 1] - starts[unit]
        weight = weights[clusters[starts[unit]]]
        for index in range(starts[unit], starts[unit + 1]):
            middle = middles[ranks[index]]
            for sample in range(sample_count):
                total[sample] += middle[sample]
                squares[sample] += middle[sample] * middle[sample]
        for sample in range(sample_count):
            observed[sample] += weight[sample] * (size * squares[sample] - total[sample] ** 2) / (size - 1)


ORDINAL = Kernel(_ordinal_disagreement, middle_ranks)


@dataclass
class RatedUnits:
    """Scores that are present, of units that have two or more, sorted by unit. A unit is one rated text."""

    unit: Integers
    rater: Integers
    scores: Floats
    clusters: Clusters
    # Where each score stood among the ratings given.
    rows: Integers

    @classmethod
    def of(cls, unit: Integers, rater: Integers, scores: Floats, clusters: Clusters) -> Self:
        is_present = np.isfinite(scores)
        unit_sizes = np.bincount(unit, is_present)
        rows = np.flatnonzero(is_present & (unit_sizes[unit] > 1))
        rows = rows[np.lexsort((rater[rows], unit[rows]))]
        # Shifting by a score that occurs keeps constant scores exactly zero.
        origin = scores[rows[0]] if len(rows) else 0.0
        return cls(
            unit=dense_ranks(unit[rows]),
            rater=dense_ranks(rater[rows]),
            scores=scores[rows] - origin,
            clusters=Clusters(clusters.of[rows], clusters.count),
            rows=rows,
        )

    @cached_property
    def sizes(self) -> Integers:
        return np.bincount(self.unit)

    @cached_property
    def starts(self) -> Integers:
        return np.concatenate([[0], self.sizes.cumsum()])

    def _totals(self, *terms: Floats | Integers) -> Floats:
        """Weighted totals of terms that are one per unit: a row per term, and a column per weighting."""
        unit_clusters = self.clusters.of[self.starts[:-1]]
        return (self.clusters.weights @ self.clusters.sums(terms, unit_clusters)).T

    def _totals_by_rater(self, term: Floats | None) -> Floats:
        """A row per weighting, and a column per rater. None counts the scores."""
        rater_count = self.rater.max() + 1
        cells = self.clusters.of * rater_count + self.rater
        sums = np.bincount(cells, term, self.clusters.count * rater_count)
        return self.clusters.weights @ sums.reshape(-1, rater_count)

    @cached_property
    def _unit_sums(self) -> Floats:
        return np.bincount(self.unit, self.scores).astype(float)

    @cached_property
    def _unit_squares(self) -> Floats:
        return np.bincount(self.unit, self.scores**2).astype(float)

    def alpha_interval(self) -> Floats:
        """Krippendorff's alpha under each weighting."""
        disagreement = (self.sizes * self._unit_squares - self._unit_sums**2) / (self.sizes - 1)
        observed, n, total, square = self._totals(
            disagreement, self.sizes, self._unit_sums, self._unit_squares
        )
        spread = square - total**2 / n
        return np.where(spread > 1e-12 * square, 1 - (n - 1) / n * observed / spread, np.nan)

    def alpha_ordinal(self) -> Floats:
        ranks = dense_ranks(self.scores.round(10))
        observed, expected = np.zeros((2, len(self.clusters.weights)))
        for samples, batch in weight_batches(self.clusters.weights):
            ORDINAL(
                ALWAYS_COMPILED,
                ranks,
                self.starts,
                self.clusters.of,
                batch,
                observed[samples],
                expected[samples],
            )
        [n] = self._totals(self.sizes)
        return np.asarray(1 - (n - 1) / n * observed / expected)

    @cached_property
    def icc(self) -> tuple[Floats, Floats]:
        """The intraclass correlation of one rater, and the harmonic mean of the raters per unit.

        It is two-way, with random effects and absolute agreement. The variances come from Henderson's
        method I, which on a complete design is the usual ANOVA.
        """
        sizes = self.sizes
        sums = self._unit_sums
        units, n, total, square, between_units, sizes_squared, inverse_sizes = self._totals(
            np.ones(len(sizes)), sizes, sums, self._unit_squares, sums**2 / sizes, sizes**2, 1 / sizes
        )
        rater_sizes = self._totals_by_rater(None)
        rater_sums = self._totals_by_rater(self.scores)
        between_raters = (rater_sums**2 / np.maximum(rater_sizes, 1)).sum(axis=1)
        within_units = (square - between_units) / (n - units)
        within_raters = (square - between_raters) / (n - (rater_sizes > 0).sum(axis=1))
        unit_factor = n - sizes_squared / n
        rater_factor = n - (rater_sizes**2).sum(axis=1) / n
        spread = square - total**2 / n
        error_variance = (unit_factor * within_raters + rater_factor * within_units - spread) / (
            unit_factor + rater_factor - n + 1
        )
        unit_variance = within_raters - error_variance
        return unit_variance / (unit_variance + within_units), units / inverse_sizes

    def pairwise_pearson(self, groups: Integers) -> tuple[Floats, Integers]:
        """For each pair of raters in each group of units: a row per weighting, and each column's group."""
        first, second = pairs_within(self.unit)
        rater_count = self.rater.max() + 1
        # A group and two raters, as the digits of one number.
        keys = (groups[first] * rater_count + self.rater[first]) * rater_count + self.rater[second]
        distinct_keys, columns = np.unique(keys, return_inverse=True)
        weights = self.clusters.weights
        if len(distinct_keys) > MOST_RESAMPLED_PAIRS:
            weights = weights[:1]
        cells = (columns, self.clusters.of[first])
        shape = (len(distinct_keys), self.clusters.count)
        terms = pearson_terms(np.ones(len(first)), self.scores[first], self.scores[second])
        # By term, pair of raters and weighting.
        sums = np.stack([csr_array((term, cells), shape) @ weights.T for term in terms])
        return pearson(sums.transpose(2, 1, 0)), distinct_keys // rater_count // rater_count


def of_the_mean(single: Floats, raters: Floats | int) -> Floats:
    """The reliability of the mean of several raters, from that of one: the Spearman-Brown formula."""
    denominator = 1 + (raters - 1) * single
    return np.where(denominator > 0, raters * single / denominator, np.nan)


def mean_of_defined(values: Floats) -> Floats:
    return np.asarray(np.nansum(values, axis=1) / np.isfinite(values).sum(axis=1))


def order_agreement(
    item: Integers, sheet: Integers, translation: Integers, scores: Floats, clusters: Clusters
) -> tuple[Floats, int]:
    """Where two raters both prefer one of two translations of an item, how often it is the same one.

    A sheet is one rater's scores of one item. Returns the samples and the number of such cases.
    """
    first, second = pairs_within(sheet)
    lead = np.sign(scores[first] - scores[second]) * np.sign(translation[first] - translation[second])
    low = np.minimum(translation[first], translation[second])
    high = np.maximum(translation[first], translation[second])
    translation_count = translation.max() + 1
    # A contest is two translations of one item.
    keys = (item[first] * translation_count + low) * translation_count + high
    _, examples, contests = np.unique(keys, return_index=True, return_inverse=True)
    wins = np.bincount(contests, lead == 1, len(examples))
    losses = np.bincount(contests, lead == -1, len(examples))
    # Ordered pairs of raters, so each pair counts twice.
    agreeing_pairs = wins * (wins - 1) + losses * (losses - 1)
    all_pairs = (wins + losses) * (wins + losses - 1)
    sums = clusters.sums(np.array([agreeing_pairs, all_pairs], float), clusters.of[first[examples]])
    agreeing, cases = (clusters.weights @ sums).T
    with np.errstate(invalid="ignore"):
        return agreeing / cases, int(cases[0] / 2)
