"""A project's data as the analyses need it, read in one go."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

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
from annotation.rating.judgements import own_judged_texts
from annotation.rating.scope import Scope
from scoring.arrays import Floats, Integers
from scoring.stats.resampling import Clusters
from scoring.stats.units import units_of

SEGMENTS_BEFORE_JUDGING = 5000
# A longer list of documents would cost a query more than it saves.
MOST_DOCUMENTS_NAMED = 10_000
# The columns of each frame, and the fields that they are read from.
GRID_COLUMN_FIELDS = {
    "column": "pk",
    "scores": "scores",
    "assignment": "assignment",
    "rater": "assignment__member__pseudonym",
    "expertise": "assignment__member__expertise",
    "document": "assignment__document__position",
    "first_segment": "assignment__first_segment",
    "translation": "translation",
    "minutes": "assignment__minutes",
    "active_seconds": "assignment__active_seconds",
    "order": "assignment__position",
    "submitted_at": "assignment__submitted_at",
}
RATING_FIELDS = {
    "column": "column",
    "position": "position",
    "post_edit": "post_edit",
    "seen_text": "seen_text",
    "scores": "scores",
}
JUDGEMENT_FIELDS = {
    "segment": "segment",
    "name": "judgement_set__name",
    "is_ranking": "judgement_set__is_ranking",
    "is_penalty": "judgement_set__is_penalty",
    "group": "group",
    "translation": "translation",
    "rater": "rater__pseudonym",
    "score": "score",
}
OUTSIDE_EDIT_FIELDS = {
    "segment": "segment",
    "translation": "translation",
    "rater": "editor",
    "expertise": "expertise",
    "post_edit": "text",
    "seen_text": "seen_text",
}
SEGMENT_FIELDS = {
    "id": "pk",
    "document": "document__position",
    "position": "position",
    "is_unnamed": "document__is_unnamed",
}


@dataclass
class Ratings:
    """Scores with a column per category and NaN for missing, and what each row is a rating of."""

    # segment or document
    level: str
    of: pd.DataFrame
    scores: Floats

    @cached_property
    def clusters(self) -> Clusters:
        return Clusters.by(self.of["unit"].to_numpy())

    def _numbered(self, *columns: str) -> Integers:
        return np.asarray(self.of.groupby(list(columns)).ngroup(), np.int64)

    @cached_property
    def texts(self) -> Integers:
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
        deviations = self.scores - by_rater.transform("mean").to_numpy()
        return np.asarray(deviations / np.where(spread > 1e-12, spread, np.inf))


def _frame(rows: QuerySet[object], fields: dict[str, str]) -> pd.DataFrame:  # type: ignore[type-var]
    return pd.DataFrame(list(rows.values_list(*fields.values())), columns=list(fields))


def _with_campaigns(imported: pd.DataFrame, project: Project) -> pd.DataFrame:
    """The scores and penalties of the project's own campaigns are judgements like the imported ones."""
    rows = [
        (
            judged.segment_id,
            judged.judgement,
            False,
            judged.is_penalty,
            1,
            judged.translation_id,
            judged.rater,
            judged.score,
        )
        for judged in own_judged_texts(project)
        if judged.score is not None
    ]
    own = pd.DataFrame(rows, columns=list(JUDGEMENT_FIELDS))
    own["group"] = own.groupby(["name", "segment", "translation"]).cumcount() + 1
    if own.empty or imported.empty:
        return imported if own.empty else own
    return pd.concat([own, imported], ignore_index=True)


def _score_table(rows: Sequence[dict[str, float]], categories: list[str]) -> Floats:
    table = np.array([[*map(row.get, categories)] for row in rows], np.float64)
    return table.reshape(len(rows), len(categories))


