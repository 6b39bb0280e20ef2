"""The texts with their ratings and imported scores, for mt-metrics-eval."""

from collections import defaultdict
from typing import IO

from django.db.models import F

from annotation.common.joins import run_at
from annotation.common.sorted_rows import SortedRows
from annotation.exchange.exports.project_texts import ProjectTexts
from annotation.exchange.exports.request import ExportRequest
from annotation.exchange.exports.spans import file_span
from annotation.exchange.formats.bundle import FileJudgement, FileJudgementSet
from annotation.exchange.formats.evaluation.mt_metrics_eval.writing import Marked, write_layout
from annotation.projects.models import Correction, Judgement
from annotation.rating.judgements import (
    LAST_POSITION,
    JudgedText,
    campaign_judgements,
    marked_texts,
    own_judged_texts,
)
from annotation.rating.models import Column


def _add_judgements(texts: ProjectTexts) -> None:
    names = texts.translation_names
    # Rankings have no place in a file of scores.
    stored_sets = texts.project.judgement_sets.filter(is_ranking=False)
    in_chosen = Judgement.objects.filter(judgement_set__in=stored_sets, translation__in=names).counted()
    length = LAST_POSITION - F("segment__position") + 1
    rows = SortedRows(
        in_chosen, ["judgement_set_id"], ["segment", "translation", "score", length], ("translation", "id")
    )
    for stored in stored_sets.prefetch_related("references"):
        reference_ids = [reference.pk for reference in stored.references.all()]
        if not set(reference_ids) <= names.keys():
            continue
        references = tuple(names[reference_id] for reference_id in reference_ids)
        judgement_set = FileJudgementSet(
            stored.name, references if stored.is_metric else None, stored.is_penalty
        )
        texts.bundle.judgements[judgement_set] = [
            FileJudgement(texts.segments[segment_id], names[translation_id], score, length=segments)
            for segment_id, translation_id, score, segments in rows.take(stored.pk)
        ]


def _add_ratings(texts: ProjectTexts) -> None:
    columns = (
        Column.objects.of(texts.project).counted().by_rubric().filter(translation__in=texts.translation_names)
    )
    ratings = columns.ratings().order_by("column__translation", "id")
    rows = ratings.values_list(
        "column__assignment__document",
        "column__assignment__joined",
        "position",
        "column__translation",
        "scores",
    )
    for document_id, joined, position, translation_id, scores in rows.iterator():
        length = len(run_at(position, joined))
        segment = texts.documents[document_id].segments[position - 1]
        for category, score in scores.items():
            judgements = texts.bundle.judgements.setdefault(FileJudgementSet(f"rated-{category}"), [])
            judgements.append(
                FileJudgement(segment, texts.translation_names[translation_id], score, length=length)
            )


def _in_present_wording(judged: JudgedText) -> JudgedText:
    """For a file without the wordings seen. A span on a corrected one would point at other words."""
    corrected = {"source": judged.seen_source, "translation": judged.seen_text}
    unplaced = {"start": None, "end": None, "text": ""}
    spans = [
        span if corrected[span.side] is None else span.model_copy(update=unplaced)
        for span in judged.spans or ()
    ]
    return judged._replace(spans=spans)


def _file_set(judged: JudgedText) -> FileJudgementSet:
    return FileJudgementSet(judged.judgement, is_penalty=judged.is_penalty)


def _add_campaigns(texts: ProjectTexts) -> None:
    for judged in own_judged_texts(texts.project):
        if judged.score is not None and judged.translation_id in texts.translation_names:
            judgement = FileJudgement(
                texts.segments[judged.segment_id], judged.translation, judged.score, length=len(judged.run)
            )
            texts.bundle.judgements.setdefault(_file_set(judged), []).append(judgement)


def _marked(texts: ProjectTexts) -> Marked:
    typologies = {own.name: own.typology for own in campaign_judgements(texts.project)}
    marked = defaultdict(list)
    for judged in map(_in_present_wording, marked_texts(texts.project)):
        if judged.translation_id not in texts.translation_names:
            continue
        spans = [file_span(span) for span in judged.spans or ()]
        if typology := typologies.get(judged.judgement):
            spans = [span._replace(weight=typology.weight(span.severity, span.category)) for span in spans]
        segment = texts.segments[judged.segment_id]
        judgement = FileJudgement(
            segment,
            judged.translation,
            judged.score or 0,
            judged.rater or "",
            tuple(spans),
            length=len(judged.run),
        )
        marked[_file_set(judged)].append(judgement)
    return marked


def export_mt_metrics_eval(request: ExportRequest, file: IO[bytes]) -> list[str]:
    texts = ProjectTexts(request)
    _add_judgements(texts)
    _add_ratings(texts)
    _add_campaigns(texts)
    remarks = write_layout(texts.bundle, request.project.slug, _marked(texts), file)
    if Correction.objects.filter(segment__document__project=request.project).exists():
        remarks.append("Corrected texts have their present wording, also beside scores of an earlier one.")
    return remarks + texts.remarks_on_lines()
