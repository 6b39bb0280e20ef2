"""One campaign's or imported set's judgements with their error spans, for Google's and Appraise's tools."""

from collections.abc import Iterator
from typing import IO

from annotation.common.errors import Refused
from annotation.common.phrasing import counted, listed, quoted
from annotation.common.sameness import name_key
from annotation.exchange.exports.request import ExportRequest
from annotation.exchange.formats.bundle import FileSpan
from annotation.exchange.formats.evaluation.span_files import (
    NOT_IN_A_CELL,
    SpanFileRow,
    write_appraise,
    write_google_mqm,
)
from annotation.exchange.formats.tabular.error_table import error_penalty, is_source_issue
from annotation.projects.models import Project, Segment
from annotation.rating.judgements import (
    JudgedText,
    campaign_judgements,
    imported_marked_texts,
    own_judged_texts,
    sets_with_spans,
)
from annotation.rating.models import Assignment
from annotation.rating.protocols.protocol import PROTOCOLS
from annotation.rating.protocols.spans import Span


def file_span(span: Span) -> FileSpan:
    return FileSpan(span.severity, span.start, span.end, span.side == "source", span.category, span.note)


def with_spans(project: Project) -> list[str]:
    """The names of the judgements that Google's layout can hold."""
    own = [own.name for own in campaign_judgements(project) if PROTOCOLS[own.campaign.protocol].has_spans]
    return [*own, *sets_with_spans(project).values_list("name", flat=True)]


def with_scores(project: Project) -> list[str]:
    """The names of those that Appraise's can."""
    own = [own.name for own in campaign_judgements(project) if own.has_scores and not own.is_penalty]
    return [*own, *sets_with_spans(project).filter(is_penalty=False).values_list("name", flat=True)]


def _chosen(request: ExportRequest, names: list[str], what: str) -> str:
    if not names:
        raise Refused(f"The project has no {what}.")
    if not request.judgement and len(names) == 1:
        return names[0]
    for name in names:
        if name_key(name) == name_key(request.judgement):
            return name
    raise Refused(
        f"The file holds one judgement. With --judgement, choose from {listed(map(quoted, names), 30)}."
    )


def _judged_texts(request: ExportRequest, name: str) -> list[JudgedText]:
    project = request.project
    is_own = any(own.name == name for own in campaign_judgements(project))
    chosen = {translation.pk for translation in request.translations}
    return [
        judged
        for judged in (own_judged_texts(project) if is_own else imported_marked_texts(project))
        if judged.judgement == name and (not chosen or judged.translation_id in chosen)
    ]


def _rows(project: Project, judged_texts: list[JudgedText]) -> Iterator[SpanFileRow]:
    segments = Segment.objects.filter(document__project=project).order_by("document__position", "position")
    # An import notes the line where a file's own did not simply count from 1.
    lines = {
        pk: int(line) if str(line).isdecimal() else number
        for number, (pk, line) in enumerate(segments.values_list("pk", "notes__line"), 1)
    }
    submitted = Assignment.objects.of(project).exclude(submitted_at=None).values_list("pk", "submitted_at")
    times = {pk: at.timestamp() for pk, at in submitted if at}
    for judged in judged_texts:
        yield SpanFileRow(
            translation=judged.translation,
            document=judged.document,
            position=judged.position,
            line=lines[judged.segment_id],
            rater=judged.rater or "unknown",
            source=judged.source,
            text=judged.text,
            score=judged.score,
            spans=tuple(map(file_span, judged.spans or ())),
            submitted_at=times.get(judged.assignment_id or 0),
        )


def _has_wmt_penalty(judged: JudgedText) -> bool:
    errors = [span for span in judged.spans or () if not is_source_issue(span.category)]
    try:
        return round(sum(error_penalty(span.severity, span.category) for span in errors), 6) == -(
            judged.score or 0
        )
    except Refused:
        return False


def export_mqm(request: ExportRequest, file: IO[bytes]) -> list[str]:
    judged_texts = _judged_texts(request, _chosen(request, with_spans(request.project), "error spans"))
    write_google_mqm(_rows(request.project, judged_texts), file)
    remarks = []
    if changed := sum(bool(NOT_IN_A_CELL.search(judged.source + judged.text)) for judged in judged_texts):
        remarks.append(f"In {counted(changed, 'text')}, tabs and line breaks became spaces.")
    if not all(judged.is_penalty and _has_wmt_penalty(judged) for judged in judged_texts):
        remarks.append(
            "The file has no scores, and WMT's weights do not give this project's. `judgements` has them."
        )
    return remarks


def export_appraise(request: ExportRequest, file: IO[bytes]) -> list[str]:
    project = request.project
    judged_texts = _judged_texts(request, _chosen(request, with_scores(project), "DA or ESA scores"))
    languages = (project.source_language, project.target_language)
    scored = [judged for judged in judged_texts if judged.score is not None]
    remarks = []
    # An item is one line of the test set, so a score of several would pass for one of the first.
    if runs := sum(len(judged.run) > 1 for judged in scored):
        remarks.append(
            f"Left out: {counted(runs, 'judgement')} of segments that are joined. `judgements` has them."
        )
        scored = [judged for judged in scored if len(judged.run) == 1]
    # The file has no texts, so marks on an earlier wording would point at other words, or pass for omissions.
    present = [judged if judged.seen_text is None else judged._replace(spans=[]) for judged in scored]
    write_appraise(_rows(project, present), languages, file)
    if corrected := sum(judged.seen_text is not None and bool(judged.spans) for judged in scored):
        texts = counted(corrected, "judgement")
        remarks.append(
            f"The errors of {texts} are left out, since the text was corrected later. `error-spans` has them."
        )
    return remarks
