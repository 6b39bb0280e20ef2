"""How good each translation is, by category and level."""

from dataclasses import dataclass

import numpy as np

from scoring.arrays import Floats
from scoring.reports.judgements import own_scores
from scoring.reports.ranking.results import Ranking, rank
from scoring.reports.study import Ratings, Study
from scoring.stats.uncertainty import Estimate


@dataclass(frozen=True)
class CategoryQuality:
    ranking: Ranking
    # By translation, with an interval of its own.
    plain_means: dict[str, Estimate]


@dataclass(frozen=True)
class LevelQuality:
    level: str
    # By the keys of those categories that have a score, in the rubric's order.
    categories: dict[str, CategoryQuality]
    # The overall category or, if that has no score yet, the first that has.
    main: CategoryQuality


def scores_where(ratings: Ratings, category: int, **wanted: object) -> Floats:
    """A category's scores, with NaN in the rows that do not have these values."""
    is_wanted = np.all([ratings.of[column].to_numpy() == value for column, value in wanted.items()], axis=0)
    return np.where(is_wanted, ratings.scores[:, category], np.nan)


def _level_quality(study: Study, ratings: Ratings) -> LevelQuality:
    rated = sorted(set(ratings.of["translation"]))
    categories = {}
    for category, key in enumerate(study.categories):
        judged = own_scores(study, ratings, category)
        if len(judged.rows):
            plain_means = {
                study.names[translation]: ratings.clusters.mean(
                    scores_where(ratings, category, translation=translation)
                )
                for translation in rated
            }
            categories[key] = CategoryQuality(rank(judged), plain_means)
    main = categories.get(study.categories[study.overall]) or next(iter(categories.values()))
    return LevelQuality(ratings.level, categories, main)


def quality(study: Study) -> list[LevelQuality]:
    return [_level_quality(study, ratings) for ratings in study.levels]


def ranked_translations(study: Study) -> list[int]:
    """The ids of those with an overall score, best first."""
    judged = own_scores(study, study.levels[0], study.overall)
    if not len(judged.rows):
        return []
    ids = {name: key for key, name in study.names.items()}
    return [ids[name] for name in rank(judged).standings.names]
