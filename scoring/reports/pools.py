"""What each pool's judgements show so far: what is decided, what is open, and where its aim should spend."""

import math
from itertools import pairwise

import numpy as np
import pandas as pd
from django.utils import timezone

from annotation.common.phrasing import counted, listed
from annotation.projects.audit_log import log_event
from annotation.projects.lifecycle import lock_project
from annotation.rating.campaigns.pool.outlook import Outlook, Placing, keep_outlook
from annotation.rating.campaigns.pool.stock import Stock, kept_stock, take_stock
from annotation.rating.judgements import campaign_judgements
from annotation.rating.models import BY_RUBRIC, Aim, Campaign
from scoring.design.estimates import PassageScores, estimate, softened
from scoring.design.priorities import Prospect
from scoring.reports.judgements import JudgedScores, imported_scores, own_scores
from scoring.reports.leaders import lead_in
from scoring.reports.ranking.conclusions import FOR_A_POOL, headline
from scoring.reports.ranking.results import Ranking, rank
from scoring.reports.study import Study
from scoring.stats.comparison import Verdict
from scoring.stats.levels import LEVEL
from scoring.stats.repeated_looks import watched

ACTOR = "The campaign's aim"
# How many times the judgements so far are tried, in looking for enough.
GROWTHS = np.geomspace(1.05, 100, 94)


def _judged(study: Study, campaign: Campaign, names: list[str]) -> JudgedScores | None:
    """Ratings by the rubric are pooled, so those of other campaigns count too."""
    if campaign.protocol in BY_RUBRIC:
        judgements = [own_scores(study, study.ratings, study.overall)]
    else:
        own = {named.name for named in campaign_judgements(study.project) if named.campaign == campaign}
        judgements = [judged for judged in imported_scores(study) if judged.kind.name in own]
    for judged in judgements:
        rows = judged.rows[judged.rows["translation"].isin(names)]
        if len(rows):
            return JudgedScores(judged.kind, rows)
    return None


def _passage_of_segments(study: Study, stock: Stock) -> pd.Series:
    """By the number of each segment that is in the pool."""
    places = dict(study.project.documents.values_list("pk", "position"))
    passage_at = {
        (places.get(passage.document), position): index
        for index, passage in enumerate(stock.passages)
        for position in passage.positions
    }
    segments = study.segments[["document", "position"]].itertuples(index=False, name=None)
    return pd.Series([passage_at.get(segment) for segment in segments], dtype="Int64")


def _prospects(study: Study, stock: Stock, judged: JudgedScores, ranking: Ranking) -> dict[int, Prospect]:
    """As a replay has them, once each rater's severity is taken out."""
    leniencies = {rater: leniency.value or 0.0 for rater, leniency in ranking.leniencies.items()}
    scores = judged.rows["score"] - [leniencies.get(rater, 0.0) for rater in judged.rows["rater"]]
    rows = judged.rows.assign(
        passage=judged.rows["within"].map(_passage_of_segments(study, stock)),
        score=scores,
        softened=softened(scores.to_numpy(), scores.max()),
    ).dropna(subset="passage")
    if rows.empty:
        return {}

    def table(column: str) -> pd.DataFrame:
        means = rows.pivot_table(column, "passage", "translation")
        names = [study.names[translation] for translation in stock.translations]
        return means.reindex(index=range(len(stock.passages)), columns=names)

    means = table("score")
    passage_scores = PassageScores(
        sizes=np.array([len(passage.positions) for passage in stock.passages], float),
        means=means.fillna(0).to_numpy(),
        softened_means=table("softened").fillna(0).to_numpy(),
    )
    prospects = estimate(passage_scores, means.notna().to_numpy())
    lead = lead_in(ranking.standings)
    # If the leader has no verdict against anyone, it is the leader that lacks passages.
    untested = [lead.first] if lead.is_untested else lead.untested
    return {
        translation: prospect._replace(
            is_beaten=study.names[translation] in lead.better_than,
            is_untested=study.names[translation] in untested,
        )
        for translation, prospect in zip(stock.translations, prospects, strict=True)
    }


def undecided_pairs(ranking: Ranking, aim: str) -> list[tuple[str, str]]:
    """The comparisons that stand between the ranking and the aim, the highest first."""
    standings = ranking.standings
    first, *rivals = standings.names
    wanted = [(first, rival) for rival in rivals] if aim == Aim.BEST else pairwise(standings.names)
    return [pair for pair in wanted if standings.between(*pair).verdict != Verdict.BETTER]


