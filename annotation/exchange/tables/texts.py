"""Tables of a project's texts, and of what was judged elsewhere."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from django.db.models import Case, When

from annotation.exchange.tables.registry import Row, Selection, Table
from annotation.projects.models import Judgement, Kind, OutsidePostEdit, Segment, TranslatedSegment
from annotation.rating.models import Assignment, Column

IN_READING_ORDER = ("segment__document__position", "segment__position", "translation_id")
CELL = ("segment__document__name", "segment__position", "translation__name")


def segments(selection: Selection) -> Iterator[Row]:
    translations = list(selection.project.translations.all())
    yield ["document", "segment", "source", *(translation.name for translation in translations)]
    ordered = Segment.objects.filter(document__project=selection.project).order_by(
        "document__position", "position"
    )
    rows = ordered.values_list("pk", "document__name", "position", "source").iterator()
    while chunk := list(islice(rows, 1000)):
        texts: dict[int, dict[int, str]] = defaultdict(dict)
        found = TranslatedSegment.objects.filter(segment__in=[row[0] for row in chunk])
        for segment, translation, text in found.values_list("segment", "translation", "text"):
            texts[segment][translation] = text
        for key, *row in chunk:
            yield [*row, *(texts[key].get(translation.pk) for translation in translations)]


def texts(selection: Selection) -> Iterator[Row]:
    yield ["document", "segment", "translation", "source", "text"]
    rows = segments(selection)
    names = next(rows)[3:]
    for document, position, source, *own in rows:
        present = [(name, text) for name, text in zip(names, own, strict=True) if text]
        yield from ([document, position, name, source, text] for name, text in present or [(None, None)])


def metric_pairs(selection: Selection) -> Iterator[Row]:
    yield ["document", "segment", "translation", "references", "source", "hypothesis", "reference_text"]
    project = selection.project
    judged = Judgement.objects.filter(judgement_set__project=project, judgement_set__is_metric=False)
    wanted = set(judged.values_list(*CELL).distinct())
    columns = Column.objects.filter(assignment__in=Assignment.objects.of(project).counted())
    passages = columns.values_list(
        "assignment__document__name",
        "assignment__first_segment",
        "assignment__last_segment",
        "translation__name",
    )
    wanted.update(
        (document, at, name)
        for document, first, last, name in passages.distinct()
        for at in range(first, last + 1)
    )
    humans = set(project.translations.exclude(kind=Kind.MACHINE).values_list("name", flat=True))
    rows = segments(selection)
    names = next(rows)[3:]
    for document, position, source, *own in rows:
        present = {name: text for name, text in zip(names, own, strict=True) if text}
        for name, text in present.items():
            if (document, position, name) in wanted:
                others = (each for each in present if each in humans and each != name)
                yield from ([document, position, name, each, source, text, present[each]] for each in others)


def outside_metric_scores(selection: Selection) -> Iterator[Row]:
    yield ["metric", "references", "document", "segment", "translation", "score"]
    for each in selection.project.judgement_sets.filter(is_metric=True):
        references = "+".join(reference.name for reference in each.references.all()) or None
        found = each.judgements.order_by(*IN_READING_ORDER).values_list(*CELL, "score")
        yield from ([each.name, references, *row] for row in found.iterator())


def judgements(selection: Selection) -> Iterator[Row]:
    yield ["judgement", "document", "segment", "translation", "score", "ranking"]
    found = Judgement.objects.filter(judgement_set__project=selection.project, judgement_set__is_metric=False)
    ordered = found.order_by("judgement_set_id", *IN_READING_ORDER, "group")
    ranking = Case(When(judgement_set__is_ranking=True, then="group"))
    yield from ordered.values_list("judgement_set__name", *CELL, "score", ranking).iterator()


def outside_post_edits(selection: Selection) -> Iterator[Row]:
    yield ["document", "segment", "translation", "editor", "expertise", "post_edit"]
    found = OutsidePostEdit.objects.filter(translation__project=selection.project)
    yield from (
        found.order_by(*IN_READING_ORDER, "id").values_list(*CELL, "editor", "expertise", "text").iterator()
    )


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
JUDGEMENTS = Table("judgements", "Human scores that were collected elsewhere.", judgements, is_rare=True)
OUTSIDE_POST_EDITS = Table(
    "outside-post-edits", "Post-edits that came with those judgements.", outside_post_edits, is_rare=True
)
