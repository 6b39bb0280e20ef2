"""The human side: one score for each judged cell. A cell is one translation of one segment."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from scoring.arrays import Integers
from scoring.reports.study import Study
from scoring.stats.adjusted_means import AdjustedMeans, ScoreRows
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
    # Whether verdicts change once the raters' severity is taken out. Raw scores then support no claim.
    is_skewed_by_raters: bool = False
    # Whether it scores groups of translations that the ranking cannot compare.
    has_unlinked_groups: bool = False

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
    # The single scores that the cells are means of, each with its rater and unit. Rankings have none.
    scores: pd.DataFrame | None = None


def _only_rater(scores: pd.DataFrame) -> str:
    raters = scores["rater"].unique()
    return str(raters[0]) if len(raters) == 1 else ""


def _averaged(scores: pd.DataFrame) -> pd.DataFrame:
    """Rounded, so that means which are equal on paper are tied whatever the order of summing."""
    return scores.groupby(CELL, as_index=False).agg(score=("score", "mean")).round({"score": 10})


def _have_different_raters(scores: pd.DataFrame) -> bool:
    if scores["rater"].nunique() < 2:
        return False
    counts = scores.groupby([*CELL, "rater"]).size()
    cell_count = scores.groupby(CELL).ngroups
    return len(counts) < cell_count * scores["rater"].nunique() or counts.nunique() > 1


def without_severity(human: HumanScores) -> HumanScores | None:
    """The same cells, less the raters' effects as the ranking fits them. None if no cell would move."""
    scores = human.scores
    if scores is None or not _have_different_raters(scores):
        return None
    raters = pd.factorize(scores["rater"], sort=True)[0].astype(np.int64)
    model = AdjustedMeans(
        ScoreRows(
            scores=scores["score"].to_numpy(float),
            translations=pd.factorize(scores["translation"])[0].astype(np.int64),
            segments=scores["segment"].to_numpy(np.int64),
            documents=scores["unit"].to_numpy(np.int64),
            raters=raters,
        )
    )
    leniencies = np.array([leniency.value or 0 for leniency in model.leniencies()])
    if np.allclose(leniencies, 0):
        return None
    return HumanScores(human.side, _averaged(scores.assign(score=scores["score"] - leniencies[raters])))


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
    return HumanScores(side, _averaged(scores), scores=scores)


def _imported(name: str, rows: pd.DataFrame) -> HumanScores:
    is_ranking = bool(rows["is_ranking"].iloc[0])
    label = f"the {name} {'rankings' if is_ranking else 'judgements'}"
    side = HumanSide(name, label, is_imported=True, is_ranking=is_ranking, only_rater=_only_rater(rows))
    if not is_ranking:
        scored = rows.dropna(subset="score")
        return HumanScores(side, _averaged(scored), scores=scored)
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
