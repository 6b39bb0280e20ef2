"""The human side: one score for each judged cell. A cell is one translation of one segment."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from scoring.arrays import Integers
from scoring.reports.study import Study
from scoring.stats.rankings import from_rankings

CELL = ["document", "segment", "translation"]


@dataclass(frozen=True)
class HumanSide:
    """What the results need to know of a judgement."""

    name: str
    # How a sentence speaks of it.
    label: str
    is_imported: bool
    is_ranking: bool
    # The pseudonym, if all scores are one known rater's.
    only_rater: str

    @property
    def tab(self) -> str:
        return self.name if self.is_imported else "Our ratings"

    @property
    def headline(self) -> str:
        """The statistic that verdicts go by."""
        return "wmt12_tau" if self.is_ranking else "kendall_b"


@dataclass(frozen=True)
class HumanScores:
    side: HumanSide
    # The columns of CELL and score, in reading order.
    cells: pd.DataFrame
    # The better and the worse cell of each pair that a ranking tells apart.
    ranked: tuple[Integers, Integers] | None = None


def _only_rater(scores: pd.DataFrame) -> str:
    raters = scores["rater"].unique()
    return str(raters[0]) if len(raters) == 1 else ""


def _averaged(scores: pd.DataFrame) -> pd.DataFrame:
    """Rounded, so that means which are equal on paper are tied whatever the order of summing."""
    return scores.groupby(CELL, as_index=False).agg(score=("score", "mean")).round({"score": 10})


def own_ratings(
    study: Study, category: str, *, standardised: bool = False, expertise: str | None = None
) -> HumanScores:
    table = study.ratings.standardised if standardised else study.ratings.scores
    scores = study.ratings.of.assign(score=table[:, study.categories.index(category)]).dropna(subset="score")
    details = []
    if expertise:
        scores = scores[scores["expertise"] == expertise]
        details.append(expertise)
    if standardised:
        details.append("standardised")
    name = f"{category} ({', '.join(details)})" if details else category
    label = f"the raters’ {name} scores"
    side = HumanSide(name, label, is_imported=False, is_ranking=False, only_rater=_only_rater(scores))
    return HumanScores(side, _averaged(scores))


def _imported(name: str, rows: pd.DataFrame) -> HumanScores:
    is_ranking = bool(rows["is_ranking"].iloc[0])
    label = f"the {name} {'rankings' if is_ranking else 'judgements'}"
    side = HumanSide(name, label, is_imported=True, is_ranking=is_ranking, only_rater=_only_rater(rows))
    if not is_ranking:
        return HumanScores(side, _averaged(rows.dropna(subset="score")))
    places, cells = np.unique(rows[CELL].to_numpy(np.int64), axis=0, return_inverse=True)
    preferences = from_rankings(rows["group"].to_numpy(), cells, rows["score"].to_numpy())
    scores = pd.DataFrame(places[preferences.cells], columns=CELL).assign(score=preferences.scores)
    return HumanScores(side, scores, (preferences.better, preferences.worse))


def imported_judgements(study: Study) -> list[HumanScores]:
    return [_imported(str(name), rows) for name, rows in study.judgements.groupby("name", sort=False)]


def judgements_of(study: Study) -> list[HumanScores]:
    """Those that a report has a tab for."""
    judgements = [*imported_judgements(study), own_ratings(study, study.categories[study.overall])]
    return [human for human in judgements if len(human.cells)]
