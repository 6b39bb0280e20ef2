"""Signs of how carefully each rater works. docs/methods.md defines them. Only workers import this."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd
from django.db.models import Count, Max
from scipy.stats import ttest_1samp

from annotation.common.joins import run_at
from annotation.projects.models import Project
from annotation.projects.rubric import Rubric
from annotation.rating.exercises.expectations import expectations_met
from annotation.rating.judgements import campaign_judgements, own_ratings
from annotation.rating.models import (
    BY_RUBRIC,
    Assignment,
    Column,
    Columns,
    ProtocolName,
    Purpose,
    SegmentRating,
)
from annotation.rating.protocols.protocol import ONE_SCORE
from annotation.rating.protocols.spans import read_spans

CELL = ["task", "document", "position", "last", "translation"]
FEWEST_TEXTS = 20
FEWEST_DOCUMENTS = 5
# That of a non-translation.
WORST_PENALTY = 25


@dataclass
class RaterCheck:
    """A row of the raters table. A measure is None where there is too little to compute it from."""

    rater: str
    expertise: str
    left_out: int
    documents: int
    texts: int
    agreement: float | None
    agreement_n: int
    gap: float | None
    straight_lining: float | None
    seconds_per_text: float | None
    position_bias: float | None
    position_bias_p: float | None
    checks_passed: int
    checks: int
    practice_met: int
    practice: int
    flags: str = ""


# A column's id and a position; the overall score; the least and most of the text's scores, and their number.
ScoreRow = tuple[int, int, float, float, float, int]


def _by_rubric(columns: Columns, rubric: Rubric) -> Iterator[ScoreRow]:
    overall = rubric.overall.key
    entered = columns.by_rubric().ratings().values_list("column", "position", "scores")
    for column, position, scores in entered.iterator():
        if overall in scores:
            yield column, position, scores[overall], min(scores.values()), max(scores.values()), len(scores)


def _on_the_rubrics_scale(project: Project) -> Iterator[ScoreRow]:
    """The other protocols' scores and penalties, so that one measure and one flag serve every rater."""
    rubric = project.rubric
    judgements = {own.campaign.pk: own for own in campaign_judgements(project)}
    entered = own_ratings(project, left_out=True)
    rows = entered.values_list("column__assignment__campaign", "column", "position", "scores", "spans")
    for campaign, column, position, scores, spans in rows.iterator():
        judgement = judgements[campaign]
        score = judgement.score(scores, read_spans(spans) if spans else None)
        if score is not None:
            share = max(0, 1 + score / WORST_PENALTY) if judgement.is_penalty else score / ONE_SCORE.highest
            rescaled = rubric.lowest + share * (rubric.highest - rubric.lowest)
            # Equal scores side by side are usual here, so they add nothing to straight-lining.
            yield column, position, rescaled, rescaled, rescaled, 0


def _ratings(project: Project) -> pd.DataFrame:
    """A row per submitted segment rating, with the mean that other raters who count gave the same text."""
    counted = Column.objects.of(project).counted(left_out=True)
    lookups = {
        "column": "pk",
        "assignment": "assignment",
        "rater": "assignment__member",
        "left_out": "assignment__member__is_left_out",
        "document": "assignment__document",
        "translation": "translation",
        "number": "number",
        "task": "assignment__protocol",
        "joined": "assignment__joined",
    }
    column_rows = counted.values_list(*lookups.values())
    columns = pd.DataFrame(list(column_rows), columns=list(lookups))
    columns["task"] = columns["task"].where(~columns["task"].isin(BY_RUBRIC), ProtocolName.GRID)
    # The grid was as wide as the rater saw it, with any columns that do not count.
    widths = Column.objects.of(project).order_by().values_list("assignment").annotate(Max("number"))
    columns["width"] = columns["assignment"].map(dict(widths))
    rows = [*_by_rubric(counted, project.rubric), *_on_the_rubrics_scale(project)]
    ratings = pd.DataFrame(rows, columns=["column", "position", "score", "least", "most", "scores"]).merge(
        columns
    )
    ratings = ratings.astype({"score": float, "left_out": bool})
    # A run and its first segment are different texts.
    ratings["last"] = [
        run_at(*row)[-1] for row in zip(ratings["position"], ratings.pop("joined"), strict=True)
    ]
    is_counted = ~ratings["left_out"]
    own = ratings.assign(total=ratings["score"].where(is_counted, 0), count=is_counted.astype(int))
    others = own.groupby(CELL)[["total", "count"]].transform("sum") - own[["total", "count"]]
    mean_of_others = others["total"] / others["count"].where(others["count"] > 0)
    return ratings.assign(others=mean_of_others.round(10))


def _agreement(shared: pd.DataFrame) -> float | None:
    """The correlation with other raters, over the texts that they rated too."""
    is_defined = len(shared) >= 3 and shared["score"].nunique() > 1 and shared["others"].nunique() > 1
    return float(np.corrcoef(shared["score"], shared["others"])[0, 1]) if is_defined else None


def _gap(own: pd.DataFrame, means: "pd.Series[float]") -> float | None:
    """The rater's lead of the project's best translation over its worst. Noise averages to nothing."""
    ranked = means[means.index.isin(own["translation"])].sort_values(kind="stable")
    if len(ranked) < 2:
        return None
    table = own.pivot_table("score", ["document", "position", "last"], "translation")
    gaps = (table[ranked.index[-1]] - table[ranked.index[0]]).dropna()
    return float(gaps.mean()) if len(gaps) else None


