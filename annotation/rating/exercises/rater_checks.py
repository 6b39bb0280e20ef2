"""Signs of how carefully each rater works. docs/methods.md defines them. Only workers import this."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import ttest_1samp

from annotation.projects.models import Project
from annotation.rating.exercises.expectations import expectations_met
from annotation.rating.models import Assignment, Column, Purpose, SegmentRating

CELL = ["document", "position", "translation"]
FEWEST_TEXTS = 20
FEWEST_DOCUMENTS = 5


def _ratings(project: Project) -> pd.DataFrame:
    """A row per submitted segment rating, with the mean that other raters who count gave the same text."""
    assignments = Assignment.objects.of(project).counted(left_out=True)
    about = Column.objects.filter(assignment__in=assignments).values_list(
        *("pk", "assignment", "assignment__member", "assignment__member__is_left_out"),
        *("assignment__document", "translation", "number"),
    )
    names = ["column", "assignment", "rater", "left_out", "document", "translation", "number"]
    columns = pd.DataFrame(list(about), columns=names)
    columns["width"] = columns.groupby("assignment")["number"].transform("max")
    entered = SegmentRating.objects.filter(column__assignment__in=assignments)
    overall = project.rubric.overall.key
    rows = [
        (column, position, scores[overall], min(scores.values()), max(scores.values()))
        for column, position, scores in entered.values_list("column", "position", "scores").iterator()
        if overall in scores
    ]
    ratings = pd.DataFrame(rows, columns=["column", "position", "score", "least", "most"]).merge(columns)
    ratings = ratings.astype({"score": float, "left_out": bool})
    own = ratings.assign(
        total=ratings["score"] * ~ratings["left_out"], count=(~ratings["left_out"]).astype(int)
    )
    others = own.groupby(CELL)[["total", "count"]].transform("sum") - own[["total", "count"]]
    return ratings.assign(others=(others["total"] / others["count"].where(others["count"] > 0)).round(10))


def _agreement(own: pd.DataFrame) -> dict[str, Any]:
    shared = own.dropna(subset="others")
    is_defined = len(shared) >= 3 and shared["score"].nunique() > 1 and shared["others"].nunique() > 1
    value = float(np.corrcoef(shared["score"], shared["others"])[0, 1]) if is_defined else None
    return {"agreement": value, "agreement_n": len(shared)}


def _gap(own: pd.DataFrame, means: "pd.Series[float]") -> float | None:
    """Signed by the project's own ranking, so that noise averages to nothing."""
    ranked = means[means.index.isin(own["translation"])].sort_values(kind="stable")
    if len(ranked) < 2:
        return None
    table = own.pivot_table("score", ["document", "position"], "translation")
    gaps = (table[ranked.index[-1]] - table[ranked.index[0]]).dropna()
    return float(gaps.mean()) if len(gaps) else None


def _position_bias(own: pd.DataFrame, means: "pd.Series[float]") -> dict[str, float | None]:
    """How much more the first column gets than the last, beyond what its texts deserve."""
    wide = own[own["width"] > 1]
    surplus = wide["score"] - wide["others"].fillna(wide["translation"].map(means))
    first, last = (
        surplus[wide["number"] == end].groupby(wide["assignment"]).mean() for end in (1, wide["width"])
    )
    leads = (first - last).dropna().round(10)
    can_test = len(leads) >= FEWEST_DOCUMENTS
    p = (
        None
        if not can_test
        else ttest_1samp(leads, 0).pvalue
        if leads.nunique() > 1
        else float(leads.iloc[0] == 0)
    )
    return {"position_bias": float(leads.mean()) if len(leads) else None, "position_bias_p": p and float(p)}


def _straight_lining(own: pd.DataFrame) -> float | None:
    segments = own.groupby(["assignment", "position"]).agg(least=("least", "min"), most=("most", "max"))
    return float((segments["least"] == segments["most"]).mean()) if len(segments) else None


def _seconds_per_text(own: pd.DataFrame, assignments: list[Assignment]) -> float | None:
    """Measured time comes first here: stated time is what a hasty rater would overstate."""
    texts = own.groupby("assignment").size()
    seconds = {each.pk: each.active_seconds or 60 * (each.minutes or 0) for each in assignments}
    paces = [time / texts[key] for key, time in seconds.items() if time and key in texts]
    return float(np.median(paces)) if paces else None


def _flags(row: dict[str, Any], rows: list[dict[str, Any]], span: int) -> list[str]:
    """Where to look first. They compare with the project's typical rater, and prove nothing."""

    def typical(key: str) -> float:
        values = [each[key] for each in rows if each[key] is not None]
        return float(np.median(values)) if values else 0

    def below(key: str, share: float) -> bool:
        return row[key] is not None and typical(key) > 0 and row[key] < share * typical(key)

    has_enough = row["texts"] >= FEWEST_TEXTS
    is_biased = row["position_bias_p"] is not None and row["position_bias_p"] < 0.01
    found = {
        "agreement": has_enough and below("agreement", 1 / 2),
        "gap": has_enough and below("gap", 1 / 3),
        "straight_lining": has_enough and row["straight_lining"] > 0.5,
        "seconds_per_text": below("seconds_per_text", 1 / 3),
        "position_bias": is_biased and abs(row["position_bias"]) > span / 20,
        "checks": row["checks_passed"] < row["checks"],
    }
    return [name for name, is_flagged in found.items() if is_flagged]


def rater_checks(project: Project) -> list[dict[str, Any]]:
    """A row for everyone who has submitted anything, whether or not they are left out."""
    ratings, met = _ratings(project), expectations_met(project)
    means = ratings[~ratings["left_out"]].groupby("translation")["score"].mean()
    by_rater = dict(list(ratings.groupby("rater")))
    submitted: dict[int, list[Assignment]] = {}
    for assignment in Assignment.objects.of(project).counted(left_out=True):
        submitted.setdefault(assignment.member_id, []).append(assignment)
    rows = []
    for member in project.members.all():
        own, assignments = by_rater.get(member.pk, ratings[:0]), submitted.get(member.pk, [])
        checks, practice = met[member.pk, Purpose.CHECK], met[member.pk, Purpose.PRACTICE]
        if assignments or checks or practice:
            rows.append(
                {
                    "rater": member.pseudonym,
                    "expertise": member.expertise,
                    "left_out": int(member.is_left_out),
                    "documents": len(assignments),
                    "texts": len(own),
                    **_agreement(own),
                    "gap": _gap(own, means),
                    "straight_lining": _straight_lining(own),
                    "seconds_per_text": _seconds_per_text(own, assignments),
                    **_position_bias(own, means),
                    "checks_passed": sum(checks),
                    "checks": len(checks),
                    "practice_met": sum(practice),
                    "practice": len(practice),
                }
            )
    span = project.rubric.highest - project.rubric.lowest
    return [{**row, "flags": " ".join(_flags(row, rows, span))} for row in rows]
