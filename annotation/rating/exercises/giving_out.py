"""Giving an exercise out, and what that does to the real work on its document."""

from collections import defaultdict
from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet

from annotation.common.errors import Refused
from annotation.common.joins import widened
from annotation.common.phrasing import counted
from annotation.projects.audit_log import COMMAND, log_event
from annotation.projects.lifecycle import lock_unless_closed
from annotation.rating.campaigns.budgets import keeping_budgets
from annotation.rating.campaigns.new_assignments import (
    PlannedAssignment,
    PlannedColumn,
    give_exercises_due,
    store_assignments,
)
from annotation.rating.campaigns.passages import outside
from annotation.rating.campaigns.taking_back import remove_unstarted
from annotation.rating.exercises.setting_up import describe_exercise
from annotation.rating.models import Assignment, AssignmentStatus, Exercise, Purpose


class Displacement(NamedTuple):
    """The real assignments that an exercise's passage lies in."""

    unstarted: int
    # Of the unstarted, those that have other segments too.
    refilled: int
    begun: int

    @property
    def sentences(self) -> list[str]:
        sentences = []
        if self.refilled:
            assignments = counted(self.refilled, "unstarted assignment loses", "unstarted assignments lose")
            sentences.append(f"{assignments} these segments. The same raters get the rest for real.")
        if ended := self.unstarted - self.refilled:
            assignments = counted(ended, "unstarted assignment is", "unstarted assignments are")
            sentences.append(f"{assignments} taken back, so the study has one passage fewer.")
        if self.begun:
            assignments = counted(
                self.begun, "begun or submitted assignment stays", "begun or submitted assignments stay"
            )
            sentences.append(f"{assignments}, and whoever has seen the passage does not get the exercise.")
        return sentences


def _overlapping(exercise: Exercise) -> QuerySet[Assignment]:
    return exercise.document.assignments.filter(
        exercise=None, first_segment__lte=exercise.last_segment, last_segment__gte=exercise.first_segment
    )


def _outside(assignment: Assignment, exercise: Exercise) -> list[range]:
    return outside(assignment.passage, widened(exercise.passage, assignment.joined))


def displacement(exercise: Exercise) -> Displacement:
    real = list(_overlapping(exercise).exclude(status=AssignmentStatus.WITHDRAWN))
    unstarted = [assignment for assignment in real if assignment.status == AssignmentStatus.ASSIGNED]
    refilled = sum(bool(_outside(assignment, exercise)) for assignment in unstarted)
    return Displacement(len(unstarted), refilled, begun=len(real) - len(unstarted))


def _rests(assignment: Assignment, exercise: Exercise) -> list[PlannedAssignment]:
    rests = []
    for passage in _outside(assignment, exercise):
        columns = []
        for column in assignment.columns.all():
            gaps = tuple(position for position in column.gaps if position in passage)
            if len(gaps) < len(passage):
                columns.append(PlannedColumn(column.translation_id, gaps, is_repeat=column.is_repeat))
        if columns:
            rests.append(
                PlannedAssignment(assignment.document_id, passage, tuple(columns), replaces=assignment)
            )
    return rests


def _make_room(exercise: Exercise) -> None:
    unstarted = _overlapping(exercise).filter(status=AssignmentStatus.ASSIGNED)
    rests: dict[int, list[PlannedAssignment]] = defaultdict(list)
    for assignment in unstarted.select_for_update().prefetch_related("columns"):
        rests[assignment.member_id] += _rests(assignment, exercise)
    remove_unstarted(unstarted)
    store_assignments(exercise.document.project, rests)


class GivenOut(NamedTuple):
    raters: int
    displacement: Displacement


@transaction.atomic
def give_exercise(exercise: Exercise, actor: str = COMMAND) -> GivenOut:
    """Gives it to those who have work to do. Whoever is handed work later gets it then."""
    project = exercise.document.project
    lock_unless_closed(project)
    exercise.refresh_from_db()
    if exercise.purpose == Purpose.CHECK and not any(
        row.ranges or row.spans for row in exercise.expectations.all()
    ):
        raise Refused(
            "An attention check needs at least one range or expected error, or no one could fail it."
        )
    displaced = Displacement(0, 0, 0)
    if exercise.is_draft:
        displaced = displacement(exercise)
        exercise.is_draft = False
        exercise.keeps_rest = exercise.document.assignments.exclude(campaign__is_imported=True).exists()
        exercise.save(update_fields=["is_draft", "keeps_rest"])
        _make_room(exercise)
        log_event(
            project, actor, " ".join([f"Gave out {describe_exercise(exercise)}.", *displaced.sentences])
        )
    with keeping_budgets(project):
        created = give_exercises_due(project)
    return GivenOut(sum(assignment.exercise_id == exercise.pk for assignment in created), displaced)
