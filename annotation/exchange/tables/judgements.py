"""Tables of single texts' scores and errors: imported ones, and those of DA, ESA and MQM campaigns."""

from collections.abc import Iterator

from django.db.models import Case, F, When

from annotation.exchange.tables.registry import Row, Selection, Table
from annotation.exchange.tables.texts import IN_READING_ORDER, SEEN, TEXT_IDENTITY
from annotation.projects.models import Judgement
from annotation.rating.judgements import LAST_POSITION, JudgedText, marked_texts, own_judged_texts

JUDGED_TEXT = ("judgement", "document", "segment", "translation")


def _identity(judged: JudgedText) -> tuple[object, ...]:
    return judged.judgement, judged.document, judged.position, judged.translation


def _imported_judgements(selection: Selection) -> Iterator[Row]:
    sets = selection.project.judgement_sets.filter(is_metric=False)
    counted = Judgement.objects.filter(judgement_set__in=sets).counted(left_out=selection.include_left_out)
    ordered = counted.order_by("judgement_set_id", *IN_READING_ORDER, "group")
    ranking = Case(When(judgement_set__is_ranking=True, then="group"))
    penalty = Case(When(judgement_set__is_penalty=True, then=0.0 - F("score")))
    rows = ordered.values_list(
        "judgement_set__name",
        *TEXT_IDENTITY,
        "score",
        ranking,
        "rater__pseudonym",
        penalty,
        *SEEN,
        LAST_POSITION,
    )
    return rows.iterator()


def judgements(selection: Selection) -> Iterator[Row]:
    yield [*JUDGED_TEXT, "score", "ranking", "rater", "penalty", *SEEN, "last_segment"]
    yield from _imported_judgements(selection)
    for judged in own_judged_texts(selection.project, left_out=selection.include_left_out):
        if judged.score is not None:
            penalty = 0 - judged.score if judged.is_penalty else None
            yield [
                *_identity(judged),
                judged.score,
                None,
                judged.rater,
                penalty,
                judged.seen_source,
                judged.seen_text,
                judged.last_position,
            ]


def error_spans(selection: Selection) -> Iterator[Row]:
    yield [
        *JUDGED_TEXT,
        "rater",
        "side",
        "start",
        "end",
        "text",
        "severity",
        "category",
        "origin",
        "note",
        *SEEN,
        "correction",
        "last_segment",
    ]
    for judged in marked_texts(selection.project, left_out=selection.include_left_out):
        for span in judged.spans or ():
            yield [
                *_identity(judged),
                judged.rater,
                span.side,
                span.start,
                span.end,
                None if span.start is None else span.text,
                span.severity,
                span.category or None,
                span.origin,
                span.note or None,
                judged.seen_source,
                judged.seen_text,
                span.correction,
                judged.last_position,
            ]


def judgement_remarks(selection: Selection) -> Iterator[Row]:
    yield [*JUDGED_TEXT, "rater", "text", "post_edit", "comment", "last_segment"]
    for judged in own_judged_texts(selection.project, left_out=selection.include_left_out):
        if judged.score is not None and (judged.post_edit is not None or judged.comment):
            post_edit = judged.text if judged.post_edit is None else judged.post_edit
            yield [
                *_identity(judged),
                judged.rater,
                judged.text,
                post_edit,
                judged.comment,
                judged.last_position,
            ]


JUDGEMENTS = Table(
    "judgements",
    "Scores and penalties of single texts: from DA, ESA and MQM campaigns, or collected elsewhere.",
    judgements,
    is_rare=True,
    has_raters=True,
)
ERROR_SPANS = Table(
    "error-spans",
    "The errors that raters marked, a row for each.",
    error_spans,
    is_rare=True,
    has_raters=True,
)
JUDGEMENT_REMARKS = Table(
    "judgement-remarks",
    "The post-edits and comments of DA, ESA and MQM campaigns.",
    judgement_remarks,
    is_rare=True,
    has_raters=True,
)
