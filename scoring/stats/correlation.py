"""Kendall's tau-b, Pearson's r and Spearman's rho under many weightings of clusters at once."""

from typing import Any

import numpy as np

from scoring.arrays import Floats, Integers
from scoring.kernels import Kernel

ALWAYS_COMPILED = 10**9
ROWS_AT_ONCE = 32


def dense_ranks(values: Floats | Integers) -> Integers:
    return np.unique(values, return_inverse=True)[1].astype(np.int64)


def _add_ties(keys: Any, clusters: Any, sign: int, out: Any) -> None:
    """Adds the ordered pairs, each with itself too, that have the same key. The keys are sorted."""
    counts, present = np.zeros(len(out), np.int64), np.empty(len(out), np.int64)
    size = 0
    for at in range(len(keys)):
        if counts[clusters[at]] == 0:
            present[size] = clusters[at]
            size += 1
        counts[clusters[at]] += 1
        if at + 1 == len(keys) or keys[at + 1] != keys[at]:
            for one in present[:size]:
                for other in present[:size]:
                    out[one, other] += sign * counts[one] * counts[other]
            for one in present[:size]:
                counts[one] = 0
            size = 0


def _count_pairs(x: Any, y: Any, clusters: Any, balance: Any, x_pairs: Any, y_pairs: Any) -> None:
    """By pair of clusters: concordant minus discordant pairs, and pairs not tied in x or y.

    Sorted by x, then y.
    """
    size, count = len(x), len(balance)
    _add_ties(x, clusters, -1, x_pairs)
    _add_ties(x * size + y, clusters, 1, balance)
    # Merge sort by y: each time an element overtakes others, they are discordant with it.
    discordant, passed = np.zeros((count, count), np.int32), np.empty(count, np.int32)
    y, clusters, next_y, next_clusters = y.copy(), clusters.copy(), y.copy(), clusters.copy()
    width = 1
    while width < size:
        for start in range(0, size, 2 * width):
            middle, end = min(start + width, size), min(start + 2 * width, size)
            left, right = middle - 1, end - 1
            is_short = 8 * width < count
            if not is_short:
                passed[:] = 0
            for at in range(end - 1, start - 1, -1):
                if right < middle or (left >= start and y[left] > y[right]):
                    next_y[at], next_clusters[at] = y[left], clusters[left]
                    if not is_short:
                        passed[clusters[left]] += 1
                    left -= 1
                else:
                    next_y[at], next_clusters[at] = y[right], clusters[right]
                    row = discordant[clusters[right]]
                    if is_short:
                        for overtaken in range(left + 1, middle):
                            row[clusters[overtaken]] += 1
                    else:
                        for other in range(count):
                            row[other] += passed[other]
                    right -= 1
        y, clusters, next_y, next_clusters, width = next_y, next_clusters, y, clusters, 2 * width
    _add_ties(y, clusters, -1, y_pairs)
    sizes = np.zeros(count)
    for cluster in clusters:
        sizes[cluster] += 1
    for one in range(count):
        for other in range(count):
            pairs = sizes[one] * sizes[other]
            balance[one, other] += (
                pairs + x_pairs[one, other] + y_pairs[one, other] - 4.0 * discordant[one, other]
            )
            x_pairs[one, other] += pairs
            y_pairs[one, other] += pairs


def middle_ranks(ranks: Any, clusters: Any, weights: Any, spread: Any) -> Any:
    """For each rank and sample, the middle of its ties, counted from the middle of all. For kernels.

    Their weighted squares are added to `spread`. `weights` has a row per cluster, so that the innermost
    loops run over the samples.
    """
    width = weights.shape[1]
    middles, before = np.zeros((ranks.max() + 1, width)), np.zeros(width)
    for at in range(len(ranks)):
        tied, weight = middles[ranks[at]], weights[clusters[at]]
        for sample in range(width):
            tied[sample] += weight[sample]
            before[sample] -= weight[sample] / 2
    for tied in middles:
        for sample in range(width):
            middle = before[sample] + tied[sample] / 2
            spread[sample] += tied[sample] * middle * middle
            before[sample] += tied[sample]
            tied[sample] = middle
    return middles


def _weighted_spearman(x: Any, y: Any, clusters: Any, weights: Any, out: Any) -> None:
    width = weights.shape[1]
    spreads = np.zeros((2, width))
    x_middles = middle_ranks(x, clusters, weights, spreads[0])
    y_middles = middle_ranks(y, clusters, weights, spreads[1])
    for at in range(len(x)):
        one, other, weight = x_middles[x[at]], y_middles[y[at]], weights[clusters[at]]
        for sample in range(width):
            out[sample] += weight[sample] * one[sample] * other[sample]
    out /= np.sqrt(spreads[0] * spreads[1])


PAIRS = Kernel(_count_pairs, _add_ties)
SPEARMAN = Kernel(_weighted_spearman, middle_ranks)


def kendall(x: Floats, y_ranks: Integers, clusters: Integers, weights: Floats) -> Floats:
    """The pairs are counted once by cluster, and each weighting is then three quadratic forms.

    NaN is undefined.
    """
    x_ranks = dense_ranks(x)
    order = np.argsort(x_ranks * len(x) + y_ranks)
    forms = np.zeros((3, weights.shape[1], weights.shape[1]))
    PAIRS(ALWAYS_COMPILED, x_ranks[order], y_ranks[order], clusters[order], *forms)
    balance, x_pairs, y_pairs = np.einsum("fbk,bk->fb", weights @ forms, weights)
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.asarray(balance / np.sqrt(x_pairs * y_pairs))


def spearman(x: Floats, y_ranks: Integers, clusters: Integers, weights: Floats) -> Floats:
    x_ranks, out = dense_ranks(x), np.zeros(len(weights))
    for start in range(0, len(weights), ROWS_AT_ONCE):
        rows = slice(start, start + ROWS_AT_ONCE)
        SPEARMAN(
            ALWAYS_COMPILED, x_ranks, y_ranks, clusters, np.ascontiguousarray(weights[rows].T), out[rows]
        )
    return out


def moments(x: Floats, y: Floats) -> list[Floats]:
    """The terms whose sums give Pearson's r. A pair with a missing side adds nothing."""
    is_pair = np.isfinite(x) & np.isfinite(y)
    # Shifting by a value that occurs keeps a constant side exactly zero.
    x, y = (np.where(is_pair, each - (each[is_pair][0] if is_pair.any() else 0), 0) for each in (x, y))
    return [is_pair.astype(float), x, y, x * x, y * y, x * y]


def pearson(sums: Floats) -> Floats:
    """From sums of `moments` along the last axis. NaN with fewer than three pairs or a constant side."""
    n, x, y, xx, yy, xy = np.moveaxis(sums, -1, 0)
    x_spread, y_spread = n * xx - x * x, n * yy - y * y
    is_defined = (n >= 3) & (x_spread > 1e-12 * n * xx) & (y_spread > 1e-12 * n * yy)
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.where(is_defined, (n * xy - x * y) / np.sqrt(x_spread * y_spread), np.nan).clip(-1, 1)
