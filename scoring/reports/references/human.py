"""The human side: one score for each judged cell."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from scoring.arrays import Integers
from scoring.reports.study import Study
from scoring.stats.rankings import from_rankings

CELL = ["document", "segment", "translation"]


@dataclass
class Human:
    name: str
    # How a sentence speaks of it.
    label: str
    is_outside: bool
    # The columns of CELL and score, in reading order.
    cells: pd.DataFrame
    # The better and the worse cell of each pair that a ranking tells apart.
    ranked: tuple[Integers, Integers] | None = None

    @property
    def tab(self) -> str:
        return self.name if self.is_outside else "Our ratings"

    @property
    def headline(self) -> str:
        return "kendall_b" if self.ranked is None else "wmt12_tau"


def _averaged(scores: pd.DataFrame) -> pd.DataFrame:
    """Rounded, so that means which are equal on paper are tied whatever the order of summing."""
    return (
        scores.dropna(subset="score")
        .groupby(CELL, as_index=False)
        .agg(score=("score", "mean"))
        .round({"score": 10})
    )


def own_ratings(
    study: Study, category: str, *, standardised: bool = False, expertise: str | None = None
) -> Human:
    ratings, column = study.ratings, study.categories.index(category)
    scores = ratings.of.assign(score=(ratings.standardised if standardised else ratings.scores)[:, column])
    details = ", ".join(filter(None, [expertise, "standardised" * standardised]))
    name = f"{category} ({details})" if details else category
    return Human(
        name,
        f"the raters’ {name} scores",
        False,
        _averaged(scores[scores["expertise"] == expertise] if expertise else scores),
    )


def _rankings(name: str, rows: pd.DataFrame) -> Human:
    places, cells = np.unique(rows[CELL].to_numpy(np.int64), axis=0, return_inverse=True)
    compared, shares, better, worse = from_rankings(rows["group"].to_numpy(), cells, rows["score"].to_numpy())
    scores = pd.DataFrame(places[compared], columns=CELL).assign(score=shares)
    return Human(name, f"the {name} rankings", True, scores, (better, worse))


def outside_judgements(study: Study) -> list[Human]:
    return [
        _rankings(str(name), rows)
        if rows["is_ranking"].iloc[0]
        else Human(str(name), f"the {name} judgements", True, _averaged(rows))
        for name, rows in study.judgements.groupby("name", sort=False)
    ]


def judgements_of(study: Study) -> list[Human]:
    """Those that a report has a tab for."""
    found = *outside_judgements(study), own_ratings(study, study.categories[study.overall])
    return [each for each in found if len(each.cells)]
