"""The texts that a rater sees in an assignment's columns: the translations' own, or planted ones."""

from collections import defaultdict
from collections.abc import Iterable

from django.db.models import QuerySet

from annotation.projects.models import TranslatedSegment
from annotation.rating.models import Assignment, Column, Expectation

# A row per segment of the passage, with a text per column. None is a gap.
ShownTexts = list[list[str | None]]
# By translation id and position.
Texts = dict[tuple[int, int], str]


def expectations_of(assignment: Assignment) -> list[Expectation]:
    return list(Expectation.objects.filter(exercise=assignment.exercise_id or 0))


def _arranged(
    assignment: Assignment, columns: list[Column], texts: Texts, expectations: Iterable[Expectation]
) -> ShownTexts:
    shown = dict(texts)
    for expectation in expectations:
        if expectation.planted:
            shown[expectation.translation_id, expectation.position] = expectation.planted
    return [
        [None if position in column.gaps else shown[column.translation_id, position] for column in columns]
        for position in assignment.passage
    ]


def shown_texts(assignment: Assignment, columns: list[Column]) -> ShownTexts:
    rows = TranslatedSegment.objects.filter(
        translation__in=[column.translation_id for column in columns],
        segment__document=assignment.document_id,
        segment__position__range=(assignment.first_segment, assignment.last_segment),
    ).values_list("translation", "segment__position", "text")
    texts = {(translation, position): text for translation, position, text in rows}
    return _arranged(assignment, columns, texts, expectations_of(assignment))


def shown_texts_by_assignment(assignments: QuerySet[Assignment]) -> dict[int, ShownTexts]:
    """For any number of assignments, in four queries."""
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
        assignment.pk: _arranged(
            assignment,
            list(assignment.columns.all()),
            texts[assignment.document_id],
            expectations[assignment.exercise_id],
        )
        for assignment in assignments.prefetch_related("columns")
    }
