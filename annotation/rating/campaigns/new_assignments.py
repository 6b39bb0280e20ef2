"""Turning "this rater gets these translations of this passage" into assignments, on top of earlier ones."""

import random
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from annotation.projects.members.finding import translators
from annotation.projects.models import Project
from annotation.rating.campaigns.balancing import ColumnOrders, Loads
from annotation.rating.campaigns.eligibility import Eligibility
from annotation.rating.models import Assignment, AssignmentStatus, Column, Exercise, Purpose

BATCH = 2000


@dataclass
class PlannedAssignment:
    """An assignment to be."""

    document: int
    passage: range
    # By translation, the positions that it lacks.
    gaps: Mapping[int, list[int]]
    exercise: Exercise | None = None


@dataclass
class _Queue:
    """One rater's assignments in their order."""

    held: list[Assignment] = field(default_factory=list)
    new: list[PlannedAssignment] = field(default_factory=list)


class AssignmentPlanner:
    """The caller holds the project's lock."""

    def __init__(self, project: Project, generator: random.Random | None = None) -> None:
        # Unpredictable by default: a known seed would let raters work out their columns.
        self.generator = generator or random.SystemRandom()
        self.project = project
        self.loads = Loads()
        self.orders = ColumnOrders(self.generator)
        self.eligibility = Eligibility(project)
        # By document and rater, the translations whose ratings count or will count.
        self.covered: dict[int, dict[int, set[int]]] = defaultdict(lambda: defaultdict(set))
        self.queues: dict[int, _Queue] = defaultdict(_Queue)
        raters = {member.pk: member for member in translators(project)}
        for earlier in (
            Assignment.objects.filter(member__in=raters).order_by("position").prefetch_related("columns")
        ):
            rater = earlier.member_id
            document = earlier.document_id
            order = [column.translation_id for column in earlier.columns.all()]
            self.queues[rater].held.append(earlier)
            self.eligibility.note_given(rater, document, order)
            if earlier.status != AssignmentStatus.WITHDRAWN and not earlier.exercise_id:
                self.loads.add(rater, len(earlier.passage))
                self.orders.record(rater, document, order)
                if not raters[rater].is_left_out:
                    self.covered[document][rater].update(order)

    def give(self, rater: int, piece: PlannedAssignment) -> None:
        self.queues[rater].new.append(piece)
        self.eligibility.note_given(rater, piece.document, piece.gaps)
        if not piece.exercise:
            self.loads.add(rater, len(piece.passage))

    def _give_exercises(self) -> None:
        exercises = Exercise.objects.filter(document__project=self.project).prefetch_related("translations")
        for exercise in exercises:
            shown = [translation.pk for translation in exercise.translations.all()]
            for rater, queue in self.queues.items():
                is_busy = queue.new or any(each.is_open for each in queue.held)
                left = self.eligibility.allowed(rater, exercise.document_id, shown)
                if is_busy and left and not self.eligibility.was_given(rater, exercise.document_id):
                    self.give(
                        rater,
                        PlannedAssignment(
                            exercise.document_id, exercise.passage, {key: [] for key in left}, exercise
                        ),
                    )

    def _place(self, assignment: Assignment, order: list[Assignment]) -> int:
        """Practice comes first, an attention check anywhere among what is still to do, the rest last."""
        if assignment.exercise is None:
            return len(order)
        if assignment.exercise.purpose == Purpose.PRACTICE:
            return 0
        begun = [
            index
            for index, each in enumerate(order, 1)
            if each.status != AssignmentStatus.ASSIGNED or each.is_practice
        ]
        return self.generator.randint(max(begun, default=0), len(order))

    def store(self) -> list[Assignment]:
        """Creates the assignments, and gives everyone who has work to do the exercises that they lack."""
        for queue in self.queues.values():
            self.generator.shuffle(queue.new)
        self._give_exercises()
        created = []
        columns = []
        moved = []
        for rater, queue in self.queues.items():
            order = list(queue.held)
            for piece in queue.new:
                assignment = Assignment(
                    member_id=rater,
                    document_id=piece.document,
                    exercise=piece.exercise,
                    first_segment=piece.passage[0],
                    last_segment=piece.passage[-1],
                )
                order.insert(self._place(assignment, order), assignment)
                created.append(assignment)
                shown = sorted(piece.gaps)
                # Exercises are in no result, so they must not count in the balance of the study.
                if piece.exercise:
                    self.generator.shuffle(shown)
                else:
                    shown = self.orders.choose(rater, piece.document, shown)
                columns += [
                    Column(assignment=assignment, number=number, translation_id=key, gaps=piece.gaps[key])
                    for number, key in enumerate(shown, 1)
                ]
            for position, assignment in enumerate(order if queue.new else (), 1):
                if assignment.pk and assignment.position != position:
                    moved.append(assignment)
                assignment.position = position
        Assignment.objects.bulk_update(moved, ["position"], BATCH)
        Assignment.objects.bulk_create(created, BATCH)
        Column.objects.bulk_create(columns, BATCH)
        return created
