"""How the error rates of texts go with their scores."""

from dataclasses import dataclass

import numpy as np

from scoring.arrays import Floats
from scoring.errors.analysis import CLASSES, HJERSON_CLASSES
from scoring.reports.errors.counting import CountedErrors
from scoring.reports.ratings.scale import correlation_estimate, measure_correlation
from scoring.reports.study import Ratings, Study
from scoring.stats.comparison import Comparison, compare
from scoring.stats.uncertainty import Estimate


@dataclass(frozen=True)
class RubricLinks:
    # Pearson r by class, and then by the category's key.
    correlations: dict[str, dict[str, Estimate]]
    # For each of Hjerson's classes, its r with the overall score against zero.
    with_overall: dict[str, Comparison]


def _rates_by_rating(ratings: Ratings, counted: CountedErrors) -> Floats:
    """A rating stands with its own post-edit's errors, or with those of its text against the reference."""
    case_rows = {(case.segment, case.translation, case.rating): row for row, case in enumerate(counted.cases)}
    case_rates = counted.counts / np.where(counted.lengths, counted.lengths, np.nan)
    rates = np.full((len(ratings.of), len(CLASSES)), np.nan)
    for rating, (segment, translation) in enumerate(
        ratings.of[["segment", "translation"]].to_numpy().tolist()
    ):
        row = case_rows.get((segment, translation, rating), case_rows.get((segment, translation, None)))
        if row is not None:
            rates[rating] = case_rates[row]
    return rates


def rubric_links(study: Study, counted: CountedErrors) -> RubricLinks | None:
    """None if no segment has a score."""
    ratings = study.ratings
    if not np.isfinite(ratings.scores).any():
        return None
    correlations: dict[str, dict[str, Estimate]] = {}
    with_overall = {}
    for name, rates in zip(CLASSES, _rates_by_rating(ratings, counted).T, strict=True):
        measured = [measure_correlation(rates, scores, ratings.clusters) for scores in ratings.scores.T]
        correlations[name] = dict(zip(study.categories, map(correlation_estimate, measured), strict=True))
        if name in HJERSON_CLASSES:
            with_overall[name] = measured[study.overall]
    verdicts = compare(list(with_overall.values()))
    return RubricLinks(correlations, dict(zip(with_overall, verdicts, strict=True)))
