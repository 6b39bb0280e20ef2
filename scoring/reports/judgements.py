"""A project's own ratings and its imported judgements, in one shape."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from scoring.reports.study import Ratings, Study
from scoring.stats.rankings import shares_won

# `within` is what translations are compared within: a segment, a whole document or one ranking.
COLUMNS = ["translation", "within", "unit", "domain", "rater", "score"]


@dataclass(frozen=True)
class JudgementKind:
    # As tables name it: a category's key, or the name of an imported set.
    name: str
    # As pages name it.
    label: str
    is_imported: bool = False
    is_penalty: bool = False
    is_ranking: bool = False

    def shown(self, score: float) -> float:
        """Higher is better in all computing, but a penalty is shown as a penalty."""
        return 0 - score if self.is_penalty else score


@dataclass(frozen=True)
class JudgedScores:
    kind: JudgementKind
    # A row per score, with COLUMNS. The translation is a name, and an unknown rater is empty.
    rows: pd.DataFrame

    @cached_property
    def raters(self) -> list[str]:
        return sorted(self.rows["rater"].unique())


def _with_context(study: Study, rows: pd.DataFrame) -> pd.DataFrame:
    named = rows.assign(
        translation=rows["translation"].map(study.names), domain=rows["document"].map(study.domains)
    )
    return named.dropna(subset="score")[COLUMNS].reset_index(drop=True)


def own_scores(study: Study, ratings: Ratings, category: int) -> JudgedScores:
    """`category` is its place in the rubric."""
    label = study.project.rubric.categories[category].label
    rows = ratings.of.assign(score=ratings.scores[:, category], within=ratings.of[ratings.level])
    return JudgedScores(JudgementKind(study.categories[category], label), _with_context(study, rows))


def imported_scores(study: Study) -> list[JudgedScores]:
    judgements = []
    for name, rows in study.judgements.groupby("name", sort=False):
        is_ranking = bool(rows["is_ranking"].iloc[0])
        is_penalty = bool(rows["is_penalty"].iloc[0])
        if is_ranking:
            rankings = np.asarray(rows.groupby(["segment", "group"]).ngroup(), np.int64)
            rows = rows.assign(within=rankings, score=shares_won(rankings, rows["score"].to_numpy()))
        else:
            rows = rows.assign(within=rows["segment"])
        kind = JudgementKind(str(name), str(name), True, is_penalty, is_ranking)
        judgements.append(JudgedScores(kind, _with_context(study, rows)))
    return judgements