def _growth_to_decide(ranking: Ranking, pair: tuple[str, str]) -> float | None:
    comparison = ranking.standings.between(*pair)
    difference = watched(ranking.differences.get(pair) or ranking.differences[pair[1], pair[0]])
    # The correction for the other pairs is taken to stay as it is.
    level = LEVEL * (comparison.p or 1) / (comparison.p_adjusted or 1)
    for growth in GROWTHS:
        p = difference.p_after_growing(growth)
        if p is not None and p < level:
            return float(growth)
    return None


def _more_judgements(
    ranking: Ranking, pair: tuple[str, str], growth: float, aim: str, per_screen: int
) -> int:
    counts = {ranked.name: ranked.estimate.n for ranked in ranking.translations}
    paid_for = max(2, per_screen) * counts[pair[0]] if aim == Aim.BEST else sum(counts.values())
    # Two figures, since it is a guess.
    return max(1, round(float(f"{paid_for * (growth - 1):.2g}")))


def _conclusions(ranking: Ranking, aim: str, unjudged: list[str]) -> list[str]:
    sentences = [headline(ranking, FOR_A_POOL)]
    pairs = ranking.standings.pairs()
    if aim != Aim.BEST and len(pairs) > 1:
        decided = sum(comparison.is_decided for _, _, comparison in pairs)
        sentences.append(f"Of {len(pairs):,} pairs, {counted(decided, 'is', 'are')} decided.")
    if unjudged:
        sentences.append(f"There is no judgement yet of {listed(unjudged)}.")
    return sentences


def find_outlook(study: Study, campaign: Campaign) -> Outlook | None:
    stock = kept_stock(campaign) or take_stock(campaign)
    # A translation that was added after the study was read is left to the next job.
    if not study.names.keys() >= set(stock.translations):
        return None
    names = [study.names[translation] for translation in stock.translations]
    judged = _judged(study, campaign, names)
    if judged is None:
        return None
    ranking = rank(judged, with_raters=True, is_watched=True)
    unjudged = [name for name in names if name not in ranking.standings.names]
    undecided = undecided_pairs(ranking, campaign.aim)
    question = next((pair for pair in undecided[:1] if ranking.standings.between(*pair).p is not None), None)
    more_judgements = None
    more_of_each = {}
    if question and (growth := _growth_to_decide(ranking, question)):
        more_judgements = _more_judgements(ranking, question, growth, campaign.aim, stock.per_screen)
        for name in question:
            so_far = ranking.translation(name).estimate.n
            more_of_each[stock.translations[names.index(name)]] = math.ceil(so_far * (growth - 1))
    placings = []
    for ranked in ranking.translations:
        rank_from, rank_to = ranking.standings.rank_range(ranked.name)
        placings.append(
            Placing(
                translation=ranked.name,
                estimate=judged.kind.shown(ranked.estimate.value or 0),
                judgements=ranked.estimate.n,
                rank_from=rank_from,
                rank_to=rank_to + len(unjudged),
            )
        )
    return Outlook(
        as_of=timezone.now(),
        prospects={} if campaign.aim == Aim.EVEN else _prospects(study, stock, judged, ranking),
        placings=placings,
        is_penalty=judged.kind.is_penalty,
        conclusions=_conclusions(ranking, campaign.aim, unjudged),
        is_aim_met=len(names) > 1 and not undecided and not unjudged,
        open_question=question,
        other_open_questions=max(0, len(undecided) - 1),
        more_judgements=more_judgements,
        more_of_each=more_of_each,
    )


def store_outlook(campaign: Campaign, outlook: Outlook | None) -> None:
    """`campaign` is as it was read for the outlook. Needs a transaction."""
    project = campaign.project
    lock_project(project)
    unchanged = project.campaigns.filter(pk=campaign.pk, aim=campaign.aim)
    if not unchanged.exists():
        return
    keep_outlook(campaign, outlook)
    stopping = unchanged.filter(stops_when_met=True, is_finished=False)
    # Only once, or a coordinator could never open it again.
    if outlook and outlook.is_aim_met and stopping.update(is_finished=True, stops_when_met=False):
        log_event(project, ACTOR, f"Closed the pool {campaign.name}, since its aim is met.")
