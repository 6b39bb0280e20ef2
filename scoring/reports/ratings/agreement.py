"""How far raters agree."""

from dataclasses import dataclass, field, replace

import numpy as np

from scoring.arrays import Floats
from scoring.reports.ratings.groups import EXPERTISE_PLURALS
from scoring.reports.study import Ratings, Study
from scoring.stats.agreement import RatedUnits, mean_of_defined, of_the_mean, order_agreement
from scoring.stats.correlation import dense_ranks
from scoring.stats.uncertainty import Estimate

STATISTICS = {
    "alpha_interval": "α, interval",
    "alpha_ordinal": "α, ordinal",
    "icc_single": "ICC, one rater",
    "icc_mean": "ICC, the mean",
    "pairwise_pearson": "Pairwise r, within translations",
    "pairwise_pearson_pooled": "Pairwise r, pooled",
    "order_agreement": "Same order",
}
# Standardising a rater's scores changes neither their correlations nor their order.
CHANGED_BY_STANDARDISING = tuple(STATISTICS)[:4]
RATER_COUNTS = (1, 2, 3, 4, 5, 7, 10, 15, 20, 30)
NO_OVERLAP = "No text has been scored by two raters."
TOO_ALIKE = "The scores are too few or too alike."
UNEVEN = "The design is uneven, so ICC is by Henderson’s method I."


@dataclass(frozen=True)
class Agreement:
    level: str
    category: str
    # None for all raters.
    expertise: str | None
    is_standardised: bool
    statistics: dict[str, Estimate]
    # The mean pairwise Pearson r within each translation, by its name. For raw scores only.
    by_translation: dict[str, Estimate] = field(default_factory=dict)


@dataclass(frozen=True)
class Reliability:
    """Of the mean overall score of several raters."""

    level: str
    by_rater_count: dict[int, Estimate]


class _Measurer:
    """Agreement on one column of scores."""

    def __init__(self, ratings: Ratings, scores: Floats) -> None:
        self.ratings = ratings
        self.scores = scores
        self.units = RatedUnits.of(ratings.texts, ratings.raters, scores, ratings.clusters)

    def estimate(self, samples: Floats, n: int | None = None) -> Estimate:
        measured = self.units.clusters.measure(samples, len(self.units.sizes) if n is None else n)
        return measured.estimate(TOO_ALIKE, highest=1)

    def _mean_of_pairs(self, correlations: Floats) -> Estimate:
        estimate = self.estimate(mean_of_defined(correlations), int(np.isfinite(correlations[0]).sum()))
        if len(correlations) == 1 and estimate.value is not None:
            return replace(estimate, note="Too many pairs of raters for an interval.")
        return estimate

    def on_scores(self) -> dict[str, Estimate]:
        units = self.units
        samples = [units.alpha_interval(), units.alpha_ordinal(), units.icc[0], of_the_mean(*units.icc)]
        statistics = dict(zip(CHANGED_BY_STANDARDISING, map(self.estimate, samples), strict=True))
        if len(units.rows) < len(units.sizes) * (units.rater.max() + 1):
            for name in ("icc_single", "icc_mean"):
                statistics[name] = replace(statistics[name], note=statistics[name].note or UNEVEN)
        return statistics

    def on_pairs(self) -> tuple[dict[str, Estimate], dict[int, Estimate]]:
        """The statistics of pairs of raters, and the pairwise r within each translation."""
        ratings = self.ratings
        translations = ratings.of["translation"].to_numpy()
        ids, groups = np.unique(translations[self.units.rows], return_inverse=True)
        within, pair_groups = self.units.pairwise_pearson(groups)
        pooled, _ = self.units.pairwise_pearson(np.zeros_like(groups))
        items = ratings.of[ratings.level].to_numpy(np.int64)
        same_order = order_agreement(
            items, ratings.sheets, dense_ranks(translations), self.scores, ratings.clusters
        )
        statistics = {
            "pairwise_pearson": self._mean_of_pairs(within),
            "pairwise_pearson_pooled": self._mean_of_pairs(pooled),
            "order_agreement": self.estimate(*same_order),
        }
        by_translation = {
            int(key): self._mean_of_pairs(within[:, pair_groups == group]) for group, key in enumerate(ids)
        }
        return statistics, by_translation


def _agreement(
    study: Study, ratings: Ratings, category: int, expertise: str | None, *, is_standardised: bool
) -> Agreement:
    scores = (ratings.standardised if is_standardised else ratings.scores)[:, category]
    if expertise is not None:
        scores = np.where(ratings.of["expertise"] == expertise, scores, np.nan)
    measurer = _Measurer(ratings, scores)
    by_translation: dict[int, Estimate] = {}
    if not len(measurer.units.rows):
        names = CHANGED_BY_STANDARDISING if is_standardised else STATISTICS
        statistics = dict.fromkeys(names, Estimate(None, None, None, 0, NO_OVERLAP))
    elif is_standardised:
        statistics = measurer.on_scores()
    else:
        on_pairs, by_translation = measurer.on_pairs()
        statistics = measurer.on_scores() | on_pairs
    by_name = {study.names[key]: estimate for key, estimate in by_translation.items()}
    return Agreement(
        ratings.level, study.categories[category], expertise, is_standardised, statistics, by_name
    )


def agreements(study: Study) -> list[Agreement]:
    measured = []
    for ratings in study.levels:
        present = set(ratings.of["expertise"])
        groups = [expertise for expertise in EXPERTISE_PLURALS if expertise in present and len(present) > 1]
        for expertise in [None, *groups]:
            for is_standardised in (False, True):
                measured += [
                    _agreement(study, ratings, category, expertise, is_standardised=is_standardised)
                    for category in range(len(study.categories))
                ]
    return measured


def reliabilities(study: Study) -> list[Reliability]:
    """For the levels at which raters agree at all."""
    measured = []
    for ratings in study.levels:
        measurer = _Measurer(ratings, ratings.scores[:, study.overall])
        if not len(measurer.units.rows):
            continue
        of_one_rater, _ = measurer.units.icc
        if of_one_rater[0] > 0:
            by_count = {count: measurer.estimate(of_the_mean(of_one_rater, count)) for count in RATER_COUNTS}
            measured.append(Reliability(ratings.level, by_count))
    return measured
