"""Tables of what raters entered. All but the one of pay hold pseudonyms, never names."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django.db.models import Case, F, TextField, Value, When
from django.db.models.functions import Cast
from pydantic_core import from_json

from annotation.common.joins import as_one, run_at
from annotation.common.sorted_rows import SortedRows
from annotation.exchange.formats.runs import write_parts
from annotation.exchange.tables.registry import Row, Selection, Table
from annotation.exchange.tables.texts import document_order
from annotation.projects.models import Document, Segment, TranslatedSegment
from annotation.projects.texts.stored_joins import TEXT_OR_JOINED
from annotation.rating.campaigns.pay import pay_for
from annotation.rating.campaigns.progress import work_by_member
from annotation.rating.models import Columns, Comment, SegmentRating

IN_A_DOCUMENT = ("translation_id", "assignment__member_id", "pk")
# The scores, post-edit, and source and text seen, where nothing was entered.
UNRATED = ("{}", None, None, None)


class _ColumnRecord(NamedTuple):
    """A column with what the tables say of its assignment. It is much lighter than the models."""

    pk: int
    assignment_id: int
    translation_id: int
    number: int
    document: str
    translation: str
    rater: str
    expertise: str
    first_segment: int
    last_segment: int
    status: str
    # The assignment's place in the rater's own order.
    turn: int


# Where each field of a _ColumnRecord comes from.
COLUMN_VALUES: list[Any] = [
    "pk",
    "assignment_id",
    "translation_id",
    "number",
    "assignment__document__name",
    "translation__name",
    "assignment__member__pseudonym",
    "assignment__member__expertise",
    "assignment__first_segment",
    "assignment__last_segment",
    Case(When(assignment__member__is_left_out=True, then=Value("left-out")), default=F("assignment__status")),
    "assignment__position",
]


def _columns(selection: Selection) -> Columns:
    return selection.scope.columns(selection.project, left_out=selection.include_left_out)


class _SegmentRatingRows:
    """The rows of `segment-ratings`, with one document's ratings in memory at a time."""

    def __init__(self, selection: Selection, first_position: int, last_position: int) -> None:
        self.categories = selection.project.rubric.keys
        # The columns are read first, and the rest whatever its status, so that work which is submitted or
        # reopened meanwhile still has all its rows.
        self.columns = SortedRows(
            _columns(selection),
            document_order("assignment__document"),
            ["gaps", "outdated", "assignment__joined", *COLUMN_VALUES],
            then_by=IN_A_DOCUMENT,
        )
        documents = selection.project.documents.filter(position__range=(first_position, last_position))

        def by_document(model: Any, path: str, values: list[Any]) -> SortedRows:
            return SortedRows(
                model.objects.filter(**{f"{path}__in": documents}), document_order(path), values
            )

        self.sources = by_document(Segment, "document", ["position", "source"])
        self.texts = by_document(
            TranslatedSegment, "segment__document", ["translation", "segment__position", TEXT_OR_JOINED]
        )
        self.comments = by_document(Comment, "assignment__document", ["assignment", "position", "text"])
        # Parsed here, since Django's JSON decoder would take a third of the time.
        scores = Cast("scores", TextField())
        self.ratings = by_document(
            SegmentRating,
            "column__assignment__document",
            ["column", "position", scores, "post_edit", "seen_source", "seen_text"],
        )

    def of_document(self, *key: int) -> Iterator[Row]:
        columns = [
            (_ColumnRecord(*values), gaps + outdated + joined, joined)
            for gaps, outdated, joined, *values in self.columns.take(*key)
        ]
        sources = dict(self.sources.take(*key))
        texts = {(translation, position): text for translation, position, text in self.texts.take(*key)}
        comments = {(assignment, position): text for assignment, position, text in self.comments.take(*key)}
        ratings = {row[:2]: row[2:] for row in self.ratings.take(*key)}
        for position in sorted(sources):
            for column, uncounted, joined in columns:
                if not column.first_segment <= position <= column.last_segment or position in uncounted:
                    continue
                scores, post_edit, seen_source, seen_text = ratings.get((column.pk, position), UNRATED)
                source = sources[position]
                present_text = texts[column.translation_id, position]
                of_run: Row = (position, None, None)
                if position + 1 in joined:
                    run = run_at(position, joined)
                    source_parts = [sources[part] for part in run]
                    text_parts = [texts[column.translation_id, part] for part in run]
                    source = as_one(source_parts)
                    present_text = as_one(text_parts)
                    of_run = (run[-1], write_parts(source_parts), write_parts(text_parts))
                text = present_text if seen_text is None else seen_text
                yield [
                    column.document,
                    position,
                    column.translation,
                    column.rater,
                    column.expertise or None,
                    *map(from_json(scores).get, self.categories),
                    source if seen_source is None else seen_source,
                    text,
                    text if post_edit is None else post_edit,
                    comments.get((column.assignment_id, position)) or None,
                    column.number,
                    column.status,
                    column.turn,
                    None if seen_source is None else source,
                    None if seen_text is None else present_text,
                    *of_run,
                ]


