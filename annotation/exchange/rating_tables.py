"""Tables of what raters entered. All but the one of pay hold pseudonyms, never names."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from django.db.models import Case, F, QuerySet, Value, When

from annotation.exchange.tables import Row, Selection, Table
from annotation.projects.models import Segment, TranslatedSegment
from annotation.rating.models import Assignment, Column, Comment, SegmentRating
from annotation.rating.progress import standings


def _columns(selection: Selection) -> QuerySet[Column]:
    assignments = selection.scope.narrow(
        Assignment.objects.of(selection.project), left_out=selection.include_left_out
    )
    columns = Column.objects.filter(assignment__in=assignments)
    return columns.order_by("assignment__document__position", "translation_id", "assignment__member_id", "pk")


def _rows_of_document(document: int, name: str, columns: list[Any], categories: list[str]) -> Iterator[Row]:
    sources = dict(Segment.objects.filter(document=document).values_list("position", "source"))
    translated = TranslatedSegment.objects.filter(
        segment__document=document, translation__in={column.translation for column in columns}
    )
    texts = {row[:2]: row[2] for row in translated.values_list("translation", "segment__position", "text")}
    commented = Comment.objects.filter(assignment__document=document)
    comments = {row[:2]: row[2] for row in commented.values_list("assignment", "position", "text")}
    ratings: dict[int, dict[int, tuple[dict[str, float], str | None]]] = defaultdict(dict)
    entered = SegmentRating.objects.filter(column__assignment__document=document)
    for position, column_id, scores, post_edit in entered.values_list(
        "position", "column", "scores", "post_edit"
    ):
        ratings[position][column_id] = (scores, post_edit)
    for position in sorted(sources):
        for column in columns:
            if column.first <= position <= column.last and position not in column.gaps:
                scores, post_edit = ratings[position].get(column.pk, ({}, None))
                text = texts[column.translation, position]
                yield [
                    name,
                    position,
                    column.name,
                    column.rater,
                    column.expertise or None,
                    *map(scores.get, categories),
                    sources[position],
                    text,
                    text if post_edit is None else post_edit,
                    comments.get((column.assignment, position)) or None,
                    column.number,
                    column.status,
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
        minutes=F("assignment__minutes"),
        active_seconds=F("assignment__active_seconds"),
    )
    shared = ("document", "document_name", "name", "rater", "expertise", "first", "last", "status", "number")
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
    ]
    columns = _described(selection, "pk", "assignment", "translation", "gaps")
    for (document, name), group in groupby(columns, lambda column: (column.document, column.document_name)):
        yield from _rows_of_document(document, name, list(group), categories)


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
    for each in standings(selection.project):
        member = each.member
        rate, amount = (None if value is None else float(value) for value in (member.rate, each.pay))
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
