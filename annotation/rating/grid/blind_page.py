"""All that a browser is told about an assignment. Blindness is kept here."""

from typing import Any, TypedDict

from django.db.models import Max
from django.urls import reverse

from annotation.common import limits
from annotation.common.consistent_reads import consistent_reads
from annotation.projects.models import Project
from annotation.projects.save_protocol import sheet_state
from annotation.rating.grid.corrected_texts import correction_notes
from annotation.rating.grid.sheet import MOST_MINUTES, RatingSheet
from annotation.rating.grid.shown_texts import expectations_of, shown_texts
from annotation.rating.models import Assignment, AssignmentStatus, Column


class Feedback(TypedDict):
    """What an exercise expects of one text."""

    position: int
    column: int
    ranges: dict[str, list[float]]
    text: str


def _feedback(assignment: Assignment, columns: list[Column]) -> list[Feedback]:
    numbers = {column.translation_id: column.number for column in columns}
    feedback = [
        Feedback(
            position=expectation.position,
            column=numbers[expectation.translation_id],
            ranges=expectation.ranges,
            text=expectation.feedback,
        )
        for expectation in expectations_of(assignment)
        if expectation.translation_id in numbers and (expectation.ranges or expectation.feedback)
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
            for position, texts in zip(assignment.passage, shown_texts(sheet), strict=True)
        ],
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
    data["columns"] = list(assignment.columns.values_list("translation__name", flat=True))
    data["state"]["closed"] = (
        f"You are reading the work of {assignment.member.name}, who does not see these names."
    )
    return data
