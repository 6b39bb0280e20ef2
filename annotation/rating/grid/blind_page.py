"""All that a browser is told about an assignment. Blindness is kept here."""

from typing import Any

from django.urls import reverse

from annotation.common import limits
from annotation.projects.models import Project, TranslatedSegment
from annotation.projects.save_protocol import sheet_state
from annotation.rating.grid.sheet import MOST_MINUTES, RatingSheet
from annotation.rating.models import Assignment, AssignmentStatus, Column, Expectation


def _expectations(assignment: Assignment) -> list[Expectation]:
    return list(Expectation.objects.filter(exercise=assignment.exercise_id or 0))


def shown_texts(assignment: Assignment, columns: list[Column]) -> list[list[str | None]]:
    """A row per segment of the passage."""
    expectations = _expectations(assignment)
    found = TranslatedSegment.objects.filter(
        translation__in=[column.translation_id for column in columns],
        segment__document=assignment.document_id,
        segment__position__range=(assignment.first_segment, assignment.last_segment),
    )
    texts = {row[:2]: row[2] for row in found.values_list("translation", "segment__position", "text")}
    texts.update(
        ((each.translation_id, each.position), each.planted) for each in expectations if each.planted
    )
    return [
        [None if position in column.gaps else texts[column.translation_id, position] for column in columns]
        for position in assignment.passage
    ]


def _feedback(columns: list[Column], expectations: list[Expectation]) -> list[dict[str, Any]]:
    numbers = {column.translation_id: column.number for column in columns}
    shown = [
        each for each in expectations if each.translation_id in numbers and (each.ranges or each.feedback)
    ]
    return [
        {
            "position": each.position,
            "column": numbers[each.translation_id],
            "ranges": each.ranges,
            "text": each.feedback,
        }
        for each in sorted(shown, key=lambda each: (each.position, numbers[each.translation_id]))
    ]


def _grid_data(project: Project, assignment: Assignment, *, with_feedback: bool) -> dict[str, Any]:
    sheet = RatingSheet(list(assignment.columns.all()), project)
    columns = list(sheet.columns.values())
    sources = list(assignment.document.segments.order_by("position").values_list("source", flat=True))
    return {
        "owner": None,
        "urls": {name: reverse(name, args=[project.slug, assignment.key]) for name in ("values", "submit")},
        "title": assignment.document.name,
        **project.languages,
        "rubric": {**project.rubric.to_json(), "overall": project.rubric.overall.key},
        "columns": [f"Translation {column.number}" for column in columns],
        "limits": {"characters": limits.SEGMENT_CHARACTERS, "minutes": MOST_MINUTES},
        "before": sources[: assignment.first_segment - 1],
        "after": sources[assignment.last_segment :],
        "segments": [
            {"position": position, "source": sources[position - 1], "texts": texts}
            for position, texts in zip(assignment.passage, shown_texts(assignment, columns), strict=True)
        ],
        "feedback": _feedback(columns, _expectations(assignment)) if with_feedback else [],
        "state": sheet_state(sheet),
    }


def grid_for_rater(project: Project, assignment: Assignment) -> dict[str, Any]:
    """An attention check looks like any other work, even afterwards."""
    with_feedback = assignment.is_practice and assignment.status == AssignmentStatus.SUBMITTED
    data = _grid_data(project, assignment, with_feedback=with_feedback)
    return {**data, "owner": assignment.member.outbox_key.hex}


def grid_for_coordinator(project: Project, assignment: Assignment) -> dict[str, Any]:
    data = _grid_data(project, assignment, with_feedback=True)
    data["columns"] = list(assignment.columns.values_list("translation__name", flat=True))
    data["state"]["closed"] = (
        f"You are reading the work of {assignment.member.name}, who does not see these names."
    )
    return data
