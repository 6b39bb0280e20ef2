"""All that a browser is told about an assignment. Blindness is kept here."""

from typing import Any, TypedDict

from django.db.models import Max
from django.urls import reverse

from annotation.common import limits
from annotation.common.consistent_reads import consistent_reads
from annotation.common.joins import as_one, run_at, text_of_run
from annotation.projects.models import Project, TranslatedSegment
from annotation.projects.save_protocol import sheet_state
from annotation.projects.texts.stored_joins import TEXT_OR_JOINED
from annotation.rating.grid.corrected_texts import correction_notes
from annotation.rating.grid.protocol_data import protocol_json, rubric_json
from annotation.rating.grid.sheet import MOST_MINUTES, RatingSheet
from annotation.rating.grid.shown_texts import expectations_of, shown_texts
from annotation.rating.grid.suggestions import suggestions_in
from annotation.rating.models import Assignment, AssignmentStatus, Column
from annotation.rating.protocols.spans import Span, read_spans

SpanJson = dict[str, object]


class GridSegment(TypedDict):
    position: int
    # Later than `position` where a translation has segments as one. Every column then has them so.
    last_position: int
    # None where the campaign shows its reference in place of the source.
    source: str | None
    reference: str | None
    # Both are by column. None is a gap, or a text for which nothing is suggested.
    texts: list[str | None]
    suggestions: list[list[SpanJson] | None]


class Feedback(TypedDict):
    """What an exercise expects of one text."""

    position: int
    column: int
    ranges: dict[str, list[float]]
    # None if no marks are expected, and empty if the text has no errors.
    spans: list[SpanJson] | None
    text: str


def _as_json(spans: list[Span]) -> list[SpanJson]:
    return [span.model_dump() for span in spans]


def _references(assignment: Assignment) -> dict[int, str]:
    """By position."""
    if assignment.campaign is None or assignment.campaign.reference_id is None:
        return {}
    texts = TranslatedSegment.objects.filter(
        translation=assignment.campaign.reference_id, segment__document=assignment.document_id
    )
    return dict(texts.values_list("segment__position", TEXT_OR_JOINED))


def _segments(
    sheet: RatingSheet, sources: list[str], references: dict[int, str], *, hides_source: bool
) -> list[GridSegment]:
    assignment = sheet.assignment
    translations = [column.translation_id for column in sheet.columns.values()]
    rows = dict(zip(sheet.positions, shown_texts(sheet), strict=True))
    suggestions = {}
    if assignment.campaign and assignment.shows_suggestions:
        wordings = {
            (translation, position): text
            for position, texts in rows.items()
            for number, (translation, text) in enumerate(zip(translations, texts, strict=True), 1)
            if text is not None and sheet.fixed_texts.get((position, number)) is None
            # What was marked in single segments could be offered for some columns only, and give them away.
            if position + 1 not in assignment.joined
        }
        suggestions = {
            key: _as_json(spans)
            for key, spans in suggestions_in(assignment.campaign, assignment.document_id, wordings).items()
        }
    segments = []
    for position, texts in rows.items():
        row = run_at(position, assignment.joined)
        source = sheet.fixed_sources.get(position) or as_one(sources[row.start - 1 : row.stop - 1])
        reference = text_of_run(row, references) or None
        segment = GridSegment(
            position=position,
            last_position=row[-1],
            source=None if hides_source and reference else source,
            reference=reference,
            texts=texts,
            suggestions=[suggestions.get((translation, position)) for translation in translations],
        )
        segments.append(segment)
    return segments


def _feedback(assignment: Assignment, columns: list[Column]) -> list[Feedback]:
    numbers = {column.translation_id: column.number for column in columns}
    feedback = [
        Feedback(
            position=expectation.position,
            column=numbers[expectation.translation_id],
            ranges=expectation.ranges,
            spans=None if expectation.spans is None else _as_json(read_spans(expectation.spans)),
            text=expectation.feedback,
        )
        for expectation in expectations_of(assignment)
        if expectation.translation_id in numbers
        and (expectation.ranges or expectation.spans or expectation.feedback)
    ]
    return sorted(feedback, key=lambda note: (note["position"], note["column"]))


def _grid_data(project: Project, assignment: Assignment, *, with_feedback: bool) -> dict[str, Any]:
    sheet = RatingSheet(list(assignment.columns.all()), project)
    columns = list(sheet.columns.values())
    segments = assignment.document.segments.annotate(last_correction=Max("corrections", default=0))
    rows = list(segments.order_by("position").values_list("source", "last_correction"))
    sources = [source for source, _ in rows]
    last_correction = max(correction for _, correction in rows)
    corrections = correction_notes(sheet) if last_correction else []
    references = _references(assignment)
    hides_source = assignment.campaign is not None and assignment.campaign.hides_source
    context = sources
    if hides_source:
        context = [as_one([references.get(position, "")]) for position in range(1, len(sources) + 1)]
    return {
        "owner": None,
        "urls": {name: reverse(name, args=[project.slug, assignment.key]) for name in ("values", "submit")},
        "title": assignment.document.name,
        **project.languages,
        "rubric": rubric_json(sheet),
        "protocol": protocol_json(sheet),
        "guidelines": sheet.protocol.guidelines_for(project, assignment.campaign),
        "columns": [f"Translation {column.number}" for column in columns],
        "limits": {"characters": limits.SEGMENT_CHARACTERS, "minutes": MOST_MINUTES},
        "before": context[: assignment.first_segment - 1],
        "after": context[assignment.last_segment :],
        "segments": _segments(sheet, sources, references, hides_source=hides_source),
        "hides_source": hides_source,
        "feedback": _feedback(assignment, columns) if with_feedback else [],
        "last_correction": last_correction,
        "corrections": corrections,
        "has_texts_to_rate_again": any(column.outdated for column in columns),
        "state": sheet_state(sheet),
    }


def grid_for_rater(project: Project, assignment: Assignment) -> dict[str, Any]:
    """An attention check looks like any other work, even afterwards."""
    with_feedback = assignment.is_practice and assignment.status == AssignmentStatus.SUBMITTED
    # The page's saves say which correction it had heard of last, so its texts must be of that moment.
    with consistent_reads():
        data = _grid_data(project, assignment, with_feedback=with_feedback)
    return {**data, "owner": assignment.member.outbox_key.hex}


def grid_for_coordinator(project: Project, assignment: Assignment) -> dict[str, Any]:
    data = _grid_data(project, assignment, with_feedback=True)
    # With its number, by which the page's notices name it.
    data["columns"] = [
        f"{number}: {name}" for number, name in assignment.columns.values_list("number", "translation__name")
    ]
    data["state"]["closed"] = (
        f"You are reading the work of {assignment.member.name}, who does not see these names."
    )
    return data
