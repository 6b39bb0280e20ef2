"""A project's data as the analysis needs it, read in one go."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import pandas as pd

from annotation.projects.models import Judgement, Project, Segment, TranslatedSegment, Translation
from annotation.rating.models import Assignment, Column, SegmentRating
from scoring.stats.resampling import Floats


@dataclass
class Ratings:
    """Submitted scores, a column per category with NaN for missing, and what each row is a rating of."""

    of: pd.DataFrame
    scores: Floats


@dataclass
class HumanScores:
    """One human score for each judged cell: columns document, segment, translation and score."""

    name: str
    is_outside: bool
    cells: pd.DataFrame


@dataclass
class Study:
    project: Project
    translations: list[Translation]
    # By translation id, then by segment. Segments and documents are numbered in reading order.
    texts: dict[int, dict[int, str]]
    segment_ratings: Ratings
    document_ratings: Ratings
    human_scores: list[HumanScores]
    submitted: int
    raters: int


def _scores(rows: list[dict[str, float]], categories: list[str]) -> Floats:
    return np.array([[*map(row.get, categories)] for row in rows], np.float64).reshape(
        len(rows), len(categories)
    )


def read_study(project: Project) -> Study:
    # Scores are read before the texts that they are about, so a concurrent import cannot leave one dangling.
    submitted = Column.objects.filter(assignment__in=Assignment.objects.of(project).counted())
    columns = {
        row[0]: row[1:]
        for row in submitted.values_list(
            "pk",
            "assignment__document__position",
            "translation",
            "scores",
            "assignment",
            "assignment__member",
        )
    }
    entered = SegmentRating.objects.filter(column__in=submitted).values_list("column", "position", "scores")
    ratings = [row for row in entered.iterator() if row[0] in columns]
    judged = Judgement.objects.filter(judgement_set__project=project).order_by("judgement_set_id")
    judgements = list(judged.values_list("judgement_set__name", "segment", "translation", "score"))

    ordered = Segment.objects.filter(document__project=project).order_by("document__position", "position")
    by_id, by_place = {}, {}
    for number, (key, document, position) in enumerate(
        ordered.values_list("pk", "document__position", "position")
    ):
        by_id[key], by_place[document, position] = (document, number), number
    texts: dict[int, dict[int, str]] = defaultdict(dict)
    if ratings or judgements:
        found = TranslatedSegment.objects.filter(translation__project=project)
        for translation, key, text in found.values_list("translation", "segment", "text").iterator():
            if key in by_id:
                texts[translation][by_id[key][1]] = text

    categories, cell = project.rubric.keys, ["document", "segment", "translation"]
    rated = [
        (columns[key][0], by_place[columns[key][0], position], columns[key][1])
        for key, position, _ in ratings
    ]
    segment_ratings = Ratings(
        pd.DataFrame(rated, columns=cell), _scores([row[2] for row in ratings], categories)
    )
    document_ratings = Ratings(
        pd.DataFrame([column[:2] for column in columns.values()], columns=["document", "translation"]),
        _scores([column[2] for column in columns.values()], categories),
    )

    overall = project.rubric.overall.key
    own = segment_ratings.of.assign(score=segment_ratings.scores[:, categories.index(overall)]).dropna()
    # Rounded, so that means which are equal on paper are tied whatever the order of summing.
    own = own.groupby(cell, as_index=False).agg(score=("score", "mean")).round({"score": 10})
    human_scores = [HumanScores(overall, False, own)] if len(own) else []
    outside = pd.DataFrame(
        [(name, *by_id[key], translation, score) for name, key, translation, score in judgements],
        columns=["name", *cell, "score"],
    )
    for name, cells in outside.groupby("name", sort=False):
        human_scores.append(HumanScores(str(name), True, cells.sort_values(cell)))
    return Study(
        project,
        list(project.translations.all()),
        texts,
        segment_ratings,
        document_ratings,
        human_scores,
        submitted=len({column[3] for column in columns.values()}),
        raters=len({column[4] for column in columns.values()}),
    )
