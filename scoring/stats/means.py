import numpy as np

from scoring.stats.resampling import Clusters, Estimate, Floats, Integers, estimate


def group_means(
    scores: Floats, groups: Integers, group_count: int, clusters: Clusters
) -> list[list[Estimate]]:
    """The mean of each column of scores in each group. NaN is a missing score."""
    shape = (clusters.count, group_count, scores.shape[1])
    sums, counts = np.zeros(shape), np.zeros(shape)
    np.add.at(sums, (clusters.of, groups), np.nan_to_num(scores))
    np.add.at(counts, (clusters.of, groups), ~np.isnan(scores))
    with np.errstate(invalid="ignore"):
        samples = clusters.resample(
            lambda weights: np.tensordot(weights, sums, 1) / np.tensordot(weights, counts, 1)
        )
    sizes, spread = counts.sum(axis=0), np.count_nonzero(counts, axis=0)
    return [
        [
            estimate(
                samples[:, group, column], int(sizes[group, column]), spread[group, column], "No scores."
            )
            for column in range(scores.shape[1])
        ]
        for group in range(group_count)
    ]
