"""A project's data as the analyses need it, read in one go."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from django.db.models import OuterRef, QuerySet, Subquery

from annotation.common.joins import JOINED, run_at, text_of_run
from annotation.projects.models import (
    Judgement,
    OutsidePostEdit,
    Project,
    Segment,
    TranslatedSegment,
    Translation,
)
from annotation.projects.texts.stored_joins import TEXT_OR_JOINED
from annotation.rating.judgements import LAST_POSITION, own_judged_texts
from annotation.rating.scope import Scope
from scoring.arrays import Booleans, Floats, Integers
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
    "joined": "assignment__joined",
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
JUDGEMENT_FIELDS: dict[str, Any] = {
    "segment": "segment",
    "last_position": LAST_POSITION,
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
# What tells a study's segments apart.
PLACE = ["document", "position", "last_position"]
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


def _frame(rows: QuerySet[object], fields: dict[str, Any]) -> pd.DataFrame:  # type: ignore[type-var]
    return pd.DataFrame(list(rows.values_list(*fields.values())), columns=list(fields))


def _with_campaigns(imported: pd.DataFrame, project: Project) -> pd.DataFrame:
    """The scores and penalties of the project's own campaigns are judgements like the imported ones."""
    rows = [
        (
            judged.segment_id,
            judged.last_position,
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


def _placed_ratings(ratings: pd.DataFrame, columns: pd.DataFrame) -> pd.DataFrame:
    """With who gave each, and with PLACE."""
    about = columns[["column", "assignment", "rater", "expertise", "document", "translation", "joined"]]
    rated = ratings.astype({"column": np.int64}).merge(about.astype({"column": np.int64}), on="column")
    rows = zip(rated["position"].tolist(), rated["joined"], strict=True)
    last_positions = [run_at(position, joined)[-1] if joined else position for position, joined in rows]
    return rated.drop(columns=["column", "joined"]).assign(last_position=last_positions)


def _with_places(frame: pd.DataFrame, stored: pd.DataFrame) -> pd.DataFrame:
    """With PLACE for each segment's id. A frame without `last_position` is of single segments."""
    segments = stored.set_index("id").loc[frame["segment"]]
    places = {name: segments[name].to_numpy() for name in PLACE if name not in frame}
    return frame.assign(**places).reset_index(drop=True)


def _covered_places(places: pd.DataFrame) -> set[tuple[int, int]]:
    """The document and the position of each of the project's segments in them."""
    rows = places[PLACE].to_numpy().tolist()
    return {(document, position) for document, first, last in rows for position in range(first, last + 1)}


def _score_table(rows: Sequence[dict[str, float]], categories: list[str]) -> Floats:
    table = np.array([[*map(row.get, categories)] for row in rows], np.float64)
    return table.reshape(len(rows), len(categories))


class Study:
    """Segments are numbered in reading order, documents known by position, and translations by id.

    Every frame has `unit`: the document or, where a file marked none, the run of segments. Intervals and
    tests take units for independent.

    Segments that were judged as one, because a translation joins them, are one segment here, with the whole
    source and each translation's whole text. No translation has a text for half of what it has joined.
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

        stored = self._read_structure()
        ratings = _placed_ratings(ratings, columns)
        judgements = _with_places(judgements.fillna({"rater": ""}), stored)
        outside_edits = _with_places(self._without_runs(outside_edits), stored)
        self._number_segments(stored, [ratings, judgements, outside_edits])
        self.documents = self._document_ratings(columns, stored)
        of = self._placed(ratings.drop(columns="scores"))
        self.ratings = Ratings("segment", of, _score_table(ratings["scores"].tolist(), self.categories))
        self.judgements = self._placed(judgements)
        self.outside_edits = self._placed(outside_edits)

    def _read_structure(self) -> pd.DataFrame:
        """Returns the project's own segments."""
        project = self.project
        ordered = Segment.objects.filter(document__project=project).order_by("document__position", "position")
        segments = _frame(ordered, SEGMENT_FIELDS).astype(np.int64)
        units = units_of(segments["document"].to_numpy(), segments["is_unnamed"].to_numpy(bool))
        self.segment_count = len(segments)
        documents = list(project.documents.values_list("position", "name", "domain"))
        self.document_names = {position: name for position, name, _ in documents}
        self.domains = {position: domain for position, _, domain in documents}
        self.translations: list[Translation] = list(project.translations.all())
        self.names = {translation.pk: translation.name for translation in self.translations}
        return segments.assign(last_position=segments["position"], unit=units)

    def _without_runs(self, edits: pd.DataFrame) -> pd.DataFrame:
        """An imported post-edit names one segment, so that of a joined text would be a reference for half."""
        if edits.empty:
            return edits
        joined = TranslatedSegment.objects.filter(translation__project=self.project, is_joined=True)
        before = Segment.objects.filter(
            document=OuterRef("segment__document"), position=OuterRef("segment__position") - 1
        )
        heads = set(joined.values_list("translation", Subquery(before.values("pk"))))
        edited = zip(edits["translation"], edits["segment"], strict=True)
        return edits[[text not in heads for text in edited]]

    def _number_segments(self, stored: pd.DataFrame, judged: list[pd.DataFrame]) -> None:
        """A run that was judged takes the place of its segments, but for those that were judged alone too."""
        places = pd.concat([frame[PLACE].astype(np.int64) for frame in judged]).drop_duplicates()
        is_run = places["last_position"] > places["position"]
        runs = places[is_run].merge(stored.drop(columns="last_position"), on=["document", "position"])
        segments = stored
        if len(runs):
            alone = _covered_places(places[~is_run])
            replaced = _covered_places(runs) - alone
            kept = stored[~pd.MultiIndex.from_frame(stored[["document", "position"]]).isin(replaced)]
            segments = pd.concat([kept, runs]).sort_values(PLACE, ignore_index=True)
        self.segments = segments
        # For each segment, the id of the project's segment that it is or begins with.
        self.keys: list[int] = segments["id"].tolist()
        # By the id of any of the project's segments.
        self.unit_of: dict[int, int] = dict(zip(stored["id"].tolist(), stored["unit"].tolist(), strict=True))

    def _document_ratings(self, columns: pd.DataFrame, stored: pd.DataFrame) -> Ratings:
        places = pd.MultiIndex.from_frame(stored[["document", "position"]])
        starts = places.get_indexer(pd.MultiIndex.from_frame(columns[["document", "first_segment"]]))
        of = columns.drop(columns=["column", "scores", "joined"]).assign(
            unit=stored["unit"].to_numpy()[starts]
        )
        return Ratings("document", of, _score_table(columns["scores"].tolist(), self.categories))

    def _placed(self, frame: pd.DataFrame) -> pd.DataFrame:
        """With each segment's number and unit, in place of its positions."""
        places = pd.MultiIndex.from_frame(self.segments[PLACE])
        segments = places.get_indexer(pd.MultiIndex.from_frame(frame[PLACE])).astype(np.int64)
        placed = frame.drop(columns=["position", "last_position"])
        return placed.assign(segment=segments, unit=self.units[segments])

    @cached_property
    def is_in_corpus(self) -> Booleans:
        """By segment. To take whole texts, choose these, or a run may count beside its own segments."""
        is_apart = np.ones(len(self.segments), bool)
        if self._runs:
            lengths = self.segments["last_position"] - self.segments["position"]
            taken = _covered_places(self.segments[lengths == 0])
            for number, (document, run) in self._runs.items():
                places = {(document, position) for position in run}
                is_apart[number] = places.isdisjoint(taken)
                taken |= places
        return is_apart

    @cached_property
    def _runs(self) -> dict[int, tuple[int, range]]:
        """By number, the document and the positions of each segment that is several of the project's."""
        runs = self.segments[self.segments["last_position"] > self.segments["position"]]
        return {
            number: (document, range(first, last + 1))
            for number, document, first, last in runs[PLACE].itertuples()
        }

    def _by_number(self, wordings: dict[int, dict[int, str]]) -> dict[int, str]:
        """In reading order, from the source's or a translation's wordings by document and position."""
        numbered = {}
        for document, by_position in wordings.items():
            numbers = self._numbers.get(document, {})
            for position, wording in by_position.items():
                is_whole = wording != JOINED and by_position.get(position + 1) != JOINED
                if is_whole and position in numbers:
                    numbered[numbers[position]] = wording
        for number, (document, run) in self._runs.items():
            whole = text_of_run(run, wordings.get(document, {}))
            if whole is not None:
                numbered[number] = whole
        return dict(sorted(numbered.items()))

    @cached_property
    def _numbers(self) -> dict[int, dict[int, int]]:
        """By document and position, of the segments that are no runs."""
        numbers: dict[int, dict[int, int]] = defaultdict(dict)
        for number, (document, position, last_position) in enumerate(self._places):
            if position == last_position:
                numbers[document][position] = number
        return numbers

    @cached_property
    def units(self) -> Integers:
        """By segment."""
        return self.segments["unit"].to_numpy(np.int64)

    @property
    def has_runs(self) -> bool:
        return self.segments["unit"].nunique() > self.segments["document"].nunique()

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
        sources: dict[int, dict[int, str]] = defaultdict(dict)
        rows = self._covered.values_list("document__position", "position", "source")
        for document, position, source in rows.iterator():
            sources[document][position] = source
        return self._by_number(sources)

    @cached_property
    def texts(self) -> dict[int, dict[int, str]]:
        """By translation, then by segment. An empty text is an empty output, and no text is half of a run."""
        stored = TranslatedSegment.objects.filter(segment__in=self._covered)
        rows = stored.values_list(
            "translation", "segment__document__position", "segment__position", TEXT_OR_JOINED
        )
        by_place: dict[int, dict[int, dict[int, str]]] = defaultdict(lambda: defaultdict(dict))
        for translation, document, position, text in rows.iterator():
            by_place[translation][document][position] = text
        return defaultdict(dict, {translation: self._by_number(own) for translation, own in by_place.items()})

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
        return list(self.segments[PLACE].to_numpy().tolist())

    def place(self, segment: int) -> tuple[str, int]:
        """The document's name, and the position in it. That of a run is its first."""
        document, position, _ = self._places[segment]
        return self.document_names[document], position

    def positions(self, segment: int) -> range:
        _, first, last = self._places[segment]
        return range(first, last + 1)
