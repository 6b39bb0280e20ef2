"""All that a rater's browser is told about an assignment. Blindness is kept here."""

from typing import Any

from django.urls import reverse

from annotation.projects import limits
from annotation.projects.models import Member, TranslatedSegment
from annotation.rating.models import Assignment
from annotation.rating.sheet import MOST_MINUTES, RatingSheet


def sheet_state(sheet: RatingSheet) -> dict[str, Any]:
    return {"closed": sheet.closed, "values": sheet.values()}


def grid_data(member: Member, assignment: Assignment) -> dict[str, Any]:
    project, rubric = member.project, member.project.rubric
    sheet = RatingSheet(assignment, rubric)
    columns = list(sheet.columns.values())
    sources = list(assignment.document.segments.order_by("position").values_list("source", flat=True))
    found = TranslatedSegment.objects.filter(
        translation__in=[column.translation_id for column in columns],
        segment__document=assignment.document_id,
        segment__position__range=(assignment.first_segment, assignment.last_segment),
    )
    texts = {
        (row[0], row[1]): row[2] for row in found.values_list("translation", "segment__position", "text")
    }
    return {
        "owner": member.outbox_key.hex,
        "urls": {name: reverse(name, args=[project.slug, assignment.pk]) for name in ("values", "submit")},
        "title": assignment.document.name,
        "source": {"lang": project.source_language, "dir": project.source_direction},
        "target": {"lang": project.target_language, "dir": project.target_direction},
        "rubric": {**rubric.to_json(), "overall": rubric.overall.key},
        "columns": [f"Translation {column.number}" for column in columns],
        "limits": {"characters": limits.SEGMENT_CHARACTERS, "minutes": MOST_MINUTES},
        "before": sources[: assignment.first_segment - 1],
        "after": sources[assignment.last_segment :],
        "segments": [
            {
                "position": position,
                "source": sources[position - 1],
                "texts": [
                    None if position in each.gaps else texts[each.translation_id, position]
                    for each in columns
                ],
            }
            for position in assignment.passage
        ],
        "state": sheet_state(sheet),
    }
