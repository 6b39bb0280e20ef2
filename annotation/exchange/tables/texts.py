"""Tables of a project's texts, and of metric scores and post-edits from elsewhere."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

from django.db.models import Count

from annotation.common.joins import as_one, runs_in, text_of_run
from annotation.common.sorted_rows import SortedRows
from annotation.exchange.tables.registry import Row, Selection, Table
from annotation.projects.models import Judgement, Kind, OutsidePostEdit, Project, Segment, TranslatedSegment
from annotation.projects.texts.stored_joins import TEXT_OR_JOINED
from annotation.rating.judgements import LAST_POSITION
from annotation.rating.models import Column

IN_READING_ORDER = ("segment__document__position", "segment__position", "translation_id")
TEXT_IDENTITY = ("segment__document__name", "segment__position", "translation__name")
# Empty unless the wording has been corrected since it was judged.
SEEN = ("seen_source", "seen_text")


def document_order(path_to_document: str) -> list[str]:
    return [f"{path_to_document}__position", f"{path_to_document}__id"]


def segments(selection: Selection) -> Iterator[Row]:
    translations = list(selection.project.translations.all())
    yield ["document", "segment", "source", *(translation.name for translation in translations)]
    stored_texts = SortedRows(
        TranslatedSegment.objects.filter(segment__document__project=selection.project),
        [*document_order("segment__document"), "segment__position"],
        ["translation", TEXT_OR_JOINED],
    )
    order = [*document_order("document"), "position"]
    ordered = Segment.objects.filter(document__project=selection.project).order_by(*order)
    rows = ordered.values_list(*order, "document__name", "source")
    for document_position, document_id, position, document, source in rows.iterator():
        texts = dict(stored_texts.take(document_position, document_id, position))
        yield [document, position, source, *(texts.get(translation.pk) for translation in translations)]


def _texts_by_name(selection: Selection) -> Iterator[tuple[Any, Any, Any, dict[Any, Any]]]:
    """Each segment's document, position and source, and the texts that it has."""
    rows = segments(selection)
    _, _, _, *names = next(rows)
    for document, position, source, *texts in rows:
        yield (
            document,
            position,
            source,
            {name: text for name, text in zip(names, texts, strict=True) if text is not None},
        )


def texts(selection: Selection) -> Iterator[Row]:
    yield ["document", "segment", "translation", "source", "text"]
    for document, position, source, present in _texts_by_name(selection):
        if not present:
            yield [document, position, None, source, None]
        for name, text in present.items():
            yield [document, position, name, source, text]


def _judged_texts(project: Project) -> dict[object, set[tuple[int, int, str]]]:
    """By document, the first and last position and the translation of each text that people have judged."""
    judged: dict[object, set[tuple[int, int, str]]] = defaultdict(set)
    judgements = Judgement.objects.filter(judgement_set__project=project, judgement_set__is_metric=False)
    for document, first, name, last in (
        judgements.counted().values_list(*TEXT_IDENTITY, LAST_POSITION).distinct()
    ):
        judged[document].add((first, last, name))
    columns = Column.objects.of(project).counted()
    passages = columns.values_list(
        "assignment__document__name",
        "assignment__first_segment",
        "assignment__last_segment",
        "assignment__joined",
        "translation__name",
    )
    for document, first, last, joined, name in passages.order_by().distinct():
        judged[document].update((run[0], run[-1], name) for run in runs_in(range(first, last + 1), joined))
    return judged


def metric_pairs(selection: Selection) -> Iterator[Row]:
    yield [
        "document",
        "segment",
        "translation",
        "references",
        "source",
        "hypothesis",
        "reference_text",
        "last_segment",
    ]
    judged = _judged_texts(selection.project)
    translations = list(selection.project.translations.all())
    order = {translation.name: place for place, translation in enumerate(translations)}
    references = [translation.name for translation in translations if translation.kind != Kind.MACHINE]
    for document, rows in groupby(_texts_by_name(selection), itemgetter(0)):
        sources = {}
        by_name: dict[str, dict[int, str]] = defaultdict(dict)
        for _, position, source, present in rows:
            sources[position] = source
            for name, text in present.items():
                by_name[name][position] = text
        for first, last, name in sorted(judged[document], key=lambda text: (*text[:2], order[text[2]])):
            run = range(first, last + 1)
            hypothesis = text_of_run(run, by_name[name])
            for reference in references if hypothesis is not None else ():
                reference_text = text_of_run(run, by_name[reference])
                if reference != name and reference_text:
                    source = as_one(sources[position] for position in run)
                    yield [document, first, name, reference, source, hypothesis, reference_text, last]


def outside_metric_scores(selection: Selection) -> Iterator[Row]:
    yield ["metric", "references", "document", "segment", "translation", "score", "last_segment"]
    for metric in selection.project.judgement_sets.filter(is_metric=True):
        references = "+".join(reference.name for reference in metric.references.all()) or None
        scores = (
            metric.judgements.counted()
            .order_by(*IN_READING_ORDER)
            .values_list(*TEXT_IDENTITY, "score", LAST_POSITION)
        )
        yield from ([metric.name, references, *row] for row in scores.iterator())


def outside_post_edits(selection: Selection) -> Iterator[Row]:
    yield ["document", "segment", "translation", "editor", "expertise", "post_edit", *SEEN]
    post_edits = OutsidePostEdit.objects.filter(translation__project=selection.project)
    yield from (
        post_edits.counted(left_out=selection.include_left_out)
        .order_by(*IN_READING_ORDER, "id")
        .values_list(*TEXT_IDENTITY, "editor", "expertise", "text", *SEEN)
        .iterator()
    )


def documents(selection: Selection) -> Iterator[Row]:
    yield ["document", "domain", "segments", "retired"]
    ordered = selection.project.documents.annotate(length=Count("segments")).order_by("position", "id")
    rows = ordered.values_list("name", "domain", "length", "is_retired")
    for name, domain, length, is_retired in rows.iterator():
        yield [name, domain or None, length, int(is_retired)]


SEGMENTS = Table("segments", "The source and every translation, a row per segment.", segments)
TEXTS = Table("texts", "The same, with a row per translation of a segment.", texts)
OUTSIDE_METRIC_SCORES = Table(
    "outside-metric-scores", "Scores by other tools' metrics.", outside_metric_scores, is_rare=True
)
METRIC_PAIRS = Table(
    "metric-pairs",
    "Each judged text with each reference, for another tool to score.",
    metric_pairs,
    is_detail=True,
)
OUTSIDE_POST_EDITS = Table(
    "outside-post-edits",
    "Post-edits that came with those judgements.",
    outside_post_edits,
    is_rare=True,
    has_raters=True,
)
DOCUMENTS = Table(
    "documents", "Each document's domain and length, and whether it is retired.", documents, is_detail=True
)
