"""The texts that a rater sees in an assignment's columns: the translations' own, or planted ones.

A text that was corrected after it was post-edited or submitted is shown as the rater saw it.
"""

from collections import defaultdict
from collections.abc import Iterable

from django.db.models import QuerySet

from annotation.common.joins import as_one
from annotation.projects.models import TranslatedSegment
from annotation.rating.grid.sheet import RatingSheet
from annotation.rating.models import Assignment, Column, Expectation

# For each of `Assignment.rows`, a text per column. None is a gap.
ShownTexts = list[list[str | None]]
# By translation id and position.
Texts = dict[tuple[int, int], str]


def expectations_of(assignment: Assignment) -> list[Expectation]:
    return list(Expectation.objects.filter(exercise=assignment.exercise_id or 0))


def _arranged(sheet: RatingSheet, texts: Texts, expectations: Iterable[Expectation]) -> ShownTexts:
    columns = sheet.columns.values()
    shown = dict(texts)
    for row in sheet.assignment.rows if sheet.assignment.joined else ():
        for column in columns:
            if row.start not in column.gaps:
                parts = (texts[column.translation_id, position] for position in row)
                shown[column.translation_id, row.start] = as_one(parts)
    for (position, number), seen_text in sheet.fixed_texts.items():
        if seen_text is not None:
            shown[sheet.columns[number].translation_id, position] = seen_text
    for expectation in expectations:
        if expectation.planted:
            shown[expectation.translation_id, expectation.position] = expectation.planted
    return [
        [None if position in column.gaps else shown[column.translation_id, position] for column in columns]
        for position in sheet.positions
    ]


def shown_texts(sheet: RatingSheet) -> ShownTexts:
    assignment = sheet.assignment
    rows = TranslatedSegment.objects.filter(
        translation__in=[column.translation_id for column in sheet.columns.values()],
        segment__document=assignment.document_id,
        segment__position__range=(assignment.first_segment, assignment.last_segment),
    ).values_list("translation", "segment__position", "text")
    texts = {(translation, position): text for translation, position, text in rows}
    return _arranged(sheet, texts, expectations_of(assignment))


def shown_texts_by_assignment(
    assignments: QuerySet[Assignment], sheets: list[RatingSheet]
) -> dict[int, ShownTexts]:
    """For the sheets of any number of assignments, in two queries."""
    rows = TranslatedSegment.objects.filter(
        translation__in=Column.objects.filter(assignment__in=assignments).values("translation"),
        segment__document__in=assignments.values("document"),
    ).values_list("segment__document", "translation", "segment__position", "text")
    texts: dict[int, Texts] = defaultdict(dict)
    for document, translation, position, text in rows.iterator():
        texts[document][translation, position] = text
    expectations: dict[int | None, list[Expectation]] = defaultdict(list)
    for expectation in Expectation.objects.filter(exercise__in=assignments.values("exercise")):
        expectations[expectation.exercise_id].append(expectation)
    return {
        sheet.assignment.pk: _arranged(
            sheet, texts[sheet.assignment.document_id], expectations[sheet.assignment.exercise_id]
        )
        for sheet in sheets
    }


def by_segment(sheet: RatingSheet, shown: ShownTexts) -> ShownTexts:
    """With a row for each segment of the passage. A run's texts are in its first, and the rest have none."""
    rows = dict(zip(sheet.positions, shown, strict=True))
    return [rows.get(position, [None] * len(sheet.columns)) for position in sheet.assignment.passage]
