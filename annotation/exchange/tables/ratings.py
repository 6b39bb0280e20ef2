"""Tables of what raters entered. All but the one of pay hold pseudonyms, never names."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter
from typing import Any

from django.db.models import Case, F, QuerySet, TextField, Value, When
from django.db.models.functions import Cast
from pydantic_core import from_json

from annotation.exchange.tables.registry import Row, Selection, Table
from annotation.projects.models import Segment, TranslatedSegment
from annotation.rating.campaigns.pay import pay_for
from annotation.rating.campaigns.progress import work_by_member
from annotation.rating.models import Assignment, Column, Comment, SegmentRating

ROWS_AT_ONCE = 5000


def _columns(selection: Selection) -> QuerySet[Column]:
    assignments = selection.scope.narrow(
        Assignment.objects.of(selection.project), left_out=selection.include_left_out
    )
    columns = Column.objects.filter(assignment__in=assignments)
    return columns.order_by("assignment__document__position", "translation_id", "assignment__member_id", "pk")


def _batches(columns: Iterable[Any]) -> Iterator[list[list[Any]]]:
    """Whole documents' columns, enough at a time for the queries to cost little."""
    batch, rows = [], 0
    for _, group in groupby(columns, attrgetter("document")):
        batch.append(list(group))
        rows += sum(column.last - column.first + 1 for column in batch[-1])
        if rows >= ROWS_AT_ONCE:
            yield batch
            batch, rows = [], 0
    yield batch


def _rows_of_documents(batch: list[list[Any]], categories: list[str]) -> Iterator[Row]:
    documents = [columns[0].document for columns in batch]
    segments = Segment.objects.filter(document__in=documents)
    sources = {row[:2]: row[2:] for row in segments.values_list("document", "position", "pk", "source")}
    translated = TranslatedSegment.objects.filter(
        segment__in=segments, translation__in={column.translation for columns in batch for column in columns}
    )
    texts = {row[:2]: row[2] for row in translated.values_list("translation", "segment", "text")}
    commented = Comment.objects.filter(assignment__document__in=documents)
    comments = {row[:2]: row[2] for row in commented.values_list("assignment", "position", "text")}
    entered = SegmentRating.objects.filter(column__assignment__document__in=documents)
    # Parsed here, since Django's JSON decoder would take a third of the time.
    found = entered.values_list("column", "position", Cast("scores", TextField()), "post_edit")
    ratings = {row[:2]: row[2:] for row in found}
    for columns in batch:
        for position in range(min(each.first for each in columns), max(each.last for each in columns) + 1):
            segment, source = sources[columns[0].document, position]
            for column in columns:
                if column.first <= position <= column.last and position not in column.gaps:
                    scores, post_edit = ratings.get((column.pk, position), ("{}", None))
                    text = texts[column.translation, segment]
                    yield [
                        column.document_name,
                        position,
                        column.name,
                        column.rater,
                        column.expertise or None,
                        *map(from_json(scores).get, categories),
                        source,
                        text,
                        text if post_edit is None else post_edit,
                        comments.get((column.assignment, position)) or None,
                        column.number,
                        column.status,
                        column.turn,
                    ]


def _described(selection: Selection, *more: str) -> Iterator[Any]:
    """The selected columns as light records."""
    described = _columns(selection).annotate(
        document=F("assignment__document"),
        document_name=F("assignment__document__name"),
        name=F("translation__name"),
        rater=F("assignment__member__pseudonym"),
        expertise=F("assignment__member__expertise"),
        first=F("assignment__first_segment"),
        last=F("assignment__last_segment"),
        status=Case(
            When(assignment__member__is_left_out=True, then=Value("left-out")),
            default=F("assignment__status"),
        ),
        turn=F("assignment__position"),
        minutes=F("assignment__minutes"),
        active_seconds=F("assignment__active_seconds"),
    )
    shared = (
        "document",
        "document_name",
        "name",
        "rater",
        "expertise",
        "first",
        "last",
        "status",
        "number",
        "turn",
    )
    return described.values_list(*shared, *more, named=True).iterator()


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
    ]
    for batch in _batches(_described(selection, "pk", "assignment", "translation", "gaps")):
        yield from _rows_of_documents(batch, categories)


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
    for column in _described(selection, "scores", "minutes", "active_seconds"):
        active_minutes = None if column.active_seconds is None else round(column.active_seconds / 60, 2)
        yield [
            column.document_name,
            column.name,
            column.rater,
            column.expertise or None,
            *map(column.scores.get, categories),
            column.minutes,
            active_minutes,
            column.status,
            column.number,
            column.first,
            column.last,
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
    for each in work_by_member(selection.project):
        member = each.member
        rate, amount = (None if value is None else float(value) for value in (member.rate, pay_for(each)))
        yield [
            member.name,
            member.email or None,
            member.pseudonym,
            each.submitted,
            each.submitted_segments,
            round(each.minutes, 2),
            round(each.active_minutes, 2),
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
