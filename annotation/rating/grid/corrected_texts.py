"""Corrections as a grid meets them: what an open page has not heard of, and what its rater is told."""

from collections import defaultdict
from collections.abc import Collection
from typing import TypedDict, cast

from annotation.common.joins import run_at
from annotation.common.plain_sql import fetch
from annotation.projects.models import Correction
from annotation.projects.save_protocol import Value
from annotation.projects.texts.stored_joins import as_corrections_of_runs, wordings_of_run
from annotation.projects.texts.wordings import Seen, TextKey, WordingHistory
from annotation.rating.grid.field_keys import FieldKind, GridField, parse_key
from annotation.rating.grid.sheet import GridCell, RatingSheet
from annotation.rating.grid.shown_texts import expectations_of
from annotation.rating.models import OutdatedRating, SegmentRating

_ANY_CORRECTION_AFTER = """
    SELECT 1 FROM projects_correction correction
    JOIN projects_segment segment ON segment.id = correction.segment_id
    WHERE correction.id > %s AND segment.document_id = %s
    LIMIT 1
"""


def corrections_after(sheet: RatingSheet, last_correction: int) -> list[Correction]:
    """One of a segment in a run is one of the whole row."""
    assignment = sheet.assignment
    # Nearly every save ends here.
    if not fetch(_ANY_CORRECTION_AFTER, last_correction, assignment.document_id):
        return []
    later = Correction.objects.filter(segment__document=assignment.document_id, pk__gt=last_correction)
    corrections = list(later.select_related("segment"))
    return as_corrections_of_runs(corrections, assignment.document_id, assignment.joined)


class CorrectedPlace(TypedDict):
    correction: int
    position: int
    # None for the source.
    column: int | None


def corrected_places(sheet: RatingSheet, corrections: list[Correction]) -> list[CorrectedPlace]:
    """Where the corrections lie in this grid, so that an open page can tell that it is behind."""
    numbers: dict[int | None, int | None] = {
        column.translation_id: number for number, column in sheet.columns.items()
    }
    numbers[None] = None
    return [
        CorrectedPlace(
            correction=correction.pk,
            position=correction.segment.position,
            column=numbers[correction.translation_id],
        )
        for correction in corrections
        if correction.translation_id in numbers and correction.segment.position in sheet.assignment.passage
    ]


def seen_by_page(sheet: RatingSheet, corrections: list[Correction]) -> dict[GridCell, Seen]:
    """The cells of the corrections made since a page was drawn. The caller holds the sheet's lock."""
    history = WordingHistory(corrections)
    seen = {}
    for segment in {correction.segment for correction in corrections}:
        source = history.first(TextKey(segment.pk))
        for number, column in sheet.columns.items():
            text = history.first(TextKey(segment.pk, column.translation_id))
            seen[segment.position, number] = Seen.of(source, text)
    return seen


def _outdated_rating(sheet: RatingSheet, position: int, number: int) -> OutdatedRating:
    """The history's rating of the wordings that the writer has in this cell. It may be new and unsaved."""
    column = sheet.columns[number]
    seen = sheet.seen[position, number]
    row = run_at(position, sheet.assignment.joined)
    present = wordings_of_run(sheet.assignment.document_id, row, column.translation_id)
    source = present.source if seen.source is None else seen.source
    text = present.text if seen.text is None else seen.text
    stored = column.outdated_ratings.filter(position=position, source=source, text=text).order_by("id").last()
    return stored or OutdatedRating(column=column, position=position, source=source, text=text)


def keep_outdated_values(sheet: RatingSheet) -> None:
    """What a page sends too late joins the history, as if it had come just before the correction."""
    by_cell: dict[GridCell, list[tuple[GridField, Value]]] = defaultdict(list)
    for key, value in sheet.outdated_values.items():
        field = parse_key(key)
        by_cell[field.position, field.column].append((field, value))
    for (position, number), entries in by_cell.items():
        rating = _outdated_rating(sheet, position, number)
        for field, value in entries:
            if field.kind == FieldKind.EDIT:
                rating.post_edit = cast(str | None, value)
            elif field.kind == FieldKind.SPANS:
                rating.spans = cast(str | None, value)
            elif value is None:
                rating.scores.pop(field.category, None)
            else:
                rating.scores[field.category] = value
        rating.save()
        column = sheet.columns[number]
        if not column.ratings.filter(position=position).exists():
            column.outdated = sorted({*column.outdated, position})
            column.save(update_fields=["outdated"])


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
    present = {
        (correction.segment.position, correction.translation_id): correction.new
        for correction in corrections_after(sheet, 0)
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
