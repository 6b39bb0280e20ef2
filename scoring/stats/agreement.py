"""How well raters agree, on any design, under many weightings of clusters at once."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from scoring.arrays import Floats, Integers
from scoring.kernels import Kernel
from scoring.stats.correlation import ALWAYS_COMPILED, ROWS_AT_ONCE, dense_ranks, middle_ranks, pearson
from scoring.stats.pairs import pairs_within
from scoring.stats.resampling import Clusters

MOST_RESAMPLED_PAIRS = 3000


def _ordinal_disagreement(
    ranks: Any, starts: Any, clusters: Any, weights: Any, observed: Any, expected: Any
) -> None:
    """The ordinal distance is the squared gap between middle ranks, which each weighting moves.

    Sorted by unit.
    """
    width = weights.shape[1]
    middles = middle_ranks(ranks, clusters, weights, expected)
    total, squares = np.empty(width), np.empty(width)
    for unit in range(len(starts) - 1):
        total[:] = squares[:] = 0
        size, weight = starts[unit + 1] - starts[unit], weights[clusters[starts[unit]]]
        for at in range(starts[unit], starts[unit + 1]):
            own = middles[ranks[at]]
            for sample in range(width):
                total[sample] += own[sample]
                squares[sample] += own[sample] * own[sample]
        for sample in range(width):
            observed[sample] += weight[sample] * (size * squares[sample] - total[sample] ** 2) / (size - 1)


ORDINAL = Kernel(_ordinal_disagreement, middle_ranks)


@dataclass
class RatedUnits:
    """Scores that are present, of units that have two or more, sorted by unit. A unit is one rated text."""

    unit: Integers
    rater: Integers
    scores: Floats
    clusters: Clusters
    # Where each stood among the ratings given.
    rows: Integers

    @classmethod
    def of(cls, unit: Integers, rater: Integers, scores: Floats, clusters: Clusters) -> "RatedUnits":
        is_present = np.isfinite(scores)
        rows = np.flatnonzero(is_present & (np.bincount(unit, is_present)[unit] > 1))
        rows = rows[np.lexsort((rater[rows], unit[rows]))]
        narrowed = Clusters(clusters.of[rows], clusters.count, clusters.unit)
        return cls(
            dense_ranks(unit[rows]),
            dense_ranks(rater[rows]),
            scores[rows] - scores[rows[:1]].sum(),
            narrowed,
            rows,
        )

    @cached_property
    def sizes(self) -> Integers:
        return np.bincount(self.unit)

    @cached_property
    def starts(self) -> Integers:
        return np.concatenate([[0], self.sizes.cumsum()])

    def _totals(self, *terms: Any) -> Floats:
        """Weighted totals of terms that are one per unit: a row per term."""
        return (self.clusters.weights @ self.clusters.sums(terms, self.clusters.of[self.starts[:-1]])).T

    @cached_property
    def _by_unit(self) -> tuple[Floats, Floats]:
        return np.bincount(self.unit, self.scores).astype(float), np.bincount(
            self.unit, self.scores**2
        ).astype(float)

    def alpha_interval(self) -> Floats:
        (sums, squares), sizes = self._by_unit, self.sizes
        observed, n, total, square = self._totals(
            (sizes * squares - sums**2) / (sizes - 1), sizes, sums, squares
        )
        spread = square - total**2 / n
        return np.where(spread > 1e-12 * square, 1 - (n - 1) / n * observed / spread, np.nan)

    def alpha_ordinal(self) -> Floats:
        weights, ranks = self.clusters.weights, dense_ranks(self.scores.round(10))
        observed, expected = np.zeros((2, len(weights)))
        for start in range(0, len(weights), ROWS_AT_ONCE):
            rows = slice(start, start + ROWS_AT_ONCE)
            ORDINAL(
                ALWAYS_COMPILED,
                ranks,
                self.starts,
                self.clusters.of,
                np.ascontiguousarray(weights[rows].T),
                observed[rows],
                expected[rows],
            )
        [n] = self._totals(self.sizes)
        return np.asarray(1 - (n - 1) / n * observed / expected)

    @cached_property
    def icc(self) -> tuple[Floats, Floats]:
        """Two-way, random effects, absolute agreement: for one rater, and the harmonic mean of raters per
        unit.

        The variances come from Henderson's method I, which on a complete design is the usual ANOVA.
        """
        (sums, squares), sizes, count = self._by_unit, self.sizes, self.rater.max() + 1
        units, n, total, square, between_units, sizes_squared, inverse = self._totals(
            np.ones(len(sizes)), sizes, sums, squares, sums**2 / sizes, sizes**2, 1 / sizes
        )
        rated, rater_sums = (
            self.clusters.weights
            @ np.bincount(self.clusters.of * count + self.rater, term, self.clusters.count * count).reshape(
                -1, count
            )
            for term in (None, self.scores)
        )
        within_units = (square - between_units) / (n - units)
        within_raters = (square - (rater_sums**2 / np.maximum(rated, 1)).sum(axis=1)) / (
            n - (rated > 0).sum(axis=1)
        )
        of_units, of_raters = n - sizes_squared / n, n - (rated**2).sum(axis=1) / n
        error = (of_units * within_raters + of_raters * within_units - (square - total**2 / n)) / (
            of_units + of_raters - n + 1
        )
        return (within_raters - error) / (within_raters - error + within_units), units / inverse

    def pairwise_pearson(self, groups: Integers) -> tuple[Floats, Integers]:
        """For each pair of raters in each group of units: a row per weighting, and each column's group."""
        first, second = pairs_within(self.unit)
        count = self.rater.max() + 1
        keys, columns = np.unique(
            (groups[first] * count + self.rater[first]) * count + self.rater[second], return_inverse=True
        )
        weights = self.clusters.weights[: None if len(keys) <= MOST_RESAMPLED_PAIRS else 1]
        x, y, places = self.scores[first], self.scores[second], (columns, self.clusters.of[first])
        terms = (np.ones(len(x)), x, y, x * x, y * y, x * y)
        sums = np.stack(
            [csr_array((term, places), (len(keys), self.clusters.count)) @ weights.T for term in terms]
        )
        return pearson(sums.transpose(2, 1, 0)), keys // count // count


def of_the_mean(single: Floats, raters: Floats | int) -> Floats:
    """The Spearman-Brown formula."""
    return np.where(1 + (raters - 1) * single > 0, raters * single / (1 + (raters - 1) * single), np.nan)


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
    low, high, count = (
        np.minimum(translation[first], translation[second]),
        np.maximum(translation[first], translation[second]),
        translation.max() + 1,
    )
    _, examples, contests = np.unique(
        (item[first] * count + low) * count + high, return_index=True, return_inverse=True
    )
    wins, losses = (np.bincount(contests, lead == side, len(examples)) for side in (1, -1))
    terms = [wins * (wins - 1) + losses * (losses - 1), (wins + losses) * (wins + losses - 1)]
    agreeing, cases = (
        clusters.weights @ clusters.sums(np.array(terms, float), clusters.of[first[examples]])
    ).T
    return agreeing / cases, int(cases[0] / 2)
