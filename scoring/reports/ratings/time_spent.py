"""How long raters took."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from scoring.reports.figures_in_words import finite
from scoring.reports.study import Study
from scoring.stats.resampling import Clusters
from scoring.stats.uncertainty import Estimate

LONGEST_CURVE = 100


@dataclass(frozen=True)
class TimedAssignment:
    document: str
    rater: str
    expertise: str
    # Its place in the rater's own order of work, from 1.
    turn: int
    segments: float | None
    minutes: float | None
    active_minutes: float | None


@dataclass(frozen=True)
class TimeTotal:
    # A rater's pseudonym, or a document's name.
    name: str
    assignments: int
    median_minutes: float
    total_minutes: float


@dataclass(frozen=True)
class TimeSpent:
    assignments: list[TimedAssignment]
    # What follows is of the assignments that have a time, stated or else measured.
    timed: int
    total_minutes: float
    median_minutes: float | None
    # Minutes per segment by turn. Its intervals take raters for independent.
    learning_curve: dict[int, Estimate]
    by_rater: list[TimeTotal]
    by_document: list[TimeTotal]


def _assignments(study: Study) -> pd.DataFrame:
    work = study.documents.of.drop_duplicates("assignment").set_index("assignment")
    work["document"] = work["document"].map(study.document_names)
    work["active_minutes"] = work["active_seconds"].astype(float) / 60
    work["time"] = work["minutes"].astype(float).fillna(work["active_minutes"])
    work["segments"] = study.ratings.of.groupby("assignment")["segment"].nunique()
    work = work.sort_values(["rater", "submitted_at", "order"])
    work["turn"] = work.groupby("rater").cumcount() + 1
    return work


def _totals(timed: pd.DataFrame, by: str) -> list[TimeTotal]:
    totals = timed.groupby(by)["time"].agg(["count", "median", "sum"])
    return [TimeTotal(*row) for row in totals.itertuples()]


def _learning_curve(timed: pd.DataFrame) -> dict[int, Estimate]:
    raters = Clusters.by(timed["rater"].factorize()[0].astype(np.int64))
    pace = timed["time"] / timed["segments"]
    curve = {}
    for turn in sorted(set(timed["turn"]))[:LONGEST_CURVE]:
        mean = raters.measure_mean(pace.where(timed["turn"] == turn).to_numpy(float))
        curve[int(turn)] = mean.estimate("No segments.", lowest=0, unit="raters")
    return curve


def time_spent(study: Study) -> TimeSpent:
    work = _assignments(study)
    assignments = [
        TimedAssignment(
            document=row["document"],
            rater=row["rater"],
            expertise=row["expertise"],
            turn=row["turn"],
            segments=finite(row["segments"]),
            minutes=finite(row["minutes"]),
            active_minutes=finite(row["active_minutes"]),
        )
        for row in work.to_dict("records")
    ]
    timed = work[work["time"] > 0]
    return TimeSpent(
        assignments=assignments,
        timed=len(timed),
        total_minutes=float(timed["time"].sum()),
        median_minutes=float(timed["time"].median()) if len(timed) else None,
        learning_curve=_learning_curve(timed),
        by_rater=_totals(timed, "rater"),
        by_document=_totals(timed, "document"),
    )
