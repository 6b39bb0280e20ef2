"""Ranking the translations by one judgement."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from scoring.arrays import Floats, Integers
from scoring.reports.judgements import JudgedScores, JudgementKind
from scoring.stats.adjusted_means import AdjustedMeans, ScoreRows
from scoring.stats.comparison import compare
from scoring.stats.standings import Standings
from scoring.stats.uncertainty import Estimate


@dataclass(frozen=True)
class RankedTranslation:
    name: str
    plain_mean: float
    # Allows for which segments and raters it had.
    estimate: Estimate
    documents: int


@dataclass(frozen=True)
class Ranking:
    """Higher is better in all its numbers."""

    kind: JudgementKind
    # Best first.
    translations: list[RankedTranslation]
    standings: Standings
    documents: int
    # Pseudonyms. Scores whose rater is not known have one empty name between them.
    raters: list[str]
    # How far each rater scores above the others, on like texts.
    leniencies: dict[str, Estimate]

    @property
    def only_rater(self) -> str:
        return self.raters[0] if len(self.raters) == 1 else ""

    @property
    def estimates(self) -> dict[str, float]:
        return {ranked.name: ranked.estimate.value or 0.0 for ranked in self.translations}


def _numbered(labels: pd.Series) -> tuple[Integers, list[str]]:
    """In the order of the names, so that nothing depends on what was imported first."""
    numbers, names = pd.factorize(labels, sort=True)
    return numbers.astype(np.int64), list(names)


def _domain_weights(rows: pd.DataFrame) -> Floats:
    sizes = rows.groupby("domain")["score"].transform("size").to_numpy(float)
    return np.asarray(sizes.mean() / sizes)


def _plain_means(rows: pd.DataFrame, *, equal_domains: bool) -> pd.Series:
    if equal_domains:
        return rows.groupby(["translation", "domain"])["score"].mean().groupby("translation").mean()
    return rows.groupby("translation")["score"].mean()


def rank(judged: JudgedScores, *, equal_domains: bool = False, with_raters: bool = False) -> Ranking:
    """There must be at least one score."""
    rows = judged.rows
    translation_numbers, names = _numbered(rows["translation"])
    rater_numbers, raters = _numbered(rows["rater"])
    model = AdjustedMeans(
        ScoreRows(
            scores=rows["score"].to_numpy(float),
            translations=translation_numbers,
            segments=rows["within"].to_numpy(np.int64),
            documents=rows["unit"].to_numpy(np.int64),
            raters=rater_numbers,
            weights=_domain_weights(rows) if equal_domains else None,
        )
    )
    plain_means = _plain_means(rows, equal_domains=equal_domains)
    translations = [
        RankedTranslation(name, float(plain_means[name]), mean.estimate(), int(documents))
        for name, mean, documents in zip(names, model.means(), model.document_counts, strict=True)
    ]
    # Rounded, so that estimates which are equal on paper stay in the order of their names.
    translations.sort(key=lambda ranked: -round(ranked.estimate.value or 0, 9))

    pairs = list(combinations(range(len(names)), 2))
    comparisons = compare(model.differences(pairs))
    by_names = {
        (names[first], names[second]): comparison
        for (first, second), comparison in zip(pairs, comparisons, strict=True)
    }
    leniencies = {}
    if with_raters and len(raters) > 1:
        for rater, leniency in zip(raters, model.leniencies(), strict=True):
            leniencies[rater] = leniency.estimate("No other rater had any of this rater’s segments.")
    standings = Standings([ranked.name for ranked in translations], by_names)
    return Ranking(judged.kind, translations, standings, rows["unit"].nunique(), raters, leniencies)
