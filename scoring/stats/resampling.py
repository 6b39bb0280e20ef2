"""Intervals and tests over whole clusters, since the ratings of one text are not independent.

A resample only repeats clusters, so it is a row of weights, and a statistic takes all rows at once.
Row 0 is always the data as it is. Draws depend on the number of clusters alone, so comparisons share them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np

from scoring.arrays import Floats, Integers

RESAMPLES = 1000
# More, so that a p-value can still be below 0.05 after a correction for 100 comparisons.
PERMUTATIONS = 2000
SEED = 1
LEVEL = 0.05
FEWEST_DOCUMENTS = 10
MOST_CLUSTERS = 500


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% interval. What is undefined is None, and the note says why."""

    value: float | None
    low: float | None
    high: float | None
    n: int
    note: str = ""


@lru_cache(8)
def _weights(count: int) -> Floats:
    drawn = np.random.default_rng(SEED).integers(count, size=(RESAMPLES, count))
    # Each resample gets a range of numbers to itself, so that one count serves them all.
    cells = drawn + count * np.arange(RESAMPLES)[:, None]
    times_drawn = np.bincount(cells.ravel(), minlength=RESAMPLES * count).reshape(RESAMPLES, -1)
    return np.vstack([np.ones(count), times_drawn])


@lru_cache(8)
def _swaps(count: int) -> Floats:
    return np.vstack([np.zeros(count), np.random.default_rng(SEED).integers(2, size=(PERMUTATIONS, count))])


@dataclass(frozen=True)
class Clusters:
    """The cluster of each observation, numbered from 0."""

    of: Integers
    count: int
    # What a cluster is, for the reader of a report.
    unit: str

    @classmethod
    def choose(cls, documents: Integers, segments: Integers | None = None) -> Self:
        """Whole documents, or whole segments where there are too few documents to draw from."""
        unit = "documents"
        labels, of = np.unique(documents, return_inverse=True)
        if segments is not None and len(labels) < FEWEST_DOCUMENTS:
            unit = "segments"
            labels, of = np.unique(segments, return_inverse=True)
        if len(labels) > MOST_CLUSTERS:
            return cls(of * MOST_CLUSTERS // len(labels), MOST_CLUSTERS, f"runs of {unit}")
        return cls(of.astype(np.int64), max(1, len(labels)), unit)

    @property
    def weights(self) -> Floats:
        """How often each cluster is drawn: a row per resample, and a column per cluster."""
        return _weights(self.count)

    @property
    def swaps(self) -> Floats:
        """1 where a permutation swaps the two sides of a cluster."""
        return _swaps(self.count)

    def sums(self, terms: Floats | Sequence[Floats | Integers], of: Integers | None = None) -> Floats:
        """A row per cluster and a column per term. `of` is for terms that are not one per observation."""
        clusters = self.of if of is None else of
        return np.stack([np.bincount(clusters, term, self.count) for term in terms], axis=1)

    def estimate(
        self, samples: Floats, n: int, undefined: str, spread: int | np.intp | None = None
    ) -> Estimate:
        """The percentile interval. `undefined` is the note for a statistic that has no value.

        `spread` is the number of clusters with data, if not all have some.
        """
        if not np.isfinite(samples[0]):
            return Estimate(None, None, None, n, undefined)
        resampled = samples[1:]
        defined = np.sort(resampled[np.isfinite(resampled)])
        clusters_with_data = self.count if spread is None else spread
        if clusters_with_data < 2 or len(defined) < RESAMPLES / 2:
            return Estimate(float(samples[0]), None, None, n, "Too little data for an interval.")
        last = len(defined) - 1
        low, high = np.interp([0.025 * last, 0.975 * last], np.arange(len(defined)), defined)
        return Estimate(float(samples[0]), float(low), float(high), n)

    def mean(self, values: Floats) -> Estimate:
        """NaN is a missing value."""
        sums = self.sums([np.nan_to_num(values), np.isfinite(values).astype(float)])
        total, count = (self.weights @ sums).T
        with np.errstate(invalid="ignore"):
            return self.estimate(total / count, int(count[0]), "No scores.", np.count_nonzero(sums[:, 1]))

    def sign_flip(self, differences: Floats) -> float | None:
        """The two-sided p-value that paired differences average zero."""
        if not np.isfinite(differences).any():
            return None
        signs = 1 - 2 * self.swaps
        return p_value(signs @ self.sums([np.nan_to_num(differences)])[:, 0])


def p_value(differences: Floats) -> float | None:
    """Two-sided, with the observed difference in row 0 counted among the permuted ones."""
    if not np.isfinite(differences[0]):
        return None
    defined = differences[np.isfinite(differences)]
    return float((np.abs(defined) >= abs(differences[0]) - 1e-12).mean())


def holm(p_values: Sequence[float | None]) -> list[float | None]:
    """Holm's correction for many tests. None is a test that was not made."""
    tested = sorted((p, index) for index, p in enumerate(p_values) if p is not None)
    adjusted: list[float | None] = [None] * len(p_values)
    highest = 0.0
    for rank, (p, index) in enumerate(tested):
        highest = max(highest, min(1.0, p * (len(tested) - rank)))
        adjusted[index] = highest
    return adjusted
