"""Creating, changing and deleting practice documents and attention checks."""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence

from django.db import transaction
from django.db.models import Count, Q, QuerySet

from annotation.common.errors import Refused
from annotation.common.joins import runs_in, text_of_run, widened
from annotation.common.phrasing import listed
from annotation.projects.audit_log import COMMAND, log_event
from annotation.projects.lifecycle import lock_unless_closed
from annotation.projects.models import Document, Project, TranslatedSegment, Translation
from annotation.projects.signals import Data, data_changed
from annotation.projects.texts.stored_joins import TEXT_OR_JOINED, ProjectJoins
from annotation.rating.campaigns.deleting import delete_confirmed
from annotation.rating.campaigns.design import MOST_COLUMNS
from annotation.rating.exercises.ready_faults import add_faults
from annotation.rating.models import AssignmentStatus, Exercise, Expectation, ProtocolName, Purpose

USUAL_LENGTH = 4
LONGEST_EXERCISE = 30


def counted_exercises(project: Project) -> QuerySet[Exercise]:
    """Each with how many raters it was `given` to, and how many have `submitted` it."""
    exercises: QuerySet[Exercise] = Exercise.objects.filter(document__project=project).annotate(
        given=Count("assignments"),
        submitted=Count("assignments", filter=Q(assignments__status=AssignmentStatus.SUBMITTED)),
    )
    return exercises.select_related("document").order_by("id")


def passage_from(document: Document, start: int, length: int) -> range:
    """It ends early if the document does."""
    return range(start, min(start + length, document.segments.count() + 1))


def exercise_rows(exercise: Exercise) -> list[range]:
    translations = exercise.translations.values_list("pk", flat=True)
    joined = ProjectJoins(exercise.document.project_id).among(translations, exercise.document_id)
    return runs_in(exercise.passage, joined)


def exercise_texts(exercise: Exercise) -> dict[tuple[int, int], str]:
    """The translations' own texts, by the first position of their row and by translation."""
    texts = TranslatedSegment.objects.filter(
        translation__in=exercise.translations.all(),
        segment__document=exercise.document_id,
        segment__position__range=(exercise.first_segment, exercise.last_segment),
    )
    by_translation: dict[int, dict[int, str]] = defaultdict(dict)
    for position, translation_id, text in texts.values_list(
        "segment__position", "translation", TEXT_OR_JOINED
    ):
        by_translation[translation_id][position] = text
    shown = {
        (row.start, translation_id): text_of_run(row, by_position)
        for row in exercise_rows(exercise)
        for translation_id, by_position in by_translation.items()
    }
    return {cell: text for cell, text in shown.items() if text is not None}


@transaction.atomic
def create_exercise(
    document: Document,
    purpose: str,
    passage: range,
    translations: Sequence[Translation],
    generator: random.Random | None = None,
    actor: str = COMMAND,
    *,
    protocol: str = ProtocolName.GRID,
    with_faults: bool = False,
) -> Exercise:
    """A draft, which changes nothing for anyone until `give_exercise`. A check always has faults."""
    lock_unless_closed(document.project)
    length = document.segments.count()
    if Exercise.objects.filter(document=document).exists():
        raise Refused(f"{document.name} is already used for practice or as a check.")
    if document.is_retired:
        raise Refused(f"{document.name} is retired. Bring it back under Texts first.")
    if not 1 <= len(translations) <= MOST_COLUMNS:
        raise Refused(f"Choose 1 to {MOST_COLUMNS} translations.")
    if not passage or passage[0] < 1 or passage[-1] > length or len(passage) > LONGEST_EXERCISE:
        raise Refused(f"Choose up to {LONGEST_EXERCISE} segments among 1 to {length} of {document.name}.")
    joined = ProjectJoins(document.project).among(
        (translation.pk for translation in translations), document.pk
    )
    passage = widened(passage, joined)
    exercise = Exercise.objects.create(
        document=document,
        purpose=purpose,
        first_segment=passage[0],
        last_segment=passage[-1],
        protocol=protocol,
        is_draft=True,
    )
    exercise.translations.set(translations)
    texts = exercise_texts(exercise)
    lacking = []
    for translation in translations:
        if any((position, translation.pk) not in texts for position in passage if position not in joined):
            lacking.append(translation)
    if lacking:
        raise Refused(f"Some segments of that passage are missing in {listed(lacking)}.")
    if with_faults or purpose == Purpose.CHECK:
        add_faults(exercise, texts, generator or random.SystemRandom())
    log_event(document.project, actor, f"Set up {describe_exercise(exercise)}.")
    return exercise


def describe_exercise(exercise: Exercise) -> str:
    return f"the {exercise.get_purpose_display().lower()} on {exercise.document.name}"


def _shown_texts(exercise: Exercise, expectations: Iterable[Expectation]) -> dict[tuple[int, int], str]:
    planted = {(row.position, row.translation_id): row.planted for row in expectations if row.planted}
    return exercise_texts(exercise) | planted


@transaction.atomic
def set_expectations(exercise: Exercise, expectations: Iterable[Expectation], actor: str = COMMAND) -> None:
    project = exercise.document.project
    lock_unless_closed(project)
    expectations = [row for row in expectations if row.ranges or row.spans or row.feedback or row.planted]
    has_begun = exercise.assignments.exclude(status=AssignmentStatus.ASSIGNED, active_seconds=None).exists()
    if has_begun and _shown_texts(exercise, expectations) != _shown_texts(
        exercise, exercise.expectations.all()
    ):
        raise Refused("Someone has begun this, so its texts cannot change. Ranges and feedback still can.")
    exercise.expectations.all().delete()
    Expectation.objects.bulk_create(expectations)
    log_event(project, actor, f"Set what is expected in {describe_exercise(exercise)}.")
    data_changed.send(Project, project=project, what=[Data.RATINGS])


@transaction.atomic
def delete_exercise(exercise: Exercise, confirmed: str, actor: str) -> None:
    project = exercise.document.project
    lock_unless_closed(project)
    counts = delete_confirmed(exercise.assignments.all(), confirmed)
    log_event(project, actor, f"Deleted {describe_exercise(exercise)}: {counts}.")
    exercise.delete()
    data_changed.send(Project, project=project, what=[Data.RATINGS])