class Study:
    """Segments are numbered in reading order, documents known by position, and translations by id.

    Every frame has `unit`: the document or, where a file marked none, the run of segments. Intervals and
    tests take units for independent.
    """

    def __init__(
        self,
        project: Project,
        scope: Scope | None = None,
        *,
        with_outside: bool = False,
        all_texts: bool = False,
    ) -> None:
        """`all_texts` reads the texts of documents in which nothing is judged too."""
        self.project = project
        self.has_all_texts = all_texts
        self.categories = project.rubric.keys
        self.overall = self.categories.index(project.rubric.overall.key)

        # Scores are read before the texts that they are about, so an import meanwhile leaves none dangling.
        counted = (scope or Scope()).columns(project)
        columns = _frame(counted.order_by("id"), GRID_COLUMN_FIELDS)
        ratings = _frame(counted.ratings().order_by("column", "position"), RATING_FIELDS)
        judged = Judgement.objects.filter(judgement_set__project=project, judgement_set__is_metric=False)
        judged = judged.counted().order_by("judgement_set_id", "id")
        edited = OutsidePostEdit.objects.filter(translation__project=project).counted().order_by("id")
        judgements = _frame(judged if with_outside else judged.none(), JUDGEMENT_FIELDS)
        if with_outside:
            judgements = _with_campaigns(judgements, project)
        outside_edits = _frame(edited if with_outside else edited.none(), OUTSIDE_EDIT_FIELDS)

        self._read_structure()
        self.documents = self._document_ratings(columns)
        self.ratings = self._segment_ratings(ratings, columns)
        self.judgements = self._placed(judgements.fillna({"rater": ""}))
        self.outside_edits = self._placed(outside_edits)

    def _read_structure(self) -> None:
        project = self.project
        ordered = Segment.objects.filter(document__project=project).order_by("document__position", "position")
        segments = _frame(ordered, SEGMENT_FIELDS).astype(np.int64)
        units = units_of(segments["document"].to_numpy(), segments["is_unnamed"].to_numpy(bool))
        self.segments = segments.assign(unit=units)
        # The id of each segment, and the number of each id.
        self.keys: list[int] = segments["id"].tolist()
        self.numbers = {key: number for number, key in enumerate(self.keys)}
        documents = list(project.documents.values_list("position", "name", "domain"))
        self.document_names = {position: name for position, name, _ in documents}
        self.domains = {position: domain for position, _, domain in documents}
        self.translations: list[Translation] = list(project.translations.all())
        self.names = {translation.pk: translation.name for translation in self.translations}

    def _segments_at(self, documents: pd.Series, positions: pd.Series) -> Integers:
        places = pd.MultiIndex.from_frame(self.segments[["document", "position"]])
        return places.get_indexer(pd.MultiIndex.from_arrays([documents, positions])).astype(np.int64)

    def _document_ratings(self, columns: pd.DataFrame) -> Ratings:
        starts = self._segments_at(columns["document"], columns["first_segment"])
        of = columns.drop(columns=["column", "scores"]).assign(unit=self.units[starts])
        return Ratings("document", of, _score_table(columns["scores"].tolist(), self.categories))

    def _segment_ratings(self, ratings: pd.DataFrame, columns: pd.DataFrame) -> Ratings:
        about = columns[["column", "assignment", "rater", "expertise", "document", "translation"]]
        rated = ratings.astype({"column": np.int64}).merge(about.astype({"column": np.int64}), on="column")
        segments = self._segments_at(rated["document"], rated["position"])
        of = rated.drop(columns=["column", "position", "scores"])
        of = of.assign(segment=segments, unit=self.units[segments])
        return Ratings("segment", of, _score_table(rated["scores"].tolist(), self.categories))

    def _placed(self, frame: pd.DataFrame) -> pd.DataFrame:
        """With each segment's number in place of its id, and its document and unit."""
        segments = frame["segment"].map(self.numbers).to_numpy(np.int64)
        documents = self.segments["document"].to_numpy()[segments]
        return frame.assign(segment=segments, document=documents, unit=self.units[segments])

    @cached_property
    def units(self) -> Integers:
        """By segment."""
        return self.segments["unit"].to_numpy(np.int64)

    @property
    def has_runs(self) -> bool:
        return self.segments["unit"].nunique() > self.segments["document"].nunique()

    @property
    def has_judgements(self) -> bool:
        return bool(len(self.documents.of) or len(self.judgements))

    @cached_property
    def _covered(self) -> QuerySet[Segment]:
        """The documents in which anything is judged or, before anything is, the first ones."""
        judged = {*self.documents.of["document"], *self.judgements["document"]}
        segments = Segment.objects.filter(document__project=self.project)
        if self.has_all_texts:
            return segments.filter(document__is_retired=False)
        documents = judged
        if not judged:
            segments = segments.filter(document__is_retired=False)
            in_order = segments.order_by("document__position").values_list("document__position", flat=True)
            documents = set(in_order[:SEGMENTS_BEFORE_JUDGING])
        if len(documents) < min(len(self.document_names), MOST_DOCUMENTS_NAMED):
            segments = segments.filter(document__position__in=[int(document) for document in documents])
        return segments if judged else segments.filter(position__lte=SEGMENTS_BEFORE_JUDGING)

    @cached_property
    def sources(self) -> dict[int, str]:
        rows = self._covered.values_list("pk", "source").iterator()
        return {self.numbers[key]: source for key, source in rows if key in self.numbers}

    @cached_property
    def texts(self) -> dict[int, dict[int, str]]:
        """By translation, then by segment. An empty text is an empty output."""
        stored = TranslatedSegment.objects.filter(segment__in=self._covered)
        texts: dict[int, dict[int, str]] = defaultdict(dict)
        for translation, key, text in stored.values_list("translation", "segment", "text").iterator():
            if key in self.numbers:
                texts[translation][self.numbers[key]] = text
        return texts

    @cached_property
    def rated_texts(self) -> list[str | None]:
        """For each segment rating, the wording that it saw. None if the text has gone meanwhile."""
        rows = self.ratings.of[["translation", "segment", "seen_text"]].to_numpy().tolist()
        return [
            seen if isinstance(seen, str) else self.texts[translation].get(segment)
            for translation, segment, seen in rows
        ]

    @property
    def levels(self) -> list[Ratings]:
        """Those that have any score."""
        return [ratings for ratings in (self.ratings, self.documents) if np.isfinite(ratings.scores).any()]

    @cached_property
    def colours(self) -> dict[str, int]:
        """By name, so that a translation keeps its colour in every figure."""
        return {name: place for place, name in enumerate(self.names.values())}

    def colour(self, translation: int) -> int:
        return self.colours[self.names[translation]]

    @cached_property
    def _places(self) -> list[list[int]]:
        return list(self.segments[["document", "position"]].to_numpy().tolist())

    def place(self, segment: int) -> tuple[str, int]:
        """The document's name, and the position in it."""
        document, position = self._places[segment]
        return self.document_names[document], position
