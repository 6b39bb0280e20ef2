"""Corrections as a grid meets them: what an open page has not heard of, and what its rater is told."""

from collections.abc import Collection
from typing import TypedDict

from django.db.models import QuerySet

from annotation.common.prepared_queries import Prepared
from annotation.projects.models import Correction
from annotation.projects.texts.wordings import Seen, TextKey, WordingHistory
from annotation.rating.grid.sheet import GridCell, RatingSheet
from annotation.rating.grid.shown_texts import expectations_of
from annotation.rating.models import OutdatedRating, SegmentRating


@Prepared
def _corrections_after(document: int, correction: int) -> QuerySet[Correction]:
    return Correction.objects.filter(segment__document=document, pk__gt=correction).select_related("segment")


def seen_by_page(sheet: RatingSheet, last_correction: int) -> dict[GridCell, Seen]:
    """The cells that have been corrected since a page was drawn. The caller holds the sheet's lock."""
    corrections = _corrections_after(sheet.assignment.document_id, last_correction)
    history = WordingHistory(corrections)
    seen = {}
    for segment in {correction.segment for correction in corrections}:
        source = history.first(TextKey(segment.pk))
        for number, column in sheet.columns.items():
            text = history.first(TextKey(segment.pk, column.translation_id))
            seen[segment.position, number] = Seen.of(source, text)
    return seen


class CorrectionNote(TypedDict):
    position: int
    # None for the source.
    column: int | None
    old: str
    new: str
    is_to_rate_again: bool


def correction_notes(sheet: RatingSheet) -> list[CorrectionNote]:
    """The sources and texts that were corrected after they were rated here. They name no translation."""
    assignment = sheet.assignment
    corrections = Correction.objects.filter(segment__document=assignment.document_id)
    rows = corrections.values_list("segment__position", "translation", "new")
    present: dict[tuple[int, int | None], str] = {
        (position, translation_id): new for position, translation_id, new in rows
    }
    planted = {(row.position, row.translation_id) for row in expectations_of(assignment) if row.planted}
    notes: dict[tuple[int, int], CorrectionNote] = {}
    for position, number, seen in _rated_wordings(sheet):
        translation_id = sheet.columns[number].translation_id
        for column, subject, old in ((0, None, seen.source), (number, translation_id, seen.text)):
            new = present.get((position, subject), old)
            if old is None or new is None or old == new or (position, subject) in planted:
                continue
            notes[position, column] = CorrectionNote(
                position=position, column=column or None, old=old, new=new, is_to_rate_again=seen.is_outdated
            )
    return [notes[place] for place in sorted(notes)]


def _rated_wordings(sheet: RatingSheet) -> Collection[tuple[int, int, Seen]]:
    """With their positions and columns' numbers. Of those for one text, the last is the one to tell."""
    kept = SegmentRating.objects.filter(column__assignment=sheet.assignment)
    rows = kept.exclude(seen_source=None, seen_text=None).order_by("id")
    wordings = [
        (position, number, Seen(source, text))
        for position, number, source, text in rows.values_list(
            "position", "column__number", "seen_source", "seen_text"
        )
    ]
    outdated = OutdatedRating.objects.filter(column__assignment=sheet.assignment).order_by("id")
    for position, number, source, text in outdated.values_list(
        "position", "column__number", "source", "text"
    ):
        if position in sheet.columns[number].outdated:
            wordings.append((position, number, Seen(source, text, is_outdated=True)))
    return wordings
