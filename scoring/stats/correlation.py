"""Kendall's tau-b, Pearson's r and Spearman's rho for a thousand resamples at once.

A resample only repeats observations, so it is a weight for each, and the sorting is done once.
"""

import numpy as np
from numba import njit

from scoring.stats.resampling import Clusters, Estimate, Floats, Integers, estimate

STATISTICS = ("kendall_b", "pearson", "spearman")


@njit(cache=True, error_model="numpy")
def _rank_correlations(x: Integers, y: Integers, cluster: Integers, weights: Floats, out: Floats) -> None:
    """Kendall and Spearman for each row of weights. x and y are dense ranks, sorted by x."""
    size = len(x)
    x_weights, y_weights, tree = np.empty(size), np.empty(size), np.empty(size + 2)
    y_middles = np.empty(size)
    for sample in range(len(weights)):
        weight_of = weights[sample]
        for i in range(size):
            x_weights[i] = y_weights[i] = tree[i + 1] = 0.0
        # Concordant minus discordant pairs, from a Fenwick tree of the y seen so far at smaller x.
        balance = total = 0.0
        start = 0
        while start < size:
            end = start
            while end < size and x[end] == x[start]:
                weight = weight_of[cluster[end]]
                if weight:
                    below, node = 0.0, y[end]
                    while node:
                        below += tree[node]
                        node &= node - 1
                    balance += weight * (2 * below + y_weights[y[end]] - total)
                end += 1
            for i in range(start, end):
                weight = weight_of[cluster[i]]
                if weight:
                    total += weight
                    x_weights[x[i]] += weight
                    y_weights[y[i]] += weight
                    node = y[i] + 1
                    while node <= size:
                        tree[node] += weight
                        node += node & -node
            start = end
        # Tied values share the middle of their ranks, here counted from the middle of all.
        x_pairs = y_pairs = total * total
        x_spread = y_spread = 0.0
        x_before = y_before = -total / 2
        for rank in range(size):
            x_tied, y_tied = x_weights[rank], y_weights[rank]
            x_pairs -= x_tied * x_tied
            y_pairs -= y_tied * y_tied
            x_weights[rank], y_middles[rank] = x_before + x_tied / 2, y_before + y_tied / 2
            x_spread += x_tied * x_weights[rank] * x_weights[rank]
            y_spread += y_tied * y_middles[rank] * y_middles[rank]
            x_before += x_tied
            y_before += y_tied
        together = 0.0
        for i in range(size):
            together += weight_of[cluster[i]] * x_weights[x[i]] * y_middles[y[i]]
        out[sample, 0] = 2 * balance / np.sqrt(x_pairs * y_pairs)
        out[sample, 2] = together / np.sqrt(x_spread * y_spread)


def resampled_correlations(x: Floats, y: Floats, clusters: Clusters) -> Floats:
    """A column for each of STATISTICS, with rows as in `Clusters.resample`. NaN is undefined."""
    x_ranks, y_ranks = (np.unique(each, return_inverse=True)[1].astype(np.int64) for each in (x, y))
    order = np.argsort(x_ranks)
    by_x = x_ranks[order], y_ranks[order], clusters.of[order]
    x, y = x - x.mean(), y - y.mean()
    terms = (np.ones(len(x)), x, y, x * x, y * y, x * y)
    moments = np.stack([np.bincount(clusters.of, term, clusters.count) for term in terms], axis=1)

    def correlations(weights: Floats) -> Floats:
        out = np.empty((len(weights), len(STATISTICS)))
        _rank_correlations(*by_x, weights, out)
        n, sx, sy, sxx, syy, sxy = (weights @ moments).T
        with np.errstate(invalid="ignore", divide="ignore"):
            out[:, 1] = (n * sxy - sx * sy) / np.sqrt((n * sxx - sx * sx) * (n * syy - sy * sy))
        # Ranks tell exactly when a side is constant; the moments would leave rounding errors to divide.
        out[np.isnan(out[:, 0])] = np.nan
        return out.clip(-1, 1)

    return clusters.resample(correlations)


def _why_undefined(human: Floats) -> str:
    if len(human) < 3:
        return "Fewer than three judged texts."
    return (
        "The human scores are all the same."
        if np.ptp(human) == 0
        else "The metric's scores are all the same."
    )


def correlate(metric: Floats, human: Floats, clusters: Clusters) -> dict[str, Estimate]:
    if len(human) < 3:
        return dict.fromkeys(STATISTICS, Estimate(None, None, None, len(human), _why_undefined(human)))
    samples = resampled_correlations(metric, human, clusters)
    return {
        name: estimate(samples[:, index], len(human), clusters.count, _why_undefined(human))
        for index, name in enumerate(STATISTICS)
    }


def compare_kendall(first: Floats, second: Floats, human: Floats, clusters: Clusters) -> list[Estimate]:
    """Kendall's tau-b of two sets of metric scores for the same cells, and the first minus the second."""
    if len(human) < 3:
        return [Estimate(None, None, None, len(human), _why_undefined(human))] * 3
    one, other = (resampled_correlations(metric, human, clusters)[:, 0] for metric in (first, second))
    return [
        estimate(each, len(human), clusters.count, _why_undefined(human))
        for each in (one, other, one - other)
    ]