def segment_ratings(selection: Selection) -> Iterator[Row]:
    categories = selection.project.rubric.keys
    yield [
        "document",
        "segment",
        "translation",
        "rater",
        "expertise",
        *categories,
        "source",
        "text",
        "post_edit",
        "comment",
        "column",
        "status",
        "assignment",
        "corrected_source",
        "corrected_text",
        "last_segment",
        "source_parts",
        "text_parts",
    ]
    rated = Document.objects.filter(pk__in=_columns(selection).values("assignment__document"))
    documents = list(rated.order_by("position", "id").values_list("position", "id"))
    if not documents:
        return
    positions = [position for position, _ in documents]
    rows = _SegmentRatingRows(selection, positions[0], positions[-1])
    for position, document_id in documents:
        yield from rows.of_document(position, document_id)


def document_ratings(selection: Selection) -> Iterator[Row]:
    categories = selection.project.rubric.keys
    yield [
        "document",
        "translation",
        "rater",
        "expertise",
        *categories,
        "minutes",
        "active_minutes",
        "status",
        "column",
        "first_segment",
        "last_segment",
        "assignment",
    ]
    columns = _columns(selection).order_by("assignment__document__position", *IN_A_DOCUMENT)
    rows = columns.values_list("scores", "assignment__minutes", "assignment__active_seconds", *COLUMN_VALUES)
    for scores, minutes, active_seconds, *values in rows.iterator():
        column = _ColumnRecord(*values)
        active_minutes = None if active_seconds is None else round(active_seconds / 60, 2)
        yield [
            column.document,
            column.translation,
            column.rater,
            column.expertise or None,
            *map(scores.get, categories),
            minutes,
            active_minutes,
            column.status,
            column.number,
            column.first_segment,
            column.last_segment,
            column.turn,
        ]


def pay(selection: Selection) -> Iterator[Row]:
    yield [
        "name",
        "email",
        "rater",
        "documents",
        "segments",
        "minutes",
        "active_minutes",
        "rate",
        "per",
        "pay",
        "currency",
    ]
    for work in work_by_member(selection.project):
        member = work.member
        rate = None if member.rate is None else float(member.rate)
        owed = pay_for(work)
        amount = None if owed is None else float(owed)
        yield [
            member.name,
            member.email or None,
            member.pseudonym,
            work.paid,
            work.paid_segments,
            round(work.minutes, 2),
            round(work.active_minutes, 2),
            rate,
            member.pay_unit,
            amount,
            selection.project.currency or None,
        ]


PAY = Table(
    "pay", "Each person's submitted work, time and pay, by name. For coordinators only.", pay, has_names=True
)
SEGMENT_RATINGS = Table(
    "segment-ratings",
    "Scores, post-edit and comment, a row per segment, translation and rater.",
    segment_ratings,
    has_filters=True,
)
DOCUMENT_RATINGS = Table(
    "document-ratings",
    "Scores for the whole passage and the time spent, a row per document, translation and rater.",
    document_ratings,
    has_filters=True,
)
