"""The ranking report: every judgement of a project, ranked."""

from dataclasses import dataclass, field
from itertools import combinations

import numpy as np
import pandas as pd

from scoring.reports.judgements import JudgedScores, imported_scores, own_scores
from scoring.reports.ranking.results import Ranking, rank
from scoring.reports.study import Study
from scoring.stats.wmt_test import wmt_p_value

# More are not domains in the usual sense, and would each be too small to rank by.
MOST_DOMAINS = 20


@dataclass(frozen=True)
class WmtPair:
    """WMT's own test that the two differ. `first` has the higher mean."""

    first: str
    second: str
    p: float | None


@dataclass(frozen=True)
class JudgementRanking:
    ranking: Ranking
    # The overall category and imported sets, unlike the other categories. Only they have what follows.
    is_main: bool = False
    wmt_pairs: list[WmtPair] = field(default_factory=list)
    # Both need several domains.
    by_domain: dict[str, Ranking] = field(default_factory=dict)
    with_equal_domains: Ranking | None = None


@dataclass(frozen=True)
class RankingResults:
    # The main ones first.
    judgements: list[JudgementRanking]
    # By name. Kinds are as Kind labels them.
    colours: dict[str, int]
    kinds: dict[str, str]
    # Whether runs of segments stood in for documents that a file did not mark.
    has_runs: bool


def _wmt_pairs(judged: JudgedScores) -> list[WmtPair]:
    table = judged.rows.pivot_table("score", ["domain", "within"], "translation")
    domains = pd.factorize(table.index.get_level_values("domain"))[0].astype(np.int64)
    means = table.groupby("domain").mean().mean().sort_values(ascending=False, kind="stable")
    scores = {name: table[name].to_numpy() for name in means.index}
    return [
        WmtPair(first, second, wmt_p_value(scores[first] - scores[second], domains))
        for first, second in combinations(scores, 2)
    ]


def _in_full(judged: JudgedScores) -> JudgementRanking:
    ranking = rank(judged, with_raters=not judged.kind.is_ranking)
    wmt_pairs = [] if judged.kind.is_ranking else _wmt_pairs(judged)
    if not 1 < judged.rows["domain"].nunique() <= MOST_DOMAINS:
        return JudgementRanking(ranking, True, wmt_pairs)
    by_domain = {
        str(domain): rank(JudgedScores(judged.kind, rows)) for domain, rows in judged.rows.groupby("domain")
    }
    return JudgementRanking(ranking, True, wmt_pairs, by_domain, rank(judged, equal_domains=True))


def rank_all(study: Study) -> RankingResults:
    own = []
    if study.levels:
        own = [own_scores(study, study.levels[0], category) for category in range(len(study.categories))]
    overall = [own.pop(study.overall)] if own else []
    main = [_in_full(judged) for judged in (*overall, *imported_scores(study)) if len(judged.rows)]
    categories = [JudgementRanking(rank(judged)) for judged in own if len(judged.rows)]
    return RankingResults(
        judgements=main + categories,
        colours=study.colours,
        kinds={translation.name: translation.get_kind_display() for translation in study.translations},
        has_runs=study.has_runs,
    )
