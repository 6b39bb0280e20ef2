"""Kendall's tau-b, Pearson's r and Spearman's rho under many weightings of clusters at once."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from scoring.arrays import Floats, Integers
from scoring.kernels import Kernel

SAMPLES_AT_ONCE = 32


def dense_ranks(values: Floats | Integers) -> Integers:
    """From 0, with no gaps. Equal values have one rank."""
    return np.unique(values, return_inverse=True)[1].astype(np.int64)


def percentiles(values: Floats) -> Floats:
    """From 0 to 100, with a mean of 50. Equal values share the middle of their ranks."""
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    return 100 * (counts.cumsum() - counts / 2)[places] / len(values)


def weight_batches(weights: Floats) -> Iterator[tuple[slice, Floats]]:
    """A few samples at a time, turned to have a row per cluster, so that inner loops run over samples."""
    for start in range(0, len(weights), SAMPLES_AT_ONCE):
        samples = slice(start, start + SAMPLES_AT_ONCE)
        yield samples, np.ascontiguousarray(weights[samples].T)


def _add_ties(keys: Integers, clusters: Integers, sign: int, out: Floats) -> None:
    """By pair of clusters, adds the ordered pairs (each with itself too) whose sorted keys are equal."""
    # Within one run of equal keys: how often each cluster occurs, and which ones do.
    counts = np.zeros(len(out), np.int64)
    present = np.empty(len(out), np.int64)
    present_count = 0
    for index in range(len(keys)):
        if counts[clusters[index]] == 0:
            present[present_count] = clusters[index]
            present_count += 1
        counts[clusters[index]] += 1
        if index + 1 == len(keys) or keys[index + 1] != keys[index]:
            for first in present[:present_count]:
                for second in present[:present_count]:
                    out[first, second] += sign * counts[first] * counts[second]
            for cluster in present[:present_count]:
                counts[cluster] = 0
            present_count = 0


def _sort_counting_discordant(
    y: Integers, clusters: Integers, discordant: NDArray[np.int32]
) -> tuple[Integers, Integers]:
    """A merge sort of both arrays by y. An element is discordant with each one that it overtakes."""
    size = len(y)
    cluster_count = len(discordant)
    # By cluster, the elements of the left half that have been placed.
    passed = np.empty(cluster_count, np.int32)
    y, clusters = y.copy(), clusters.copy()
    merged_y, merged_clusters = y.copy(), clusters.copy()
    width = 1
    while width < size:
        # In a short run, visiting the overtaken is quicker than adding a count for every cluster.
        is_short = 8 * width < cluster_count
        for start in range(0, size, 2 * width):
            middle = min(start + width, size)
            end = min(start + 2 * width, size)
            left = middle - 1
            right = end - 1
            if not is_short:
                passed[:] = 0
            for place in range(end - 1, start - 1, -1):
                if right < middle or (left >= start and y[left] > y[right]):
                    merged_y[place], merged_clusters[place] = y[left], clusters[left]
                    if not is_short:
                        passed[clusters[left]] += 1
                    left -= 1
                else:
                    merged_y[place], merged_clusters[place] = y[right], clusters[right]
                    row = discordant[clusters[right]]
                    if is_short:
                        for overtaken in range(left + 1, middle):
                            row[clusters[overtaken]] += 1
                    else:
                        for cluster in range(cluster_count):
                            row[cluster] += passed[cluster]
                    right -= 1
        y, merged_y = merged_y, y
        clusters, merged_clusters = merged_clusters, clusters
        width *= 2
    return y, clusters


def _count_pairs(
    x: Integers, y: Integers, clusters: Integers, balance: Floats, x_pairs: Floats, y_pairs: Floats
) -> None:
    """Fills three tables by pair of clusters: concordant minus discordant pairs, and those untied in x, y.

    The observations are ranks, sorted by x and then by y.
    """
    cluster_count = len(balance)
    _add_ties(x, clusters, -1, x_pairs)
    _add_ties(x * len(x) + y, clusters, 1, balance)
    discordant = np.zeros((cluster_count, cluster_count), np.int32)
    sorted_y, sorted_clusters = _sort_counting_discordant(y, clusters, discordant)
    _add_ties(sorted_y, sorted_clusters, -1, y_pairs)
    sizes = np.zeros(cluster_count)
    for cluster in clusters:
        sizes[cluster] += 1
    for first in range(cluster_count):
        for second in range(cluster_count):
            pairs = sizes[first] * sizes[second]
            balance[first, second] += (
                pairs + x_pairs[first, second] + y_pairs[first, second] - 4.0 * discordant[first, second]
            )
            x_pairs[first, second] += pairs
            y_pairs[first, second] += pairs


def middle_ranks(ranks: Integers, clusters: Integers, weights: Floats, spread: Floats) -> Floats:
    """For each rank and sample, the middle of its ties, counted from the middle of all. For kernels.

    Their weighted squares are added to `spread`. `weights` is one of `weight_batches`.
    """
    sample_count = weights.shape[1]
    # It first holds each rank's weight.
    middles = np.zeros((ranks.max() + 1, sample_count))
    before = np.zeros(sample_count)
    for index in range(len(ranks)):
        tied = middles[ranks[index]]
        weight = weights[clusters[index]]
        for sample in range(sample_count):
            tied[sample] += weight[sample]
            before[sample] -= weight[sample] / 2
    for tied in middles:
        for sample in range(sample_count):
            middle = before[sample] + tied[sample] / 2
            spread[sample] += tied[sample] * middle * middle
            before[sample] += tied[sample]
            tied[sample] = middle
    return middles


def _weighted_spearman(x: Integers, y: Integers, clusters: Integers, weights: Floats, out: Floats) -> None:
    sample_count = weights.shape[1]
    x_spread = np.zeros(sample_count)
    y_spread = np.zeros(sample_count)
    x_middles = middle_ranks(x, clusters, weights, x_spread)
    y_middles = middle_ranks(y, clusters, weights, y_spread)
    for index in range(len(x)):
        x_middle = x_middles[x[index]]
        y_middle = y_middles[y[index]]
        weight = weights[clusters[index]]
        for sample in range(sample_count):
            out[sample] += weight[sample] * x_middle[sample] * y_middle[sample]
    out /= np.sqrt(x_spread * y_spread)


PAIRS = Kernel(_count_pairs, _sort_counting_discordant, _add_ties)
SPEARMAN = Kernel(_weighted_spearman, middle_ranks)


def kendall(x: Floats, y_ranks: Integers, clusters: Integers, weights: Floats) -> Floats:
    """A value for each row of weights, or NaN where it is undefined.

    The pairs are counted once by cluster, and each weighting is then three quadratic forms.
    """
    x_ranks = dense_ranks(x)
    order = np.argsort(x_ranks * len(x) + y_ranks)
    forms = np.zeros((3, weights.shape[1], weights.shape[1]))
    steps = len(x) * (len(x).bit_length() + 3) + forms[0].size
    PAIRS(steps, x_ranks[order], y_ranks[order], clusters[order], *forms)
    # By form, sample and cluster.
    balance, x_pairs, y_pairs = np.einsum("fsc,sc->fs", weights @ forms, weights)
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.asarray(balance / np.sqrt(x_pairs * y_pairs))


def spearman(x: Floats, y_ranks: Integers, clusters: Integers, weights: Floats) -> Floats:
    """A value for each row of weights."""
    x_ranks = dense_ranks(x)
    values = np.zeros(len(weights))
    for samples, batch in weight_batches(weights):
        with np.errstate(invalid="ignore", divide="ignore"):
            SPEARMAN(3 * len(x) * batch.shape[1], x_ranks, y_ranks, clusters, batch, values[samples])
    return values


def pearson_terms(counted: Floats, x: Floats, y: Floats) -> list[Floats]:
    """The terms whose sums give Pearson's r. `counted` is 1 for each pair that counts."""
    return [counted, x, y, x * x, y * y, x * y]


def moments(x: Floats, y: Floats) -> list[Floats]:
    """`pearson_terms` for scores with gaps. A pair with a missing side adds nothing."""
    is_pair = np.isfinite(x) & np.isfinite(y)

    def shifted(values: Floats) -> Floats:
        # Shifting by a value that occurs keeps a constant side exactly zero.
        origin = values[is_pair][0] if is_pair.any() else 0
        return np.where(is_pair, values - origin, 0)

    return pearson_terms(is_pair.astype(float), shifted(x), shifted(y))


def pearson(sums: Floats) -> Floats:
    """From sums of `pearson_terms` on the last axis. NaN with fewer than three pairs or a constant side."""
    n, x, y, xx, yy, xy = np.moveaxis(sums, -1, 0)
    x_spread = n * xx - x * x
    y_spread = n * yy - y * y
    is_defined = (n >= 3) & (x_spread > 1e-12 * n * xx) & (y_spread > 1e-12 * n * yy)
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.where(is_defined, (n * xy - x * y) / np.sqrt(x_spread * y_spread), np.nan).clip(-1, 1)