def _first_column_leads(own: pd.DataFrame, means: "pd.Series[float]") -> "pd.Series[float]":
    """By assignment, how much more the first column gets than the last, beyond what its texts deserve."""
    wide = own[own["width"] > 1]
    surplus = wide["score"] - wide["others"].fillna(wide["translation"].map(means))
    first = surplus[wide["number"] == 1].groupby(wide["assignment"]).mean()
    last = surplus[wide["number"] == wide["width"]].groupby(wide["assignment"]).mean()
    return (first - last).dropna().round(10)


def _position_bias_p(leads: "pd.Series[float]") -> float | None:
    if len(leads) < FEWEST_DOCUMENTS:
        return None
    if leads.nunique() == 1:
        # The t-test is undefined without variance.
        return 1.0 if leads.iloc[0] == 0 else 0.0
    return float(ttest_1samp(leads, 0).pvalue)


def _straight_lining(own: pd.DataFrame) -> float | None:
    by_segment = own.groupby(["assignment", "position"])
    segments = by_segment.agg(least=("least", "min"), most=("most", "max"), scores=("scores", "sum"))
    # One score on a screen is always in a straight line.
    segments = segments[segments["scores"] > 1]
    return float((segments["least"] == segments["most"]).mean()) if len(segments) else None


def _texts_entered(project: Project) -> dict[int, int]:
    """By assignment. A rating that does not count took its time too."""
    entered = SegmentRating.objects.filter(column__translation__project=project)
    return dict(entered.values_list("column__assignment").annotate(Count("id")))


def _seconds_per_text(assignments: list[Assignment], texts: dict[int, int]) -> float | None:
    """Measured time comes first here: stated time is what a hasty rater would overstate."""
    seconds = {
        assignment.pk: assignment.active_seconds or 60 * (assignment.minutes or 0)
        for assignment in assignments
    }
    paces = [
        time / texts[assignment_id]
        for assignment_id, time in seconds.items()
        if time and assignment_id in texts
    ]
    return float(np.median(paces)) if paces else None


def _is_far_below(value: float | None, everyone: Iterable[float | None], share: float) -> bool:
    """Whether the value is less than this share of the median rater's."""
    known = [other for other in everyone if other is not None]
    if value is None or not known:
        return False
    typical = float(np.median(known))
    return typical > 0 and value < share * typical


def _flags(row: RaterCheck, rows: list[RaterCheck], span: int) -> list[str]:
    """Where to look first. Flags compare with the project's typical rater, and prove nothing."""
    flags = []
    if row.texts >= FEWEST_TEXTS:
        if _is_far_below(row.agreement, (other.agreement for other in rows), 1 / 2):
            flags.append("agreement")
        if _is_far_below(row.gap, (other.gap for other in rows), 1 / 3):
            flags.append("gap")
        if (row.straight_lining or 0) > 0.5:
            flags.append("straight_lining")
    if _is_far_below(row.seconds_per_text, (other.seconds_per_text for other in rows), 1 / 3):
        flags.append("seconds_per_text")
    is_biased = row.position_bias_p is not None and row.position_bias_p < 0.01
    if is_biased and abs(row.position_bias or 0) > span / 20:
        flags.append("position_bias")
    if row.checks_passed < row.checks:
        flags.append("checks")
    return flags


def rater_checks(project: Project) -> list[dict[str, Any]]:
    """A `RaterCheck`, as a table row, for everyone who has submitted anything, even if left out."""
    ratings = _ratings(project)
    met = expectations_met(Assignment.objects.of(project))
    texts_entered = _texts_entered(project)
    means = ratings[~ratings["left_out"]].groupby("translation")["score"].mean()
    by_rater = dict(list(ratings.groupby("rater")))
    submitted: dict[int, list[Assignment]] = {}
    for assignment in Assignment.objects.of(project).counted(left_out=True):
        submitted.setdefault(assignment.member_id, []).append(assignment)
    rows = []
    for member in project.members.all():
        own = by_rater.get(member.pk, ratings[:0])
        assignments = submitted.get(member.pk, [])
        checks = met[member.pk, Purpose.CHECK]
        practice = met[member.pk, Purpose.PRACTICE]
        if not (assignments or checks or practice):
            continue
        shared = own.dropna(subset="others")
        leads = _first_column_leads(own, means)
        row = RaterCheck(
            rater=member.pseudonym,
            expertise=member.expertise,
            left_out=int(member.is_left_out),
            documents=len(assignments),
            texts=len(own),
            agreement=_agreement(shared),
            agreement_n=len(shared),
            gap=_gap(own, means),
            straight_lining=_straight_lining(own),
            seconds_per_text=_seconds_per_text(assignments, texts_entered),
            position_bias=float(leads.mean()) if len(leads) else None,
            position_bias_p=_position_bias_p(leads),
            checks_passed=sum(checks),
            checks=len(checks),
            practice_met=sum(practice),
            practice=len(practice),
        )
        rows.append(row)
    span = project.rubric.highest - project.rubric.lowest
    for row in rows:
        row.flags = " ".join(_flags(row, rows, span))
    return [asdict(row) for row in rows]
