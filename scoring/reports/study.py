"""A project's data as the analyses need it, read in one go."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from django.db.models import QuerySet

from annotation.projects.models import (
    Judgement,
    OutsidePostEdit,
    Project,
    Segment,
    TranslatedSegment,
    Translation,
)
from annotation.rating.models import Assignment, Column, SegmentRating
from annotation.rating.scope import Scope
from scoring.arrays import Floats, Integers
from scoring.stats.resampling import Clusters

SEGMENTS_BEFORE_JUDGING = 5000
ABOUT_A_COLUMN = {
    "assignment": "assignment",
    "rater": "assignment__member__pseudonym",
    "expertise": "assignment__member__expertise",
    "document": "assignment__document__position",
    "translation": "translation",
    "minutes": "assignment__minutes",
    "active_seconds": "assignment__active_seconds",
    "order": "assignment__position",
    "submitted_at": "assignment__submitted_at",
}


@dataclass
class Ratings:
    """Scores with a column per category and NaN for missing, and what each row is a rating of."""

    level: str
    of: pd.DataFrame
    scores: Floats

    @cached_property
    def clusters(self) -> Clusters:
        return Clusters.choose(
            self.of["document"].to_numpy(), self.of["segment"].to_numpy() if self.level == "segment" else None
        )

    def _numbered(self, *columns: str) -> Integers:
        return np.asarray(self.of.groupby(list(columns)).ngroup(), np.int64)

    @cached_property
    def units(self) -> Integers:
        """Equal for ratings of the same text."""
        return self._numbered(self.level, "translation")

    @cached_property
    def sheets(self) -> Integers:
        """Equal for ratings that one rater gave side by side."""
        return self._numbered(self.level, "assignment")

    @cached_property
    def raters(self) -> Integers:
        return self._numbered("rater")

    @cached_property
    def standardised(self) -> Floats:
        """Per rater and category. A rater who gives just one score is all zeros."""
        by_rater = pd.DataFrame(self.scores).groupby(self.of["rater"].to_numpy())
        spread = by_rater.transform("std", ddof=0).to_numpy()
        return np.asarray(
            (self.scores - by_rater.transform("mean").to_numpy()) / np.where(spread > 1e-12, spread, np.inf)
        )


def _scores(rows: Sequence[dict[str, float]], categories: list[str]) -> Floats:
    return np.array([[*map(row.get, categories)] for row in rows], np.float64).reshape(
        len(rows), len(categories)
    )


class Study:
    """Segments are numbered in reading order.

    Scores are read before the texts that they are about, so an import
    that lands meanwhile cannot leave one dangling.
    """

    def __init__(self, project: Project, scope: Scope | None = None, *, with_outside: bool = False) -> None:
        self.project, self.categories = project, project.rubric.keys
        self.overall = self.categories.index(project.rubric.overall.key)
        assignments = (scope or Scope()).narrow(Assignment.objects.of(project))
        chosen = Column.objects.filter(assignment__in=assignments).order_by("id")
        columns = list(chosen.values_list("pk", "scores", *ABOUT_A_COLUMN.values()))
        about = pd.DataFrame([row[2:] for row in columns], [row[0] for row in columns], list(ABOUT_A_COLUMN))
        known = set(about.index)
        entered = SegmentRating.objects.filter(column__assignment__in=assignments).order_by(
            "column", "position"
        )
        ratings = [
            row
            for row in entered.values_list("column", "position", "post_edit", "scores").iterator()
            if row[0] in known
        ]
        judged, edited = self._outside() if with_outside else ([], [])

        ordered = Segment.objects.filter(document__project=project).order_by("document__position", "position")
        places = list(ordered.values_list("pk", "document__position", "position"))
        self.segments = pd.DataFrame(places, columns=["id", "document", "position"], dtype=np.int64)
        self.document_names = dict(project.documents.values_list("position", "name"))
        self.translations: list[Translation] = list(project.translations.all())
        self.names = {translation.pk: translation.name for translation in self.translations}
        self.places, self.keys = places, [row[0] for row in places]
        self.numbers = {row[0]: number for number, row in enumerate(places)}

        self.documents = Ratings(
            "document", about.reset_index(drop=True), _scores([row[1] for row in columns], self.categories)
        )
        rated = about.loc[
            [row[0] for row in ratings], ["assignment", "rater", "expertise", "document", "translation"]
        ]
        by_place = {row[1:]: number for number, row in enumerate(places)}
        rated = rated.reset_index(drop=True).assign(
            post_edit=pd.Series([row[2] for row in ratings], dtype=object)
        )
        rated["segment"] = np.array(
            [by_place[document, row[1]] for document, row in zip(rated["document"], ratings, strict=True)],
            np.int64,
        )
        self.ratings = Ratings("segment", rated, _scores([row[3] for row in ratings], self.categories))
        self.judgements = self._by_segment(judged, ["name", "is_ranking", "group", "translation", "score"])
        self.outside_edits = self._by_segment(edited, ["translation", "rater", "expertise", "post_edit"])

    def _outside(self) -> tuple[list[Any], list[Any]]:
        judged = Judgement.objects.filter(
            judgement_set__project=self.project, judgement_set__is_metric=False
        ).order_by("judgement_set_id", "id")
        edited = OutsidePostEdit.objects.filter(translation__project=self.project).order_by("id")
        return (
            list(
                judged.values_list(
                    "segment",
                    "judgement_set__name",
                    "judgement_set__is_ranking",
                    "group",
                    "translation",
                    "score",
                )
            ),
            list(edited.values_list("segment", "translation", "editor", "expertise", "text")),
        )

    def _by_segment(self, rows: list[Any], columns: list[str]) -> pd.DataFrame:
        segments = np.array([self.numbers[row[0]] for row in rows], np.int64)
        frame = pd.DataFrame([row[1:] for row in rows], columns=columns)
        return frame.assign(segment=segments, document=self.segments["document"].to_numpy()[segments])

    @property
    def has_judgements(self) -> bool:
        return bool(len(self.documents.of) or len(self.judgements))

    @cached_property
    def _covered(self) -> QuerySet[Segment]:
        """The documents in which anything is judged or, before anything is, the first ones."""
        judged = {*self.documents.of["document"], *self.judgements["document"]}
        documents = judged or set(self.segments["document"][:SEGMENTS_BEFORE_JUDGING])
        found = Segment.objects.filter(document__project=self.project)
        if len(documents) < min(len(self.document_names), 10_000):
            found = found.filter(document__position__in=[int(each) for each in documents])
        return found if judged else found.filter(position__lte=SEGMENTS_BEFORE_JUDGING)

    @cached_property
    def sources(self) -> dict[int, str]:
        found = self._covered.values_list("pk", "source").iterator()
        return {self.numbers[key]: source for key, source in found if key in self.numbers}

    @cached_property
    def texts(self) -> dict[int, dict[int, str]]:
        """By translation, then by segment."""
        found = TranslatedSegment.objects.filter(segment__in=self._covered)
        texts: dict[int, dict[int, str]] = defaultdict(dict)
        for translation, key, text in found.values_list("translation", "segment", "text").iterator():
            if key in self.numbers:
                texts[translation][self.numbers[key]] = text
        return texts

    @property
    def levels(self) -> list[Ratings]:
        """Those that have any score."""
        return [each for each in (self.ratings, self.documents) if np.isfinite(each.scores).any()]

    def colour(self, translation: int) -> int:
        return list(self.names).index(translation)

    def place(self, segment: int) -> tuple[str, int]:
        _, document, position = self.places[segment]
        return self.document_names[document], position
