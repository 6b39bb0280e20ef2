"""Ranking the translations by one judgement."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from scoring.arrays import Floats, Integers
from scoring.reports.judgements import JudgedScores, JudgementKind
from scoring.stats.adjusted_means import AdjustedMeans, ScoreRows
from scoring.stats.comparison import compare
from scoring.stats.repeated_looks import watched
from scoring.stats.standings import Standings
from scoring.stats.uncertainty import Estimate, Measured

# With this share of the scores, what is found is in effect one rater's finding.
SHARE_OF_ONLY_RATER = 0.95


@dataclass(frozen=True)
class RankedTranslation:
    name: str
    plain_mean: float
    # Allows for which segments and raters it had.
    estimate: Estimate
    documents: int
    only_rater: str
    # The translations that have none of its segments.
    never_met: set[str]


@dataclass(frozen=True)
class Ranking:
    """Higher is better in all its numbers."""

    kind: JudgementKind
    # Best first.
    translations: list[RankedTranslation]
    standings: Standings
    # What the verdicts are on. Every pair once, in either order.
    differences: dict[tuple[str, str], Measured]
    documents: int
    # Pseudonyms. Scores whose rater is not known have one empty name between them.
    raters: list[str]
    # How far each rater scores above the others, on like texts.
    leniencies: dict[str, Estimate]
    only_rater: str

    def translation(self, name: str) -> RankedTranslation:
        return next(ranked for ranked in self.translations if ranked.name == name)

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


def _only_rater(rater_numbers: Integers, raters: list[str]) -> str:
    counts = np.bincount(rater_numbers)
    return raters[counts.argmax()] if counts.max() >= SHARE_OF_ONLY_RATER * counts.sum() else ""


def _never_met(rows: pd.DataFrame, translation_numbers: Integers, names: list[str]) -> list[set[str]]:
    segment_numbers, segments = pd.factorize(rows["within"])
    has_segment = np.zeros((len(names), len(segments)), np.float32)
    has_segment[translation_numbers, segment_numbers] = 1
    shared_counts = has_segment @ has_segment.T
    return [{names[other] for other in np.flatnonzero(counts == 0)} for counts in shared_counts]


def _differences(model: AdjustedMeans, names: list[str]) -> dict[tuple[str, str], Measured]:
    pairs = list(combinations(range(len(names)), 2))
    return dict(zip(combinations(names, 2), model.differences(pairs), strict=True))


def rank(
    judged: JudgedScores, *, equal_domains: bool = False, with_raters: bool = False, is_watched: bool = False
) -> Ranking:
    """There must be at least one score. The verdicts on a watched study hold whenever it is stopped."""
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
    never_met = _never_met(rows, translation_numbers, names)
    translations = [
        RankedTranslation(
            name=names[number],
            plain_mean=float(plain_means[names[number]]),
            estimate=mean.estimate(),
            documents=int(model.document_counts[number]),
            only_rater=_only_rater(rater_numbers[translation_numbers == number], raters),
            never_met=never_met[number],
        )
        for number, mean in enumerate(model.means())
    ]
    # Rounded, so that estimates which are equal on paper stay in the order of their names.
    translations.sort(key=lambda ranked: -round(ranked.estimate.value or 0, 9))

    leniencies = {}
    if with_raters and len(raters) > 1:
        for rater, leniency in zip(raters, model.leniencies(), strict=True):
            leniencies[rater] = leniency.estimate(
                "The design does not tell this rater’s severity from quality."
            )
    differences = _differences(model, names)
    if is_watched:
        differences = {pair: watched(difference) for pair, difference in differences.items()}
    comparisons = dict(zip(differences, compare(list(differences.values())), strict=True))
    return Ranking(
        kind=judged.kind,
        translations=translations,
        standings=Standings([ranked.name for ranked in translations], comparisons),
        differences=differences,
        documents=rows["unit"].nunique(),
        raters=raters,
        leniencies=leniencies,
        only_rater=_only_rater(rater_numbers, raters),
    )
