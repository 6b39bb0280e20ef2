"""The uncertainty of any statistic over whole documents, since the ratings in one are not independent.

A statistic is computed under several weightings of the documents at once. Row 0 of the weights is the data
as it is, and each further row leaves one document out: the jackknife. Two statistics under the same weights
can be subtracted row by row, which pairs them.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Self

import numpy as np

from scoring.arrays import Floats, Integers
from scoring.stats.levels import FEWEST_DOCUMENTS
from scoring.stats.uncertainty import Estimate, Measured

RESAMPLES = 1000
SEED = 1
# More documents share clusters in turn. That costs next to no power, and bounds the time.
MOST_CLUSTERS = 100


@lru_cache(8)
def _bootstrap_weights(count: int) -> Floats:
    drawn = np.random.default_rng(SEED).integers(count, size=(RESAMPLES, count))
    # Each resample gets a range of numbers to itself, so that one count serves them all.
    cells = drawn + count * np.arange(RESAMPLES)[:, None]
    times_drawn = np.bincount(cells.ravel(), minlength=RESAMPLES * count).reshape(RESAMPLES, -1)
    return np.vstack([np.ones(count), times_drawn])


@dataclass(frozen=True)
class Clusters:
    """The cluster of each observation, numbered from 0. A cluster is one document, or several."""

    of: Integers
    count: int

    @classmethod
    def by(cls, documents: Integers) -> Self:
        labels, numbers = np.unique(documents, return_inverse=True)
        return cls(numbers.astype(np.int64) % MOST_CLUSTERS, min(max(1, len(labels)), MOST_CLUSTERS))

    @cached_property
    def weights(self) -> Floats:
        """A column per cluster: all of them, and then a row without each."""
        return np.vstack([np.ones(self.count), 1 - np.eye(self.count)])

    @property
    def bootstrap_weights(self) -> Floats:
        """For a statistic that moves in steps, such as a rank of systems, on which the jackknife fails."""
        return _bootstrap_weights(self.count)

    def sums(self, terms: Floats | Sequence[Floats | Integers], of: Integers | None = None) -> Floats:
        """A row per cluster and a column per term. `of` is for terms that are not one per observation."""
        clusters = self.of if of is None else of
        return np.stack([np.bincount(clusters, term, self.count) for term in terms], axis=1)

    def measure(self, samples: Floats, n: int, sizes: Floats | None = None) -> Measured:
        """From the statistic under `weights` or under `bootstrap_weights`.

        `sizes` says how much data each cluster has for it, if that is not all of its observations.
        """
        if not np.isfinite(samples[0]):
            return Measured(None, n)
        value = float(samples[0])
        if sizes is None:
            sizes = np.bincount(self.of, minlength=self.count).astype(float)
        documents = np.count_nonzero(sizes)
        others = samples[1:][np.isfinite(samples[1:])]
        is_jackknife = len(samples) == self.count + 1
        if documents < FEWEST_DOCUMENTS or len(others) < (self.count if is_jackknife else RESAMPLES / 2):
            return Measured(value, n)
        if is_jackknife:
            variance = ((others - value) ** 2).sum() * (documents - 1) / documents
        else:
            variance = ((others - value) ** 2).mean() * documents / (documents - 1)
        # A few long documents among short ones count as fewer than they are.
        effective_documents = sizes.sum() ** 2 / (sizes**2).sum()
        return Measured(value, n, math.sqrt(variance), max(1, float(effective_documents) - 1))

    def estimate(self, samples: Floats, n: int, undefined: str, sizes: Floats | None = None) -> Estimate:
        """`undefined` is the note for a statistic that has no value."""
        return self.measure(samples, n, sizes).estimate(undefined)

    def measure_mean(self, values: Floats) -> Measured:
        """NaN is a missing value."""
        sums = self.sums([np.nan_to_num(values), np.isfinite(values).astype(float)])
        totals, counts = (self.weights @ sums).T
        with np.errstate(invalid="ignore", divide="ignore"):
            return self.measure(totals / counts, int(counts[0]), sums[:, 1])

    def mean(self, values: Floats) -> Estimate:
        return self.measure_mean(values).estimate("No scores.")
