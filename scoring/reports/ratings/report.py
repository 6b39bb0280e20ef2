"""The rating report: what a project's own ratings come to."""

from dataclasses import dataclass

import numpy as np

from annotation.jobs.running import JobRun
from annotation.projects.rubric import Rubric
from scoring.reports.ratings.agreement import Agreement, Reliability, agreements, reliabilities
from scoring.reports.ratings.disputes import DisputedText, disputed_texts
from scoring.reports.ratings.groups import Grouping, groupings
from scoring.reports.ratings.post_editing import PostEditing, post_editing
from scoring.reports.ratings.quality import LevelQuality, quality
from scoring.reports.ratings.scale import (
    CategoryLinks,
    ScaleUse,
    category_links,
    scale_use,
    segments_to_documents,
)
from scoring.reports.ratings.time_spent import TimeSpent, time_spent
from scoring.reports.study import Study
from scoring.stats.uncertainty import Estimate


@dataclass(frozen=True)
class Counts:
    raters: int
    documents: int
    segments: int
    rated_documents: int
    segment_rows: int
    document_rows: int
    segment_scores: int
    document_scores: int
    minutes: float


@dataclass(frozen=True)
class RatingResults:
    """Each list by level has segments first."""

    rubric: Rubric
    # By translation.
    colours: dict[str, int]
    quality: list[LevelQuality]
    scale_use: list[ScaleUse]
    category_links: list[CategoryLinks]
    segments_to_documents: dict[str, dict[str, Estimate]]
    groupings: list[Grouping]
    agreements: list[Agreement]
    reliabilities: list[Reliability]
    disputed_texts: list[DisputedText]
    post_editing: PostEditing | None
    time_spent: TimeSpent


def count(study: Study) -> Counts:
    segments = study.ratings
    documents = study.documents
    return Counts(
        raters=documents.of["rater"].nunique(),
        documents=documents.of["document"].nunique(),
        segments=segments.of["segment"].nunique(),
        rated_documents=documents.of["assignment"].nunique(),
        segment_rows=len(segments.of),
        document_rows=len(documents.of),
        segment_scores=int(np.isfinite(segments.scores).sum()),
        document_scores=int(np.isfinite(documents.scores).sum()),
        minutes=float(documents.of.drop_duplicates("assignment")["minutes"].astype(float).sum()),
    )


def analyse_ratings(run: JobRun, study: Study) -> RatingResults | None:
    """None if there is no score yet."""
    if not study.levels:
        return None
    run.report(0.1, "Quality")
    by_level = quality(study)
    ranking = by_level[0].main.ranking
    run.report(0.4, "Agreement and post-edits")
    return RatingResults(
        rubric=study.project.rubric,
        colours=study.colours,
        quality=by_level,
        scale_use=scale_use(study),
        category_links=category_links(study),
        segments_to_documents=segments_to_documents(study),
        groupings=groupings(study, ranking),
        agreements=agreements(study),
        reliabilities=reliabilities(study),
        disputed_texts=disputed_texts(study),
        post_editing=post_editing(run, study, ranking.standings.names),
        time_spent=time_spent(study),
    )
