"""How raters use the scale and the categories, and how segments add up to documents."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from scoring.arrays import Floats
from scoring.reports.study import Ratings, Study
from scoring.stats.correlation import moments, pearson
from scoring.stats.resampling import Clusters
from scoring.stats.uncertainty import Estimate, Measured

AGGREGATES = {"min": "Minimum", "mean": "Mean", "median": "Median", "max": "Maximum"}
MOST_BINS = 12


@dataclass(frozen=True)
class Distribution:
    # How often each score was given.
    counts: dict[float, int]

    @property
    def n(self) -> int:
        return sum(self.counts.values())

    @property
    def mean(self) -> float | None:
        return sum(score * count for score, count in self.counts.items()) / self.n if self.n else None

    @property
    def whole_share(self) -> float | None:
        whole = sum(count for score, count in self.counts.items() if score.is_integer())
        return whole / self.n if self.n else None

    def shares(self, bins: range) -> list[float]:
        """Each score goes to the nearest bin."""
        shares = [0.0] * len(bins)
        for score, count in self.counts.items():
            nearest = math.floor((score - bins.start) / bins.step + 0.5)
            shares[min(nearest, len(bins) - 1)] += count / self.n
        return shares


@dataclass(frozen=True)
class ScaleUse:
    level: str
    bins: range
    together: Distribution
    by_category: dict[str, Distribution]


@dataclass(frozen=True)
class CategoryLinks:
    """From the ratings that have every category."""

    level: str
    # By two categories' keys.
    correlations: dict[str, dict[str, Estimate]]
    # What predicts the overall score: the other categories by key, and last the intercept.
    weights: dict[str, Estimate]


def measure_correlation(x: Floats, y: Floats, clusters: Clusters) -> Measured:
    sums = clusters.sums(moments(x, y))
    sizes = sums[:, 0]
    return clusters.measure(pearson(clusters.weights @ sums), int(sizes.sum()), sizes)


def correlation_estimate(r: Measured) -> Estimate:
    why = "Fewer than three ratings." if r.n < 3 else "The scores on one side are all the same."
    return r.estimate(why, lowest=-1, highest=1)


def correlation(x: Floats, y: Floats, clusters: Clusters) -> Estimate:
    return correlation_estimate(measure_correlation(x, y, clusters))


def _distribution(scores: Floats) -> Distribution:
    values, counts = np.unique(scores[np.isfinite(scores)], return_counts=True)
    return Distribution(dict(zip(values.tolist(), counts.tolist(), strict=True)))


def scale_use(study: Study) -> list[ScaleUse]:
    rubric = study.project.rubric
    bins = range(rubric.lowest, rubric.highest + 1, math.ceil((rubric.highest - rubric.lowest) / MOST_BINS))
    return [
        ScaleUse(
            level=ratings.level,
            bins=bins,
            together=_distribution(ratings.scores),
            by_category=dict(zip(study.categories, map(_distribution, ratings.scores.T), strict=True)),
        )
        for ratings in study.levels
    ]


def _least_squares(clusters: Clusters, complete: Floats, overall: int) -> list[Estimate]:
    """The weights of the other categories, and last the intercept."""
    is_complete = np.isfinite(complete[:, 0])
    predictors = np.delete(complete, overall, axis=1)
    table = np.nan_to_num(np.column_stack([predictors, is_complete, complete[:, overall]]))
    width = table.shape[1]
    sums = clusters.sums([first * second for first in table.T for second in table.T])
    products = (clusters.weights @ sums).reshape(-1, width, width)
    is_solvable = np.linalg.matrix_rank(products[:, :-1, :-1], hermitian=True) == width - 1
    solvable = products[is_solvable]
    samples = np.full((len(products), width - 1), np.nan)
    samples[is_solvable] = np.linalg.solve(solvable[:, :-1, :-1], solvable[:, :-1, -1:])[:, :, 0]
    sizes = clusters.sums([is_complete.astype(float)])[:, 0]
    why = "Some categories never vary, or always vary together, so their weights cannot be told apart."
    return [clusters.estimate(weight, int(is_complete.sum()), why, sizes) for weight in samples.T]


def _category_links(study: Study, ratings: Ratings) -> CategoryLinks:
    complete = np.where(np.isfinite(ratings.scores).all(axis=1, keepdims=True), ratings.scores, np.nan)
    columns = dict(zip(study.categories, complete.T, strict=True))
    correlations = {
        key: {other: correlation(columns[key], columns[other], ratings.clusters) for other in columns}
        for key in columns
    }
    predictors = [key for key in columns if key != study.categories[study.overall]]
    weights = _least_squares(ratings.clusters, complete, study.overall)
    return CategoryLinks(
        ratings.level, correlations, dict(zip([*predictors, "intercept"], weights, strict=True))
    )


def category_links(study: Study) -> list[CategoryLinks]:
    """Empty for a rubric of one category."""
    return [_category_links(study, ratings) for ratings in study.levels if len(study.categories) > 1]


def segments_to_documents(study: Study) -> dict[str, dict[str, Estimate]]:
    """By aggregate and category: how a summary of a rater's segment scores goes with their document score."""
    if len(study.levels) < 2:
        return {}
    segments, documents = study.levels
    grouped = pd.DataFrame(segments.scores).groupby([segments.of["assignment"], segments.of["translation"]])
    index = pd.MultiIndex.from_frame(documents.of[["assignment", "translation"]])
    correlations = {}
    for aggregate in AGGREGATES:
        summaries = grouped.agg(aggregate).reindex(index).to_numpy()
        correlations[aggregate] = {
            key: correlation(summaries[:, category], documents.scores[:, category], documents.clusters)
            for category, key in enumerate(study.categories)
        }
    return correlations
