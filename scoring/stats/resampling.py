"""Bootstrap intervals over whole clusters, since the ratings of one text are not independent."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

RESAMPLES = 1000
SEED = 1
FEWEST_DOCUMENTS = 10
WEIGHTS_AT_ONCE = 2_000_000


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% interval. What is undefined is None, and the note says why."""

    value: float | None
    low: float | None
    high: float | None
    n: int
    note: str = ""


@dataclass(frozen=True)
class Clusters:
    """The cluster of each observation, numbered from 0."""

    of: Integers
    count: int
    unit: str

    @classmethod
    def choose(cls, documents: Integers, segments: Integers | None = None) -> "Clusters":
        """Whole documents, or whole segments where there are too few documents to draw from."""
        unit, (labels, of) = "documents", np.unique(documents, return_inverse=True)
        if segments is not None and len(labels) < FEWEST_DOCUMENTS:
            unit, (labels, of) = "segments", np.unique(segments, return_inverse=True)
        return cls(of.astype(np.int64), len(labels), unit)

    def _draws(self) -> Iterator[Floats]:
        generator = np.random.default_rng(SEED)
        step = max(1, WEIGHTS_AT_ONCE // self.count)
        for start in range(0, RESAMPLES, step):
            rows = min(step, RESAMPLES - start)
            drawn = (
                generator.integers(self.count, size=(rows, self.count))
                + self.count * np.arange(rows)[:, None]
            )
            yield np.bincount(drawn.ravel(), minlength=rows * self.count).reshape(rows, -1).astype(np.float64)

    def resample(self, statistic: Callable[[Floats], Floats]) -> Floats:
        """Applies a statistic of cluster weights, a row per sample. Row 0 is the data as it is.

        The draws depend on the number of clusters alone, so comparisons get the same on both sides.
        """
        return np.concatenate([statistic(np.ones((1, self.count))), *map(statistic, self._draws())])


def estimate(samples: Floats, n: int, clusters: int, undefined: str) -> Estimate:
    """The percentile interval from one column of `Clusters.resample`."""
    if np.isnan(samples[0]):
        return Estimate(None, None, None, n, undefined)
    defined = samples[1:][~np.isnan(samples[1:])]
    if clusters < 2 or len(defined) < RESAMPLES / 2:
        return Estimate(float(samples[0]), None, None, n, "Too little data for an interval.")
    low, high = np.percentile(defined, [2.5, 97.5])
    return Estimate(float(samples[0]), float(low), float(high), n)
